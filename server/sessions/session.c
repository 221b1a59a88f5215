// A session's life: its turns, and its changes of role.
#include "server/sessions/session.h"

#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/cluster/relay.h"
#include "server/sessions/table.h"
#include "server/documents/library.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// A mirror that has watchers says so every second.
static const int64_t FOLLOWER_NS = 4LL * SECOND_NS;
// A tick cannot be cut into pieces. So a session whose turns take more CPU than this leaves the
// pool for threads that the system can interrupt, and that give way to the pool's.
static const int64_t SHORT_TURN_NS = 3LL * MS_NS;
enum { HEAVY_NICENESS = 5 };

typedef struct Follower {
    NodeId node;
    int64_t until_ns;
} Follower;

const char OUTAGE_STEPS_LOST[] = "the store has lost the session's latest steps: connect again";

static void run(Task *task);

Session *session_create(Sessions *sessions, const char *id) {
    Session *session = MEM_NEW(Session);
    if (session) {
        *session = (Session){.references = 1, .sessions = sessions, .task.run = run};
        snprintf(session->id.text, sizeof session->id.text, "%s", id);
        pthread_mutex_init(&session->mutex, NULL);
    }
    return session;
}

Session *session_retain(Session *session) {
    atomic_fetch_add(&session->references, 1);
    return session;
}

void session_release(Session *session) {
    if (!session || atomic_fetch_sub(&session->references, 1) > 1) {
        return;
    }
    Sessions *sessions = session->sessions;
    ledger_free(&session->ledger);
    rope_free(&session->tail.records);
    blob_release(session->stored_settings);
    ARRAY_FREE(&session->followers);
    ARRAY_FREE(&session->seats.all);
    document_release(session->document);
    arena_free(&session->settings_arena);
    pthread_mutex_destroy(&session->mutex);
    mem_free(session);
    table_count_freed(sessions);
}

// Unlocks the session. Returns whether its task has to be started, for which it takes a reference.
static bool rouse(Session *session) {
    bool starts = !session->is_running && !session->is_retired;
    session->is_poked = session->is_running = true;
    if (starts) {
        session_retain(session);
    }
    pthread_mutex_unlock(&session->mutex);
    return starts;
}

bool session_enqueue(Session *session, Call *call) {
    call->session = session_retain(session);
    pthread_mutex_lock(&session->mutex);
    calls_push(&session->queue, call);
    return rouse(session);
}

void session_start(Session *session) {
    const Server *server = session->sessions->server;
    pool_submit(session->is_heavy ? server->heavy : server->pool, &session->task, LANE_STEP);
}

void session_beat(Session *session) {
    pthread_mutex_lock(&session->mutex);
    session->is_beat_due = true;
    if (rouse(session)) {
        session_start(session);
    }
}

void session_watch(Session *session, Watcher *watcher) {
    if (watcher) {
        pthread_mutex_lock(&session->mutex);
        watcher->next = session->watchers;
        session->watchers = watcher;
        pthread_mutex_unlock(&session->mutex);
    }
}

void session_unwatch(Session *session, Watcher *watcher) {
    pthread_mutex_lock(&session->mutex);
    for (Watcher **link = &session->watchers; *link; link = &(*link)->next) {
        if (*link == watcher) {
            *link = watcher->next;
            break;
        }
    }
    pthread_mutex_unlock(&session->mutex);
}

void session_unseat(Session *session, int64_t socket) {
    pthread_mutex_lock(&session->mutex);
    seats_remove(&session->seats, socket);
    pthread_mutex_unlock(&session->mutex);
    session_beat(session);
}

// Renews `renewed`, if it is there, and forgets those that have fallen silent.
static bool review_followers(Session *session, NodeId renewed) {
    bool found = false;
    uint32_t kept = 0;
    ARRAY_EACH(follower, &session->followers) {
        if (follower->node == renewed) {
            follower->until_ns = clock_ns() + FOLLOWER_NS;
            found = true;
        }
        if (clock_ns() < follower->until_ns) {
            session->followers.items[kept++] = *follower;
        } else {
            seats_remove_node(&session->seats, follower->node);
        }
    }
    session->followers.count = kept;
    return found;
}

