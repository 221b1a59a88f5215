// The generator behind math.random: xoshiro256**, seeded and scaled as Lua 5.4 does it.
#pragma once

#include <stdint.h>

typedef struct Dice {
    uint64_t words[4];
} Dice;

Dice dice_from_seed(int64_t seed); // As after math.randomseed(seed).
uint64_t dice_roll(Dice *dice);
// Makes `roll` a fair number from 0 to `highest`, both included, rolling again if it must.
uint64_t dice_scale(Dice *dice, uint64_t roll, uint64_t highest);
