#include "core/lua/dice.h"

static uint64_t rotate(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

Dice dice_from_seed(int64_t seed) {
    Dice dice = {{(uint64_t)seed, 0xff, 0, 0}};
    for (int i = 0; i < 16; i++) { // The first rolls still resemble the seed.
        dice_roll(&dice);
    }
    return dice;
}

uint64_t dice_roll(Dice *dice) {
    uint64_t *words = dice->words;
    uint64_t roll = rotate(words[1] * 5, 7) * 9, shifted = words[1] << 17;
    words[2] ^= words[0];
    words[3] ^= words[1];
    words[1] ^= words[2];
    words[0] ^= words[3];
    words[2] ^= shifted;
    words[3] = rotate(words[3], 45);
    return roll;
}

uint64_t dice_scale(Dice *dice, uint64_t roll, uint64_t highest) {
    uint64_t mask = highest ? UINT64_MAX >> __builtin_clzll(highest) : 0;
    while ((roll & mask) > highest) {
        roll = dice_roll(dice);
    }
    return roll & mask;
}