void session_add_follower(Session *session, NodeId node, const Value *seats) {
    pthread_mutex_lock(&session->mutex);
    if (seats) {
        seats_replace_node(&session->seats, node, seats);
    }
    if (!review_followers(session, node)) {
        // Without the memory for it, the node still learns of the session once a second.
        (void)ARRAY_PUSH(&session->followers, (Follower){node, clock_ns() + FOLLOWER_NS});
    }
    pthread_mutex_unlock(&session->mutex);
}

Watched session_watched(Session *session) {
    pthread_mutex_lock(&session->mutex);
    review_followers(session, 0);
    Watched watched = session->watchers || seats_count_node(&session->seats, 0) ? WATCHED_HERE
                      : session->followers.count                                ? WATCHED_ELSEWHERE
                                                                                : UNWATCHED;
    pthread_mutex_unlock(&session->mutex);
    return watched;
}

static void announce(Session *session) {
    for (Watcher *watcher = session->watchers; watcher; watcher = watcher->next) {
        if (session->has_ended || session->outage || watcher->awaited <= session->shown.tick) {
            watcher->awaited = INT64_MAX;
            watcher->wake(watcher);
        }
    }
    ARRAY_EACH(follower, &session->followers) {
        relay_announce(session, follower->node);
    }
}

void session_show(Session *session, Position position) {
    if (position.seq > session->shown.seq ||
        (position.seq == session->shown.seq && position.tick > session->shown.tick)) {
        session->shown = position;
        announce(session);
    }
}

Override *session_overrides(const Settings *settings, Arena *arena) {
    Override *overrides = ARENA_NEW(arena, Override, settings->set.count);
    for (uint32_t i = 0; overrides && i < settings->set.count; i++) {
        const Member *member = &settings->set.members[i];
        overrides[i] = (Override){.key = member->key, .value = &member->value};
    }
    return overrides;
}

int64_t session_window(const Settings *settings, const Document *document) {
    return (int64_t)floor((double)settings->rollback_ms * document->tick_rate / 1000);
}

static void set_document(Session *session, const Document *document) {
    session->document = document_retain(document);
    session->window = session_window(&session->settings, document);
}

bool session_load_document(Session *session, Errors *errors) {
    if (session->document) {
        return true;
    }
    Arena arena = {0};
    Overrides overrides = {session_overrides(&session->settings, &arena),
                           session->settings.set.count};
    CachedDocument *cached = NULL;
    if (overrides.items || errors_no_memory(errors)) {
        cached = library_load(session->sessions->server->library, session->document_id.text,
                               overrides, NULL, errors);
    }
    if (cached) {
        set_document(session, cached->document);
    }
    cached_document_release(cached);
    arena_free(&arena);
    return session->document != NULL;
}

void session_vacate(Session *session) {
    mirror_abandon(session);
    owner_free(session);
    journal_close(session);
    pthread_mutex_lock(&session->mutex);
    ARRAY_EACH(follower, &session->followers) {
        seats_remove_node(&session->seats, follower->node);
    }
    session->followers.count = 0;
    pthread_mutex_unlock(&session->mutex);
    session->role = ROLE_VACANT;
    table_set_beat(session, SECOND_NS, clock_ns());
}

void session_keep_tail(Session *session, Tail tail) {
    pthread_mutex_lock(&session->mutex);
    rope_free(&session->tail.records);
    session->tail = tail;
    pthread_mutex_unlock(&session->mutex);
}

void session_end(Session *session) {
    mirror_abandon(session);
    owner_free(session);
    session->role = ROLE_ENDED;
    pthread_mutex_lock(&session->mutex);
    session->has_ended = true;
    announce(session);
    pthread_mutex_unlock(&session->mutex);
}

void session_set_outage(Session *session, const char *outage) {
    pthread_mutex_lock(&session->mutex);
    bool is_new = outage && !session->outage;
    session->outage = outage;
    if (is_new) {
        announce(session);
    }
    pthread_mutex_unlock(&session->mutex);
}

// The store has lost steps that were shown, as after a failover. What is in memory ends, and the
// session is taken up again from what the store has.
static void start_over(Session *session) {
    log_message("error", "the store has lost the latest steps of the session %s", session->id.text);
    pthread_mutex_lock(&session->mutex);
    session->outage = OUTAGE_STEPS_LOST;
    pthread_mutex_unlock(&session->mutex);
    journal_close(session);
    session_end(session);
}

