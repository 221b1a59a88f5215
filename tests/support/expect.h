// Assertions on the state of a world, by the paths of worlds.h.
#pragma once

#include "tests/support/worlds.h"

#include <criterion/criterion.h>

// Steps to `tick`, then expects pairs of a path and its JSON, which end with NULL. Numbers may be
// off by 1e-9.
void expect_pairs(World *world, int64_t tick, int line, const char *const *pairs);
#define EXPECT_AT(world, tick, ...) \
    expect_pairs(world, tick, __LINE__, (const char *const[]){__VA_ARGS__, NULL})

void expect_error(Error err, const char *pointer, const char *mentions);
