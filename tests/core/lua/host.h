// A small host for the tests of core/lua. It gives scripts `thing(n)`, a userdata that is ordered
// by n; `now`, a global of its own; `json(value)`, which copies through a Value; and `fail()`.
#pragma once

#include "core/lua/values.h"

#include <criterion/criterion.h>
#include <stdio.h>

typedef struct Host {
    SandboxSource script, chunks[4];
    SandboxDesc desc;
    Limits limits;
    Sandbox *sandbox;
    Dice dice;
    Arena arena;
    Error err;
    int64_t steps;    // Of the latest run.
    char result[512]; // What the latest chunk returned, as texts with spaces between.
} Host;

// `script` is the file "game.lua". `chunks` ends with NULL. False, with `err`, if loading fails.
bool host_open(Host *host, const char *script, const char *const *chunks);
bool host_call(Host *host, size_t chunk); // Inside a run.
bool host_run(Host *host, size_t chunk);  // As a run of its own.
void host_close(Host *host);

void expect_result(const char *script, const char *chunk, const char *result);
// Loading or the chunk must fail, with `part` in the error's text.
Error expect_error(const char *script, const char *chunk, const char *part);