// Takes on what the store says. If that is of another session by the same id, this one ends.
static bool take_role(Session *session, const StoreSession *stored, NodeId node, History *history,
                      Error *err) {
    Arena arena = {0};
    Settings settings;
    bool is_first = !session->settings.birth;
    bool read = settings_unpack(&settings, stored->settings,
                                is_first ? &session->settings_arena : &arena, err);
    arena_free(&arena);
    session->is_owed = stored->owner == node;
    if (!read) {
        return false;
    }
    if (is_first) {
        session->settings = settings;
        session->stored_settings = blob_retain(stored->settings);
        session->document_id = stored->document;
    }
    if (history) {
        set_document(session, world_document(history_world(history)));
    }
    pthread_mutex_lock(&session->mutex);
    bool went_back = stored->position.seq < session->shown.seq;
    pthread_mutex_unlock(&session->mutex);
    if (settings.birth != session->settings.birth) {
        session_end(session);
    } else if (went_back) {
        start_over(session);
    } else if (stored->owner == node) {
        mirror_abandon(session);
        owner_begin(session, stored, history);
    } else {
        mirror_begin(session, stored);
    }
    return true;
}

Turn session_claim(Session *session, Error *err) {
    if (!session->on_chores) {
        return PROGRESS_BLOCKED;
    }
    Sessions *sessions = session->sessions;
    NodeId node = node_id(sessions->node);
    StoreSession stored;
    session->retry_ns = clock_ns() + SECOND_NS / 2;
    if (store_session_claim(sessions->server->store, session->id.text, node, &stored, err)) {
        take_role(session, &stored, node, NULL, err);
        blob_release(stored.settings);
    } else if (err->code == ERROR_NOT_FOUND && session->settings.birth) {
        session_end(session);
    }
    node_explain(err);
    return PROGRESS_DONE;
}

static Turn serve_vacant(Session *session, Call *call) {
    Error err = {0};
    Newborn *newborn = call->newborn;
    if (call->origin && session->has_just_left) {
        call->has_moved = true;
        call_finish(call);
        return PROGRESS_DONE;
    }
    if (newborn && !session->settings.birth) {
        if (take_role(session, &newborn->stored, newborn->stored.owner, newborn->history, &err)) {
            newborn->history = NULL;
        }
    } else if (session_claim(session, &err) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (err.code) {
        call_fail(call, &err);
    }
    return err.code ? PROGRESS_DONE : PROGRESS_MORE;
}

static Turn serve(Session *session, Call *call) {
    if (call->kind == CALL_NEWS) {
        mirror_hear(session, call->news);
        call_finish(call);
        return PROGRESS_DONE;
    }
    if (call->newborn && session->settings.birth && call->birth != session->settings.birth) {
        session_end(session);
        return PROGRESS_MORE;
    }
    if (session->role == ROLE_VACANT) {
        return serve_vacant(session, call);
    }
    if (call->origin && (session->role != ROLE_OWNER || call->birth != session->settings.birth)) {
        call->has_moved = true;
        call_finish(call);
        return PROGRESS_DONE;
    }
    return session->role == ROLE_OWNER ? owner_serve(session, call) : mirror_serve(session, call);
}

static bool is_needed(Session *session) {
    return !atomic_load(&session->sessions->is_stopping) &&
           (session->is_owed || session_watched(session) == WATCHED_HERE);
}

static Turn beat(Session *session) {
    if (session->role == ROLE_OWNER) {
        return owner_beat(session);
    }
    if (session->role == ROLE_MIRROR) {
        return mirror_beat(session);
    }
    Error ignored = {0}; // A later beat tries again.
    bool claims =
        session->role == ROLE_VACANT && clock_ns() >= session->retry_ns && is_needed(session);
    return claims ? session_claim(session, &ignored) : PROGRESS_DONE;
}

// Catches up with what the journal and the node's lease have come to.
static void review_role(Session *session) {
    if (session->role != ROLE_OWNER && session->role != ROLE_LEAVING) {
        return;
    }
    pthread_mutex_lock(&session->mutex);
    LedgerState state = session->ledger.state;
    NodeId holder = session->ledger.lease.node;
    pthread_mutex_unlock(&session->mutex);
    if (state == LEDGER_AHEAD) {
        start_over(session);
    } else if (state == LEDGER_RELEASED) {
        session->is_owed = false;
        session->has_just_left = true;
        session_vacate(session);
    } else if (state == LEDGER_CLOSED || !node_holds(session->sessions->node, holder)) {
        session_vacate(session);
    } else if (state == LEDGER_OPEN && session->role == ROLE_LEAVING) {
        session->role = ROLE_OWNER;
        if (atomic_load(&session->sessions->is_stopping)) {
            session_vacate(session);
        }
    }
}

static bool takes_calls(const Session *session) {
    return session->role != ROLE_LEAVING && session->role != ROLE_ENDED;
}

// Does a beat if one is due, and then serves one call.
static Turn take_turn(Session *session) {
    if (!session->own.stepping) {
        review_role(session);
    }
    if (session->is_beating && !session->own.stepping) {
        if (beat(session) == PROGRESS_BLOCKED) {
            return PROGRESS_BLOCKED;
        }
        session->is_beating = false;
    }
    if (!session->current && takes_calls(session)) {
        pthread_mutex_lock(&session->mutex);
        session->current = calls_pop(&session->queue);
        pthread_mutex_unlock(&session->mutex);
    }
    if (!session->current || !takes_calls(session)) {
        return PROGRESS_DONE;
    }
    // Whoever is short of memory must still be able to see why, and to delete a session.
    const Call *call = session->current;
    bool is_vital = call->kind == CALL_DELETE || call->kind == CALL_NEWS ||
                    (call->kind == CALL_LOOK && !call->watcher);
    if (is_vital) {
        mem_reserve_begin();
    }
    Turn turn = serve(session, session->current);
    if (is_vital) {
        mem_reserve_end();
    }
    session->current = turn == PROGRESS_DONE ? NULL : session->current;
    return turn;
}

// Takes it out of the table, unless a call has come. Those of a session that has ended go to
// whichever has its id next.
static void retire(Session *session) {
    Calls left;
    if (!table_retire(session, &left)) {
        return;
    }
    if (session->current) {
        calls_push_front(&left, session->current);
        session->current = NULL;
    }
    for (Call *call; (call = calls_pop(&left));) {
        session_release(call->session);
        call->session = NULL;
        sessions_call(session->sessions, session->id.text, call);
    }
    if (session->outage == OUTAGE_STEPS_LOST && !atomic_load(&session->sessions->is_draining)) {
        sessions_adopt(session->sessions, session->id.text);
    }
}

static int64_t thread_cpu_ns(void) {
    struct timespec spent;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return spent.tv_sec * SECOND_NS + spent.tv_nsec;
}

static void give_way_to_the_pool(void) {
    static _Thread_local bool has_given_way;
    if (!has_given_way) {
        id_t thread = (id_t)gettid();
        setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + HEAVY_NICENESS);
        has_given_way = true;
    }
}

