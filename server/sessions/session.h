// One session on this node. It is an actor: calls and beats are queued from any thread, and one
// task serves them in turns, on the pool or, for what must wait for the store, on the chores.
#pragma once

#include "server/sessions/call.h"
#include "server/sessions/log/session_log.h"
#include "server/sessions/seats.h"
#include "server/sessions/settings.h"
#include "api/history/summary.h"
#include "server/sessions/log/tail.h"
#include "server/sessions/log/upgrade.h"

#include <pthread.h>

enum { MS_NS = 1000000, SECOND_NS = 1000000000 };

typedef enum Role {
    ROLE_VACANT, // The store has yet to say whose it is.
    ROLE_OWNER,
    ROLE_MIRROR,  // Another node owns it. Calls go there, and cursors follow its log in the store.
    ROLE_LEAVING, // Its last write, which lets go of it, is under way.
    ROLE_ENDED,
} Role;

// How a piece of a turn came out.
typedef enum Turn {
    PROGRESS_DONE,
    PROGRESS_MORE,   // It has had its share of time, and is to be called again.
    PROGRESS_BLOCKED, // It is to be called again on the chores.
} Turn;

// What is there while this node owns the session. Zero is empty.
typedef struct Ownership {
    History *history; // NULL until it is needed.
    LogSummary summary;
    Position at;
    struct Stepping *stepping; // The step under way.

    // A realtime clock: `origin_tick` was due at `origin_ns`.
    int64_t origin_ns, origin_tick;
    Error *stuck;  // Why the next tick cannot be had; a step may put that right.
    bool may_drop; // The last step asked that the waiting command which is at fault be dropped.

    int64_t review_ns;      // When players_review must look again; 0 if it need not.
    int64_t seats_known_ns; // By then every other node will have reported its sockets.

    // The latest snapshot.
    Position snapshot_at;
    bool is_present_saved; // It holds the world as it is now.
    int64_t snapshot_number, snapshot_work_ns, snapshot_cost_ns;

    int64_t used_ns;
    int64_t used_here_ns; // By a client of this node.
} Ownership;

// What is there while another does.
typedef struct Mirror {
    NodeId owner;
    Calls away; // Sent, and not yet answered.
    Calls held; // To be served again, once it is known where.
    int64_t used_ns;
    bool is_followed; // The owner has been told of readers here, and not yet that they have gone.
    bool is_misled, has_ended; // What the owner has said: that it is not, or that it is over.
} Mirror;

struct Session {
    atomic_uint references;
    Sessions *sessions;
    StoreId id;
    Session *next_in_bucket, *next_due; // The table's.
    uint32_t place;

    // Set once, by the actor, before it finishes a call that needs them.
    StoreId document_id;
    Settings settings; // Its `birth` is 0 until then.
    Arena settings_arena;
    Blob *stored_settings;
    Document *document;
    int64_t window; // Ticks of rollback.

    pthread_mutex_t mutex; // Guards this group.
    Calls queue;
    bool is_running, is_poked, is_beat_due, is_retired, has_ended;
    Position shown;     // What cursors may see: nothing that a failed write could take back.
    const char *outage; // If set, why its streams cannot go on, though it has not been deleted.
    Verdict verdict;    // The latest of upgrade_verify.
    Seats seats;
    Watcher *watchers;
    ARRAY(struct Follower) followers; // Nodes that have watchers.
    Ledger ledger;
    Tail tail;

    // The actor's own.
    Task task;
    bool on_chores;
    bool is_heavy; // Its turns take too long for the pool.
    Role role;
    Call *current;
    bool is_beating;
    bool is_owed;       // It may still be ours in the store, so it must be claimed again.
    bool has_just_left; // So a call from another node is no reason to take it back.
    int64_t retry_ns;   // No beat goes to the store before this.
    Ownership own;
    Mirror mirror;
};

// A session that has just been stored, for CALL_ADOPT. Its owner takes `history`, leaving NULL.
typedef struct Newborn {
    StoreSession stored;
    History *history;
} Newborn;

extern const char OUTAGE_STEPS_LOST[];

Session *session_create(Sessions *sessions, const char *id); // One reference, or NULL.
Session *session_retain(Session *session);
void session_release(Session *session); // Accepts NULL.

// From any thread.
bool session_enqueue(Session *session, Call *call); // If true, session_start must follow.
void session_start(Session *session);
void session_beat(Session *session);
void session_unwatch(Session *session, Watcher *watcher);
void session_unseat(Session *session, int64_t socket);

// With the session locked: moves `shown`, and tells those who watch and follow.
void session_show(Session *session, Position position);

// The rest is for the actor.

bool session_load_document(Session *session, Errors *errors); // On the chores.
// Its `set`, as overrides in `arena`; NULL when memory runs out.
Override *session_overrides(const Settings *settings, Arena *arena);
int64_t session_window(const Settings *settings, const Document *document);
typedef enum Watched { UNWATCHED, WATCHED_ELSEWHERE, WATCHED_HERE } Watched;
Watched session_watched(Session *session);
void session_watch(Session *session, Watcher *watcher);                       // Accepts NULL.
void session_add_follower(Session *session, NodeId node, const Value *seats); // Accepts NULL.
Turn session_claim(Session *session, Error *err);    // Asks the store; sets `err` if it fails.
void session_vacate(Session *session);               // Forgets what it had as the owner.
void session_keep_tail(Session *session, Tail tail); // Takes it.
void session_end(Session *session);
void session_set_outage(Session *session, const char *outage); // Accepts NULL.

// owner.c and stepping.c. A function that serves a call returns PROGRESS_DONE once it has passed it on.
void owner_begin(Session *session, const StoreSession *stored, History *history);
Turn owner_serve(Session *session, Call *call);
Turn owner_beat(Session *session);
void owner_free(Session *session);
void owner_restart_clock(Session *session);
void owner_moved(Session *session); // After `own.at` has: takes a snapshot, if one is due.
// Applies and logs a step of the server's own, which passes no time, and has no one waiting for it.
bool owner_record(Session *session, const Step *step, Error *err);
// After an advance has failed and been undone: drops the waiting command that it failed in, if that
// is an input or `drops_any`. Returns how many commands it has dropped.
uint32_t owner_drop_culprit(Session *session, const Error *failure, bool drops_any);
void owner_explain_culprit(const Session *session, Error *failure); // If it was not dropped.
Turn stepping_serve(Session *session, Call *call);

// mirror.c
void mirror_begin(Session *session, const StoreSession *stored);
Turn mirror_serve(Session *session, Call *call);
Turn mirror_beat(Session *session);
void mirror_hear(Session *session, const struct Message *message);
void mirror_abandon(Session *session); // The owner has changed: settles the calls that are away.
