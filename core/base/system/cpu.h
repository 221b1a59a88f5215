// Which kernels this process may use.
#pragma once

#include <stdbool.h>

// CPU_AVX2 is x86-64-v3, and CPU_AVX512 is x86-64-v4 (F, BW, CD, DQ and VL).
typedef enum CpuLevel { CPU_SCALAR, CPU_AVX2, CPU_AVX512, CPU_LEVEL_COUNT } CpuLevel;

CpuLevel cpu_best_level(void); // What the hardware can run.
CpuLevel cpu_level(void);      // The best, or the cap if that is lower.
void cpu_cap_level(CpuLevel cap);

const char *cpu_level_name(CpuLevel level);
bool cpu_level_from_name(const char *name, CpuLevel *level);