// Also judges whether the session is heavy, by those turns in which it simulates.
static Turn take_timed_turn(Session *session) {
    if (session->on_chores) {
        return take_turn(session);
    }
    if (session->is_heavy) {
        give_way_to_the_pool();
    }
    int64_t began = thread_cpu_ns(), tick = session->own.at.tick;
    Turn turn = take_turn(session);
    bool was_long = thread_cpu_ns() - began > SHORT_TURN_NS;
    session->is_heavy = was_long || (session->is_heavy && session->own.at.tick == tick);
    return turn;
}

static void run(Task *task) {
    Session *session = CONTAINER_OF(task, Session, task);
    Server *server = session->sessions->server;
    pthread_mutex_lock(&session->mutex);
    session->is_beating |= session->is_beat_due;
    session->is_poked = session->is_beat_due = false;
    pthread_mutex_unlock(&session->mutex);

    Turn turn = take_timed_turn(session);
    if (session->role == ROLE_ENDED ||
        (session->role == ROLE_VACANT && turn == PROGRESS_DONE && !is_needed(session))) {
        retire(session);
    }
    session->on_chores = turn == PROGRESS_BLOCKED;

    pthread_mutex_lock(&session->mutex);
    bool again = !session->is_retired && (turn != PROGRESS_DONE || session->is_poked ||
                                          (session->queue.first && takes_calls(session)));
    session->is_running = again;
    pthread_mutex_unlock(&session->mutex);
    if (!again) {
        session_release(session);
    } else if (turn == PROGRESS_BLOCKED) {
        pool_submit(server->chores, task, LANE_STEP);
    } else if (session->own.stepping && !session->is_heavy) {
        pool_submit(server->pool, task, LANE_FRAME); // A long step no longer goes before frames.
    } else {
        session_start(session);
    }
}
