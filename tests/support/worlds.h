// Worlds from JSON text, for unit tests. So that documents can be read in C strings, a ' in them
// stands for ". A document's files are found in examples/. All but `refusal` fail the test on
// error.
#pragma once

#include "api/document/read.h"
#include "core/sim/world/scene.h"

const Engine *test_engine(void); // With the default limits. Made once.

World *world_of(const char *json);         // At tick 0. The caller destroys it.
World *world_of_example(const char *name); // Such as "julia.json".
void step_to(World *world, int64_t tick);
// Runs a list of commands as a session would.
void run_commands(World *world, const char *json);

// What state has at a path such as "hero.body.velocityX", or from its top, "/events.0.type". NULL
// if nothing is there. Values and text stay valid until the test ends.
const Value *state_at(World *world, const char *path);
double number_at(World *world, const char *path);
const char *json_at(World *world, const char *path); // With ' for "; "absent" if nothing is there.

// The first error in a document that must be refused, as it is read or by `tick`.
Error refusal(const char *json, int64_t tick);
Error refusal_within(const Limits *limits, const char *json, int64_t tick);
// The first error in commands that must be refused.
Error refusal_of_commands(World *world, const char *json);
