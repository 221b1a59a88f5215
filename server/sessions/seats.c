#include "server/sessions/seats.h"

#include "api/json/fields.h"
#include "core/base/hash.h"

int64_t seat_player(const char *name) {
    return (int64_t)(hash_bytes(name, strlen(name)) >> 11);
}

static int64_t member(const Seat *seat, SeatMember by) {
    return by == BY_PLAYER ? seat->player : by == BY_SOCKET ? seat->socket : seat->node;
}

int64_t seats_count(const Seats *seats, SeatMember by, int64_t value) {
    int64_t count = 0;
    ARRAY_EACH(seat, &seats->all) {
        count += member(seat, by) == value;
    }
    return count;
}

bool seats_add(Seats *seats, Seat seat) {
    return seats_count(seats, BY_SOCKET, seat.socket) || ARRAY_PUSH(&seats->all, seat);
}

void seats_remove(Seats *seats, SeatMember by, int64_t value) {
    for (uint32_t i = seats->all.count; i--;) {
        if (member(&seats->all.items[i], by) == value) {
            seats->all.items[i] = seats->all.items[--seats->all.count];
            seats->has_changed = true;
        }
    }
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
    seats_remove(seats, BY_NODE, node);
    seats->has_changed |= saved->count > 0;
    for (uint32_t i = 0; i + 1 < saved->count; i += 2) {
        seats->all.items[seats->all.count++] =
            (Seat){value_to_whole(&saved->items[i]), value_to_whole(&saved->items[i + 1]), node};
    }
}
