// A session as a document: its own, with every command of its log at the end of the timeline.
#include "api/history/snapshot.h"
#include "api/json/fields.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/hash.h"
#include "server/sessions/session.h"

// A command that was dropped before its tick. It cancels the first logged one that is like it.
typedef struct Dropped {
    uint64_t hash;
    bool is_spent;
} Dropped;

typedef struct Replay {
    Buffer *out;
    double end;             // Logged commands from this tick on are left out.
    ARRAY(Dropped) dropped; // By hash.
    Buffer scratch;
} Replay;

static int compare_dropped(const void *left, const void *right) {
    return COMPARE(((const Dropped *)left)->hash, ((const Dropped *)right)->hash);
}

static uint64_t hash_command(Replay *replay, const Value *command) {
    buffer_clear(&replay->scratch);
    value_pack(command, &replay->scratch);
    replay->out->failed |= replay->scratch.failed;
    return hash_bytes(replay->scratch.bytes, replay->scratch.size);
}

static bool note_dropped(void *user, Step *step, Error *err) {
    Replay *replay = user;
    for (uint32_t i = 0; i < step->dropped.count; i++) {
        Dropped dropped = {.hash = hash_command(replay, &step->dropped.items[i])};
        if (!ARRAY_PUSH(&replay->dropped, dropped)) {
            return error_no_memory(err);
        }
    }
    return true;
}

static bool was_dropped(Replay *replay, const Value *command) {
    Dropped *all = replay->dropped.items;
    uint32_t count = replay->dropped.count, at = 0;
    uint64_t hash = count ? hash_command(replay, command) : 0;
    LOWER_BOUND(at, count, i, all[i].hash < hash || (all[i].hash == hash && all[i].is_spent));
    if (at == count || all[at].hash != hash) {
        return false;
    }
    all[at].is_spent = true;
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

static bool write_log(Buffer *out, const Call *call, double end, Error *err) {
    Replay replay = {.out = out, .end = end};
    int64_t last = call->position.seq;
    bool good = log_each_step(call->session->log, last, call->halt, note_dropped, &replay, err);
    ARRAY_SORT(&replay.dropped, compare_dropped);
    good = good && log_each_step(call->session->log, last, call->halt, write_step, &replay, err);
    ARRAY_FREE(&replay.dropped);
    buffer_free(&replay.scratch);
    return good;
}

// The engine that began the session, since a replay runs from the beginning; and the session's own
// seed, if it has one.
static bool write_start(Buffer *out, Session *session, SeedText *seed, Error *err) {
    StoreSnapshot first;
    if (!session_log_snapshot(session->log, (Position){0}, &first, err)) {
        return false;
    }
    json_member_number(out, "engine", (double)snapshot_engine(first.bytes));
    bool ok = snapshot_start_seed(first.bytes, seed, err);
    if (*seed->text) {
        json_member_string(out, "seed", seed->text);
    }
    blob_release(first.bytes);
    return ok;
}

static bool write_replay(Buffer *out, const Value *document, const Call *call, double end,
                         Error *err) {
    json_begin_object(out);
    SeedText seed;
    if (!write_start(out, call->session, &seed, err)) {
        return false;
    }
    for (uint32_t i = 0; document->type == VALUE_MAP && i < document->count; i++) {
        const Member *member = &document->members[i];
        if (strcmp(member->key, "timeline") != 0 && strcmp(member->key, "engine") != 0 &&
            !(*seed.text && strcmp(member->key, "seed") == 0)) {
            json_member_value(out, member->key, &member->value);
        }
    }
    Value timeline = field_list(document, "timeline");
    json_member_list(out, "timeline");
    for (uint32_t i = 0; i < timeline.count; i++) {
        write_item(out, &timeline.items[i]);
    }
    bool written = write_log(out, call, end, err);
    json_end_list(out);
    json_end_object(out);
    return written;
}

// The document's text, with the session's `set` and `data` written in.
static Blob *document_text(const Call *call, Arena *arena, Errors *errors) {
    const Session *session = call->session;
    Library *library = session->sessions->uses.library;
    Overrides overrides;
    Blob *stored =
        settings_overrides(&session->settings, arena, &overrides) || errors_no_memory(errors)
            ? library_fetch_text(library, session->document_id.text, errors)
            : NULL;
    if (!stored || !overrides.count) {
        return stored;
    }
    DocumentDesc desc = {.text = stored->bytes,
                         .size = stored->size,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = call->halt};
    PackedDocument packed;
    Blob *text = NULL;
    if (library_pack(library, desc, NULL, &packed, errors) &&
        !(text = blob_from_buffer(&packed.text))) {
        errors_no_memory(errors);
    }
    packed_document_free(&packed);
    blob_release(stored);
    return text;
}

bool session_write_replay(const Call *look, double end, Buffer *out, Errors *errors) {
    const Limits *limits = session_limits(look->session);
    halt_allow_ms(look->halt, limits->work_ms);
    Arena arena = {0};
    Value document;
    Error err;
    Blob *text = document_text(look, &arena, errors);
    bool written = text && ((json_parse(text->bytes, text->size, limits, &arena, &document, &err) &&
                             write_replay(out, &document, look, end, &err)) ||
                            errors_push(errors, &err));
    blob_release(text);
    arena_free(&arena);
    return written;
}
