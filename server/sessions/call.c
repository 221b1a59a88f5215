#include "server/sessions/call.h"

#include "api/json/write.h"
#include "api/problem/problem.h"

#include <nettle/base64.h>

void calls_push(Calls *calls, Call *call) {
    call->next = NULL;
    *(calls->first ? &calls->last->next : &calls->first) = call;
    calls->last = call;
}

void calls_prepend(Calls *calls, Calls earlier) {
    if (earlier.first) {
        earlier.last->next = calls->first;
        *calls = (Calls){earlier.first, calls->first ? calls->last : earlier.last};
    }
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

static void write_base64(Buffer *out, const Rope *bytes) {
    char *room = buffer_room(out, BASE64_ENCODE_RAW_LENGTH(bytes->size) + 2);
    if (!room) {
        return;
    }
    struct base64_encode_ctx base64;
    base64_encode_init(&base64);
    *room++ = '"';
    ARRAY_EACH(piece, &bytes->pieces) {
        room += base64_encode_update(&base64, room, (*piece)->size, (*piece)->bytes);
    }
    room += base64_encode_final(&base64, room);
    *room++ = '"';
    out->size = (size_t)(room - out->bytes);
}

// The step has been applied by now, so a picture that fails must not make it look refused.
static void on_encoded(Item *item) {
    Call *call = CONTAINER_OF(item, Call, picture);
    Picture *picture = &item->picture;
    Error err;
    Buffer *out = &call->members;
    json_member_object(out, "picture");
    if (!item_check(item, &err)) {
        json_write_key(out, "error");
        problem_write_error(out, &err);
    } else {
        json_member_string(out, "format", item->format->name);
        json_member_number(out, "width", picture->width);
        json_member_number(out, "height", picture->height);
        json_write_key(out, "base64");
        write_base64(out, &picture->bytes);
        rope_free(&picture->bytes);
        call->timing.render_ns = picture->render_ns;
        call->timing.encode_ns = picture->encode_ns;
        call->timing.bands = picture->bands;
        call->timing.reused_bands = picture->reused_bands;
    }
    json_end_object(out);
    call->done(call);
}

void call_finish(Call *call) {
    if (!call->picture.list || call->errors.count) {
        call->done(call);
        return;
    }
    encoder_start(&call->picture, call->halt, false, on_encoded);
}

void call_fail(Call *call, const Error *err) {
    errors_push(&call->errors, err);
    call->done(call);
}

static void on_stored(LogWaiter *waiter, const Error *err) {
    Call *call = CONTAINER_OF(waiter, Call, waiter);
    if (err) {
        call_fail(call, err);
    } else {
        call_finish(call);
    }
}

LogWaiter *call_waiter(Call *call) {
    call->waiter = (LogWaiter){.done = on_stored, .is_remote = call->message};
    return &call->waiter;
}
