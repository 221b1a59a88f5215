// The I/O thread's event loop. Other threads may only call loop_post and loop_is_here.
//
// Posts, timers and watches are embedded in their owners, who find themselves with CONTAINER_OF.
#pragma once

#include "core/render/pool.h"

#include <stdint.h>

typedef struct Loop Loop;

// Set `fire` and leave the rest zero. It is stopped by the time that it fires.
typedef struct Timer {
    void (*fire)(struct Timer *timer);
    int64_t due_ns;
    bool is_running;
    struct Timer *child, *next, *previous; // A pairing heap, so that starting one cannot fail.
} Timer;

// Set `ready` and `fd`, and leave the rest zero. Level-triggered.
typedef struct Watch {
    void (*ready)(struct Watch *watch, uint32_t events); // EPOLLIN and so on.
    int fd;
    uint32_t events;
} Watch;

Loop *loop_create(Error *err); // The calling thread becomes the I/O thread.
void loop_destroy(Loop *loop); // Accepts NULL.

bool loop_is_here(const Loop *loop); // Whether this is the I/O thread.

// Has `task` run on the I/O thread: later, and in order. It may not be waiting already.
void loop_post(Loop *loop, Task *task);

// Both move it if it runs. `due_ns` is on clock_ns, and `ms` counts from now.
void loop_start_timer(Loop *loop, Timer *timer, int64_t due_ns);
void loop_start_timer_in(Loop *loop, Timer *timer, int64_t ms);
void loop_stop_timer(Loop *loop, Timer *timer); // Whether it runs or not.

// Starts or changes a watch; false if the kernel has no room. No `events` ends it, and then it is
// not called again and may be freed at once.
bool loop_watch(Loop *loop, Watch *watch, uint32_t events);

// Waits until something is due, for `timeout_ms` at most unless that is negative, and runs it.
void loop_turn(Loop *loop, int timeout_ms);
// For that long, waits without sleeping: waking a core can take longer than a small job does.
void loop_stay_awake(Loop *loop, int64_t ns);
void loop_run_posted(Loop *loop); // Only what has been posted, without a system call.

// Work that a drain must wait for holds the loop until it has ended.
void loop_hold(Loop *loop);
void loop_release(Loop *loop);
bool loop_is_held(const Loop *loop);
