// Filters and deflates rows, in the way that probe.c picks. Pictures that are pasted together from
// images repeat themselves: they go unfiltered to repeats.c, or unless they are RGB to ISA-L.
// Others go through Paeth's filter: to literals.c if that leaves faint noise, to ISA-L if it leaves
// rows that echo each other, and else to runs.c.
#include "core/base/scratch.h"
#include "core/base/system/cpu.h"
#include "core/codec/png/chunks.h"
#include "core/codec/png/literals.h"
#include "core/codec/png/probe.h"
#include "core/codec/png/repeats.h"
#include "core/codec/png/runs.h"

#include <isa-l/igzip_lib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { FILTER_NONE = 0, FILTER_SUB = 1, FILTER_PAETH = 4 };
enum { STREAM_BAND_PIXELS = 1 << 18 };

struct PngCoder {
    Scratch filtered, rows, words, deflated;
    struct isal_zstream isal;
    uint8_t isal_memory[ISAL_DEF_LVL1_DEFAULT];
};

PngCoder *png_coder_create(void) {
    PngCoder *coder = mem_alloc(sizeof *coder); // ISA-L's part is touched only if it is used.
    if (coder) {
        coder->filtered = coder->rows = coder->words = coder->deflated = (Scratch){0};
    }
    return coder;
}

void png_coder_destroy(PngCoder *coder) {
    if (coder) {
        scratch_free(&coder->filtered);
        scratch_free(&coder->rows);
        scratch_free(&coder->words);
        scratch_free(&coder->deflated);
        mem_free(coder);
    }
}

static size_t row_size(const PngRows *rows) {
    return (size_t)rows->width * rows->kind;
}

// Packs the columns from `left` to `right` into their place in `out`.
static void pack_row(const PngRows *rows, int y, size_t left, size_t right, uint8_t *out) {
    size_t start = y * rows->stride + left;
    out += left * rows->kind;
    if (rows->kind == PNG_RGB) {
        png_kernels(cpu_level())->pack_rgb(out, (const Color *)rows->pixels + start, right - left);
    } else {
        memcpy(out, (const uint8_t *)rows->pixels + start * rows->kind,
               (right - left) * rows->kind);
    }
}

static bool filter_paeth(PngCoder *coder, const PngRows *rows, uint8_t *out) {
    // Two packed rows, each after the zeros that the filter takes to lie outside the picture.
    size_t size = row_size(rows), apart = (size / PNG_SLACK + 3) * PNG_SLACK;
    uint8_t *both = scratch_reserve(&coder->rows, 2 * apart);
    if (!both) {
        return false;
    }
    memset(both, 0, 2 * apart);
    size_t left = 0, right = (size_t)rows->width;
    for (int y = 0; y < rows->height; y++, out += size) {
        uint8_t *row = both + PNG_SLACK + y % 2 * apart,
                *above = both + PNG_SLACK + (y + 1) % 2 * apart;
        size_t from = left * rows->kind, to = right * rows->kind;
        pack_row(rows, y, left - (left > 0), right, row);
        // Under a row of zeros Paeth is Sub, which does not look into the band above.
        *out++ = y ? FILTER_PAETH : FILTER_SUB;
        memset(out, 0, from);
        png_kernels(cpu_level())
            ->paeth(out + from, row + from, above + from, to - from, rows->kind);
        memset(out + to, 0, size - to);
        // Below the first row margins filter to zeros, but for the pixel that follows the content.
        left = (size_t)rows->left_margin;
        right = (size_t)rows->width - rows->right_margin + (rows->right_margin > 0);
    }
    return true;
}

// Returns `size` bytes with slack, or NULL.
static uint8_t *filter(PngCoder *coder, const PngRows *rows, bool has_repeats, size_t *size) {
    *size = (1 + row_size(rows)) * rows->height;
    uint8_t *out = scratch_reserve(&coder->filtered, *size + PNG_SLACK);
    if (!out || !has_repeats) {
        return out && filter_paeth(coder, rows, out) ? out : NULL;
    }
    for (int y = 0; y < rows->height; y++) {
        uint8_t *row = out + y * (1 + row_size(rows));
        *row = FILTER_NONE;
        pack_row(rows, y, 0, (size_t)rows->width, row + 1);
    }
    return out;
}

// Without a history ISA-L 2.30 hashes its stream's address in place of the third byte, so that its
// output varies from run to run. The first byte is therefore stored, and given to it as history.
static uint8_t *deflate_isal(PngCoder *coder, uint8_t *bytes, size_t size, uint8_t *out) {
    const uint8_t stored[] = {0, 0x01, 0x00, 0xFE, 0xFF, bytes[0]};
    memcpy(out, stored, sizeof stored);
    struct isal_zstream *stream = &coder->isal;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = coder->isal_memory;
    stream->level_buf_size = sizeof coder->isal_memory;
    stream->flush = FULL_FLUSH;
    stream->next_in = bytes + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = out + sizeof stored;
    stream->avail_out = (uint32_t)(runs_bound(size) - sizeof stored);
    bool ok = isal_deflate_set_dict(stream, bytes, 1) == COMP_OK && isal_deflate(stream) == COMP_OK;
    cpu_clear_upper_lanes();
    return ok && stream->avail_out ? stream->next_out : NULL; // It stops early only if that is 0.
}

