#include "core/sim/logic/input.h"

#include "core/sim/view/view.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/players.h"

enum { KEYS_MAX = 256 }; // That one player holds at once; as on a keyboard, more go unseen.

static bool change_key(World *world, uint32_t player, KeyChange change, Error *err) {
    uint32_t index = player_key_index(world, player, change.key);
    bool is_known = player_has_key_at(world, index, player);
    if (change.down == (is_known && world->keys.items[index].down)) {
        return true;
    }
    if (!is_known && index - player_first_key(world, player) >= KEYS_MAX) {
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
    for (uint32_t i = player_first_key(world, player); player_has_key_at(world, i, player); i++) {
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
    if (!player_find(world, input->player)) {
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
