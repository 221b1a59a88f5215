// The store's part in sessions: who owns each, and its snapshots and log, whose bytes mean nothing
// here. The rules of store.h hold.
//
// A node holds one lease, however many sessions it owns. A session is free once its owner lets go
// or that lease lapses. Each claim gives the session a new token, and a write must show the latest.
#pragma once

#include "server/store/store.h"

typedef int64_t NodeId; // From store_random_id. Never used again once it has lapsed.

int64_t store_random_id(void); // Positive, and below 2^53.

// In an SQLite file a lease also ends with its process, so a restart need not wait for it.
bool store_join(Store *store, NodeId node, int64_t lease_ms, Error *err);
// Here and below, a lease that is no longer good gives ERROR_GONE.
bool store_renew(Store *store, NodeId node, int64_t lease_ms, Error *err);
void store_leave(Store *store, NodeId node);

typedef struct Lease {
    const char *session;
    NodeId node;
    int64_t token;
} Lease;

// How far a session has come: its log's records are numbered from 1 to `seq`.
typedef struct Position {
    int64_t seq, tick;
} Position;

typedef struct StoreSnapshot {
    int64_t number; // Rises with each.
    Position from;  // The last record that it holds, and the first tick that it can give.
    Blob *bytes;
} StoreSnapshot;

typedef struct StoreSession {
    StoreId document;
    Blob *settings;
    bool durable;  // If not, it goes when a lease on it lapses.
    bool realtime; // If so, store_orphans reports it while it is free.
    Position position;
    int64_t ttl_ms; // What is left of it. A session that is free when that runs out is gone.
    NodeId owner;
    int64_t token;
} StoreSession;

// A durable session is on the disk when it has been created, and off it when it has been deleted.

// Stores `document` too, and sets `session->token`. ERROR_CONFLICT if the id is in use, and
// ERROR_LIMIT if there are `most` sessions already.
bool store_session_create(Store *store, const char *id, StoreSession *session,
                          const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                          Error *err);
// Makes `node` the owner, unless another that is alive is: look at `out->owner`. The caller
// releases `out->settings`.
bool store_session_claim(Store *store, const char *id, NodeId node, StoreSession *out, Error *err);
bool store_session_delete(Store *store, const Lease *lease, Error *err);

typedef struct StoreWrite {
    Lease lease;
    Position position;    // After it.
    Blob *const *records; // The last is number `position.seq`. Writing one again is harmless.
    size_t record_count;
    StoreSnapshot snapshot; // If it has bytes.
    int64_t dropped;        // The number of a snapshot to delete, or 0.
    int64_t ttl_ms;
    bool release;
    bool must_sync; // Somebody will be told that it is durable, so it must reach the disk.
    Error result;
} StoreWrite;

// Commits them together. Each, for a session of its own, succeeds or fails as a whole.
// ERROR_CONFLICT if it would leave a gap in the log: the store has lost earlier writes.
void store_session_write(Store *store, StoreWrite *const *writes, size_t count);

// One session, and no later one that has taken its id.
typedef struct Identity {
    const char *id;
    const Blob *settings; // As stored. No two sessions have the same.
} Identity;

// The latest snapshot whose `from` is past neither member of `limit`. The caller releases its
// bytes.
bool store_session_snapshot(Store *store, Identity session, Position limit, StoreSnapshot *out,
                            Error *err);
// Appends to `out` the records from `after` + 1 on, a piece each: up to `most`, and at least one.
bool store_session_log(Store *store, Identity session, int64_t after, size_t most, Rope *out,
                       Error *err);

// Deletes some of the free sessions that are gone, and lists free realtime ones.
bool store_orphans(Store *store, StorePage *page, Error *err);

// Messages between the nodes of a shared store. They arrive in order, or not at all.

// ERROR_NOT_FOUND if `node` is not listening.
bool store_send(Store *store, NodeId node, const void *bytes, size_t size, Error *err);
// These two are for one thread only.
bool store_listen(Store *store, NodeId node); // Costs nothing if it is listening as `node` already.
Blob *store_receive(Store *store, int wait_ms); // NULL if nothing came.
