#include "server/outputs/framing.h"

#include <inttypes.h>

// Long enough that no picture's bytes hold it by chance.
#define BOUNDARY "flipbook-7f3a9c41e6b85d20"

static void write_part_head(Buffer *out, const Item *item) {
    buffer_printf(out,
                  "\r\nContent-Type: image/png\r\nContent-Length: %zu\r\nFlipbook-Tick: %" PRId64
                  "\r\nFlipbook-Width: %d\r\nFlipbook-Height: %d\r\n",
                  item->picture.bytes.size, item->tick, item->picture.width, item->picture.height);
    buffer_printf(out, "Flipbook-Reused: %d/%d\r\n", item->picture.reused_bands,
                  item->picture.bands);
    if (item->warning.glyphs.count) {
        buffer_printf(out, "Flipbook-Warning: %s\r\n", warning_text(&item->warning).text);
    }
    buffer_add_string(out, "\r\n");
}

static void write_event_head(Buffer *out, const Item *item) {
    buffer_printf(out, "id: %" PRId64 "\ndata: ", item->tick);
}

static void wrap_line(Buffer *out, int64_t tick, const Blob *state) {
    (void)tick;
    buffer_add(out, state->bytes, state->size);
    buffer_add_char(out, '\n');
}

static void wrap_event(Buffer *out, int64_t tick, const Blob *state) {
    write_event_head(out, &(Item){.tick = tick});
    buffer_add(out, state->bytes, state->size);
    buffer_add_string(out, "\n\n");
}

const Framing FRAMINGS[FORMAT_COUNT] = {
    // A part is known to be whole by the boundary behind it, so that is sent with it.
    [FORMAT_MULTIPART] = {.media_type = "multipart/x-mixed-replace; boundary=" BOUNDARY,
                          .opening = "--" BOUNDARY,
                          .write_head = write_part_head,
                          .tail = "\r\n--" BOUNDARY,
                          .closing = "--\r\n"},
    [FORMAT_NDJSON] = {.wrap = wrap_line, .tail = "\n", .heartbeat = "\n", .error_head = ""},
    [FORMAT_SSE] = {.wrap = wrap_event,
                    .write_head = write_event_head,
                    .tail = "\n\n",
                    .heartbeat = ":\n\n",
                    .error_head = "data: "},
};
