#include "server/store/backend.h"

#include <stdio.h>
#include <stdlib.h>

const char *const STORE_KIND_NAMES[] = {
    [STORE_ASSET] = "asset",
    [STORE_DOCUMENT] = "document",
    [STORE_SESSION] = "session",
};

bool store_refuse(Error *err, Refusal refusal, StoreKind kind, const char *id) {
    const char *what = STORE_KIND_NAMES[kind];
    switch (refusal) {
    case REFUSE_MISSING:
        return error_set(err, ERROR_NOT_FOUND, "there is no %s \"%s\"", what, id);
    case REFUSE_IN_USE:
        return error_set(err, ERROR_CONFLICT, "a %s still uses the %s \"%s\"",
                         STORE_KIND_NAMES[kind == STORE_ASSET ? STORE_DOCUMENT : STORE_SESSION],
                         what, id);
    case REFUSE_TAKEN:
        return error_set(err, ERROR_CONFLICT, "there is a %s \"%s\" already", what, id);
    case REFUSE_TOO_MANY:
        return error_set(err, ERROR_LIMIT, "there are too many sessions (--max-sessions)");
    case REFUSE_FULL:
        return error_set(err, ERROR_STORE_FULL,
                         "the store is full: delete something, or raise --store-mb");
    case REFUSE_FENCED:
        return error_set(err, ERROR_GONE, "this node's lease has lapsed");
    case REFUSE_GAP:
        return error_set(err, ERROR_CONFLICT, "the store has lost the last steps of the %s \"%s\"",
                         what, id);
    case REFUSE_DENIED:
        return error_set(err, ERROR_VALUE, "Redis's user needs +%s, on the keys ~flipbook:*", id);
    default:
        return error_set(err, ERROR_VALUE,
                         "the store was written by a later release; this one reads format %d",
                         STORE_FORMAT);
    }
}

void store_page_add(StorePage *page, const char *id) {
    if (page->count == page->capacity) {
        page->has_more = true;
        return;
    }
    snprintf(page->ids[page->count++].text, sizeof(StoreId), "%s", id);
}

int64_t store_random_id(void) {
    uint64_t bits;
    arc4random_buf(&bits, sizeof bits);
    return (int64_t)(bits >> 11) | 1;
}

Store *store_open(const char *location, int64_t max_bytes, bool is_relaxed, Error *err) {
    if (strncmp(location, "redis://", strlen("redis://")) == 0) {
        return redis_store_open(location, max_bytes, is_relaxed, err);
    }
    // The location is not quoted, since a URL may hold a password.
    if (!*location || strstr(location, "://")) {
        error_set(err, ERROR_VALUE, "expected a file, \"memory\" or a redis:// URL as the store");
        return NULL;
    }
    return sqlite_store_open(strcmp(location, "memory") == 0 ? NULL : location, max_bytes,
                             is_relaxed, err);
}

void store_close(Store *store) {
    if (store) {
        store->backend->close(store);
    }
}

bool store_is_shared(const Store *store) {
    return store->is_shared;
}

bool store_is_reachable(const Store *store) {
    return atomic_load(&store->reachable);
}

bool store_is_disk_full(const Store *store) {
    return atomic_load(&store->is_disk_full);
}

bool store_put_asset(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err) {
    return store->backend->put_asset(store, asset, ttl_ms, err);
}

bool store_use_asset(Store *store, const char *id, Error *err) {
    return store->backend->use_asset(store, id, err);
}

bool store_put_document(Store *store, const StoreDocument *document, Error *err) {
    return store->backend->put_document(store, document, err);
}

Blob *store_get(Store *store, StoreKind kind, const char *id, Error *err) {
    Blob *bytes = NULL;
    if (!store->backend->get(store, kind, id, &bytes, err)) {
        blob_release(bytes);
        return NULL;
    }
    return bytes;
}

bool store_has(Store *store, StoreKind kind, const char *id, Error *err) {
    return store->backend->get(store, kind, id, NULL, err);
}

bool store_delete(Store *store, StoreKind kind, const char *id, Error *err) {
    return store->backend->delete_item(store, kind, id, err);
}

bool store_list(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err) {
    *page = (StorePage){.ids = page->ids, .capacity = page->capacity};
    return store->backend->list(store, kind, after, page, err);
}

bool store_join(Store *store, NodeId node, int64_t lease_ms, Error *err) {
    return store->backend->lease(store, node, lease_ms, true, err);
}

bool store_renew(Store *store, NodeId node, int64_t lease_ms, Error *err) {
    return store->backend->lease(store, node, lease_ms, false, err);
}

void store_leave(Store *store, NodeId node) {
    store->backend->leave(store, node);
}

bool store_session_create(Store *store, const char *id, StoreSession *session,
                          const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                          Error *err) {
    session->token = store_random_id();
    return store->backend->create(store, id, session, document, first, most, err);
}

bool store_session_claim(Store *store, const char *id, NodeId node, StoreSession *out, Error *err) {
    *out = (StoreSession){.token = store_random_id()};
    if (!store->backend->claim(store, id, node, out, err)) {
        blob_release(out->settings);
        out->settings = NULL;
        return false;
    }
    return true;
}

bool store_session_delete(Store *store, const Lease *lease, Error *err) {
    return store->backend->delete_session(store, lease, err);
}

void store_session_write(Store *store, StoreWrite *const *writes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        writes[i]->result.code = ERROR_NONE;
    }
    store->backend->write(store, writes, count);
}

bool store_session_snapshot(Store *store, Identity session, Position limit, StoreSnapshot *out,
                            Error *err) {
    *out = (StoreSnapshot){0};
    if (!store->backend->snapshot(store, session, limit, out, err)) {
        blob_release(out->bytes);
        out->bytes = NULL;
        return false;
    }
    return true;
}

bool store_session_log(Store *store, Identity session, int64_t after, size_t most, Rope *out,
                       Error *err) {
    uint32_t before = out->pieces.count;
    return store->backend->log(store, session, after, most, out, err) &&
           (out->pieces.count > before ||
            store_refuse(err, REFUSE_MISSING, STORE_SESSION, session.id));
}

bool store_orphans(Store *store, StorePage *page, Error *err) {
    *page = (StorePage){.ids = page->ids, .capacity = page->capacity};
    return store->backend->orphans(store, page, err);
}
