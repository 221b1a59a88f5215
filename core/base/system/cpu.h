// Which kernels this process may use.
#pragma once

#include <stdbool.h>

// A level is a rank within one architecture, so every level up to cpu_best_level can be run. A
// table of kernels lists its vector entries under `#ifdef __x86_64__` and `#elif
// defined(__aarch64__)`.
typedef enum CpuLevel {
    CPU_SCALAR,
    CPU_AVX2,   // x86-64-v3.
    CPU_AVX512, // x86-64-v4: F, BW, CD, DQ and VL.
    CPU_LEVEL_COUNT,
    CPU_NEON = CPU_AVX2, // Every arm64 CPU has it.
} CpuLevel;

CpuLevel cpu_best_level(void); // What the hardware can run.
CpuLevel cpu_level(void);      // The best, or the cap if that is lower.
void cpu_cap_level(CpuLevel cap);

// To be called after ISA-L, whose assembly leaves the upper lanes of the vector registers in use.
// Until they are cleared, plain floating-point code on that thread runs up to three times slower.
void cpu_clear_upper_lanes(void);

const char *cpu_level_name(CpuLevel level);
// Also takes the other architecture's names, so that one setting serves a mixed fleet.
bool cpu_level_from_name(const char *name, CpuLevel *level);
