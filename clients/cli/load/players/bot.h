// One player on a socket: it presses keys, and times the states that show them.
#pragma once

#include "clients/cli/load/measure/tally.h"
#include "clients/cli/load/players/cast.h"
#include "clients/cli/load/players/socket.h"

// An input that no state has shown yet.
typedef struct BotInput {
    uint64_t seq;
    int64_t due_ns;
    int64_t at_ns; // Its place in the tally's timeline.
} BotInput;

typedef struct Bot {
    ClientSocket socket;
    const Cast *cast;
    Tally *tally;
    // When its match's tick 0 was due, at the latest. Any state that comes sooner moves it back.
    int64_t *match_start_ns;
    bool is_measuring; // The owner's to set, once all bots have their first state.
    bool has_state;

    Buffer seq_key; // What stands before the player's `seq` in a state.
    ARRAY(BotInput) pending;
    uint64_t seq, held_keys;
    double tick, time_ms; // Of the newest state.
    double shown_tick;    // Of the last state that showed a new input.
} Bot;

// Readies a zeroed bot for client_socket_open. It borrows all. False when memory runs out.
bool bot_init(Bot *bot, const Cast *cast, uint32_t player, Tally *tally, int64_t *match_start_ns);
// Presses or releases `key`. A late input is for a past tick, and so asks for a rollback. False if
// the socket is broken.
bool bot_send_input(Bot *bot, uint32_t key, bool is_late, int64_t due_ns, int64_t at_ns);
// Counts the pending inputs that were due by then as failures.
void bot_give_up(Bot *bot, int64_t due_by_ns, const char *cause);
void bot_free(Bot *bot);
