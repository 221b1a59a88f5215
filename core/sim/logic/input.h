// Players' keys and pointers. They belong to the world, not to a scene.
#pragma once

#include "core/sim/world/scene.h"

typedef struct Player {
    Atom name;
    double seq;  // NO_VALUE until one is sent.
    double x, y; // Of the pointer; NO_VALUE until there is one.
    bool down;
} Player;

// A key that is down, or that went down since the last tick.
typedef struct Key {
    uint32_t player; // The table is sorted by this.
    Atom name;
    bool down, pressed;
} Key;

extern const Schema PLAYER_SCHEMA, KEY_SCHEMA;

typedef struct KeyState {
    bool held;    // It is down, or was tapped since the last tick.
    bool pressed; // It went down since the last tick.
} KeyState;

KeyState input_key(const World *world, Atom player, Atom key);
const Player *input_player(const World *world, Atom name); // Or NULL.

bool input_apply(World *world, const InputSpec *input, Error *err);
void input_consume(World *world); // Once a tick has read the input: presses are no longer new.
