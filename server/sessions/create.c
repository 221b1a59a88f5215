// Creates a session: reads its settings and document on the caller's thread, simulates up to its
// tick on the compute pool, stores it from the blocking pool, and hands it to the table.
#include "api/history/snapshot.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/memory.h"
#include "core/sim/step.h"
#include "server/sessions/log/fork.h"
#include "server/sessions/session.h"

#include <nettle/base16.h>
#include <stdio.h>
#include <stdlib.h>

enum { RANDOM_ID_BYTES = 16, LARGE_DOCUMENT_BYTES = 512 << 10 };

typedef struct CreateJob {
    Task task;
    Sessions *sessions;
    const Params *params;
    Halt *halt;
    SessionCreated *done;
    void *user;
    Errors errors;
    Arena arena; // Of the body. It is freed early if that holds a document, which may be large.
    Creation creation;
    StoreId id;
    bool is_large;         // Its stored document has proved large, and is read on `large_readers`.
    PackedDocument packed; // Of a document that came in the request.
    StoreDocument document;
    NewSession created;
    Call call;
    Call parent_look; // Of a fork. Its watcher keeps the parent in memory.
    LogWatcher parent_watcher;
    Fork fork;
    Buffer answer;
} CreateJob;

static void finish(CreateJob *job) {
    job->done(job->user, job->id.text, &job->answer, job->errors.count ? &job->errors : NULL);
    errors_free(&job->errors);
    buffer_free(&job->answer);
    history_destroy(job->created.history);
    blob_release(job->created.stored.settings);
    packed_document_free(&job->packed);
    arena_free(&job->arena);
    if (job->parent_look.session) {
        session_log_unwatch(job->parent_look.session->log, &job->parent_watcher);
    }
    Call call = job->call, parent_look = job->parent_look;
    mem_free(job);
    call_clear(&parent_look);
    call_clear(&call);
}

static void fail(CreateJob *job, const Error *err) {
    errors_push(&job->errors, err);
    finish(job);
}

// The session exists by now. If it could not be taken into memory, its first use will do that.
static void adopted(Call *call) {
    finish(CONTAINER_OF(call, CreateJob, call));
}

static bool store_session(CreateJob *job, Error *err) {
    const SessionsDesc *uses = &job->sessions->uses;
    const Settings *settings = &job->creation.settings;
    StoreSession *stored = &job->created.stored;
    *stored = (StoreSession){.settings = settings_pack(settings),
                             .durable = settings->is_durable,
                             .realtime = settings->is_realtime,
                             .position.tick = job->creation.tick,
                             .ttl_ms = settings->ttl_ms,
                             .owner = node_id(job->sessions->node)};
    snprintf(stored->document.text, sizeof stored->document.text, "%s", job->document.text.id);
    int64_t most = uses->engine->limits.sessions;
    const char *id = job->id.text;
    StoreSnapshot first = {.bytes = snapshot_pack_start(job->creation.seed, err)};
    bool done =
        ((first.bytes && stored->settings) || error_no_memory(err)) &&
        (job->creation.parent
             ? fork_store(&job->fork, id, stored, job->created.history, err)
             : store_session_create(uses->store, id, stored, &job->document, &first, most, err));
    blob_release(first.bytes);
    if (!done && err->code == ERROR_LIMIT && halt_check(job->fork.halt, NULL)) {
        LIMIT_CHECK(&uses->engine->limits, sessions, most + 1, err);
    } else if (!done) {
        node_explain(err);
    }
    return done;
}

static bool write_answer(CreateJob *job, Error *err) {
    StateFilter filter = params_filter(job->params);
    StateWriter *writer = state_writer_create(job->sessions->uses.engine, &filter, err);
    if (!writer) {
        return false;
    }
    Buffer *out = &job->answer;
    json_begin_object(out);
    json_member_string(out, "id", job->id.text);
    json_write_key(out, "state");
    state_write(writer, history_world(job->created.history), out);
    json_end_object(out);
    state_writer_destroy(writer);
    return !out->failed || error_no_memory(err);
}

// Deletes a stored session whose creator gets an error, so that it does not hold its id.
static void delete_unannounced(CreateJob *job) {
    const StoreSession *stored = &job->created.stored;
    store_session_delete(job->sessions->uses.store,
                         &(Lease){job->id.text, stored->owner, stored->token}, &(Error){0});
}

