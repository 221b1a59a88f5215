// The threads that do all the work. Every function may be called from any thread.
#pragma once

#include "core/base/error.h"

typedef struct Pool Pool;

// A task that is waiting always starts before any of a lower lane; within a lane, in order.
typedef enum Lane {
    LANE_STEP,  // Short, and someone is waiting: a session's step or tick.
    LANE_FRAME, // Ordinary work.
    LANE_BULK,  // More of something that has had its share. Gets a turn now and then regardless.
    LANE_COUNT,
} Lane;

// Embedded in its owner, so submitting cannot fail. Long work does about a millisecond of it, then
// submits itself again. The pool does not touch a task once `run` has been called.
typedef struct Task {
    void (*run)(struct Task *task);
    struct Task *next;
} Task;

#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

Pool *pool_create(int threads, Error *err);
// For the pool's owner; both accept NULL. Stopping runs what is queued, and ends the threads.
void pool_stop(Pool *pool);
void pool_destroy(Pool *pool); // Stops it first.
void pool_submit(Pool *pool, Task *task, Lane lane);
int pool_threads(const Pool *pool);
size_t pool_waiting(const Pool *pool); // Tasks that have not started.
bool pool_has_step_waiting(const Pool *pool);
