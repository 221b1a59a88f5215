#include "server/sessions/idle_writers.h"

static void destroy(KeyedWriter *keyed) {
    state_writer_destroy(keyed->writer);
    buffer_free(&keyed->key);
    *keyed = (KeyedWriter){0};
}

void idle_writers_init(IdleWriters *idle) {
    pthread_mutex_init(&idle->mutex, NULL);
}

void idle_writers_free(IdleWriters *idle) {
    while (idle->count) {
        destroy(&idle->all[--idle->count]);
    }
    pthread_mutex_destroy(&idle->mutex);
}

static KeyedWriter remove_at(IdleWriters *idle, size_t at) {
    KeyedWriter removed = idle->all[at];
    memmove(&idle->all[at], &idle->all[at + 1], (--idle->count - at) * sizeof removed);
    return removed;
}

bool idle_writers_take(IdleWriters *idle, const Engine *engine, const Params *params,
                       KeyedWriter *out, Error *err) {
    Buffer key = {0};
    params_write_key(params, &key);
    pthread_mutex_lock(&idle->mutex);
    for (size_t i = idle->count; i-- && !out->writer && !key.failed;) {
        const Buffer *known = &idle->all[i].key;
        if (known->size == key.size && memcmp(known->bytes, key.bytes, key.size) == 0) {
            *out = remove_at(idle, i);
        }
    }
    pthread_mutex_unlock(&idle->mutex);
    StateFilter filter = params_filter(params);
    if (!out->writer && (!key.failed || error_no_memory(err)) &&
        (out->writer = state_writer_create(engine, &filter, err))) {
        out->key = key;
    } else {
        buffer_free(&key);
    }
    return out->writer;
}

void idle_writers_give(IdleWriters *idle, KeyedWriter *keyed) {
    if (!keyed->writer) {
        return;
    }
    if (!state_writer_reset(keyed->writer)) {
        destroy(keyed);
        return;
    }
    pthread_mutex_lock(&idle->mutex);
    KeyedWriter oldest = idle->count == IDLE_WRITERS_MAX ? remove_at(idle, 0) : (KeyedWriter){0};
    idle->all[idle->count++] = *keyed;
    pthread_mutex_unlock(&idle->mutex);
    *keyed = (KeyedWriter){0};
    destroy(&oldest);
}
