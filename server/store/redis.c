// The Redis backend: arguments for the operations of redis.lua, and their replies read back.
#include "server/store/redis_link.h"

#include "core/base/memory.h"
#include "server/store/redis_checks.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct RedisStore {
    Store store;
    RedisLink link;
    redisContext *inbox; // Subscribed to the channel of `listener`.
    NodeId listener;
} RedisStore;

typedef ARRAY(Arg) ArgList;

static RedisLink *link_of(Store *store) {
    return &((RedisStore *)store)->link;
}

static redisReply *ask(Store *store, const char *operation, const Arg *args, size_t count,
                       Error *err) {
    return redis_link_call(link_of(store), false, operation, args, count, err);
}

// For an operation whose reply says only that it was done.
static bool succeeded(redisReply *reply) {
    bool done = reply != NULL;
    freeReplyObject(reply);
    return done;
}

static const redisReply *field(const redisReply *row, size_t index) {
    static const redisReply NOTHING = {.str = ""};
    return index < row->elements ? row->element[index] : &NOTHING;
}

static int64_t number_of(const redisReply *reply) {
    return reply->str ? strtoll(reply->str, NULL, 10) : reply->integer;
}

static const char *text_of(const redisReply *reply) {
    return reply->str ? reply->str : "";
}

static Blob *blob_of(const redisReply *reply) {
    return blob_copy(text_of(reply), reply->len);
}

static bool add_args(ArgList *list, const Arg *args, size_t count) {
    Arg *room = ARRAY_EXTEND(list, count);
    return room && memcpy(room, args, count * sizeof *args);
}

static bool add_item(ArgList *list, const StoreItem *item) {
    return add_args(list, ARGS(arg_text(item->id), arg_number(item->bytes != NULL),
                               arg_bytes(item->bytes, item->bytes ? item->size : 0)));
}

// Runs an operation whose last arguments are an item and the assets that it uses.
static bool ask_with_items(Store *store, const char *operation, const Arg *args, size_t count,
                           const StoreDocument *items, Error *err) {
    ArgList list = {0};
    bool done = add_args(&list, args, count) && add_item(&list, &items->text);
    for (size_t i = 0; done && i < items->file_count; i++) {
        done = add_item(&list, &items->files[i]);
    }
    done =
        done ? succeeded(ask(store, operation, list.items, list.count, err)) : error_no_memory(err);
    ARRAY_FREE(&list);
    return done;
}

static Arg arg_kind(StoreKind kind) {
    return arg_text(STORE_KIND_NAMES[kind]);
}

static bool put_asset(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err) {
    return ask_with_items(store, ttl_ms ? "lend" : "put",
                          ARGS(ttl_ms ? arg_number(ttl_ms) : arg_kind(STORE_ASSET)),
                          &(StoreDocument){.text = *asset}, err);
}

static bool use_asset(Store *store, const char *id, Error *err) {
    return succeeded(ask(store, "use", ARGS(arg_text(id)), err));
}

static bool put_document(Store *store, const StoreDocument *document, Error *err) {
    return ask_with_items(store, "put", ARGS(arg_kind(STORE_DOCUMENT)), document, err);
}

static bool get(Store *store, StoreKind kind, const char *id, Blob **out, Error *err) {
    redisReply *reply = ask(
        store, "get", ARGS(arg_kind(kind), arg_text(id), arg_text(out ? "bytes" : "size")), err);
    if (reply && out) {
        *out = blob_of(reply);
    }
    return succeeded(reply) && (!out || *out || error_no_memory(err));
}

static bool delete_item(Store *store, StoreKind kind, const char *id, Error *err) {
    return succeeded(ask(store, "delete", ARGS(arg_kind(kind), arg_text(id)), err));
}

static bool read_page(redisReply *ids, StorePage *page) {
    for (size_t i = 0; ids && i < ids->elements; i++) {
        store_page_add(page, text_of(field(ids, i)));
    }
    return succeeded(ids);
}

static bool list(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err) {
    Arg most = arg_number((int64_t)page->capacity + 1);
    return read_page(ask(store, "list", ARGS(arg_kind(kind), arg_text(after), most), err), page);
}

static bool orphans(Store *store, StorePage *page, Error *err) {
    Arg most = arg_number((int64_t)page->capacity + 1);
    return read_page(ask(store, "orphans", ARGS(most), err), page);
}

