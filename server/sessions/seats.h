// The players' sockets that are open to a session. Each node knows its own, and the owner also
// those that other nodes have told it of.
#pragma once

#include "core/base/values/value.h"
#include "server/store/leases.h"

typedef struct Seat {
    int64_t player; // From seat_player.
    int64_t socket; // Random.
    NodeId node;    // 0 for this one.
} Seat;

// Zero is empty.
typedef struct Seats {
    ARRAY(Seat) all;
    bool has_changed; // One has gone, or a node has reported its own, since the owner last looked.
} Seats;

int64_t seat_player(const char *name); // A hash, below 2^53.

bool seats_add(Seats *seats, Seat seat); // Unless it is there. False when memory runs out.

// These take the seats whose member `by` is `value`.
typedef enum SeatMember { BY_PLAYER, BY_SOCKET, BY_NODE } SeatMember;
int64_t seats_count(const Seats *seats, SeatMember by, int64_t value);
void seats_remove(Seats *seats, SeatMember by, int64_t value);

// This node's, as a flat list of player, socket, player, socket. False when memory runs out.
bool seats_save(const Seats *seats, Arena *arena, Value *out);
void seats_replace_node(Seats *seats, NodeId node, const Value *saved);
