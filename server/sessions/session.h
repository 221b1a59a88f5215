// The inside of a session, and its mailbox. Calls and timers reach the mailbox from any thread, and
// wake the session's task. All else belongs to that task, the actor, and needs no lock.
#pragma once

#include "api/history/summary.h"
#include "server/base/prometheus.h"
#include "server/cluster/relay.h"
#include "server/sessions/idle_writers.h"
#include "server/sessions/seats.h"
#include "server/sessions/sessions.h"
#include "server/sessions/settings.h"

#include <pthread.h>

// What all sessions of this node share.
struct Sessions {
    SessionsDesc uses;
    void (*run)(Task *task); // A session's actor.
    struct SessionTable *table;
    Journal *journal;
    ClusterNode *node;
    Relay *relay; // NULL unless the store is shared.
    IdleWriters writers;
    atomic_bool is_draining, is_stopping;

    _Atomic int64_t alive; // Sessions that have not been freed, in the table or not.
    _Atomic int64_t realtime_count, steps, ticks, rollbacks, relayed;
    DurationHistogram tick_lag;
};

// lifecycle.c draws the moves between these, and is the only file that makes them.
typedef enum Role {
    ROLE_VACANT,  // The store has yet to say whose the session is.
    ROLE_OWNER,   // This node simulates it, and writes its log.
    ROLE_PROXY,   // Another node does. Calls go there, and readers follow its log in the store.
    ROLE_LEAVING, // The owner's last write, which gives up the lease, is under way.
    ROLE_ENDED,   // It is deleted, or what this node knows of it is out of date.
    ROLE_COUNT,
} Role;

// A realtime session's.
typedef struct Clock {
    bool is_running;
    int64_t origin_ns, origin_tick; // That tick was due at that time.
    Error *stuck;                   // Why the next tick cannot be had; or NULL.
    bool may_drop; // A step has asked that the waiting command which is at fault be dropped.
} Clock;

// The latest snapshot that the owner has taken or read.
typedef struct LastSnapshot {
    Position at;
    int64_t number;
    int64_t work_ns;      // history_work_ns at that time.
    int64_t cost_ns;      // Of taking it.
    bool has_the_present; // It holds the world as it is now.
} LastSnapshot;

// What is there while this node owns the session. Zero is empty.
typedef struct Ownership {
    Lease lease;
    Position at;
    History *history; // NULL until it is needed, and then `summary` is empty too.
    LogSummary summary;
    struct Stepping *stepping; // The step under way.
    Clock clock;
    LastSnapshot snapshot;
    ARRAY(struct Follower *) followers;

    int64_t review_ns;      // When players_review must look again; 0 if it need not.
    int64_t leave_ns;       // When the next lingering player leaves; 0 if none lingers.
    int64_t seats_known_ns; // By then every other node will have reported its sockets.
    int64_t used_ns;        // When a call or a reader last used the session,
    int64_t used_here_ns;   // and when a client of this node did.
} Ownership;

// What is there while another node does.
typedef struct Proxy {
    NodeId owner;
    Calls sent; // To the owner, and not yet answered.
    Calls held; // To be served again, once it is known where.
    int64_t used_ns;
    bool is_following;  // The owner knows of readers here, and must be told when they have gone.
    bool is_wrong_node; // `owner` has said that it does not have the session.
    bool has_ended;     // `owner` has said that the session is over.
} Proxy;

typedef struct Mailbox {
    pthread_mutex_t mutex;
    Calls calls;
    bool is_timer_due;
    bool is_running; // The session's task is queued or running,
    bool is_woken;   // and something has come since it last looked.
    bool is_closed;  // The session is out of the table.
} Mailbox;

struct Session {
    atomic_uint references;
    Sessions *sessions;
    StoreId id;
    SessionLog *log;
    Mailbox mailbox;
    LruEntry entry; // This and the next two are the table's.
    Session *next_due;
    uint32_t place;
    struct Broadcast *broadcast; // Its readers', on the I/O thread.

    // Set once, by the actor, before it finishes a call that needs them.
    StoreId document_id;
    Settings settings; // Its `birth` is 0 until then.
    Arena settings_arena;
    Document *document;

    Task task;
    bool may_block; // The task is on the blocking pool.
    bool is_heavy;  // Its runs take too long for the compute pool.
    bool is_timer_due;
    Call *current;
    Seats seats;

    Role role;
    bool must_reclaim;  // The store may still list this node as the owner.
    bool has_just_left; // So a call from another node is no reason to take the session back.
    int64_t retry_ns;   // No timer goes to the store before this.
    Ownership own;
    Proxy proxy;
};

Session *session_new(Sessions *sessions, const char *id); // One reference, or NULL.

// From any thread.
bool session_post(Session *session, Call *call); // If true, session_submit must follow.
void session_submit(Session *session);           // Queues its task.
void session_fire_timer(Session *session);

// For the actor.
void mailbox_begin_run(Session *session); // Takes note of the timer.
// Whether the task must run again. If not, the next call or timer submits it.
bool mailbox_end_run(Session *session, bool has_more, bool takes_calls);
Call *mailbox_pop(Session *session);
void mailbox_put_back(Session *session, Calls calls);
// Closes it and takes its calls into `left`. Unless `is_forced`, a call that waits prevents that.
bool mailbox_close(Session *session, bool is_forced, Calls *left);

static inline const Limits *session_limits(const Session *session) {
    return &session->sessions->uses.engine->limits;
}

bool session_has_readers_here(const Session *session);        // A stream or a socket.
bool session_load_document(Session *session, Errors *errors); // It may wait for the store.
