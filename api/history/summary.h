// What the owner of a session must know of its whole log: the keys of recent steps, the barrier for
// late input, and the players. It is kept up step by step, and stored in each snapshot.
#pragma once

#include "api/history/keys.h"
#include "api/history/step.h"

// These numbers are stored.
typedef enum InputState {
    INPUT_RELEASED,  // The player holds nothing that came by a socket.
    INPUT_HELD,      // They may.
    INPUT_RELEASING, // They have left, but some of their inputs and a last release are waiting.
} InputState;

// What the server has last logged of a player's sockets. These numbers are stored too.
typedef enum Presence { PRESENCE_ABSENT, PRESENCE_CONNECTED, PRESENCE_LINGERING } Presence;

// A key, button or axis that a socket has pressed, and that nothing has let go of.
typedef struct Hold {
    char *key; // NULL for the pointer's button.
    bool is_axis;
    int64_t socket, tick;
} Hold;

// One who has sent steps by a player's socket.
typedef struct Sender {
    char *name;
    Keys keys;
    InputState input;
    Presence presence;
    int64_t last_seq; // Of their latest record.
    ARRAY(Hold) holds;

    // These last only as long as the session is in memory.
    bool has_sent;    // A step of theirs has come.
    double allowance; // Messages that they may send at once, as of
    int64_t allowance_ns;
    int64_t alone_ns; // Since when they have been lingering; 0 until that is noticed.
} Sender;

// Zero is empty.
typedef struct LogSummary {
    Keys keys;       // Of steps that are no player's, so that no player can push them out.
    int64_t barrier; // The tick of the latest step for which step_is_barrier holds.
    ARRAY(Sender) senders;
} LogSummary;

void summary_free(LogSummary *summary);

// Finds or adds one, which may move the others. NULL when memory runs out.
Sender *summary_sender(LogSummary *summary, const char *player);
void sender_forget_input(Sender *sender); // For one whom the world no longer has.
// The number of the record that has the same key as `step`, or 0.
int64_t summary_find_key(const LogSummary *summary, const Step *step);

// Once summary_reserve has succeeded for a step, summary_note cannot fail.
bool summary_reserve(LogSummary *summary, const Step *step);
void summary_note(LogSummary *summary, const Step *step, int64_t seq);

// As members of a map. These return false when memory runs out.
bool summary_save(const LogSummary *summary, Arena *arena, Value *map);
bool summary_load(LogSummary *summary, const Value *map);