// Settings can be changed while Redis runs, so each renewal looks at them again.
static bool is_still_fit(RedisLink *link, Error *err) {
    redisContext *connection = redis_link_take(link, true, err);
    if (!connection) {
        return false;
    }
    bool is_fit = redis_check_settings(link, connection, err);
    redis_link_give(link, connection);
    return is_fit;
}

static bool hold_lease(Store *store, NodeId node, int64_t lease_ms, bool is_new, Error *err) {
    return is_still_fit(link_of(store), err) &&
           succeeded(redis_link_call(
               link_of(store), true, "lease",
               ARGS(arg_number(node), arg_number(lease_ms), arg_number(is_new)), err));
}

static void leave(Store *store, NodeId node) {
    Error ignored; // The lease then lapses by itself.
    succeeded(ask(store, "leave", ARGS(arg_number(node)), &ignored));
}

static bool create(Store *store, const char *id, const StoreSession *session,
                   const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                   Error *err) {
    return ask_with_items(store, "create",
                          ARGS(arg_text(id), arg_number(session->owner), arg_number(session->token),
                               arg_number(session->durable), arg_number(session->realtime),
                               arg_number(session->position.tick), arg_number(session->ttl_ms),
                               arg_number(most), arg_blob(session->settings),
                               arg_blob(first->bytes)),
                          document, err);
}

static bool claim(Store *store, const char *id, NodeId node, StoreSession *out, Error *err) {
    redisReply *row =
        ask(store, "claim", ARGS(arg_text(id), arg_number(node), arg_number(out->token)), err);
    if (row) {
        snprintf(out->document.text, sizeof out->document.text, "%s", text_of(field(row, 0)));
        out->settings = blob_of(field(row, 1));
        out->durable = number_of(field(row, 2));
        out->realtime = number_of(field(row, 3));
        out->position = (Position){number_of(field(row, 4)), number_of(field(row, 5))};
        out->owner = number_of(field(row, 6));
        out->ttl_ms = number_of(field(row, 7));
    }
    return succeeded(row) && (out->settings || error_no_memory(err));
}

static bool delete_session(Store *store, const Lease *lease, Error *err) {
    return succeeded(ask(
        store, "finish",
        ARGS(arg_text(lease->session), arg_number(lease->node), arg_number(lease->token)), err));
}

static void queue_write(RedisLink *link, redisContext *connection, StoreWrite *write) {
    const StoreSnapshot *snapshot = &write->snapshot;
    ArgList args = {0};
    bool built =
        add_args(&args, ARGS(arg_text(write->lease.session), arg_number(write->lease.node),
                             arg_number(write->lease.token), arg_number(write->position.seq),
                             arg_number(write->position.tick), arg_number(write->ttl_ms),
                             arg_number(write->release), arg_number(write->dropped),
                             arg_number(snapshot->number), arg_number(snapshot->from.seq),
                             arg_number(snapshot->from.tick),
                             snapshot->bytes ? arg_blob(snapshot->bytes) : arg_text("")));
    for (size_t i = 0; built && i < write->record_count; i++) {
        built = ARRAY_PUSH(&args, arg_blob(write->records[i]));
    }
    if (built) {
        redis_link_queue(link, connection, "write", args.items, args.count, &write->result);
    } else {
        error_no_memory(&write->result);
    }
    ARRAY_FREE(&args);
}

// All are sent before any reply is read, so they share a round trip and Redis's fsync.
static void write_sessions(Store *store, StoreWrite *const *writes, size_t count) {
    RedisLink *link = link_of(store);
    Error err = {0};
    redisContext *connection = redis_link_take(link, false, &err);
    for (size_t i = 0; i < count; i++) {
        if (connection) {
            queue_write(link, connection, writes[i]);
        } else {
            writes[i]->result = err;
        }
    }
    if (!connection) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (!writes[i]->result.code) {
            succeeded(redis_link_reply(link, connection, &writes[i]->result));
        }
    }
    redis_link_give(link, connection);
}

static bool read_snapshot(Store *store, Identity session, Position limit, StoreSnapshot *out,
                          Error *err) {
    redisReply *row = ask(store, "snapshot",
                          ARGS(arg_text(session.id), arg_blob(session.settings),
                               arg_number(limit.seq), arg_number(limit.tick)),
                          err);
    if (row) {
        out->number = number_of(field(row, 0));
        out->from = (Position){number_of(field(row, 1)), number_of(field(row, 2))};
        out->bytes = blob_of(field(row, 3));
    }
    return succeeded(row) && (out->bytes || error_no_memory(err));
}

