#include "server/sessions/call.h"

#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/sessions/session.h"

#include <nettle/base64.h>

typedef struct Shot {
    DrawList *list;
    Renderer *renderer;
} Shot;

void calls_push(Calls *calls, Call *call) {
    call->next = NULL;
    *(calls->first ? &calls->last->next : &calls->first) = call;
    calls->last = call;
}

void calls_push_front(Calls *calls, Call *call) {
    calls->last = calls->first ? calls->last : call;
    call->next = calls->first;
    calls->first = call;
}

Call *calls_pop(Calls *calls) {
    Call *call = calls->first;
    if (call) {
        calls->first = call->next;
    }
    return call;
}

Calls calls_take(Calls *calls) {
    Calls taken = *calls;
    *calls = (Calls){0};
    return taken;
}

bool call_draw(Call *call, World *world, Renderer *renderer, Error *err) {
    call->shot = MEM_NEW(Shot);
    if (!call->shot) {
        return error_no_memory(err);
    }
    *call->shot = (Shot){draw_list_create(), renderer};
    ViewDesc view = params_view(call->params);
    view.halt = call->halt;
    return call->shot->list ? world_draw(world, &view, call->shot->list, err)
                            : error_no_memory(err);
}

static void add_base64(Buffer *out, const Rope *bytes) {
    char *room = buffer_room(out, BASE64_ENCODE_RAW_LENGTH(bytes->size));
    if (!room) {
        return;
    }
    struct base64_encode_ctx base64;
    base64_encode_init(&base64);
    ARRAY_EACH(piece, &bytes->pieces) {
        room += base64_encode_update(&base64, room, (*piece)->size, (*piece)->bytes);
    }
    room += base64_encode_final(&base64, room);
    out->size = (size_t)(room - out->bytes);
}

// The step has been applied by now, so a picture that fails must not make it look refused.
static void rendered(void *user, Picture *picture, const Error *err) {
    Call *call = user;
    Buffer *out = &call->answer;
    json_write_key(out, "picture");
    if (err) {
        buffer_add_string(out, "{\"error\":");
        problem_write_error(out, err);
    } else {
        buffer_printf(out, "{\"format\":\"%s\",\"width\":%d,\"height\":%d,\"base64\":\"",
                      FORMAT_INFO[call->params->frame].name, picture->width, picture->height);
        add_base64(out, &picture->bytes);
        buffer_add_char(out, '"');
        rope_free(&picture->bytes);
        call->timing.render_ns = picture->render_ns;
        call->timing.encode_ns = picture->encode_ns;
    }
    buffer_add_char(out, '}');
    call->done(call);
}

void call_finish(Call *call) {
    if (!call->shot || call->errors.count) {
        call->done(call);
        return;
    }
    render_start(call->shot->renderer, &(RenderDesc){.list = call->shot->list,
                                                     .encoding = params_encoding(call->params),
                                                     .halt = call->halt,
                                                     .done = rendered,
                                                     .user = call});
}

void call_fail(Call *call, const Error *err) {
    errors_push(&call->errors, err);
    call->done(call);
}

void call_clear(Call *call) {
    if (call->shot) {
        draw_list_destroy(call->shot->list);
        mem_free(call->shot);
    }
    errors_free(&call->errors);
    history_destroy(call->history);
    buffer_free(&call->answer);
    buffer_free(&call->key);
    session_release(call->session);
    *call = (Call){0};
}
