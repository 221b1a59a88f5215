// Steps from JSON text, taken as a session takes them.
#pragma once

#include "api/history/step.h"

enum { WINDOW = 45 }; // How many ticks late an input may be.

// Reads a step from `tick` and gives its commands their ticks, but does not take it.
bool schedule_step(History *history, int64_t tick, const char *body, Arena *arena, Step *out,
                   Errors *errors);
bool try_step(History *history, int64_t tick, const char *body, Errors *errors);
