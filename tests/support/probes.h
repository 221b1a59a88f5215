// Looks into a world of worlds.h without printing its state, which is quick enough for every tick.
#pragma once

#include "core/sim/view/view.h"
#include "tests/support/canvas.h"
#include "tests/support/worlds.h"

Self object_named(World *world, const char *id);
// A property such as "hero.body.blocked.down", in any scene. A boolean is 0 or 1.
double value_of(World *world, const char *path);
// The caller releases it.
Image *picture_of(World *world, const ViewDesc *view);
// Those of test_engine, to be changed. Each test is a process of its own.
Limits *test_limits(void);
