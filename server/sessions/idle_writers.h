// The state writers that steps have finished with. Making one costs more than a small step does,
// and most steps come with one of a few queries. Thread-safe.
#pragma once

#include "api/params/params.h"

#include <pthread.h>

enum { IDLE_WRITERS_MAX = 16 };

typedef struct KeyedWriter {
    StateWriter *writer;
    Buffer key; // Of the parameters that it was made for.
} KeyedWriter;

typedef struct IdleWriters {
    pthread_mutex_t mutex;
    KeyedWriter all[IDLE_WRITERS_MAX]; // The one that was given back last is at the end.
    size_t count;
} IdleWriters;

void idle_writers_init(IdleWriters *idle); // It is zero.
void idle_writers_free(IdleWriters *idle);

// Finds or makes a writer that has no events. `*out` is zero, and stays so on failure.
bool idle_writers_take(IdleWriters *idle, const Engine *engine, const Params *params,
                       KeyedWriter *out, Error *err);
void idle_writers_give(IdleWriters *idle, KeyedWriter *keyed); // It may be zero, and is left so.
