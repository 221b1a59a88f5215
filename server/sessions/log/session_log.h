// Takes sessions' steps to the store. One thread commits whatever has gathered while the commit
// before was under way, and then answers the calls that waited for it.
#pragma once

#include "server/sessions/call.h"

typedef struct Journal Journal;

typedef enum LedgerState {
    LEDGER_CLOSED, // Nothing can be written: the lease is gone, or steps have been lost.
    LEDGER_OPEN,
    LEDGER_RELEASING,
    LEDGER_RELEASED,
    LEDGER_AHEAD, // Closed, since the store no longer has all that it had been given.
} LedgerState;

// A session's part in the journal, under that session's lock. Zero is closed.
typedef struct Ledger {
    LedgerState state;
    Lease lease;
    Position head, stored;
    ARRAY(Blob *) records;  // The latest, up to `head`: all that are not stored, and a few more.
    StoreSnapshot snapshot; // One to be stored, if it has bytes.
    int64_t expires_ns, stored_expires_ns, written_ns;
    Calls parked;     // Waiting for the next write.
    int64_t held;     // Counts those, and the ones that wait for the write under way.
    int64_t awaited;  // The number of a record that no call waits for, but streams do.
    ErrorCode failed; // Of the latest write.
    bool is_being_written;

    struct {
        bool is_queued;
        Session *next; // Under the journal's lock.
    } lanes[2];
} Ledger;

void ledger_free(Ledger *ledger);
// With the session locked: appends those of its records from `after` + 1 to `last` that are in
// memory, if the first is. False when memory runs out.
bool ledger_read(const Ledger *ledger, int64_t after, int64_t last, Rope *out);

Journal *journal_create(Store *store, Error *err);
void journal_destroy(Journal *journal); // Once no session is left. Accepts NULL.

// The rest is for a session's actor.

void journal_open(Session *session, const StoreSession *stored);
void journal_close(Session *session); // Fails the calls that are parked.

// Whether a step can be taken now. If so, the next journal_append has room for its record.
bool journal_prepare(Session *session, Error *err);
// The session has come to `session->own.at`. Takes `record`, which may be NULL. Finishes `call`,
// which may be NULL too, once what it has seen is safe.
void journal_append(Session *session, Blob *record, Call *call);
void journal_add_snapshot(Session *session, const StoreSnapshot *snapshot); // Takes its bytes.

// Returns when the session expires, after putting that off if it `is_used`.
int64_t journal_expiry(Session *session, bool is_used);
void journal_refresh(Session *session); // Has what nobody waits for stored, about once a second.
void journal_release(Session *session); // Has everything stored, and the lease given up.
