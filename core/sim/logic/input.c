#include "core/sim/logic/input.h"

#include "core/sim/view/view.h"
#include "core/sim/view/view_camera.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/players.h"

// That one player has at once. As on a keyboard, more go unseen.
enum { KEYS_MAX = 256, AXES_MAX = 64 };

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

static bool change_axis(World *world, uint32_t player, AxisChange change, Error *err) {
    PlayerAxes axes = player_axes(world, player);
    ARRAY_EACH(axis, &axes) {
        if (axis->name == change.axis) {
            axis->value = change.value;
            return true;
        }
    }
    if (axes.count >= AXES_MAX) {
        return true;
    }
    uint32_t end = rows_lower_bound(&world->axes.any, sizeof(PlayerAxis), player + 1);
    if (!array_splice(&world->axes.any, sizeof(PlayerAxis), end, 0, 1)) {
        return error_no_memory(err);
    }
    world->axes.items[end] = (PlayerAxis){player, change.axis, change.value};
    return true;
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
    Point in_world = {player->world_x, player->world_y};
    return world_pick(world, (Point){player->x, player->y}, isnan(in_world.x) ? NULL : &in_world,
                      &event.a, err) &&
           world_raise(world, event, err);
}

static bool release_all(World *world, uint32_t player, Error *err) {
    for (uint32_t i = player_first_key(world, player); player_has_key_at(world, i, player); i++) {
        if (!change_key(world, player, (KeyChange){world->keys.items[i].name, false}, err)) {
            return false;
        }
    }
    PlayerAxes axes = player_axes(world, player);
    ARRAY_EACH(axis, &axes) {
        axis->value = 0;
    }
    return change_button(world, &world->players.items[player], false, err);
}

static double newest(double given, double known) {
    return !isnan(given) ? given : !isnan(known) ? known : 0;
}

static bool change_pointer(World *world, Player *player, const InputSpec *input, Error *err) {
    if (!isnan(input->world_x) || !isnan(input->world_y)) {
        player->world_x = newest(input->world_x, player->world_x);
        player->world_y = newest(input->world_y, player->world_y);
    } else if (!isnan(input->x) || !isnan(input->y)) {
        player->world_x = player->world_y = NO_VALUE; // It no longer points there.
    }
    player->x = newest(input->x, player->x);
    player->y = newest(input->y, player->y);
    return isnan(input->down) || change_button(world, player, input->down != 0, err);
}

bool input_apply(World *world, const InputSpec *input, Error *err) {
    uint32_t index = player_enter(world, input->player);
    if (index == NO_INDEX) {
        return error_no_memory(err);
    }
    Player *player = &world->players.items[index];
    player->seq = isnan(input->seq) ? player->seq : input->seq;
    bool ok = !input->release || release_all(world, index, err);
    ARRAY_EACH(change, &input->keys) {
        ok = ok && change_key(world, index, *change, err);
    }
    ARRAY_EACH(change, &input->axes) {
        ok = ok && change_axis(world, index, *change, err);
    }
    Event message = {.type = EVENT_MESSAGE, .player = input->player, .data = input->message};
    return ok && (!input->has_pointer || change_pointer(world, player, input, err)) &&
           (!input->message || world_raise(world, message, err));
}

bool input_join(World *world, Atom name, Error *err) {
    uint32_t index = player_enter(world, name);
    if (index == NO_INDEX) {
        return error_no_memory(err);
    }
    Player *player = &world->players.items[index];
    bool is_back = player->has_joined;
    player->has_joined = player->is_connected = true;
    return is_back || world_raise(world, (Event){.type = EVENT_JOIN, .player = name}, err);
}

bool input_disconnect(World *world, Atom name, Error *err) {
    uint32_t index = directory_player(&world->directory, name);
    if (index == NO_INDEX) {
        return true;
    }
    world->players.items[index].is_connected = false;
    return release_all(world, index, err);
}

bool input_leave(World *world, Atom name, Error *err) {
    uint32_t index = directory_player(&world->directory, name);
    if (index == NO_INDEX) {
        return true;
    }
    player_remove(world, index);
    view_cameras_forget(world, name);
    return world_raise(world, (Event){.type = EVENT_LEAVE, .player = name}, err);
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