static void store_and_adopt(Task *task) {
    CreateJob *job = CONTAINER_OF(task, CreateJob, task);
    const SessionsDesc *uses = &job->sessions->uses;
    Error err;
    if (!store_session(job, &err)) {
        fail(job, &err);
        return;
    }
    if (job->packed.document) {
        // Once the library has it, further sessions of the same document share its images.
        library_adopt(uses->library, job->document.text.id, job->packed.document);
        packed_document_free(&job->packed);
    }
    // The answer's state is several times the document's size, so it is written once that is freed.
    if (!write_answer(job, &err)) {
        delete_unannounced(job);
        fail(job, &err);
        return;
    }
    if (job->creation.parent) {
        // A fork has a log, so its owner reads it from the store like any other session.
        history_destroy(job->created.history);
        job->created.history = NULL;
    }
    job->call = (Call){.kind = CALL_ADOPT,
                       .done = adopted,
                       .created = &job->created,
                       .birth = job->creation.settings.birth};
    sessions_call(job->sessions, job->id.text, &job->call);
}

static void seek(Task *task) {
    CreateJob *job = CONTAINER_OF(task, CreateJob, task);
    const SessionsDesc *uses = &job->sessions->uses;
    History *history = job->created.history;
    Progress progress = history_advance(history, job->creation.tick, NULL, job->halt, &job->errors);
    if (progress == PROGRESS_MORE) {
        pool_submit(uses->pools->compute, task, LANE_BULK);
    } else if (progress == PROGRESS_FAILED) {
        finish(job);
    } else {
        history_keep(history);
        task->run = store_and_adopt;
        pool_submit(uses->pools->blocking, task, LANE_FRAME);
    }
}

static void make_fork(Task *task) {
    CreateJob *job = CONTAINER_OF(task, CreateJob, task);
    Creation *creation = &job->creation;
    Call *look = &job->parent_look;
    Session *parent = look->session;
    creation->tick = creation->tick < 0 ? look->position.tick : creation->tick;
    if (creation->tick > look->position.tick) {
        errors_add(&job->errors, ERROR_CONFLICT, PATH_KEY(PATH_KEY(NULL, "fork"), "tick"),
                   "the session is only at tick %lld", (long long)look->position.tick);
        finish(job);
        return;
    }
    creation->settings.set = parent->settings.set;
    creation->settings.data = parent->settings.data;
    job->document.text.id = parent->document_id.text;
    job->fork = (Fork){job->sessions->uses.store,
                       session_recording(parent),
                       {look->position.seq, creation->tick},
                       job->halt};
    int64_t window = settings_window(&creation->settings, parent->document);
    job->created.history = fork_history(&job->fork, look->history, window, &job->errors);
    look->history = NULL;
    if (job->created.history) {
        store_and_adopt(task);
    } else {
        finish(job);
    }
}

static void found_parent(Call *look) {
    CreateJob *job = CONTAINER_OF(look, CreateJob, parent_look);
    if (look->errors.count) {
        fail(job, &look->errors.first);
        return;
    }
    job->task.run = make_fork;
    pool_submit(job->sessions->uses.pools->large_readers, &job->task, LANE_FRAME);
}

// The reader's pointers begin at the document. In a stored one, only `set` or `data` can be at
// fault.
static void place_errors(Errors *errors, const Errors *found, const Settings *settings,
                         bool is_inline) {
    const Value *set = &settings->set;
    for (size_t i = 0; i < found->count; i++) {
        Error error = *errors_at(found, i);
        if (error.override) {
            size_t at = error.override - 1;
            bool is_set = at < set->count;
            const char *key =
                (is_set ? set->members[at] : settings->data.members[at - set->count]).key;
            errors_push_at(errors, PATH_KEY(PATH_KEY(NULL, is_set ? "set" : "data"), key), &error);
            continue;
        }
        if (error.has_pointer ? !is_inline : error.code == ERROR_REFERENCE) {
            errors_push_at(errors, PATH_KEY(NULL, set->count ? "set" : "data"), &error);
            continue;
        }
        if (error.has_pointer) {
            snprintf(error.pointer, sizeof error.pointer, "/document%.240s",
                     errors_at(found, i)->pointer);
        }
        errors_push(errors, &error);
    }
}

