// Writes PNG in bands that depend on no other, so that they can be made in parallel and used again.
//
// A file is png_head, each band from the top, and png_tail.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"
#include "core/draw/color.h"

// The values are bytes per pixel in the file.
typedef enum PngKind { PNG_INDEXED = 1, PNG_RGB = 3, PNG_RGBA = 4 } PngKind;

typedef struct PngRows {
    PngKind kind;
    const void *pixels; // Bytes for PNG_INDEXED, else Colors.
    int width, height;
    size_t stride; // Pixels from one row to the next.
    // A hint that the pixels were computed rather than pasted together, so repeats are not worth
    // looking for.
    bool smooth;
    // So many columns at either side, which do not overlap, are known to be all of one colour.
    int left_margin, right_margin;
} PngRows;

typedef struct PngHeader {
    PngKind kind;
    int width, height;
    const Color *palette; // For PNG_INDEXED: 1 to 256 colours.
    int palette_count;
} PngHeader;

// What the tail needs to know about a band.
typedef struct PngSum {
    uint32_t adler, size; // Of its filtered bytes.
} PngSum;

// Working storage, kept from call to call. One thread at a time may use it.
typedef struct PngCoder PngCoder;

PngCoder *png_coder_create(void);        // NULL when memory runs out.
void png_coder_destroy(PngCoder *coder); // Accepts NULL.

// Each of these returns one reference, or NULL when memory runs out.
Blob *png_head(const PngHeader *header);
// A band has under a million pixels.
Blob *png_band(PngCoder *coder, const PngRows *rows, PngSum *sum);
// `adler` starts at 1, and has been through png_adler_add with each band in order.
Blob *png_tail(uint32_t adler);
uint32_t png_adler_add(uint32_t adler, PngSum band);

// Whether the rows deflate better as they are, by their repeats, than filtered.
bool png_has_repeats(const PngRows *rows);

// For other containers, such as APNG. Running out of memory shows in `out->failed`.

// The signature, IHDR, and for PNG_INDEXED also PLTE and tRNS.
void png_add_header(Buffer *out, const PngHeader *header);
void png_add_chunk(Buffer *out, const char *type, const void *data, size_t size);
// The rows, filtered, as a whole zlib stream: what IDAT or fdAT holds. `best` is smaller and
// slower. If `halt`, which may be NULL, stops the work, the stream is unfinished.
void png_add_stream(Buffer *out, PngCoder *coder, const PngRows *rows, bool best, const Halt *halt);
