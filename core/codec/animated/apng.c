// Reads an animated PNG. libpng knows only still ones, so each frame is put into a file of its own.
#include "core/base/buffer.h"
#include "core/codec/animated/compositor.h"
#include "core/codec/png/metadata.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

enum { HEADER_SIZE = 13, CONTROL_SIZE = 26, SEQUENCE_SIZE = 4 };

typedef struct Apng {
    Compositor *compositor;
    uint8_t header[HEADER_SIZE];
    Buffer shared;        // The chunks that give every frame's samples their colours.
    Buffer file;          // Of the frame that is being gathered; empty before the first.
    PatchControl control; // Of that frame.
    uint32_t frames_left, sequence;
} Apng;

static void write_chunk(Buffer *out, const char *type, const uint8_t *data, size_t size) {
    uint8_t length[4], crc[4];
    png_save_uint_32(length, (uint32_t)size);
    png_save_uint_32(crc, (uint32_t)crc32_z(crc32_z(0, (const uint8_t *)type, 4), data, size));
    buffer_add(out, length, sizeof length);
    buffer_add(out, type, 4);
    buffer_add(out, data, size);
    buffer_add(out, crc, sizeof crc);
}

// Reads up to the first pixels or frame. `frames_left` stays 0 unless the file is animated.
static void read_head(Apng *apng) {
    static const char *const SHARED[] = {"PLTE", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP"};
    Decoding *decoding = &apng->compositor->decoding;
    unsigned seen = 0;
    decoding->at = PNG_SIGNATURE_SIZE;
    for (PngChunk chunk;
         png_next_chunk(decoding, &decoding->at, &chunk) && !chunk_is(&chunk, "IDAT");) {
        if (chunk_is(&chunk, "IHDR") && chunk.size == HEADER_SIZE && chunk_is_whole(&chunk)) {
            memcpy(apng->header, chunk.data, HEADER_SIZE);
        } else if (chunk_is(&chunk, "acTL") && chunk.size == 8 && chunk_is_whole(&chunk)) {
            apng->frames_left = png_get_uint_32(chunk.data);
            apng->compositor->out->plays = png_get_uint_32(chunk.data + 4);
        }
        for (size_t i = 0; i < COUNT_OF(SHARED); i++) {
            if (chunk_is(&chunk, SHARED[i]) && !(seen >> i & 1)) {
                seen |= 1U << i;
                buffer_add(&apng->shared, chunk.start, PNG_FRAMING + chunk.size);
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
    Image *patch =
        image_decode_with(apng->file.bytes, apng->file.size, decoding->desc, decoding->err);
    bool ok = patch && compositor_add(apng->compositor, patch, &apng->control);
    image_release(patch);
    buffer_clear(&apng->file);
    apng->frames_left--;
    return ok;
}

static bool begin_frame(Apng *apng, const PngChunk *chunk) {
    Decoding *decoding = &apng->compositor->decoding;
    const uint8_t *data = chunk->data;
    if (chunk->size != CONTROL_SIZE || data[24] > DISPOSAL_RESTORE || data[25] > 1) {
        return decoding_damaged(decoding, "a frame's control chunk is wrong");
    }
    uint64_t x = png_get_uint_32(data + 12), y = png_get_uint_32(data + 16);
    if (x + png_get_uint_32(data + 4) > (uint64_t)decoding->image->width ||
        y + png_get_uint_32(data + 8) > (uint64_t)decoding->image->height) {
        return decoding_damaged(decoding, "a frame lies outside the picture");
    }
    uint32_t delay = png_get_uint_32(data + 20), per_second = delay & 0xFFFF ? delay & 0xFFFF : 100;
    apng->control = (PatchControl){(int)x, (int)y, (delay >> 16) * 1000.0 / per_second,
                                   (Disposal)data[24], data[25] == 0};
    memcpy(apng->header, data + 4, 8);
    buffer_add(&apng->file, decoding->bytes, PNG_SIGNATURE_SIZE);
    write_chunk(&apng->file, "IHDR", apng->header, HEADER_SIZE);
    if (apng->shared.size) {
        buffer_add(&apng->file, apng->shared.bytes, apng->shared.size);
    }
    return true;
}

static bool check_sequence(Apng *apng, const PngChunk *chunk) {
    return (chunk->size >= SEQUENCE_SIZE && chunk_is_whole(chunk) &&
            png_get_uint_32(chunk->data) == apng->sequence++) ||
           decoding_damaged(&apng->compositor->decoding, "a frame is damaged or out of order");
}

// Pixels that come before the first frame's control chunk are for readers that cannot animate.
static bool read_frames(Apng *apng) {
    Decoding *decoding = &apng->compositor->decoding;
    decoding->at = PNG_SIGNATURE_SIZE;
    PngChunk chunk;
    bool ok = true, has_ended = false;
    while (ok && apng->frames_left && !has_ended &&
           png_next_chunk(decoding, &decoding->at, &chunk)) {
        if (chunk_is(&chunk, "fcTL")) {
            ok = (!apng->file.size || end_frame(apng)) && check_sequence(apng, &chunk) &&
                 (!apng->frames_left || begin_frame(apng, &chunk));
        } else if (chunk_is(&chunk, "IDAT") && apng->file.size) {
            buffer_add(&apng->file, chunk.start, PNG_FRAMING + chunk.size);
        } else if (chunk_is(&chunk, "fdAT") && apng->file.size &&
                   (ok = check_sequence(apng, &chunk))) {
            write_chunk(&apng->file, "IDAT", chunk.data + SEQUENCE_SIZE,
                        chunk.size - SEQUENCE_SIZE);
        }
        has_ended = chunk_is(&chunk, "IEND");
        ok = ok && (!apng->file.failed || error_no_memory(decoding->err));
    }
    bool is_cut =
        !has_ended && (apng->frames_left > 1 || decoding->size - decoding->at >= PNG_FRAMING);
    if (ok && apng->frames_left && is_cut) {
        return decoding_cut_off(decoding);
    }
    return ok && (!apng->file.size || end_frame(apng));
}

bool compositor_read_png(Compositor *compositor) {
    Apng apng = {.compositor = compositor};
    read_head(&apng);
    bool ok = !apng.frames_left ||
              (compositor_begin(compositor, png_get_uint_32(apng.header),
                                png_get_uint_32(apng.header + 4), apng.frames_left) &&
               read_frames(&apng));
    buffer_free(&apng.shared);
    buffer_free(&apng.file);
    return ok;
}
