// The inside of a SessionLog, for session_log.c and log_write.c.
#pragma once

#include "server/sessions/log/session_log.h"

#include <assert.h>
#include <pthread.h>

typedef struct LogWaiters {
    LogWaiter *first, *last;
} LogWaiters;

struct SessionLog {
    atomic_uint references;
    Store *store;
    Journal *journal;
    JournalClient client;
    StoreId id;
    Blob *settings;

    pthread_mutex_t mutex; // Guards the rest.
    void (*on_state)(void *user);
    void *user;
    LogStatus status;
    LogWatcher *watchers;
    Tail tail;
    Verdict verdict;

    // The owner's.
    Lease lease;
    bool is_durable, is_realtime;
    Position head, stored;
    Rope records;           // The latest, up to `head`: all that are not stored, and a few more.
    StoreSnapshot snapshot; // One to be stored, if it has bytes.
    int64_t expires_ns, stored_expires_ns, written_ns;
    LogWaiters waiters; // For the next write.
    int64_t held_seq;   // Nothing is shown until this record, which has no waiter, is stored.
    ErrorCode failure;  // Of the latest write.

    // The write under way.
    bool is_writing;
    StoreWrite write;
    Rope write_records;
    LogWaiters write_waiters;
    int64_t write_expires_ns;
};

#define ASSERT_LOCKED(log) assert(pthread_mutex_trylock(&(log)->mutex) != 0)

void log_show(SessionLog *log, Position position); // With the log locked.
