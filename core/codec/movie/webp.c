// Animated WebP: each frame is the area that changed, encoded as a still and wrapped in an ANMF
// chunk. libwebp's own animation encoder would merge equal frames, and encodes each several times.
// The file begins with its own size, so it is held until it is whole.
#include "core/codec/movie/writer.h"
#include "core/codec/webp_write.h"

enum {
    RIFF_HEAD_BYTES = 12,
    VP8X_BYTES = 10,
    ANIM_BYTES = 6,
    ANMF_BYTES = 16,
    CHUNK_HEAD_BYTES = 8,
    HAS_ANIMATION = 0x02,
    HAS_ALPHA = 0x10,
    DO_NOT_BLEND = 0x02,
    DELAY_MAX = 0xFFFFFF,
};

typedef struct Webp {
    Patch patch;
    Buffer still, file;
} Webp;

static void add_number(Buffer *out, int64_t number, int bytes) {
    for (int i = 0; i < bytes; i++) {
        buffer_add_char(out, (char)(number >> (8 * i)));
    }
}

static void begin_chunk(Buffer *out, const char *type, size_t size) {
    buffer_add_string(out, type);
    add_number(out, (int64_t)size, 4);
}

static void write_head(const MovieDesc *desc, size_t frame_bytes, Buffer *out) {
    begin_chunk(out, "RIFF", 4 + 2 * CHUNK_HEAD_BYTES + VP8X_BYTES + ANIM_BYTES + frame_bytes);
    buffer_add_string(out, "WEBP");
    begin_chunk(out, "VP8X", VP8X_BYTES);
    add_number(out, HAS_ANIMATION | (desc->transparent ? HAS_ALPHA : 0), 4);
    add_number(out, desc->width - 1, 3);
    add_number(out, desc->height - 1, 3);
    begin_chunk(out, "ANIM", ANIM_BYTES);
    add_number(out, COLOR_CLEAR, 4);
    add_number(out, desc->plays, 2);
}

// Wraps the chunks of `webp->still`, without that file's own header.
static void add_frame(Webp *webp, IntRect area, int64_t delay_ms, bool over) {
    const Buffer *still = &webp->still;
    size_t start = RIFF_HEAD_BYTES;
    if (memcmp(still->bytes + start, "VP8X", 4) == 0) {
        start += CHUNK_HEAD_BYTES + VP8X_BYTES;
    }
    begin_chunk(&webp->file, "ANMF", ANMF_BYTES + still->size - start);
    const int64_t fields[] = {area.x / 2, area.y / 2, area.width - 1, area.height - 1, delay_ms};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        add_number(&webp->file, fields[i], 3);
    }
    add_number(&webp->file, over ? 0 : DO_NOT_BLEND, 1);
    buffer_add(&webp->file, still->bytes + start, still->size - start);
}

static bool webp_add(void *self, const Shot *shot, const Halt *halt, Buffer *out, Error *err) {
    Webp *webp = self;
    const MovieDesc *desc = shot->desc;
    IntRect area = area_or_one_pixel(still_difference(shot->previous, shot->still));
    // A frame's corner is at even coordinates.
    area = int_rect_unite(area, (IntRect){area.x & ~1, area.y & ~1, 1, 1});
    bool over = !desc->quality && shot->previous &&
                still_is_better_laid_over(shot->still, shot->previous, area);
    if (!still_cut_out(shot->still, over ? shot->previous : NULL, area, &webp->patch)) {
        return error_no_memory(err);
    }
    WebpDesc still = {webp->patch.items, area.width, area.height, desc->quality, desc->best};
    buffer_clear(&webp->still);
    if (!webp_write(&still, halt, &webp->still, err)) {
        return false;
    }
    add_frame(webp, area, shot->delay, over);
    if (webp->file.size > INT32_MAX) {
        return error_set(err, ERROR_PARAMETER, "the WebP would be over 2 GiB: shorten the range");
    }
    if (!shot->next) {
        write_head(desc, webp->file.size, out);
        buffer_add(out, webp->file.bytes, webp->file.size);
    }
    return !webp->file.failed || error_no_memory(err);
}

static bool webp_check(const MovieDesc *desc, Error *err) {
    return webp_check_size(desc->width, desc->height, err);
}

static void webp_release(void *self) {
    Webp *webp = self;
    ARRAY_FREE(&webp->patch);
    buffer_free(&webp->still);
    buffer_free(&webp->file);
}

const MovieWriter WEBP_WRITER = {
    .name = "a WebP",
    .unit_ms = 1,
    .shortest_delay = 11,
    .longest_delay = DELAY_MAX,
    .is_written_last = true,
    .check = webp_check,
    .state_size = sizeof(Webp),
    .write = webp_add,
    .release = webp_release,
};