// Returns one reference.
static Document *read_document(CreateJob *job, Errors *errors) {
    Library *library = job->sessions->uses.library;
    Settings *settings = &job->creation.settings;
    Value *given = job->creation.document;
    const Halt *halt = job->halt;
    Overrides overrides;
    settings_overrides(settings, &job->arena, &overrides);
    DocumentDesc desc = {.tree = given,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = halt};
    CachedDocument *cached = NULL;
    if (!overrides.items) {
        errors_no_memory(errors);
    } else if (given->type == VALUE_STRING) {
        job->document.text.id = given->string;
        size_t most = job->is_large ? SIZE_MAX : SMALL_DOCUMENT_BYTES;
        cached = library_load(library, given->string, overrides, most, halt, errors);
    } else if (library_pack(library, desc, NULL, &job->packed, errors)) {
        job->document = job->packed.stored;
        settings->set.count = settings->data.count = 0; // They have been written in.
        cached = library_find(library, job->document.text.id, (Overrides){0});
        arena_free(&job->arena);
        if (job->packed.text.size >= LARGE_DOCUMENT_BYTES) {
            mem_trim();
        }
    }
    const Document *document = cached ? cached->document : job->packed.document;
    Document *kept = errors->count || !document ? NULL : document_retain(document);
    cached_document_release(cached);
    return kept;
}

// Checking a document has made a world already, which will do unless a shared one is to be run.
static World *first_world(CreateJob *job, const Document *document, Error *err) {
    World *world = job->packed.world;
    job->packed.world = NULL;
    SeedText *chosen = &job->creation.seed;
    uint64_t seed = *chosen->text ? seed_parse(chosen->text) : document->seed;
    // Without this, every session of a game would roll the same dice.
    if (!*chosen->text && document->program && !document->has_seed) {
        arc4random_buf(&seed, sizeof seed);
        *chosen = seed_format(seed);
    }
    if (world && world_document(world) == document && seed == document->seed) {
        return world;
    }
    world_destroy(world);
    return world_create_seeded(document, seed, job->halt, err);
}

static bool begin_history(CreateJob *job) {
    Errors found = {0};
    bool is_inline = job->creation.document->type == VALUE_MAP;
    Document *document = read_document(job, &found);
    place_errors(&job->errors, &found, &job->creation.settings, is_inline);
    errors_free(&found);
    if (!document) {
        return false;
    }
    Error err;
    double seconds = (double)job->creation.tick / document->tick_rate;
    if (!LIMIT_CHECK(&document->engine->limits, seek_seconds, seconds, &err)) {
        errors_push_at(&job->errors, PATH_KEY(NULL, "tick"), &err);
    } else {
        World *world = first_world(job, document, &err);
        int64_t window = settings_window(&job->creation.settings, document);
        if (!world || !(job->created.history = history_create(world, window, &err))) {
            errors_push(&job->errors, &err);
        }
    }
    document_release(document);
    return !job->errors.count;
}

static void begin(Task *task) {
    CreateJob *job = CONTAINER_OF(task, CreateJob, task);
    if (begin_history(job)) {
        task->run = seek;
        seek(task);
    } else if (job->errors.count) {
        finish(job);
    } else {
        job->is_large = true;
        pool_submit(job->sessions->uses.pools->large_readers, task, LANE_FRAME);
    }
}

static void choose_id(CreateJob *job) {
    if (job->creation.id) {
        snprintf(job->id.text, sizeof job->id.text, "%s", job->creation.id);
    } else {
        uint8_t bytes[RANDOM_ID_BYTES];
        arc4random_buf(bytes, sizeof bytes);
        base16_encode_update(job->id.text, sizeof bytes, bytes);
    }
}

static bool read_body(CreateJob *job, const Blob *text) {
    const Limits *limits = &job->sessions->uses.engine->limits;
    Error err;
    Value *body = ARENA_NEW(&job->arena, Value, 1);
    if (!(body || error_no_memory(&err)) ||
        !json_parse(text->bytes, text->size, limits, &job->arena, body, &err)) {
        return errors_push(&job->errors, &err);
    }
    return creation_read(&job->creation, body, limits, &job->errors);
}

void session_create(Sessions *sessions, Blob *body, const Params *params, Halt *halt,
                    SessionCreated *done, void *user) {
    CreateJob *job = MEM_NEW(CreateJob);
    if (!job) {
        Errors errors = {0};
        errors_no_memory(&errors);
        blob_release(body);
        done(user, "", NULL, &errors);
        return;
    }
    *job = (CreateJob){.task.run = begin,
                       .sessions = sessions,
                       .params = params,
                       .halt = halt,
                       .done = done,
                       .user = user};
    halt_allow_ms(halt, sessions->uses.engine->limits.work_ms);
    bool is_read = read_body(job, body);
    blob_release(body);
    choose_id(job);
    if (!is_read) {
        finish(job);
    } else if (job->creation.parent) {
        job->parent_look =
            (Call){.kind = CALL_LOOK, .done = found_parent, .watcher = &job->parent_watcher};
        sessions_call(sessions, job->creation.parent, &job->parent_look);
    } else {
        begin(&job->task);
    }
}
