// Players, with their keys and axes, which belong to the world and not to a scene.
#pragma once

#include "core/sim/world/scene.h"

typedef struct KeyState {
    bool held;    // The key is down, or was tapped since the last tick.
    bool pressed; // The key went down since the last tick.
} KeyState;

KeyState player_key(const World *world, Atom player, Atom key);
const Player *player_find(const World *world, Atom name); // Or NULL.

// The index of the player, who is added if they are new. NO_INDEX when memory runs out.
uint32_t player_enter(World *world, Atom name);
void player_remove(World *world, uint32_t player); // Later players move up by one.

typedef LIST(PlayerAxis) PlayerAxes;
PlayerAxes player_axes(const World *world, uint32_t player);

// These take a player's index, and deal in indices into the world's `keys`.
uint32_t player_first_key(const World *world, uint32_t player);
bool player_has_key_at(const World *world, uint32_t index, uint32_t player);
// The key's index, or else the index just after the player's keys.
uint32_t player_key_index(const World *world, uint32_t player, Atom name);
