#include "core/codec/png/literals.h"

#include "core/codec/png/kernels.h"
#include "core/codec/png/probe.h"

// With so many, a byte that is counted once has just the longest code. If more were rarer than
// that, making room for them would lengthen the codes of common bytes.
enum { SAMPLES = (1 << CODE_BITS_MOST) / OCTET };
enum { BATCH = 512 };

// From a sample of the bytes. What that misses needs a code too.
static void choose_code(const uint8_t *bytes, size_t size, Huffman *code) {
    uint32_t counts[SYMBOL_COUNT] = {0};
    for (size_t symbol = 0; symbol <= SYMBOL_END; symbol++) {
        counts[symbol] = 1;
    }
    for (uint32_t i = 0; size >= OCTET && i < SAMPLES; i++) {
        const uint8_t *octet = bytes + png_sample_place(size - OCTET + 1, i);
        for (int at = 0; at < OCTET; at++) {
            counts[octet[at]]++;
        }
    }
    huffman_build(code, counts, SYMBOL_COUNT, CODE_BITS_MOST);
}

static void tabulate(const Huffman *code, OctetCodes *codes) {
    for (unsigned byte = 0; byte < 256; byte++) {
        codes->literals[byte] = top_code(huffman_code(code, byte));
    }
    for (int value = -FAINT_MOST; value < FAINT_MOST; value++) {
        uint16_t entry = short_code(huffman_code(code, (uint8_t)value));
        codes->faint_low[value + FAINT_MOST] = (uint8_t)entry;
        codes->faint_high[value + FAINT_MOST] = (uint8_t)(entry >> 8);
    }
}

uint8_t *literals_deflate(const uint8_t *bytes, size_t size, uint8_t *out) {
    static const Huffman NO_DISTANCES = {.codes = {0, 1}, .lengths = {1, 1}};
    const PngKernels *kernels = png_kernels(cpu_level());
    Huffman code;
    OctetCodes codes;
    choose_code(bytes, size, &code);
    tabulate(&code, &codes);
    BitWriter writer = {.out = out};
    block_begin(&writer, &code, &NO_DISTANCES);
    _Alignas(64) TopCode batch[BATCH + PNG_SLACK];
    for (size_t left = size / OCTET, count; left; left -= count, bytes += count * OCTET) {
        count = left < BATCH ? left : BATCH;
        kernels->code_octets(&codes, bytes, count, batch);
        batch[count] = 0;
        for (const TopCode *at = batch; (at = kernels->put_words(&writer, at)) < batch + count;
             at++) {
            huffman_put_literals(&writer, &code, bytes + (at - batch) * OCTET, OCTET);
        }
    }
    huffman_put_literals(&writer, &code, bytes, size % OCTET);
    return block_end(&writer, &code);
}
