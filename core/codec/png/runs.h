// A deflate writer that knows one kind of match: runs of zeros. On filtered rows of a computed
// picture a search for repeats finds little else, and takes several times as long.
#pragma once

#include "core/codec/png/huffman.h"
#include "core/codec/png/kernels.h"

enum { RUNS_SIZE_MOST = 1 << 22 };

// Words of scratch memory, and bytes of output at most, for `size` bytes.
static inline size_t runs_scratch_words(size_t size) {
    return 2 * (size / 4 + PNG_SLACK);
}

static inline size_t runs_bound(size_t size) {
    return size * CODE_BITS_MOST / 8 + BLOCK_OVERHEAD;
}

// Writes a block that is not the last and ends on a byte boundary, and returns its end. `bytes` has
// slack, and is changed. `adler` receives their checksum.
uint8_t *runs_deflate(uint8_t *bytes, size_t size, uint32_t *scratch, uint8_t *out,
                      uint32_t *adler);
