// POST /v1/sessions: reads the request on the chores, simulates up to its tick on the pool, stores
// the session on the chores, and hands it to the table.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/sessions/log/fork.h"
#include "api/history/snapshot.h"
#include "server/sessions/table.h"
#include "server/documents/library.h"

#include <stdio.h>
#include <sys/random.h>

enum { RANDOM_ID_BYTES = 16, LARGE_DOCUMENT_BYTES = 512 << 10 };

typedef struct Birth {
    Task task;
    Request *request;
    Errors errors;
    Arena arena; // Of the body. It is freed early if that holds a document, which may be large.
    Creation creation;
    StoreId id;
    PackedDocument packed; // Of a document that came in the request.
    StoreDocument document;
    Newborn newborn;
    Call call;
    Call parent_look; // Of a fork. Its watcher keeps the parent in memory.
    Watcher parent_watcher;
    Fork fork;
    Buffer answer;
} Birth;

static void finish(Birth *birth) {
    if (birth->errors.count) {
        reply_errors(birth->request, &birth->errors);
    } else {
        reply_header(birth->request, "Location", "/v1/sessions/%s", birth->id.text);
        reply_json(birth->request, 201, &birth->answer);
    }
    errors_free(&birth->errors);
    buffer_free(&birth->answer);
    history_destroy(birth->newborn.history);
    blob_release(birth->newborn.stored.settings);
    packed_document_free(&birth->packed);
    arena_free(&birth->arena);
    if (birth->parent_look.session) {
        session_unwatch(birth->parent_look.session, &birth->parent_watcher);
    }
    Call call = birth->call, parent_look = birth->parent_look;
    mem_free(birth);
    call_clear(&parent_look);
    call_clear(&call);
}

static void fail(Birth *birth, const Error *err) {
    errors_push(&birth->errors, err);
    finish(birth);
}

// The session exists by now. If it could not be taken into memory, its first use will do that.
static void adopted(Call *call) {
    finish(CONTAINER_OF(call, Birth, call));
}

static bool store_session(Birth *birth, Error *err) {
    Server *server = birth->request->server;
    const Settings *settings = &birth->creation.settings;
    StoreSession *stored = &birth->newborn.stored;
    *stored = (StoreSession){.settings = settings_pack(settings),
                             .durable = settings->is_durable,
                             .realtime = settings->is_realtime,
                             .position.tick = birth->creation.tick,
                             .ttl_ms = settings->ttl_ms,
                             .owner = node_id(server->sessions->node)};
    snprintf(stored->document.text, sizeof stored->document.text, "%s", birth->document.text.id);
    int64_t most = server->engine->limits.sessions;
    const char *id = birth->id.text;
    StoreSnapshot first = {.bytes = snapshot_pack(NULL, NULL, err)};
    bool done =
        ((first.bytes && stored->settings) || error_no_memory(err)) &&
        (birth->fork.parent ? fork_store(&birth->fork, id, stored, birth->newborn.history, err)
                            : store_session_create(server->store, id, stored, &birth->document,
                                                   &first, most, err));
    blob_release(first.bytes);
    if (!done && err->code == ERROR_LIMIT && halt_check(birth->fork.halt, NULL)) {
        LIMIT_CHECK(&server->engine->limits, sessions, most + 1, err);
    } else if (!done) {
        node_explain(err);
    }
    return done;
}

static bool write_answer(Birth *birth, Error *err) {
    StateWriter *writer =
        state_writer_create(birth->request->server->engine, &(StateFilter){0}, err);
    if (!writer) {
        return false;
    }
    Buffer *out = &birth->answer;
    buffer_printf(out, "{\"id\":\"%s\",\"state\":", birth->id.text);
    state_write_open(writer, history_world(birth->newborn.history), out);
    buffer_add_string(out, "}}");
    state_writer_destroy(writer);
    return !out->failed || error_no_memory(err);
}

// Nobody will learn of the session, so it should not hold its id until it expires.
static void take_back(Birth *birth) {
    const StoreSession *stored = &birth->newborn.stored;
    Error ignored;
    store_session_delete(birth->request->server->store,
                         &(Lease){birth->id.text, stored->owner, stored->token}, &ignored);
}

