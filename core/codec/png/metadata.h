// Reads a PNG's chunks, and what those before its pixels say of their colours and orientation.
// libpng's own rules for these chunks are not a browser's, and differ between its versions.
#pragma once

#include "core/codec/decode_format.h"

enum { PNG_SIGNATURE_SIZE = 8, PNG_FRAMING = 12 }; // A chunk's length, type and CRC.

typedef struct PngChunk {
    const uint8_t *start; // Its length, which its type and data follow.
    const uint8_t *data;
    size_t size;
} PngChunk;

// Reads the chunk at `*at`, and moves past it. False at the end of what there is of the file.
bool png_next_chunk(const Decoding *decoding, size_t *at, PngChunk *chunk);
bool chunk_is(const PngChunk *chunk, const char *type);
bool chunk_is_whole(const PngChunk *chunk); // By its CRC.

ExifOrientation png_orientation(const Decoding *decoding);
// Converts the decoded image to sRGB.
bool png_convert_colors(Decoding *decoding, Samples samples);
