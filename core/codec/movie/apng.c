// APNG. Its colour type is fixed before the second frame is known, so it is always RGBA: that is
// exact, and lets a frame be clear wherever the one before it shows through.
#include "core/codec/movie/writer.h"
#include "core/codec/png/write.h"

enum { FIELD_MAX = 0xFFFF, DISPOSE_NONE = 0, BLEND_SOURCE = 0, BLEND_OVER = 1 };

typedef struct Apng {
    PngCoder *coder;
    Patch pixels;
    Buffer chunk;
    uint32_t sequence;
    int64_t owed_ms; // Lost in rounding delays too long to be given in ms.
} Apng;

static void add_number(Buffer *out, int64_t number, int bytes) {
    while (bytes-- > 0) {
        buffer_add_char(out, (char)(number >> (8 * bytes)));
    }
}

static void end_chunk(Apng *apng, const char *type, Buffer *out) {
    out->failed |= apng->chunk.failed;
    png_add_chunk(out, type, apng->chunk.bytes, apng->chunk.size);
    buffer_clear(&apng->chunk);
}

static void write_head(Apng *apng, const MovieDesc *desc, Buffer *out) {
    png_add_header(out,
                   &(PngHeader){.kind = PNG_RGBA, .width = desc->width, .height = desc->height});
    add_number(&apng->chunk, desc->frames, 4);
    add_number(&apng->chunk, desc->plays, 4);
    end_chunk(apng, "acTL", out);
}

// Delays are whole ms, not fractions such as 1/24 s, because browsers cut each down to that.
static void write_control(Apng *apng, IntRect area, int64_t delay_ms, bool over, Buffer *out) {
    int64_t due_ms = delay_ms + apng->owed_ms, unit_ms = 1;
    while (due_ms / unit_ms > FIELD_MAX) {
        unit_ms *= 10;
    }
    apng->owed_ms = due_ms % unit_ms;

    const int64_t words[] = {apng->sequence++, area.width, area.height, area.x, area.y};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        add_number(&apng->chunk, words[i], 4);
    }
    add_number(&apng->chunk, due_ms / unit_ms, 2);
    add_number(&apng->chunk, 1000 / unit_ms, 2);
    add_number(&apng->chunk, DISPOSE_NONE, 1);
    add_number(&apng->chunk, over ? BLEND_OVER : BLEND_SOURCE, 1);
    end_chunk(apng, "fcTL", out);
}

static bool apng_write(void *self, const Shot *shot, const Halt *halt, Buffer *out, Error *err) {
    Apng *apng = self;
    if (!shot->previous) {
        if (!(apng->coder = png_coder_create())) {
            return error_no_memory(err);
        }
        write_head(apng, shot->desc, out);
    }
    IntRect area = area_or_one_pixel(still_difference(shot->previous, shot->still));
    bool over = shot->previous && still_is_better_laid_over(shot->still, shot->previous, area);
    if (!still_cut_out(shot->still, over ? shot->previous : NULL, area, &apng->pixels)) {
        return error_no_memory(err);
    }
    write_control(apng, area, shot->delay, over, out);

    // The first frame is also the picture that a reader without animation shows.
    if (shot->previous) {
        add_number(&apng->chunk, apng->sequence++, 4);
    }
    PngRows rows = {.kind = PNG_RGBA,
                    .pixels = apng->pixels.items,
                    .width = area.width,
                    .height = area.height,
                    .stride = (size_t)area.width};
    png_add_stream(&apng->chunk, apng->coder, &rows, shot->desc->best, halt);
    if (!halt_check(halt, err)) {
        return false;
    }
    end_chunk(apng, shot->previous ? "fdAT" : "IDAT", out);
    if (!shot->next) {
        end_chunk(apng, "IEND", out);
    }
    return true;
}

static void apng_release(void *self) {
    Apng *apng = self;
    png_coder_destroy(apng->coder);
    ARRAY_FREE(&apng->pixels);
    buffer_free(&apng->chunk);
}

const MovieWriter APNG_WRITER = {
    .name = "an APNG",
    .unit_ms = 1,
    .shortest_delay = 11,
    .longest_delay = FIELD_MAX * 1000LL,
    .state_size = sizeof(Apng),
    .write = apng_write,
    .release = apng_release,
};
