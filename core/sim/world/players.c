#include "core/sim/world/players.h"

#include "core/sim/world/directory.h"

static const Property PLAYER_FIELDS[] = {
    {FIELD(Player, name, "name", KIND_ATOM)},
    {FIELD(Player, seq, "seq", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, x, "x", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, y, "y", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, down, "down", KIND_BOOL)},
    {FIELD(Player, world_x, "worldX", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, world_y, "worldY", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Player, has_joined, "joined", KIND_BOOL)},
    {FIELD(Player, is_connected, "connected", KIND_BOOL)},
    {0},
};

static const Property KEY_FIELDS[] = {
    {FIELD(Key, player, "player", KIND_UINT32)},
    {FIELD(Key, name, "name", KIND_ATOM)},
    {FIELD(Key, down, "down", KIND_BOOL)},
    {FIELD(Key, pressed, "pressed", KIND_BOOL)},
    {0},
};

static const Property AXIS_FIELDS[] = {
    {FIELD(PlayerAxis, player, "player", KIND_UINT32)},
    {FIELD(PlayerAxis, name, "name", KIND_ATOM)},
    {FIELD(PlayerAxis, value, "value", KIND_NUMBER), .min = -1, .max = 1},
    {0},
};

const Schema PLAYER_AXIS_SCHEMA = {sizeof(PlayerAxis), AXIS_FIELDS};
const Schema PLAYER_SCHEMA = {sizeof(Player), PLAYER_FIELDS};
const Schema KEY_SCHEMA = {sizeof(Key), KEY_FIELDS};

const Player *player_find(const World *world, Atom name) {
    uint32_t index = directory_player(&world->directory, name);
    return index == NO_INDEX ? NULL : &world->players.items[index];
}

uint32_t player_enter(World *world, Atom name) {
    uint32_t index = directory_player(&world->directory, name);
    if (index != NO_INDEX) {
        return index;
    }
    if (!ARRAY_RESERVE(&world->players, world->players.count + 1) ||
        !directory_add_player(&world->directory, name, world->players.count)) {
        return NO_INDEX;
    }
    Player *player = &world->players.items[world->players.count];
    schema_initialise(&PLAYER_SCHEMA, player);
    player->name = name;
    return world->players.count++;
}

// Takes the player's rows out of a table that is sorted by player, and renumbers the later ones.
static void remove_rows(Array *rows, size_t row_size, uint32_t player) {
    uint32_t first = rows_lower_bound(rows, row_size, player);
    array_splice(rows, row_size, first, rows_lower_bound(rows, row_size, player + 1) - first, 0);
    for (uint32_t i = first; i < rows->count; i++) {
        --*(uint32_t *)((char *)rows->items + i * row_size);
    }
}

// Nothing here needs memory: the rows only shrink, and every name has its listing.
void player_remove(World *world, uint32_t player) {
    remove_rows(&world->keys.any, sizeof(Key), player);
    remove_rows(&world->axes.any, sizeof(PlayerAxis), player);
    directory_add_player(&world->directory, world->players.items[player].name, NO_INDEX);
    array_splice(&world->players.any, sizeof(Player), player, 1, 0);
    for (uint32_t i = player; i < world->players.count; i++) {
        directory_add_player(&world->directory, world->players.items[i].name, i);
    }
}

PlayerAxes player_axes(const World *world, uint32_t player) {
    uint32_t first = rows_lower_bound(&world->axes.any, sizeof(PlayerAxis), player),
             end = rows_lower_bound(&world->axes.any, sizeof(PlayerAxis), player + 1);
    return (PlayerAxes){first < end ? world->axes.items + first : NULL, end - first};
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