static void store_and_adopt(Task *task) {
    Birth *birth = CONTAINER_OF(task, Birth, task);
    Server *server = birth->request->server;
    Error err;
    if (!store_session(birth, &err)) {
        fail(birth, &err);
        return;
    }
    if (birth->packed.document) {
        // Once the library has it, further sessions of the same document share its images.
        library_adopt(server->library, birth->document.text.id, birth->packed.document);
        packed_document_free(&birth->packed);
    }
    // A state is several times the size of its document, so it waits until that has been let go.
    if (!write_answer(birth, &err)) {
        take_back(birth);
        fail(birth, &err);
        return;
    }
    if (birth->fork.parent) {
        // Its owner reads it from the store, as any session that has a log.
        history_destroy(birth->newborn.history);
        birth->newborn.history = NULL;
    }
    birth->call = (Call){.kind = CALL_ADOPT,
                         .done = adopted,
                         .newborn = &birth->newborn,
                         .birth = birth->creation.settings.birth};
    sessions_call(server->sessions, birth->id.text, &birth->call);
}

static void seek(Task *task) {
    Birth *birth = CONTAINER_OF(task, Birth, task);
    Server *server = birth->request->server;
    History *history = birth->newborn.history;
    Progress advance =
        history_advance(history, birth->creation.tick, NULL, &birth->request->halt, &birth->errors);
    if (advance == PROGRESS_MORE) {
        pool_submit(server->pool, task, LANE_BULK);
    } else if (advance == PROGRESS_FAILED) {
        finish(birth);
    } else {
        history_keep(history);
        task->run = store_and_adopt;
        pool_submit(server->chores, task, LANE_FRAME);
    }
}

static void make_fork(Task *task) {
    Birth *birth = CONTAINER_OF(task, Birth, task);
    Creation *creation = &birth->creation;
    Call *look = &birth->parent_look;
    Session *parent = look->session;
    creation->tick = creation->tick < 0 ? look->position.tick : creation->tick;
    if (creation->tick > look->position.tick) {
        errors_add(&birth->errors, ERROR_CONFLICT, PATH_KEY(PATH_KEY(NULL, "fork"), "tick"),
                   "the session is only at tick %lld", (long long)look->position.tick);
        finish(birth);
        return;
    }
    creation->settings.set = parent->settings.set;
    birth->document.text.id = parent->document_id.text;
    birth->fork = (Fork){parent, {look->position.seq, creation->tick}, &birth->request->halt};
    int64_t window = session_window(&creation->settings, parent->document);
    birth->newborn.history = fork_history(&birth->fork, look->history, window, &birth->errors);
    look->history = NULL;
    if (birth->newborn.history) {
        store_and_adopt(task);
    } else {
        finish(birth);
    }
}

static void found_parent(Call *look) {
    Birth *birth = CONTAINER_OF(look, Birth, parent_look);
    if (look->errors.count) {
        fail(birth, &look->errors.first);
        return;
    }
    birth->task.run = make_fork;
    pool_submit(birth->request->server->readers, &birth->task, LANE_FRAME);
}

static void ignore_wake(Watcher *watcher) {
    (void)watcher;
}

static void find_parent(Birth *birth) {
    birth->parent_watcher = (Watcher){.wake = ignore_wake, .awaited = INT64_MAX};
    birth->parent_look =
        (Call){.kind = CALL_LOOK, .done = found_parent, .watcher = &birth->parent_watcher};
    sessions_call(birth->request->server->sessions, birth->creation.parent, &birth->parent_look);
}

// The key of `set` that has put the value in the document which the error points at; or NULL.
static const char *blamed_key(const Value *set, const Error *error, bool is_inline) {
    const char *last_step = strrchr(error->pointer, '/');
    for (uint32_t i = 0; last_step && i < set->count; i++) {
        const Member *member = &set->members[i];
        const char *last_name = strrchr(member->key, '.');
        if (last_name && strcmp(last_name + 1, last_step + 1) == 0 &&
            (strstr(error->message, value_show(&member->value).text) ||
             (!is_inline && set->count == 1))) {
            return member->key;
        }
    }
    return NULL;
}

