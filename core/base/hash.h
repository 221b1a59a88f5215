// Fast hashes, the same on every machine. Not for secrets.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *bytes, size_t size); // XXH3.

// Folds `value` into `hash`. Order matters.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ value) * 0x9E3779B97F4A7C15U + (hash >> 23);
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U + 1;
    return x ^ (x >> 29);
}

// A seeded stream of random numbers: the nth is a hash of the seed and n.
typedef struct Rng {
    uint64_t seed, count;
} Rng;

static inline uint64_t rng_next(Rng *rng) {
    return hash_mix(hash_mix(rng->seed, 0x2545F4914F6CDD1DU), rng->count++);
}

// In [0, 1).
static inline double rng_unit(Rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

// In [0, bound).
static inline uint32_t rng_below(Rng *rng, uint32_t bound) {
    return (uint32_t)(((rng_next(rng) >> 32) * bound) >> 32);
}
