#include "server/sessions/followers.h"

#include "core/base/memory.h"

static const int64_t SILENCE_NS = 4LL * SECOND_NS; // A follower renews itself every second.

typedef struct Follower {
    LogWatcher watcher;
    const Session *session;
    NodeId node;
    int64_t until_ns;
} Follower;

// Tells a follower how the log stands. A lost message is made good by the next one, or by the
// follower's own renewal.
static void send_news(LogWatcher *watcher, const LogStatus *status, const Tail *tail) {
    const Follower *follower = CONTAINER_OF(watcher, Follower, watcher);
    const Session *session = follower->session;
    Buffer packed = {0};
    if (status->has_ended) {
        tail_pack(tail, &packed);
    }
    relay_post(session->sessions->relay, follower->node,
               &(Message){.session = session->id.text,
                          .birth = session->settings.birth,
                          .position = status->shown,
                          .has_ended = status->has_ended,
                          .has_lost_steps = status->outage == OUTAGE_STEPS_LOST,
                          .payload = packed.bytes,
                          .payload_size = packed.failed ? 0 : packed.size});
    buffer_free(&packed);
}

void followers_add(Session *session, const Message *message) {
    if (message->seats.type == VALUE_LIST) {
        seats_replace_node(&session->seats, message->from, &message->seats);
    }
    ARRAY_EACH(each, &session->own.followers) {
        if ((*each)->node == message->from) {
            (*each)->until_ns = clock_ns() + SILENCE_NS;
            return;
        }
    }
    // Without the memory for it, the node still learns of the session once a second.
    Follower *follower = MEM_NEW(Follower);
    if (!follower || !ARRAY_PUSH(&session->own.followers, follower)) {
        mem_free(follower);
        return;
    }
    *follower = (Follower){
        {.wake = send_news, .is_remote = true}, session, message->from, clock_ns() + SILENCE_NS};
    session_log_watch(session->log, &follower->watcher);
}

static void forget_before(Session *session, int64_t ns) {
    for (uint32_t i = session->own.followers.count; i--;) {
        Follower *follower = session->own.followers.items[i];
        if (follower->until_ns < ns) {
            session_log_unwatch(session->log, &follower->watcher);
            seats_remove(&session->seats, BY_NODE, follower->node);
            array_splice(&session->own.followers.any, sizeof(Follower *), i, 1, 0);
            mem_free(follower);
        }
    }
}

bool followers_review(Session *session) {
    forget_before(session, session->own.followers.count ? clock_ns() : 0);
    return session->own.followers.count;
}

void followers_clear(Session *session) {
    forget_before(session, INT64_MAX);
    ARRAY_FREE(&session->own.followers);
}
