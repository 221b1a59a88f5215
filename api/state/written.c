#include "api/state/written.h"

#include "api/json/merge_patch.h"
#include "api/state/writer.h"
#include "core/base/memory.h"

static JsonMembers body_of(const WrittenState *state) {
    const char *text = (const char *)state->text->bytes;
    return (JsonMembers){text + state->body_start, text + state->body_end};
}

static void write_tick(const WrittenState *state, Buffer *out) {
    json_begin_object(out);
    json_member_number(out, "tick", (double)state->tick);
}

static void write_news(const WrittenState *state, Buffer *out) {
    kept_events_write(&state->events, out);
    if (state->rewound_to >= 0) {
        json_member_number(out, "rewoundTo", (double)state->rewound_to);
    }
    json_end_object(out);
}

// Writes up to where the body goes.
static WrittenState *begin(StateWriter *writer, int64_t tick, int64_t rewound_to, Buffer *out) {
    WrittenState *state = mem_alloc(sizeof(WrittenState));
    if (!state) {
        return NULL;
    }
    *state = (WrittenState){
        .references = 1, .tick = tick, .rewound_to = rewound_to, .events = writer->events};
    writer->events = (KeptEvents){0};
    memo_init(&state->delta);
    memo_init(&state->deflated);
    buffer_room(out, writer->last_size + writer->last_size / 8); // Spares it growing step by step.
    write_tick(state, out);
    state->body_start = out->size + strlen(",");
    return state;
}

static WrittenState *finish(StateWriter *writer, WrittenState *state, Buffer *out) {
    state->body_end = out->size;
    write_news(state, out);
    writer->last_size = out->size;
    if (!(state->text = blob_from_buffer(out))) {
        written_state_release(state);
        return NULL;
    }
    return state;
}

WrittenState *written_state_create(StateWriter *writer, World *world, int64_t rewound_to,
                                   uint64_t *hash) {
    Buffer out = {0};
    events_collect(writer, world);
    WrittenState *state = begin(writer, world->tick, rewound_to, &out);
    if (!state) {
        return NULL;
    }
    state_write_body(writer, world, hash, &out);
    return finish(writer, state, &out);
}

WrittenState *written_state_reissue(StateWriter *writer, const WrittenState *state,
                                    int64_t rewound_to) {
    Buffer out = {0};
    WrittenState *copy = begin(writer, state->tick, rewound_to, &out);
    if (!copy) {
        return NULL;
    }
    json_write_comma(&out);
    buffer_add(&out, body_of(state).begin, state->body_end - state->body_start);
    return finish(writer, copy, &out);
}

Blob *written_state_delta(WrittenState *state, const WrittenState *base) {
    Blob *delta = memo_find(&state->delta, base->text, NULL);
    if (delta) {
        return delta;
    }
    Buffer out = {0};
    write_tick(state, &out);
    json_member_bool(&out, "delta", true);
    json_write_merge_patch(&out, body_of(base), body_of(state));
    write_news(state, &out);
    delta = blob_from_buffer(&out);
    memo_keep(&state->delta, base->text, NULL, delta);
    return delta;
}

void written_state_pass_events(const WrittenState *state, StateWriter *writer) {
    if (state->rewound_to >= 0) {
        state_writer_rewind(writer, state->rewound_to, UINT32_MAX);
    }
    if (!state->events.list.count) {
        return;
    }
    KeptEvents *kept = &writer->events;
    size_t first = kept->text.size;
    json_write_members(&kept->text, &state->events.text);
    size_t shift = kept->text.size - state->events.text.size;
    ARRAY_EACH(event, &state->events.list) {
        size_t start = event->start ? event->start + shift : first; // Its comma is part of it.
        kept->text.failed |=
            !ARRAY_PUSH(&kept->list, (KeptEvent){event->tick, event->index, start});
    }
}

WrittenState *written_state_retain(WrittenState *state) {
    atomic_fetch_add(&state->references, 1);
    return state;
}

void written_state_release(WrittenState *state) {
    if (state && atomic_fetch_sub(&state->references, 1) == 1) {
        blob_release(state->text);
        kept_events_free(&state->events);
        memo_free(&state->delta);
        memo_free(&state->deflated);
        mem_free(state);
    }
}
