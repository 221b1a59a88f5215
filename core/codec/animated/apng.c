// Reads an animated PNG. libpng knows only still ones, so each frame is put into a file of its own.
#include "core/base/buffer.h"
#include "core/codec/animated/compositor.h"

#include <string.h>
#include <zlib.h>

enum { SIGNATURE_SIZE = 8, FRAMING = 12, HEADER_SIZE = 13, CONTROL_SIZE = 26, SEQUENCE_SIZE = 4 };

typedef struct Chunk {
    const uint8_t *start; // Its length, which its type and data follow.
    const uint8_t *data;
    size_t size;
} Chunk;

typedef struct Apng {
    Compositor *compositor;
    uint8_t header[HEADER_SIZE];
    Buffer shared;        // The chunks that give every frame's samples their colours.
    Buffer file;          // Of the frame that is being gathered; empty before the first.
    PatchControl control; // Of that frame.
    uint32_t frames_left, sequence;
} Apng;

static uint32_t read_32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static void write_32(Buffer *out, uint32_t number) {
    const uint8_t bytes[] = {number >> 24, number >> 16 & 255, number >> 8 & 255, number & 255};
    buffer_add(out, bytes, sizeof bytes);
}

static void write_chunk(Buffer *out, const char *type, const uint8_t *data, size_t size) {
    write_32(out, (uint32_t)size);
    buffer_add(out, type, 4);
    buffer_add(out, data, size);
    write_32(out, (uint32_t)crc32_z(crc32_z(0, (const uint8_t *)type, 4), data, size));
}

// False at the end of the file, or of what there is of it.
static bool next_chunk(Decoding *decoding, Chunk *chunk) {
    size_t framed = decoding->at + FRAMING;
    if (framed > decoding->size ||
        read_32(decoding->bytes + decoding->at) > decoding->size - framed) {
        return false;
    }
    const uint8_t *start = decoding->bytes + decoding->at;
    *chunk = (Chunk){start, start + 8, read_32(start)};
    decoding->at += FRAMING + chunk->size;
    return true;
}

static bool is(const Chunk *chunk, const char *type) {
    return memcmp(chunk->start + 4, type, 4) == 0;
}

static bool is_whole(const Chunk *chunk) {
    return crc32_z(0, chunk->start + 4, 4 + chunk->size) == read_32(chunk->data + chunk->size);
}

// Reads up to the first pixels or frame. `frames_left` stays 0 unless the file is animated.
static void read_head(Apng *apng) {
    static const char *const SHARED[] = {"PLTE", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP"};
    Decoding *decoding = &apng->compositor->decoding;
    unsigned seen = 0;
    decoding->at = SIGNATURE_SIZE;
    for (Chunk chunk; next_chunk(decoding, &chunk) && !is(&chunk, "IDAT");) {
        if (is(&chunk, "IHDR") && chunk.size == HEADER_SIZE && is_whole(&chunk)) {
            memcpy(apng->header, chunk.data, HEADER_SIZE);
        } else if (is(&chunk, "acTL") && chunk.size == 8 && is_whole(&chunk)) {
            apng->frames_left = read_32(chunk.data);
            apng->compositor->out->plays = read_32(chunk.data + 4);
        }
        for (size_t i = 0; i < COUNT_OF(SHARED); i++) {
            if (is(&chunk, SHARED[i]) && !(seen >> i & 1)) {
                seen |= 1U << i;
                buffer_add(&apng->shared, chunk.start, FRAMING + chunk.size);
            }
        }
    }
}

static bool end_frame(Apng *apng) {
    Decoding *decoding = &apng->compositor->decoding;
    write_chunk(&apng->file, "IEND", (const uint8_t *)"", 0);
    if (apng->file.failed || apng->shared.failed) {
        return error_no_memory(decoding->err);
    }
    const Buffer *file = &apng->file;
    Image *patch = image_decode_begin(file->bytes, file->size, decoding->desc, decoding->err);
    bool ok = patch &&
              image_decode_finish(file->bytes, file->size, decoding->desc, patch, decoding->err) &&
              compositor_add(apng->compositor, patch, &apng->control);
    image_release(patch);
    buffer_clear(&apng->file);
    apng->frames_left--;
    return ok;
}

static bool begin_frame(Apng *apng, const Chunk *chunk) {
    Decoding *decoding = &apng->compositor->decoding;
    const uint8_t *data = chunk->data;
    if (chunk->size != CONTROL_SIZE || data[24] > DISPOSAL_RESTORE || data[25] > 1) {
        return decoding_damaged(decoding, "a frame's control chunk is wrong");
    }
    uint64_t x = read_32(data + 12), y = read_32(data + 16);
    if (x + read_32(data + 4) > (uint64_t)decoding->image->width ||
        y + read_32(data + 8) > (uint64_t)decoding->image->height) {
        return decoding_damaged(decoding, "a frame lies outside the picture");
    }
    uint32_t delay = read_32(data + 20), per_second = delay & 0xFFFF ? delay & 0xFFFF : 100;
    apng->control = (PatchControl){(int)x, (int)y, (delay >> 16) * 1000.0 / per_second,
                                   (Disposal)data[24], data[25] == 0};
    memcpy(apng->header, data + 4, 8);
    buffer_add(&apng->file, decoding->bytes, SIGNATURE_SIZE);
    write_chunk(&apng->file, "IHDR", apng->header, HEADER_SIZE);
    if (apng->shared.size) {
        buffer_add(&apng->file, apng->shared.bytes, apng->shared.size);
    }
    return true;
}

static bool check_sequence(Apng *apng, const Chunk *chunk) {
    return (chunk->size >= SEQUENCE_SIZE && is_whole(chunk) &&
            read_32(chunk->data) == apng->sequence++) ||
           decoding_damaged(&apng->compositor->decoding, "a frame is damaged or out of order");
}

// Pixels that come before the first frame's control chunk are for readers that cannot animate.
static bool read_frames(Apng *apng) {
    Decoding *decoding = &apng->compositor->decoding;
    decoding->at = SIGNATURE_SIZE;
    Chunk chunk;
    bool ok = true, has_ended = false;
    while (ok && apng->frames_left && !has_ended && next_chunk(decoding, &chunk)) {
        if (is(&chunk, "fcTL")) {
            ok = (!apng->file.size || end_frame(apng)) && check_sequence(apng, &chunk) &&
                 (!apng->frames_left || begin_frame(apng, &chunk));
        } else if (is(&chunk, "IDAT") && apng->file.size) {
            buffer_add(&apng->file, chunk.start, FRAMING + chunk.size);
        } else if (is(&chunk, "fdAT") && apng->file.size && (ok = check_sequence(apng, &chunk))) {
            write_chunk(&apng->file, "IDAT", chunk.data + SEQUENCE_SIZE,
                        chunk.size - SEQUENCE_SIZE);
        }
        has_ended = is(&chunk, "IEND");
        ok = ok && (!apng->file.failed || error_no_memory(decoding->err));
    }
    bool is_cut = !has_ended && (apng->frames_left > 1 || decoding->size - decoding->at >= FRAMING);
    if (ok && apng->frames_left && is_cut) {
        return decoding_cut_off(decoding);
    }
    return ok && (!apng->file.size || end_frame(apng));
}

bool compositor_read_png(Compositor *compositor) {
    Apng apng = {.compositor = compositor};
    read_head(&apng);
    bool ok = !apng.frames_left || (compositor_begin(compositor, read_32(apng.header),
                                                     read_32(apng.header + 4), apng.frames_left) &&
                                    read_frames(&apng));
    buffer_free(&apng.shared);
    buffer_free(&apng.file);
    return ok;
}
