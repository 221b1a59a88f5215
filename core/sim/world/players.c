#include "core/sim/world/players.h"

#include "core/sim/world/directory.h"

static const Property PLAYER_FIELDS[] = {
    {FIELD(Player, name, "name", KIND_ATOM)},
    {FIELD(Player, seq, "seq", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, x, "x", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, y, "y", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, down, "down", KIND_BOOL)},
    {0},
};

static const Property KEY_FIELDS[] = {
    {FIELD(Key, player, "player", KIND_UINT32)},
    {FIELD(Key, name, "name", KIND_ATOM)},
    {FIELD(Key, down, "down", KIND_BOOL)},
    {FIELD(Key, pressed, "pressed", KIND_BOOL)},
    {0},
};

const Schema PLAYER_SCHEMA = {sizeof(Player), PLAYER_FIELDS};
const Schema KEY_SCHEMA = {sizeof(Key), KEY_FIELDS};

const Player *player_find(const World *world, Atom name) {
    uint32_t index = directory_player(&world->directory, name);
    return index == NO_INDEX ? NULL : &world->players.items[index];
}

uint32_t player_first_key(const World *world, uint32_t player) {
    return rows_lower_bound(&world->keys.any, sizeof(Key), player);
}

bool player_has_key_at(const World *world, uint32_t index, uint32_t player) {
    return index < world->keys.count && world->keys.items[index].player == player;
}

uint32_t player_key_index(const World *world, uint32_t player, Atom name) {
    uint32_t index = player_first_key(world, player);
    while (player_has_key_at(world, index, player) && world->keys.items[index].name != name) {
        index++;
    }
    return index;
}

KeyState player_key(const World *world, Atom player, Atom key) {
    uint32_t owner = directory_player(&world->directory, player),
             index = player_key_index(world, owner, key);
    Key found = player_has_key_at(world, index, owner) ? world->keys.items[index] : (Key){0};
    return (KeyState){.held = found.down || found.pressed, .pressed = found.pressed};
}
