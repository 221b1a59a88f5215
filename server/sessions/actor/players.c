#include "server/sessions/actor/players.h"

#include "api/json/fields.h"
#include "core/base/maths.h"
#include "core/sim/world/players.h"
#include "server/sessions/actor/presence.h"
#include "server/sessions/actor/storage.h"

static Seat seat_of(const Call *call) {
    return (Seat){seat_player(call->player), call->socket, call_origin(call)};
}

bool players_seat(Session *session, const Call *call, Error *err) {
    Seat seat = seat_of(call);
    seats_remove(&session->seats, BY_SOCKET, seat.socket); // The call may have been sent before.
    int64_t count = seats_count(&session->seats, BY_PLAYER, seat.player) + 1;
    bool is_allowed = LIMIT_CHECK(session_limits(session), player_sockets, count, err);
    bool is_seated = is_allowed && (seats_add(&session->seats, seat) || error_no_memory(err));
    if (!is_allowed) {
        err->code = ERROR_BUSY;
    }
    if (is_seated && !presence_welcome(session, call->player, err)) {
        seats_remove(&session->seats, BY_SOCKET, seat.socket);
        return false;
    }
    return is_seated;
}

bool players_admit(Session *session, const Call *call, Error *err) {
    Sender *sender = summary_sender(&session->own.summary, call->player);
    // The socket's node may not have reported it yet.
    bool is_seated = !call_origin(call) || seats_add(&session->seats, seat_of(call));
    if (!sender || !is_seated) {
        return error_no_memory(err);
    }
    const Limits *limits = session_limits(session);
    double rate = (double)limits->message_rate;
    int64_t now = clock_ns();
    double earned = rate * (double)(now - sender->allowance_ns) / SECOND_NS;
    sender->allowance = maths_min(rate, sender->allowance + earned);
    sender->allowance_ns = now;
    if (sender->allowance < 1) {
        return LIMIT_CHECK(limits, message_rate, rate + 1, err);
    }
    sender->allowance -= (double)input_weight(call->body->size);
    return true;
}

// Appends an input of `player`, whose member `name` is `value`.
static bool add_input(Step *step, const char *player, int64_t tick, const char *name, Value value,
                      Arena *arena) {
    Value input = VALUE_MAP_OF({"tick", value_whole(tick > step->from ? tick : step->from)},
                               {"do", value_string("input")}, {name, value},
                               {"player", value_string(player)});
    Value kept;
    return value_copy(&input, arena, &kept) && value_append(&step->commands, kept, arena);
}

// Releases all that the player holds: now, and again after the last of their inputs that wait.
static bool release_all(Session *session, Sender *sender, Arena *arena) {
    Step step = step_at(session->own.at.tick);
    step.player = sender->name;
    step.is_release = true;
    Value waiting;
    Error ignored;
    return history_waiting(session->own.history, step.from, step.player, arena, &waiting,
                           &ignored) &&
           add_input(&step, step.player, 0, "release", value_bool(true), arena) &&
           (!waiting.count ||
            add_input(&step, step.player, field_number(&waiting.items[waiting.count - 1], "tick"),
                      "release", value_bool(true), arena)) &&
           storage_record(session, &step, &ignored);
}

// For a player who still has a socket: releases only what a closed socket was the last to press.
static bool release_orphans(Session *session, Sender *sender, Arena *arena) {
    for (uint32_t i = sender->holds.count; i--;) {
        const Hold *hold = &sender->holds.items[i];
        if (seats_count(&session->seats, BY_SOCKET, hold->socket)) {
            continue;
        }
        Step step = step_at(session->own.at.tick);
        step.player = sender->name; // So logging the step drops the hold.
        Value up = VALUE_MAP_OF(
            {hold->key ? hold->key : "down", hold->is_axis ? value_number(0) : value_bool(false)});
        const char *member = hold->is_axis ? "axes" : hold->key ? "keys" : "pointer";
        if (!add_input(&step, sender->name, hold->tick, member, up, arena) ||
            !storage_record(session, &step, &(Error){0})) {
            return false;
        }
    }
    return true;
}

// Whether the player has left the world for good, so that a release would bring their entry back.
static bool has_left(Session *session, const char *player) {
    Ownership *own = &session->own;
    bool has_arrived = history_seek(own->history, own->at.tick, NULL, &(Error){0});
    const World *world = history_world(own->history);
    return has_arrived && !player_find(world, atoms_find_string(&world->atoms, player)) &&
           !history_waiting_inputs(own->history, own->at.tick, player);
}

// Returns whether nothing is left to do for this player.
static bool review(Session *session, Sender *sender, Arena *arena) {
    bool has_presence = session->document->has_presence;
    if (sender->input != INPUT_HELD && !has_presence) {
        return true;
    }
    bool is_seated = seats_count(&session->seats, BY_PLAYER, seat_player(sender->name)) > 0;
    bool is_known = sender->has_sent || clock_ns() >= session->own.seats_known_ns;
    if (is_known && sender->input == INPUT_HELD && has_left(session, sender->name)) {
        sender_forget_input(sender);
    }
    return is_known &&
           (sender->input != INPUT_HELD ||
            (is_seated ? release_orphans : release_all)(session, sender, arena)) &&
           (!has_presence || presence_review(session, sender, is_seated));
}

void players_review(Session *session) {
    Ownership *own = &session->own;
    if (store_is_disk_full(session->sessions->uses.store)) {
        return; // A record that cannot be stored would keep the session from being read.
    }
    bool is_due = session->seats.has_changed || (own->review_ns && clock_ns() >= own->review_ns) ||
                  (own->leave_ns && clock_ns() >= own->leave_ns);
    session->seats.has_changed = false;
    if (!is_due) {
        return;
    }
    Arena arena = {0};
    bool is_settled = true;
    own->leave_ns = 0;
    ARRAY_EACH(sender, &own->summary.senders) {
        is_settled &= review(session, sender, &arena);
    }
    own->review_ns = is_settled ? 0 : clock_ns() + SECOND_NS / 4;
    arena_free(&arena);
}

bool players_prepare(Session *session, const Step *step, Error *err) {
    Ownership *own = &session->own;
    Sender *sender = summary_sender(&own->summary, step->player);
    if (!sender) {
        return error_no_memory(err);
    }
    Arena arena = {0};
    Step drop = step_at(own->at.tick);
    // A player who sends has reconnected to this owner, so any socket of theirs that it does not
    // know of has closed.
    if (!sender->has_sent) {
        sender->has_sent = true;
        release_orphans(session, sender, &arena);
    }
    bool done =
        sender->input != INPUT_RELEASING || !step->commands.count ||
        (history_waiting(own->history, drop.from, step->player, &arena, &drop.dropped, err) &&
         (!drop.dropped.count || storage_record(session, &drop, err)));
    arena_free(&arena);
    return done;
}
