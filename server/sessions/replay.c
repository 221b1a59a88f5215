// A session as a document: its own, with every command of its log at the end of the timeline.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/hash.h"
#include "server/sessions/log/cursor.h"
#include "server/sessions/errand.h"
#include "api/json/fields.h"
#include "api/history/snapshot.h"
#include "server/documents/library.h"

#include <math.h>
#include <stdlib.h>

// Commands that are alike, and how many of them were dropped before their tick.
typedef struct Dropped {
    uint64_t hash;
    size_t count;
} Dropped;

typedef struct Replay {
    Buffer *out;
    double end;             // Logged commands from this tick on are left out.
    ARRAY(Dropped) dropped; // By hash.
    Buffer scratch;
} Replay;

static int compare_dropped(const void *left, const void *right) {
    const Dropped *a = left, *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static Dropped hash_command(Replay *replay, const Value *command) {
    buffer_clear(&replay->scratch);
    value_pack(command, &replay->scratch);
    replay->out->failed |= replay->scratch.failed;
    return (Dropped){hash_bytes(replay->scratch.bytes, replay->scratch.size), 1};
}

static bool note_dropped(void *user, Step *step, Error *err) {
    Replay *replay = user;
    for (uint32_t i = 0; i < step->dropped.count; i++) {
        if (!ARRAY_PUSH(&replay->dropped, hash_command(replay, &step->dropped.items[i]))) {
            return error_no_memory(err);
        }
    }
    return true;
}

static void count_dropped(Replay *replay) {
    ARRAY_SORT(&replay->dropped, compare_dropped);
    uint32_t kinds = 0;
    ARRAY_EACH(each, &replay->dropped) {
        if (kinds && replay->dropped.items[kinds - 1].hash == each->hash) {
            replay->dropped.items[kinds - 1].count++;
        } else {
            replay->dropped.items[kinds++] = *each;
        }
    }
    replay->dropped.count = kinds;
}

static bool was_dropped(Replay *replay, const Value *command) {
    if (!replay->dropped.count) {
        return false;
    }
    Dropped wanted = hash_command(replay, command);
    Dropped *found = bsearch(&wanted, replay->dropped.items, replay->dropped.count, sizeof wanted,
                             compare_dropped);
    if (!found || !found->count) {
        return false;
    }
    found->count--;
    return true;
}

static void write_item(Buffer *out, const Value *item) {
    json_write_comma(out);
    json_write_value(out, item);
}

static bool write_step(void *user, Step *step, Error *err) {
    Replay *replay = user;
    for (uint32_t i = 0; i < step->commands.count; i++) {
        const Value *command = &step->commands.items[i];
        if ((double)field_number(command, "tick") < replay->end && !was_dropped(replay, command)) {
            write_item(replay->out, command);
        }
    }
    return !replay->out->failed || error_no_memory(err);
}

static bool write_log(Buffer *out, const Call *call, Error *err) {
    double end = call->params->to_tick;
    Replay replay = {.out = out, .end = isnan(end) ? INFINITY : end};
    int64_t last = call->position.seq;
    bool good = cursor_each_step(call->session, last, call->halt, note_dropped, &replay, err);
    count_dropped(&replay);
    good = good && cursor_each_step(call->session, last, call->halt, write_step, &replay, err);
    ARRAY_FREE(&replay.dropped);
    buffer_free(&replay.scratch);
    return good;
}

// The engine that began the session, since a replay runs from the beginning.
static bool write_engine(Buffer *out, Session *session, Error *err) {
    StoreSnapshot first;
    if (!cursor_snapshot(session, (Position){0}, &first, err)) {
        return false;
    }
    json_write_key(out, "engine");
    json_write_number(out, (double)snapshot_engine(first.bytes));
    blob_release(first.bytes);
    return true;
}

static bool write_replay(Buffer *out, const Value *document, const Call *call, Error *err) {
    buffer_add_char(out, '{');
    if (!write_engine(out, call->session, err)) {
        return false;
    }
    for (uint32_t i = 0; document->type == VALUE_MAP && i < document->count; i++) {
        const Member *member = &document->members[i];
        if (strcmp(member->key, "timeline") != 0 && strcmp(member->key, "engine") != 0) {
            json_write_key(out, member->key);
            json_write_value(out, &member->value);
        }
    }
    Value timeline = field_list(document, "timeline");
    json_write_key(out, "timeline");
    buffer_add_char(out, '[');
    for (uint32_t i = 0; i < timeline.count; i++) {
        write_item(out, &timeline.items[i]);
    }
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
    PackedDocument packed = {0};
    Blob *text = NULL;
    Overrides overrides = {session_overrides(&session->settings, arena),
                           session->settings.set.count};
    if (overrides.items && library_repack(server->library, session->document_id.text, overrides,
                                          call->halt, &packed, &call->errors)) {
        text = blob_copy(packed.stored.text.bytes, packed.stored.text.size);
    }
    if (!text && !call->errors.count) {
        errors_no_memory(&call->errors);
    }
    packed_document_free(&packed);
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
