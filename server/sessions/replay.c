// A session as a document: its own, with every command of its log at the end of the timeline.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "server/sessions/cursor.h"
#include "server/sessions/errand.h"
#include "server/sessions/fields.h"
#include "server/sources/library.h"

static void write_items(Buffer *out, const Value *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        json_write_comma(out);
        json_write_value(out, &list->items[i]);
    }
}

static bool write_log(Buffer *out, const Call *call, Error *err) {
    Arena arena = {0};
    bool good = true;
    for (int64_t seq = 0; good && seq < call->position.seq;) {
        Rope page = {0};
        good = halt_check(call->halt, err) &&
               cursor_records(call->session, seq, call->position.seq, &page, err) &&
               (!out->failed || error_no_memory(err));
        for (uint32_t i = 0; good && i < page.pieces.count; i++, seq++) {
            Step step;
            arena_reset(&arena);
            good = step_unpack(&step, page.pieces.items[i], &arena, err);
            if (good) {
                write_items(out, &step.commands);
            }
        }
        rope_free(&page);
    }
    arena_free(&arena);
    return good;
}

static bool write_replay(Buffer *out, const Value *document, const Call *call, Error *err) {
    buffer_add_char(out, '{');
    for (uint32_t i = 0; document->type == VALUE_MAP && i < document->count; i++) {
        if (strcmp(document->members[i].key, "timeline") != 0) {
            json_write_key(out, document->members[i].key);
            json_write_value(out, &document->members[i].value);
        }
    }
    Value timeline = field_list(document, "timeline");
    json_write_key(out, "timeline");
    buffer_add_char(out, '[');
    write_items(out, &timeline);
    bool written = write_log(out, call, err);
    buffer_add_string(out, "]}");
    return written;
}

// The document's text, with the session's `set` written in.
static Blob *document_text(Server *server, Call *call, Arena *arena) {
    const Session *session = call->session;
    Error err;
    if (!session->settings.set.count) {
        Blob *text = store_get(server->store, STORE_DOCUMENT, session->document_id.text, &err);
        return text || errors_push(&call->errors, &err) ? text : NULL;
    }
    Parcel parcel = {0};
    Blob *text = NULL;
    Overrides overrides = {session_overrides(&session->settings, arena),
                           session->settings.set.count};
    if (overrides.items && library_repack(server->library, session->document_id.text, overrides,
                                          call->halt, &parcel, &call->errors)) {
        text = blob_copy(parcel.stored.text.bytes, parcel.stored.text.size);
    }
    if (!text && !call->errors.count) {
        errors_no_memory(&call->errors);
    }
    parcel_free(&parcel);
    return text;
}

static void compose(Task *task) {
    Errand *errand = CONTAINER_OF(task, Errand, task);
    Server *server = errand->request->server;
    Call *call = &errand->call;
    halt_allow_ms(call->halt, server->engine->limits.work_ms);
    Arena arena = {0};
    Buffer out = {0};
    Value document;
    Error err;
    Blob *text = document_text(server, call, &arena);
    if (text &&
        !(json_parse(text->bytes, text->size, &server->engine->limits, &arena, &document, &err) &&
          write_replay(&out, &document, call, &err))) {
        errors_push(&call->errors, &err);
    }
    blob_release(text);
    arena_free(&arena);
    errand_finish(errand, 200, &out);
    buffer_free(&out);
}

static void looked(Call *call) {
    Errand *errand = errand_of(call);
    if (call->errors.count) {
        errand_finish(errand, 0, NULL);
        return;
    }
    errand->task.run = compose;
    pool_submit(errand->request->server->chores, &errand->task, LANE_FRAME);
}

void session_replay_route(Request *request) {
    Errand *errand = errand_create(request, CALL_LOOK, looked);
    if (errand) {
        errand_send(errand);
    }
}
