#pragma once

#include <stdint.h>

// Where the time for a picture or a state went, summed over threads.
typedef struct Timing {
    int64_t queue_ns, simulate_ns, render_ns, encode_ns;
    int64_t bands, reused_bands; // Of its pictures. A reused band took no time.
} Timing;
