#include "server/sessions/seats.h"

#include "api/json/fields.h"
#include "core/base/hash.h"

int64_t seat_player(const char *name) {
    return (int64_t)(hash_bytes(name, strlen(name)) >> 11);
}

bool seats_have(const Seats *seats, int64_t socket) {
    ARRAY_EACH(seat, &seats->all) {
        if (seat->socket == socket) {
            return true;
        }
    }
    return false;
}

bool seats_add(Seats *seats, Seat seat) {
    return seats_have(seats, seat.socket) || ARRAY_PUSH(&seats->all, seat);
}

static void remove_at(Seats *seats, uint32_t index) {
    seats->all.items[index] = seats->all.items[--seats->all.count];
    seats->has_changed = true;
}

void seats_remove(Seats *seats, int64_t socket) {
    for (uint32_t i = seats->all.count; i--;) {
        if (seats->all.items[i].socket == socket) {
            remove_at(seats, i);
        }
    }
}

void seats_remove_node(Seats *seats, NodeId node) {
    for (uint32_t i = seats->all.count; i--;) {
        if (seats->all.items[i].node == node) {
            remove_at(seats, i);
        }
    }
}

int64_t seats_count_player(const Seats *seats, int64_t player) {
    int64_t count = 0;
    ARRAY_EACH(seat, &seats->all) {
        count += seat->player == player;
    }
    return count;
}

int64_t seats_count_node(const Seats *seats, NodeId node) {
    int64_t count = 0;
    ARRAY_EACH(seat, &seats->all) {
        count += seat->node == node;
    }
    return count;
}

bool seats_save(const Seats *seats, Arena *arena, Value *out) {
    *out = (Value){.type = VALUE_LIST, .items = ARENA_NEW(arena, Value, 2 * seats->all.count)};
    ARRAY_EACH(seat, &seats->all) {
        if (out->items && !seat->node) {
            out->items[out->count++] = value_whole(seat->player);
            out->items[out->count++] = value_whole(seat->socket);
        }
    }
    return out->items != NULL;
}

void seats_replace_node(Seats *seats, NodeId node, const Value *saved) {
    // If memory runs out, the node's old seats stay until its next report.
    if (!ARRAY_RESERVE(&seats->all, seats->all.count + saved->count / 2)) {
        return;
    }
    seats_remove_node(seats, node);
    seats->has_changed |= saved->count > 0;
    for (uint32_t i = 0; i + 1 < saved->count; i += 2) {
        seats->all.items[seats->all.count++] =
            (Seat){value_to_whole(&saved->items[i]), value_to_whole(&saved->items[i + 1]), node};
    }
}
