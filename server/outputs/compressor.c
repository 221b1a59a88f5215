#include "server/outputs/compressor.h"

#include "server/http/compression/deflate.h"

void compressor_free(Compressor *compressor) {
    blob_release(compressor->previous);
    compressor->previous = NULL;
}

static Blob *compress_state(const Compressor *compressor, const Item *item) {
    Buffer text = {0};
    if (compressor->previous) {
        compressor->wrap(&text, compressor->previous_tick, compressor->previous);
    }
    size_t start = text.size;
    compressor->wrap(&text, item->tick, item->state);
    Blob *piece = text.failed ? NULL : deflate_piece(&text, start);
    buffer_free(&text);
    return piece;
}

bool compressor_run(Compressor *compressor, Item *item, WrittenState *state) {
    int64_t now = clock_ns();
    if (now - compressor->previous_ns > (int64_t)COMPRESSOR_PAUSE_MS * MS_NS) {
        compressor_free(compressor);
    }
    item->needs_previous = compressor->previous != NULL;
    if (!(item->deflated = memo_find(&state->deflated, item->state, compressor->previous))) {
        item->deflated = compress_state(compressor, item);
        memo_keep(&state->deflated, item->state, compressor->previous, item->deflated);
    }
    compressor_free(compressor);
    // What is alike in two states that are larger than the window lies too far apart to help.
    if (!compressor->is_alone && item->state->size < DEFLATE_WINDOW_BYTES) {
        compressor->previous = blob_retain(item->state);
    }
    compressor->previous_tick = item->tick;
    compressor->previous_ns = now;
    return item->deflated != NULL;
}
