#include "core/base/system/cpu.h"

#include <stdatomic.h>
#include <string.h>

static const char *const NAMES[CPU_LEVEL_COUNT] = {"scalar", "avx2", "avx512"};
static _Atomic CpuLevel highest_allowed = CPU_AVX512;

CpuLevel cpu_best_level(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl");
        return wide ? CPU_AVX512 : CPU_AVX2;
    }
#elif defined(__aarch64__)
    return CPU_NEON;
#endif
    return CPU_SCALAR;
}

CpuLevel cpu_level(void) {
    CpuLevel best = cpu_best_level();
    CpuLevel cap = atomic_load_explicit(&highest_allowed, memory_order_relaxed);
    return cap < best ? cap : best;
}

void cpu_cap_level(CpuLevel cap) {
    atomic_store(&highest_allowed, cap);
}

#ifdef __x86_64__
__attribute__((target("avx"))) static void zero_upper(void) {
    __builtin_ia32_vzeroupper();
}
#endif

void cpu_clear_upper_lanes(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx")) {
        zero_upper();
    }
#endif
}

const char *cpu_level_name(CpuLevel level) {
#ifdef __aarch64__
    if (level == CPU_NEON) {
        return "neon";
    }
#endif
    return NAMES[level];
}

bool cpu_level_from_name(const char *name, CpuLevel *level) {
    if (strcmp(name, "neon") == 0) {
        *level = CPU_NEON;
        return true;
    }
    for (CpuLevel each = CPU_SCALAR; each < CPU_LEVEL_COUNT; each++) {
        if (strcmp(name, NAMES[each]) == 0) {
            *level = each;
            return true;
        }
    }
    return false;
}
