#include "server/sessions/actor/presence.h"

#include "core/base/maths.h"
#include "server/sessions/actor/storage.h"

static const double LINGER_MAX_MS = 1e12; // So that it fits 64 bits in ns.

static bool record(Session *session, const char *verb, const char *player, Error *err) {
    Arena arena = {0};
    Step step = step_at(session->own.at.tick);
    step.player = player;
    bool is_logged = (step_add(&step, verb, player, &arena) || error_no_memory(err)) &&
                     step_drop_for_leaves(&step, session->own.history, &arena, err) &&
                     storage_record(session, &step, err);
    arena_free(&arena);
    return is_logged;
}

bool presence_welcome(Session *session, const char *player, Error *err) {
    if (!session->document->has_presence) {
        return true;
    }
    const Sender *sender = summary_sender(&session->own.summary, player);
    if (!sender) {
        return error_no_memory(err);
    }
    bool is_first = seats_count(&session->seats, BY_PLAYER, seat_player(player)) == 1;
    return (!is_first && sender->presence == PRESENCE_CONNECTED) ||
           record(session, "join", player, err);
}

static bool linger(Session *session, Sender *sender) {
    Ownership *own = &session->own;
    int64_t now = clock_ns();
    sender->alone_ns = sender->alone_ns ? sender->alone_ns : now;
    int64_t due =
        sender->alone_ns + (int64_t)(maths_min(session->document->linger, LINGER_MAX_MS) * MS_NS);
    if (now >= due) {
        return record(session, "leave", sender->name, &(Error){0});
    }
    own->leave_ns = own->leave_ns && own->leave_ns < due ? own->leave_ns : due;
    return true;
}

bool presence_review(Session *session, Sender *sender, bool is_seated) {
    if (is_seated) { // It may be on a node that was silent for a while.
        return sender->presence == PRESENCE_CONNECTED ||
               record(session, "join", sender->name, &(Error){0});
    }
    return (sender->presence != PRESENCE_CONNECTED ||
            record(session, "disconnect", sender->name, &(Error){0})) &&
           (sender->presence != PRESENCE_LINGERING || linger(session, sender));
}

bool presence_is_pending(const Session *session) {
    const Ownership *own = &session->own;
    return own->history && session->document->has_presence && (own->leave_ns || own->review_ns);
}