static bool read_log(Store *store, Identity session, int64_t after, size_t most, Rope *out,
                     Error *err) {
    redisReply *records = ask(store, "log",
                              ARGS(arg_text(session.id), arg_blob(session.settings),
                                   arg_number(after), arg_number((int64_t)most)),
                              err);
    bool copied = true;
    for (size_t i = 0; records && copied && i < records->elements; i++) {
        copied = rope_append(out, blob_of(field(records, i)));
    }
    return succeeded(records) && (copied || error_no_memory(err));
}

bool store_send(Store *store, NodeId node, const void *bytes, size_t size, Error *err) {
    RedisLink *link = link_of(store);
    redisContext *connection = redis_link_take(link, false, err);
    if (!connection) {
        return false;
    }
    redisAppendCommand(connection, "PUBLISH " REDIS_CHANNEL " %b", (long long)node, bytes, size);
    redisReply *listeners = redis_link_reply(link, connection, err);
    redis_link_give(link, connection);
    bool heard = listeners && listeners->integer > 0;
    return succeeded(listeners) &&
           (heard || error_set(err, ERROR_NOT_FOUND, "the node is not listening"));
}

static void close_inbox(RedisStore *self) {
    redisFree(self->inbox);
    self->inbox = NULL;
}

bool store_listen(Store *store, NodeId node) {
    RedisStore *self = (RedisStore *)store;
    if (self->inbox && self->listener == node) {
        return true;
    }
    close_inbox(self);
    Error ignored; // The caller only waits, and tries again.
    self->listener = node;
    self->inbox = redis_link_take(&self->link, false, &ignored);
    if (!self->inbox) {
        return false;
    }
    redisAppendCommand(self->inbox, "SUBSCRIBE " REDIS_CHANNEL, (long long)node);
    if (!succeeded(redis_link_reply(&self->link, self->inbox, &ignored))) {
        close_inbox(self);
    }
    return self->inbox != NULL;
}

Blob *store_receive(Store *store, int wait_ms) {
    RedisStore *self = (RedisStore *)store;
    if (!self->inbox) {
        poll(NULL, 0, wait_ms);
        return NULL;
    }
    // A timeout of hiredis's own would leave the connection dead.
    void *reply = NULL;
    bool good = redisGetReplyFromReader(self->inbox, &reply) == REDIS_OK;
    if (good && !reply && poll(&(struct pollfd){self->inbox->fd, POLLIN, 0}, 1, wait_ms) > 0) {
        good = redisGetReply(self->inbox, &reply) == REDIS_OK;
    }
    if (!good) {
        close_inbox(self);
    }
    Blob *message = reply ? blob_of(field(reply, 2)) : NULL;
    freeReplyObject(reply);
    return message;
}

static void close_store(Store *store) {
    RedisStore *self = (RedisStore *)store;
    close_inbox(self);
    redis_link_free(&self->link);
    mem_free(self);
}

static const Backend REDIS_BACKEND = {
    .close = close_store,
    .put_asset = put_asset,
    .use_asset = use_asset,
    .put_document = put_document,
    .get = get,
    .delete_item = delete_item,
    .list = list,
    .lease = hold_lease,
    .leave = leave,
    .create = create,
    .claim = claim,
    .delete_session = delete_session,
    .write = write_sessions,
    .snapshot = read_snapshot,
    .log = read_log,
    .orphans = orphans,
};

Store *redis_store_open(const char *url, int64_t max_bytes, bool is_relaxed, Error *err) {
    RedisStore *self = MEM_NEW(RedisStore);
    if (!self) {
        error_no_memory(err);
        return NULL;
    }
    self->store = (Store){.backend = &REDIS_BACKEND,
                          .max_bytes = max_bytes,
                          .is_relaxed = is_relaxed,
                          .is_shared = true};
    if (redis_link_init(&self->link, &self->store, url, err)) {
        redisContext *connection = redis_link_take(&self->link, true, err);
        if (connection) {
            redis_link_give(&self->link, connection);
        }
        if (connection || err->code == ERROR_UNAVAILABLE) {
            self->link.is_open = true;
            *err = (Error){0};
            return &self->store;
        }
    }
    close_store(&self->store);
    return NULL;
}
