// Microbenchmarks. `microbench [--once] [WORD...]` runs those whose names hold a word, at every
// instruction set that the CPU has, and prints the least CPU time that an item took.
//
//     MICRO(blend_fill, "pixel") {
//         ...set up; cpu_level() is the instruction set to use...
//         while (micro_again(micro, count)) {
//             kernel(pixels, count);
//         }
//     }
#pragma once

#include "core/base/system/cpu.h"

typedef struct Micro Micro;

// True while there is more to time. Each pass of the loop handles `items`.
bool micro_again(Micro *micro, double items);

void micro_register(const char *name, const char *item, void (*run)(Micro *));

#define MICRO(name, item)                                            \
    static void micro_##name(Micro *micro);                          \
    __attribute__((constructor)) static void register_##name(void) { \
        micro_register(#name, item, micro_##name);                   \
    }                                                                \
    static void micro_##name(Micro *micro)
