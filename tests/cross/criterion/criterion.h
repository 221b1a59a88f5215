// As much of Criterion as the tests of kernels use, for scripts/cross-check. Criterion itself
// starts each test by running its program again, which a program under qemu-user cannot do.
//
// A program is one test file. Its tests run before main, and the first failure ends it.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int tests_passed;

#define Test(suite, name)                                                 \
    static void suite##_##name(void);                                     \
    __attribute__((constructor)) static void run_##suite##_##name(void) { \
        suite##_##name();                                                 \
        printf("ok %s/%s\n", #suite, #name);                              \
        tests_passed++;                                                   \
    }                                                                     \
    static void suite##_##name(void)

#define cr_assert(condition, ...)                          \
    do {                                                   \
        if (!(condition)) {                                \
            fprintf(stderr, "%s:%d:", __FILE__, __LINE__); \
            fprintf(stderr, " " __VA_ARGS__);              \
            fputc('\n', stderr);                           \
            exit(1);                                       \
        }                                                  \
    } while (0)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_arr_eq(a, b, size, ...) cr_assert(memcmp(a, b, size) == 0, __VA_ARGS__)

int main(void) {
    return tests_passed == 0;
}
