// A session's task. Each run handles the timer, if that has fired, and a piece of one call.
#pragma once

#include "core/render/pool.h"

void actor_run(Task *task);
