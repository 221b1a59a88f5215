#include "core/sim/logic/input.h"

#include "core/sim/view/view.h"
#include "core/sim/world/directory.h"

enum { KEYS_MAX = 256 }; // That one player holds at once; as on a keyboard, more go unseen.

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

const Player *input_player(const World *world, Atom name) {
    uint32_t index = directory_player(&world->directory, name);
    return index == NO_INDEX ? NULL : &world->players.items[index];
}

static uint32_t first_key(const World *world, uint32_t player) {
    return rows_lower_bound(&world->keys.any, sizeof(Key), player);
}

static bool is_key_of(const World *world, uint32_t index, uint32_t player) {
    return index < world->keys.count && world->keys.items[index].player == player;
}

// Where the key is, or else where the player's keys end.
static uint32_t find_key(const World *world, uint32_t player, Atom name) {
    uint32_t index = first_key(world, player);
    while (is_key_of(world, index, player) && world->keys.items[index].name != name) {
        index++;
    }
    return index;
}

KeyState input_key(const World *world, Atom player, Atom key) {
    uint32_t owner = directory_player(&world->directory, player),
             index = find_key(world, owner, key);
    Key found = is_key_of(world, index, owner) ? world->keys.items[index] : (Key){0};
    return (KeyState){.held = found.down || found.pressed, .pressed = found.pressed};
}

static bool change_key(World *world, uint32_t player, KeyChange change, Error *err) {
    uint32_t index = find_key(world, player, change.key);
    bool is_known = is_key_of(world, index, player);
    if (change.down == (is_known && world->keys.items[index].down)) {
        return true;
    }
    if (!is_known && index - first_key(world, player) >= KEYS_MAX) {
        return true;
    }
    if (!is_known && !array_splice(&world->keys.any, sizeof(Key), index, 0, 1)) {
        return error_no_memory(err);
    }
    Key *key = &world->keys.items[index];
    *key = (Key){player, change.key, change.down, .pressed = key->pressed || change.down};
    Event event = {.type = change.down ? EVENT_KEY_DOWN : EVENT_KEY_UP,
                   .name = change.key,
                   .player = world->players.items[player].name};
    return world_raise(world, event, err);
}

static bool change_button(World *world, Player *player, bool down, Error *err) {
    if (player->down == down) {
        return true;
    }
    player->down = down;
    Event event = {.type = down ? EVENT_POINTER_DOWN : EVENT_POINTER_UP,
                   .scene = world->current,
                   .player = player->name,
                   .x = player->x,
                   .y = player->y};
    return world_pick(world, (Point){player->x, player->y}, &event.a, err) &&
           world_raise(world, event, err);
}

static bool release_all(World *world, uint32_t player, Error *err) {
    for (uint32_t i = first_key(world, player); is_key_of(world, i, player); i++) {
        if (!change_key(world, player, (KeyChange){world->keys.items[i].name, false}, err)) {
            return false;
        }
    }
    return change_button(world, &world->players.items[player], false, err);
}

static double newest(double given, double known) {
    return !isnan(given) ? given : !isnan(known) ? known : 0;
}

bool input_apply(World *world, const InputSpec *input, Error *err) {
    if (!input_player(world, input->player)) {
        Player joining = {.name = input->player, .seq = NO_VALUE, .x = NO_VALUE, .y = NO_VALUE};
        if (!directory_add_player(&world->directory, input->player, world->players.count) ||
            !ARRAY_PUSH(&world->players, joining)) {
            return error_no_memory(err);
        }
    }
    uint32_t index = directory_player(&world->directory, input->player);
    Player *player = &world->players.items[index];
    player->seq = isnan(input->seq) ? player->seq : input->seq;
    bool ok = !input->release || release_all(world, index, err);
    ARRAY_EACH(change, &input->keys) {
        ok = ok && change_key(world, index, *change, err);
    }
    if (ok && input->has_pointer) {
        player->x = newest(input->x, player->x);
        player->y = newest(input->y, player->y);
        ok = isnan(input->down) || change_button(world, player, input->down != 0, err);
    }
    return ok;
}

void input_consume(World *world) {
    uint32_t kept = 0;
    ARRAY_EACH(key, &world->keys) {
        key->pressed = false;
        if (key->down) {
            world->keys.items[kept++] = *key;
        }
    }
    world->keys.count = kept;
}
