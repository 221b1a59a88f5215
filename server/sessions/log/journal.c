#include "server/sessions/log/journal.h"

#include "core/base/halt.h"
#include "core/base/memory.h"
#include "core/render/pool.h"
#include "server/base/worker.h"

enum {
    IDLE_BATCH_MAX = 32, // Of writes that nobody waits for, so that they hold up no step for long.
    BATCH_MAX = 256 + IDLE_BATCH_MAX,
    IDLE_GATHER_MS = 100,
    EXPECT_NS = 10 * MS_NS,
};

struct Journal {
    Store *store;
    Worker worker;
    struct {
        JournalClient *first, *last;
    } queues[2]; // By urgency, under the worker's lock.
    int64_t idle_due_ns;
    atomic_size_t expected;
    int64_t expected_ns; // When journal_expect was last called.
};

bool journal_enqueue(Journal *journal, JournalClient *client, Urgency urgency) {
    worker_lock(&journal->worker);
    bool is_new = !client->is_queued[urgency], was_empty = !journal->queues[urgency].first;
    if (is_new) {
        client->is_queued[urgency] = true;
        client->next[urgency] = NULL;
        *(was_empty ? &journal->queues[urgency].first
                    : &journal->queues[urgency].last->next[urgency]) = client;
        journal->queues[urgency].last = client;
    }
    if (was_empty && urgency == URGENCY_IDLE) {
        journal->idle_due_ns = clock_ns() + (int64_t)IDLE_GATHER_MS * MS_NS;
    }
    worker_unlock(&journal->worker);
    if (was_empty) {
        worker_wake(&journal->worker);
    }
    return is_new;
}

void journal_expect(Journal *journal, size_t count) {
    worker_lock(&journal->worker);
    journal->expected += count;
    journal->expected_ns = clock_ns();
    worker_unlock(&journal->worker);
}

void journal_arrive(Journal *journal) {
    if (journal && atomic_fetch_sub(&journal->expected, 1) == 1) {
        worker_lock(&journal->worker); // The thread is then either waiting, or has yet to look.
        worker_unlock(&journal->worker);
        worker_wake(&journal->worker);
    }
}

static void await_expected(Journal *journal) {
    int64_t due_ns = journal->expected_ns + EXPECT_NS;
    while (journal->queues[URGENCY_NOW].first && journal->expected && clock_ns() < due_ns) {
        worker_wait(&journal->worker, due_ns);
    }
}

static void commit(Store *store, JournalClient **clients, size_t count) {
    StoreWrite *gathered[BATCH_MAX], *writes[BATCH_MAX];
    size_t write_count = 0;
    for (size_t i = 0; i < count; i++) {
        gathered[i] = clients[i]->gather(clients[i]);
        if (gathered[i] && !gathered[i]->result.code) {
            writes[write_count++] = gathered[i];
        }
    }
    if (write_count) {
        store_session_write(store, writes, write_count);
    }
    for (size_t i = 0; i < count; i++) {
        clients[i]->settle(clients[i], gathered[i]);
    }
}

static size_t dequeue(Journal *journal, Urgency urgency, JournalClient **out, size_t most) {
    size_t count = 0;
    for (JournalClient **first = &journal->queues[urgency].first; *first && count < most;) {
        out[count++] = *first;
        (*first)->is_queued[urgency] = false;
        *first = (*first)->next[urgency];
    }
    return count;
}

static void write_batches(Worker *worker) {
    Journal *journal = CONTAINER_OF(worker, Journal, worker);
    JournalClient *clients[BATCH_MAX];
    worker_lock(worker);
    for (;;) {
        await_expected(journal);
        size_t count = dequeue(journal, URGENCY_NOW, clients, BATCH_MAX - IDLE_BATCH_MAX);
        bool has_idle = journal->queues[URGENCY_IDLE].first;
        if (has_idle && (worker->is_stopping || clock_ns() >= journal->idle_due_ns)) {
            count += dequeue(journal, URGENCY_IDLE, clients + count, IDLE_BATCH_MAX);
        }
        if (count) {
            worker_unlock(worker);
            commit(journal->store, clients, count);
            worker_lock(worker);
        } else if (worker->is_stopping) {
            break;
        } else {
            worker_wait(worker, has_idle ? journal->idle_due_ns : INT64_MAX);
        }
    }
    worker_unlock(worker);
}

Journal *journal_create(Store *store, Error *err) {
    Journal *journal = MEM_NEW(Journal);
    if (!journal) {
        error_no_memory(err);
        return NULL;
    }
    journal->store = store;
    if (!worker_start(&journal->worker, "journal", write_batches, err)) {
        mem_free(journal);
        return NULL;
    }
    return journal;
}

void journal_destroy(Journal *journal) {
    if (journal) {
        worker_stop(&journal->worker);
        mem_free(journal);
    }
}
