// The pieces of the container that the writers in this folder share.
#pragma once

#include "core/codec/png/write.h"

enum { CHUNK_OVERHEAD = 12 }; // Length, type and CRC.
enum { PNG_BEST_LEVEL = 8 };  // zlib's 9 can take several times as long, for 1% less.

#define ZLIB_HEAD "\x78\x01"

// An empty last block, and the checksum.
typedef struct ZlibTail {
    uint8_t bytes[6];
} ZlibTail;

ZlibTail zlib_tail(uint32_t adler);
uint8_t png_color_type(PngKind kind);
// `to` has room for `size` + CHUNK_OVERHEAD bytes.
void chunk_write(uint8_t *to, const char *type, const void *data, size_t size);
