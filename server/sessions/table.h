// The sessions that are in this node's memory, and the thread that gives each its beat.
#pragma once

#include "server/service/metrics.h"
#include "server/cluster/node.h"
#include "server/sessions/session.h"
#include "server/base/worker.h"

struct Sessions {
    Server *server;
    Journal *journal;
    Node *node;
    struct Relay *relay; // NULL unless the store is shared.
    atomic_bool is_draining, is_stopping;
    atomic_bool was_step_slow; // The last that a request asked for.

    _Atomic int64_t realtime_count, steps, ticks, rollbacks, relayed;
    Histogram tick_lag;

    // Its lock guards the rest, and is taken before any session's.
    Worker metronome;
    uint64_t seed;
    ARRAY(Session *) buckets;
    ARRAY(struct Beat) beats; // One for each session in the table.
    int64_t wake_ns;
    int64_t unfreed;
};

// Has the session's beats fall on `origin_ns` plus whole periods. One that is missed is left out.
void table_set_beat(Session *session, double period_ns, int64_t origin_ns);
// Takes the session out, and its queue into `left`. Unless it has ended, a call that is queued
// prevents that.
bool table_retire(Session *session, Calls *left);
void table_count_freed(Sessions *sessions);