static uint32_t adler_of(const uint8_t *bytes, size_t size) {
    uint32_t adler = isal_adler32(1, bytes, size);
    cpu_clear_upper_lanes();
    return adler;
}

// Takes the size from `sum`, and fills in the rest of it.
static uint8_t *deflate_filtered(PngCoder *coder, Residue residue, uint8_t *bytes, PngSum *sum,
                                 uint8_t *out) {
    if (residue == RESIDUE_MIXED) {
        uint32_t *scratch = scratch_reserve(&coder->words, 4 * runs_scratch_words(sum->size));
        return scratch ? runs_deflate(bytes, sum->size, scratch, out, &sum->adler) : NULL;
    }
    sum->adler = adler_of(bytes, sum->size);
    return residue == RESIDUE_FAINT ? literals_deflate(bytes, sum->size, out)
                                    : deflate_isal(coder, bytes, sum->size, out);
}

// Returns `size` bytes of blocks, none of them the last, that the coder holds; or NULL.
static const uint8_t *deflate_rows(PngCoder *coder, const PngRows *rows, PngSum *sum,
                                   size_t *size) {
    bool has_repeats = png_has_repeats(rows);
    size_t count;
    uint8_t *bytes = filter(coder, rows, has_repeats, &count);
    uint8_t *out = scratch_reserve(&coder->deflated, runs_bound(count)), *end = NULL;
    if (!bytes || !out) {
        return NULL;
    }
    sum->size = (uint32_t)count;
    if (has_repeats) {
        sum->adler = adler_of(bytes, count);
        end = rows->kind == PNG_RGB ? repeats_deflate(rows, bytes, &coder->words, out)
                                    : deflate_isal(coder, bytes, count, out);
    } else {
        end = deflate_filtered(coder, png_residue(rows, bytes), bytes, sum, out);
    }
    *size = end ? (size_t)(end - out) : 0;
    return end ? out : NULL;
}

Blob *png_band(PngCoder *coder, const PngRows *rows, PngSum *sum) {
    size_t size;
    const uint8_t *blocks = deflate_rows(coder, rows, sum, &size);
    Blob *chunk = blocks ? blob_create(size + CHUNK_OVERHEAD) : NULL;
    if (chunk) {
        chunk_write(chunk->bytes, "IDAT", blocks, size);
    }
    return chunk;
}

// The band that starts at row `top`, of a size that keeps the coder's storage small.
static PngRows band_of(const PngRows *rows, int top) {
    PngRows band = *rows;
    int most = 1 + STREAM_BAND_PIXELS / rows->width;
    band.height = rows->height - top < most ? rows->height - top : most;
    band.pixels = (const uint8_t *)rows->pixels +
                  top * rows->stride * (rows->kind == PNG_INDEXED ? 1 : sizeof(Color));
    return band;
}

static bool add_fast_stream(Buffer *out, PngCoder *coder, const PngRows *rows, const Halt *halt) {
    uint32_t adler = 1;
    buffer_add(out, ZLIB_HEAD, 2);
    for (int top = 0; top < rows->height && halt_check(halt, NULL);) {
        PngRows band = band_of(rows, top);
        PngSum sum;
        size_t size;
        const uint8_t *blocks = deflate_rows(coder, &band, &sum, &size);
        if (!blocks) {
            return false;
        }
        buffer_add(out, blocks, size);
        adler = png_adler_add(adler, sum);
        top += band.height;
    }
    buffer_add(out, zlib_tail(adler).bytes, sizeof(ZlibTail));
    return true;
}

static bool drain_zlib(z_stream *stream, int flush, Buffer *out) {
    enum { ROOM = 1 << 14 };
    do {
        stream->next_out = (Bytef *)buffer_room(out, ROOM);
        stream->avail_out = ROOM;
        if (!stream->next_out) {
            return false;
        }
        deflate(stream, flush);
        out->size += ROOM - stream->avail_out;
    } while (!stream->avail_out);
    return true;
}

static bool add_best_stream(Buffer *out, PngCoder *coder, const PngRows *rows, const Halt *halt) {
    z_stream stream = {.zalloc = mem_zalloc, .zfree = mem_zfree};
    if (deflateInit(&stream, PNG_BEST_LEVEL) != Z_OK) {
        return false;
    }
    bool ok = true;
    for (int top = 0; ok && top < rows->height && halt_check(halt, NULL);) {
        PngRows band = band_of(rows, top);
        size_t size;
        stream.next_in = filter(coder, &band, png_has_repeats(&band), &size);
        stream.avail_in = (uInt)size;
        top += band.height;
        ok = stream.next_in && drain_zlib(&stream, top < rows->height ? Z_NO_FLUSH : Z_FINISH, out);
    }
    deflateEnd(&stream);
    return ok;
}

void png_add_stream(Buffer *out, PngCoder *coder, const PngRows *rows, bool best,
                    const Halt *halt) {
    if (!(best ? add_best_stream : add_fast_stream)(out, coder, rows, halt)) {
        out->failed = true;
    }
}
