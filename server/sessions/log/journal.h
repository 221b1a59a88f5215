// Group commit. One thread writes to the store, in one transaction, whatever has gathered while
// the transaction before was under way.
#pragma once

#include "server/store/leases.h"

typedef struct Journal Journal;

typedef enum Urgency {
    URGENCY_NOW,  // Somebody is waiting.
    URGENCY_IDLE, // It may wait 100 ms, to share a transaction.
} Urgency;

// Embedded in something that has writes to make, which sets the first two members.
typedef struct JournalClient {
    // Both are called on the journal's thread, once for each time that the client was queued.
    // `gather` gives the write to make, or NULL. `settle` gets that, with its result.
    StoreWrite *(*gather)(struct JournalClient *client);
    void (*settle)(struct JournalClient *client, StoreWrite *write);

    bool is_queued[2]; // By urgency, under the journal's lock.
    struct JournalClient *next[2];
} JournalClient;

Journal *journal_create(Store *store, Error *err);
void journal_destroy(Journal *journal); // Writes what is queued first. Accepts NULL.
// From any thread. False if the client is queued with that urgency already.
bool journal_enqueue(Journal *journal, JournalClient *client, Urgency urgency);
// So many writes are about to come, and should share a transaction. The journal waits up to 10 ms
// until each has been queued or called off, which journal_arrive reports. That accepts NULL.
void journal_expect(Journal *journal, size_t count);
void journal_arrive(Journal *journal);
