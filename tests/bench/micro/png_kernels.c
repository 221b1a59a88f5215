// The PNG writer's kernels on data that stays in the cache, and whole bands.
#include "core/base/hash.h"
#include "core/codec/png/kernels.h"
#include "core/codec/png/write.h"
#include "tests/bench/micro/micro.h"

enum { COUNT = 2048, ROOM = COUNT + 2 * PNG_SLACK, COLORS = 48, WIDTH = 800, ROWS = 64 };

static struct {
    _Alignas(64) uint32_t colors[ROOM], sparse[ROOM], values[ROOM], places[ROOM], out[2 * ROOM];
    uint32_t slots[SLOT_COUNT];
    uint16_t marks[COUNT / 16];
    uint8_t indices[ROOM], table[256];
    WordList words;
    WordCodes codes;
    OctetCodes octet_codes;
    MatchCodes match_codes;
    LzMatcher matcher;
    LzMatch matches[SPAN_PIXELS];
    uint8_t packed[2 * WINDOW];
    TopCode coded[ROOM];
} png;

// Runs of a few colours, and filtered bytes of which half the words are zero.
static const PngKernels *prepare(void) {
    const PngKernels *kernels = png_kernels(cpu_level());
    Rng rng = {0};
    for (size_t i = 1; i <= COUNT; i++) {
        png.colors[i] = rng_below(&rng, 4) ? png.colors[i - 1] : rng_below(&rng, COLORS);
        png.slots[slot_of(png.colors[i])] = slot_entry(png.colors[i]);
        png.sparse[i - 1] = rng_below(&rng, 2) ? (uint32_t)rng_next(&rng) : 0;
    }
    for (size_t i = 0; i < 256; i++) {
        png.codes.literals[i] = top_code((Bits){i, 8});
        png.codes.short_literals[i] = (uint16_t)(8 << CODE_BITS_MOST | i);
        png.codes.short_gaps[i % (SHORT_GAP + 1)] = 1;
    }
    kernels->find_changes(png.colors + 1, COUNT, png.out, png.marks);
    size_t found = kernels->find_words((uint8_t *)png.sparse, COUNT, png.values, png.places);
    png.words = (WordList){png.values + 1, png.places + 1, found - 1};
    kernels->pack_rgb(png.packed + WINDOW, png.colors, SPAN_PIXELS);
    words_code(&png.codes, png.words, png.coded);
    return kernels;
}

static void match_again(const PngKernels *kernels) {
    png.matcher.tokens = png.out;
    png.matcher.matches = png.matches;
    png.matcher.token_count = png.matcher.match_count = 0;
    kernels->match_span(&png.matcher,
                        (PixelSpan){png.colors, png.packed + WINDOW, WINDOW, SPAN_PIXELS});
}

// The last argument is the statement to time, with the kernels in `k` and room for bytes at `out`.
#define PNG_KERNEL(name, item, items, ...)  \
    MICRO(png_##name, item) {               \
        const PngKernels *k = prepare();    \
        void *out = png.out;                \
        while (micro_again(micro, items)) { \
            (void)out, __VA_ARGS__;         \
        }                                   \
    }

PNG_KERNEL(pack_rgb, "pixel", COUNT, k->pack_rgb(out, png.colors, COUNT))
PNG_KERNEL(paeth, "byte", COUNT,
           k->paeth(out, (uint8_t *)(png.sparse + 16), (uint8_t *)(png.colors + 16), COUNT, 3))
PNG_KERNEL(find_words, "word", COUNT, k->find_words((uint8_t *)png.sparse, COUNT, out, png.places))
PNG_KERNEL(sum_words, "word", png.words.count, k->sum_words(png.words))
PNG_KERNEL(code_words, "word", png.words.count, k->code_words(&png.codes, png.words, out))
PNG_KERNEL(code_octets, "byte", COUNT,
           k->code_octets(&png.octet_codes, png.indices, COUNT / OCTET, out))
PNG_KERNEL(put_words, "byte", 4 * png.words.count,
           k->put_words(&(BitWriter){.out = out}, png.coded))
PNG_KERNEL(code_colors, "pixel", SPAN_PIXELS,
           k->code_colors(&png.match_codes, png.colors, SPAN_PIXELS, out))
PNG_KERNEL(match_span, "pixel", SPAN_PIXELS, match_again(k))
PNG_KERNEL(find_changes, "pixel", COUNT, k->find_changes(png.colors + 1, COUNT, out, png.marks))
PNG_KERNEL(look_up, "pixel", COUNT, k->look_up(png.slots, png.colors + 1, COUNT, out))
PNG_KERNEL(spread, "pixel", COUNT, k->spread(png.indices + 1, png.marks, COUNT, out))
PNG_KERNEL(remap, "pixel", COUNT, k->remap(png.indices, COUNT, png.table, COLORS))

MICRO(png_code_matches, "match") {
    const PngKernels *kernels = prepare();
    match_again(kernels);
    LzMatcher *matcher = &png.matcher;
    matcher->matches[matcher->match_count].token = UINT32_MAX;
    while (micro_again(micro, matcher->match_count)) {
        kernels->code_matches(&png.match_codes, 0, matcher->token_count, png.matches, png.coded);
    }
}

static void time_band(Micro *micro, bool smooth) {
    static Color pixels[ROWS][WIDTH];
    for (unsigned y = 0; y < ROWS; y++) {
        for (unsigned x = 0; x < WIDTH; x++) {
            pixels[y][x] = smooth ? (x * x + y * y) / 300 * 0x010101
                                  : (Color)hash_mix(x % 26, (y + x / 26) % 7);
        }
    }
    PngCoder *coder = png_coder_create();
    PngRows rows = {.kind = PNG_RGB,
                    .pixels = pixels,
                    .width = WIDTH,
                    .height = ROWS,
                    .stride = WIDTH,
                    .smooth = smooth};
    while (coder && micro_again(micro, WIDTH * ROWS)) {
        blob_release(png_band(coder, &rows, &(PngSum){0}));
    }
    png_coder_destroy(coder);
}

MICRO(png_band_smooth, "pixel") {
    time_band(micro, true);
}

MICRO(png_band_sprites, "pixel") {
    time_band(micro, false);
}