// The reader's pointers begin at the document. In a stored one, only `set` can be at fault.
static void place_errors(Errors *errors, const Errors *found, const Value *set, bool is_inline) {
    for (size_t i = 0; i < found->count; i++) {
        Error error = *errors_at(found, i);
        const char *key = blamed_key(set, &error, is_inline);
        if (key) {
            errors_push_at(errors, PATH_KEY(PATH_KEY(NULL, "set"), key), &error);
            continue;
        }
        if (error.has_pointer ? !is_inline : error.code == ERROR_REFERENCE) {
            errors_push_at(errors, PATH_KEY(NULL, "set"), &error);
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
static Document *read_document(Birth *birth, Errors *errors) {
    Library *library = birth->request->server->library;
    Settings *settings = &birth->creation.settings;
    Value *given = birth->creation.document;
    const Halt *halt = &birth->request->halt;
    Overrides overrides = {session_overrides(settings, &birth->arena), settings->set.count};
    DocumentDesc desc = {.tree = given,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = halt};
    CachedDocument *cached = NULL;
    if (!overrides.items) {
        errors_no_memory(errors);
    } else if (given->type == VALUE_STRING) {
        birth->document.text.id = given->string;
        cached = library_load(library, given->string, overrides, halt, errors);
    } else if (library_pack(library, desc, NULL, &birth->packed, errors)) {
        birth->document = birth->packed.stored;
        settings->set.count = 0; // It has been written in.
        cached = library_find(library, birth->document.text.id, (Overrides){0});
        arena_free(&birth->arena);
        if (birth->packed.text.size >= LARGE_DOCUMENT_BYTES) {
            mem_trim();
        }
    }
    const Document *document = cached ? cached->document : birth->packed.document;
    Document *kept = errors->count ? NULL : document_retain(document);
    cached_document_release(cached);
    return kept;
}

// Checking a document has made a world already, which will do unless a shared one is to be run.
static World *first_world(Birth *birth, const Document *document, Error *err) {
    World *world = birth->packed.world;
    birth->packed.world = NULL;
    if (world && world_document(world) == document) {
        return world;
    }
    world_destroy(world);
    return world_create(document, &birth->request->halt, err);
}

static bool begin_history(Birth *birth) {
    Errors found = {0};
    bool is_inline = birth->creation.document->type == VALUE_MAP;
    Document *document = read_document(birth, &found);
    place_errors(&birth->errors, &found, &birth->creation.settings.set, is_inline);
    errors_free(&found);
    if (!document) {
        return false;
    }
    Error err;
    double seconds = (double)birth->creation.tick / document->tick_rate;
    if (!LIMIT_CHECK(&document->engine->limits, seek_seconds, seconds, &err)) {
        errors_push_at(&birth->errors, PATH_KEY(NULL, "tick"), &err);
    } else {
        World *world = first_world(birth, document, &err);
        int64_t window = session_window(&birth->creation.settings, document);
        if (!world || !(birth->newborn.history = history_create(world, window, &err))) {
            errors_push(&birth->errors, &err);
        }
    }
    document_release(document);
    return !birth->errors.count;
}

static bool choose_id(Birth *birth, Error *err) {
    if (birth->creation.id) {
        snprintf(birth->id.text, sizeof birth->id.text, "%s", birth->creation.id);
        return true;
    }
    uint8_t bytes[RANDOM_ID_BYTES];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) {
        return error_set(err, ERROR_INTERNAL, "the system has no random numbers to give");
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(birth->id.text + 2 * i, 3, "%02x", bytes[i]);
    }
    return true;
}

static bool read_request(Birth *birth) {
    const Limits *limits = &birth->request->server->engine->limits;
    Error err;
    Value *body = ARENA_NEW(&birth->arena, Value, 1);
    const Blob *text = body || error_no_memory(&err) ? request_body(birth->request, &err) : NULL;
    if (!text || !json_parse(text->bytes, text->size, limits, &birth->arena, body, &err)) {
        return errors_push(&birth->errors, &err);
    }
    blob_release(request_take_body(birth->request));
    return creation_read(&birth->creation, body, limits, &birth->errors) &&
           (choose_id(birth, &err) || errors_push(&birth->errors, &err));
}

void session_create_route(Request *request) {
    Birth *birth = MEM_NEW(Birth);
    if (!birth) {
        Error err;
        error_no_memory(&err);
        reply_error(request, &err);
        return;
    }
    birth->request = request;
    birth->task.run = seek;
    halt_allow_ms(&request->halt, request->server->engine->limits.work_ms);
    bool is_read = read_request(birth);
    if (is_read && birth->creation.parent) {
        find_parent(birth);
    } else if (is_read && begin_history(birth)) {
        seek(&birth->task);
    } else {
        finish(birth);
    }
}
