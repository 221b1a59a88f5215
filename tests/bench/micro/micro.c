#include "tests/bench/micro/micro.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_BENCHMARKS = 256, BATCHES = 15 };
static const double BATCH_NS = 1e6; // Long enough that reading the clock does not count.

typedef struct Benchmark {
    const char *name, *item;
    void (*run)(Micro *);
} Benchmark;

struct Micro {
    bool once;
    long passes, left; // Of the batch under way.
    int batches;
    double began_ns, best_ns;
};

static Benchmark benchmarks[MOST_BENCHMARKS];
static size_t benchmark_count;

void micro_register(const char *name, const char *item, void (*run)(Micro *)) {
    if (benchmark_count == MOST_BENCHMARKS) {
        abort();
    }
    benchmarks[benchmark_count++] = (Benchmark){name, item, run};
}

static double thread_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

bool micro_again(Micro *micro, double items) {
    if (micro->left-- > 0) {
        return true;
    }
    double took = thread_ns() - micro->began_ns;
    if (!micro->passes) {
        micro->passes = 1;
    } else if (micro->once || took >= BATCH_NS) {
        micro->best_ns = fmin(micro->best_ns, took / (double)micro->passes / items);
        micro->batches++;
    } else {
        micro->passes *= 2;
    }
    micro->left = micro->passes - 1;
    micro->began_ns = thread_ns();
    return micro->batches < (micro->once ? 1 : BATCHES);
}

static void measure(const Benchmark *benchmark, bool once) {
    printf("%-28s %-8s", benchmark->name, benchmark->item);
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        Micro micro = {.once = once, .best_ns = INFINITY};
        cpu_cap_level(level);
        benchmark->run(&micro);
        printf(" %12.*f", micro.best_ns < 1000 ? 3 : 0, micro.best_ns);
    }
    printf("\n");
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Benchmark *)a)->name, ((const Benchmark *)b)->name);
}

static bool is_wanted(const Benchmark *benchmark, char **words) {
    bool wanted = !*words;
    for (; *words; words++) {
        wanted |= strstr(benchmark->name, *words) != NULL;
    }
    return wanted;
}

int main(int argc, char **argv) {
    bool once = argc > 1 && strcmp(argv[1], "--once") == 0;
    qsort(benchmarks, benchmark_count, sizeof *benchmarks, by_name);
    printf("%-28s %-8s", "benchmark", "ns per");
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        printf(" %12s", cpu_level_name(level));
    }
    printf("\n");
    size_t measured = 0;
    for (size_t i = 0; i < benchmark_count; i++) {
        if (is_wanted(&benchmarks[i], argv + 1 + once)) {
            measure(&benchmarks[i], once);
            measured++;
        }
    }
    if (!measured) {
        fprintf(stderr, "microbench: no benchmark has such a name\n");
    }
    return measured ? EXIT_SUCCESS : EXIT_FAILURE;
}
