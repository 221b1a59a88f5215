// The PNG container.
#include "core/codec/png/chunks.h"

#include "core/base/system/cpu.h"
#include "core/codec/png/huffman.h"

#include <isa-l/crc.h>
#include <png.h>

void chunk_write(uint8_t *to, const char *type, const void *data, size_t size) {
    png_save_uint_32(to, (uint32_t)size);
    memcpy(to + 4, type, 4);
    if (size) {
        memcpy(to + 8, data, size);
    }
    png_save_uint_32(to + 8 + size, crc32_gzip_refl(0, to + 4, size + 4));
    cpu_clear_upper_lanes();
}

void png_add_chunk(Buffer *out, const char *type, const void *data, size_t size) {
    uint8_t *room = (uint8_t *)buffer_room(out, size + CHUNK_OVERHEAD);
    if (room) {
        chunk_write(room, type, data, size);
        out->size += size + CHUNK_OVERHEAD;
    }
}

static void add_palette(Buffer *out, const Color *palette, size_t count) {
    uint8_t rgb[256][3] = {{0}}, alphas[256];
    size_t translucent = 0; // Entries after the last such need no alpha.
    for (size_t i = 0; i < count; i++) {
        memcpy(rgb[i], &palette[i], 3);
        alphas[i] = (uint8_t)color_channel(palette[i], 3);
        translucent = alphas[i] < 255 ? i + 1 : translucent;
    }
    png_add_chunk(out, "PLTE", rgb, 3 * count);
    if (translucent) {
        png_add_chunk(out, "tRNS", alphas, translucent);
    }
}

uint8_t png_color_type(PngKind kind) {
    static const uint8_t COLOR_TYPES[] = {[PNG_INDEXED] = 3, [PNG_RGB] = 2, [PNG_RGBA] = 6};
    return COLOR_TYPES[kind];
}

void png_add_header(Buffer *out, const PngHeader *header) {
    uint8_t fields[13] = {[8] = 8, [9] = png_color_type(header->kind)};
    png_save_uint_32(fields, (uint32_t)header->width);
    png_save_uint_32(fields + 4, (uint32_t)header->height);
    buffer_add_string(out, "\x89PNG\r\n\x1A\n");
    png_add_chunk(out, "IHDR", fields, sizeof fields);
    if (header->kind == PNG_INDEXED) {
        add_palette(out, header->palette, (size_t)header->palette_count);
    }
}

Blob *png_head(const PngHeader *header) {
    Buffer out = {0};
    png_add_header(&out, header);
    png_add_chunk(&out, "IDAT", ZLIB_HEAD, 2);
    return blob_from_buffer(&out);
}

ZlibTail zlib_tail(uint32_t adler) {
    ZlibTail tail = {{3, 0}};
    png_save_uint_32(tail.bytes + 2, adler);
    return tail;
}

Blob *png_tail(uint32_t adler) {
    ZlibTail tail = zlib_tail(adler);
    Buffer out = {0};
    png_add_chunk(&out, "IDAT", tail.bytes, sizeof tail.bytes);
    png_add_chunk(&out, "IEND", NULL, 0);
    return blob_from_buffer(&out);
}

// The low half is 1 + the sum of the bytes, and the high half sums the low one after each byte. So
// what came before adds its sum once to the first, and once a byte to the second.
uint32_t png_adler_add(uint32_t adler, PngSum band) {
    uint64_t sum = (adler & 0xFFFF) + ADLER_MODULUS - 1;
    uint64_t low = sum + (band.adler & 0xFFFF);
    uint64_t high = (adler >> 16) + (band.adler >> 16) + sum * band.size;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}
