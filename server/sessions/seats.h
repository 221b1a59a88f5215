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
void seats_remove(Seats *seats, int64_t socket);
void seats_remove_node(Seats *seats, NodeId node);
bool seats_have(const Seats *seats, int64_t socket);
int64_t seats_count_player(const Seats *seats, int64_t player);
int64_t seats_count_node(const Seats *seats, NodeId node);

// This node's, as a flat list of player, socket, player, socket. False when memory runs out.
bool seats_save(const Seats *seats, Arena *arena, Value *out);
void seats_replace_node(Seats *seats, NodeId node, const Value *saved);
