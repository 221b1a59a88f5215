// Checks of a whole structure take too long for every build, so only those with a sanitizer run
// them.
#pragma once

#ifdef FLIPBOOK_CHECK_INVARIANTS
#define CHECK_INVARIANTS(call) (call)
#else
#define CHECK_INVARIANTS(call) ((void)0)
#endif
