#include "core/base/hash.h"
#include "core/base/system/cpu.h"
#include "core/codec/png/best.h"
#include "core/codec/png/huffman.h"
#include "core/codec/png/kernels.h"
#include "core/codec/png/palette.h"
#include "core/codec/png/probe.h"
#include "tests/support/pictures.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

typedef enum Look {
    LOOK_FLAT,
    LOOK_NOISE,
    LOOK_SPECKS,
    LOOK_SKEWED,
    LOOK_TILES,
    LOOK_GRAIN,
    LOOK_DIAGONAL,
    LOOK_GLOW,
    LOOK_COUNT
} Look;

// Between them they have runs of every length, codes of every length, and repeats.
static uint32_t value_at(Look look, Rng *rng, int x, int y) {
    uint32_t random = (uint32_t)rng_next(rng);
    switch (look) {
    case LOOK_NOISE:
        return random;
    case LOOK_SPECKS:
        return rng_below(rng, 2 + 9 * (unsigned)y) ? 7 : random;
    case LOOK_SKEWED:
        return rng_below(rng, 200) ? random & 0x01010101 : random;
    case LOOK_TILES:
        return (uint32_t)hash_mix(x % 11, y % 5);
    case LOOK_GRAIN:
        return rng_below(rng, 100) ? 0x80808080 + (random & 0x07070707) : random;
    case LOOK_DIAGONAL:
        return color_rgba((x + y) * 7 / 50 % 256, (x + y) / 11 % 256, (x + y) * 3 / 13 % 256, 255);
    case LOOK_GLOW:
        return (uint32_t)(x * x + 9 * y * y) / 3000 % 256 * 0x01010101;
    default:
        return 0;
    }
}

typedef struct Sample {
    PngHeader header;
    PngRows rows;
    Color palette[256];
    Color *expected;
    uint8_t *indices;
} Sample;

static void sample_init(Sample *s, PngKind kind, Look look, int width, int height, Rng *rng) {
    for (int i = 0; i < 256; i++) {
        s->palette[i] = (Color)rng_next(rng) | (i > 100 ? COLOR_BLACK : 0);
    }
    uint32_t margins = look < LOOK_GRAIN ? 1 + width / 3 : 1; // They would hide the other looks.
    int left = (int)rng_below(rng, margins), right = (int)rng_below(rng, margins);
    s->expected = calloc((size_t)width * height, sizeof(Color));
    s->indices = calloc((size_t)width, height);
    for (int i = 0; i < width * height; i++) {
        uint32_t value = value_at(look, rng, i % width, i / width);
        value = i % width < left || i % width >= width - right ? 99 : value;
        s->indices[i] = (uint8_t)value;
        s->expected[i] = kind == PNG_INDEXED ? s->palette[value & 255]
                                             : value | (kind == PNG_RGB ? COLOR_BLACK : 0);
    }
    s->header = (PngHeader){kind, width, height, s->palette, 256};
    s->rows = (PngRows){.kind = kind,
                        .pixels = kind == PNG_INDEXED ? (void *)s->indices : s->expected,
                        .width = width,
                        .height = height,
                        .stride = (size_t)width,
                        .smooth = rng_below(rng, 2),
                        .left_margin = left,
                        .right_margin = right};
}

static const void *row_of(const Sample *s, int y) {
    return (const char *)s->rows.pixels +
           y * s->rows.stride * (s->rows.kind == PNG_INDEXED ? 1 : 4);
}

static Rope write_in_bands(PngCoder *coder, const Sample *s) {
    Rope file = {0};
    uint32_t adler = 1;
    cr_assert(rope_append(&file, png_head(&s->header)));
    for (int top = 0; top < s->rows.height; top += 32) {
        PngRows band = s->rows;
        band.pixels = row_of(s, top);
        band.height = band.height - top < 32 ? band.height - top : 32;
        PngSum sum;
        cr_assert(rope_append(&file, png_band(coder, &band, &sum)));
        adler = png_adler_add(adler, sum);
    }
    cr_assert(rope_append(&file, png_tail(adler)));
    return file;
}

static Rope write_as_stream(PngCoder *coder, const Sample *s, bool best) {
    Buffer stream = {0}, out = {0};
    png_add_stream(&stream, coder, &s->rows, best, NULL);
    png_add_header(&out, &s->header);
    png_add_chunk(&out, "IDAT", stream.bytes, stream.size);
    png_add_chunk(&out, "IEND", NULL, 0);
    buffer_free(&stream);
    Rope file = {0};
    cr_assert(rope_append(&file, blob_from_buffer(&out)));
    return file;
}

static Rope write_fast_stream(PngCoder *coder, const Sample *s) {
    return write_as_stream(coder, s, false);
}

static Rope write_best_stream(PngCoder *coder, const Sample *s) {
    return write_as_stream(coder, s, true);
}

static Rope write_with_libpng(PngCoder *coder, const Sample *s) {
    (void)coder;
    PngBest *writer = png_best_create(&s->header);
    for (int y = 0; y < s->rows.height; y++) {
        cr_assert(png_best_add_row(writer, row_of(s, y), y / 3 % 2 == 0));
    }
    Rope file = {0};
    cr_assert(png_best_finish(writer, &file));
    png_best_destroy(writer);
    return file;
}

typedef Rope Writer(PngCoder *coder, const Sample *sample);

static void expect_round_trips(Writer *write, int width, int height, Rng *rng) {
    static const PngKind KINDS[] = {PNG_INDEXED, PNG_RGB, PNG_RGBA};
    PngCoder *coder = png_coder_create();
    for (unsigned i = 0; i < COUNT_OF(KINDS) * LOOK_COUNT; i++) {
        Sample sample;
        sample_init(&sample, KINDS[i / LOOK_COUNT], i % LOOK_COUNT, width, height, rng);
        Rope file = write(coder, &sample);
        Decoded got = decoded_png(&file);
        cr_assert(got.width == width && got.height == height &&
                      memcmp(got.colors, sample.expected, sizeof(Color) * width * height) == 0,
                  "%d x %d, case %u, %s", width, height, i, cpu_level_name(cpu_level()));
        free(got.colors);
        free(sample.expected);
        free(sample.indices);
        rope_free(&file);
    }
    png_coder_destroy(coder);
}

Test(png_write, libpng_reads_back_bands_of_any_size_at_every_level) {
    Rng rng = {.seed = 1};
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        cpu_cap_level(level);
        for (int width = 1; width <= 70; width += 1 + width / 8) {
            expect_round_trips(write_in_bands, width, 1 + (int)rng_below(&rng, 70), &rng);
        }
        expect_round_trips(write_in_bands, 1031, 65, &rng);
    }
}

Test(png_write, libpng_reads_back_whole_streams_and_the_best_compression) {
    Rng rng = {.seed = 2};
    Writer *writers[] = {write_fast_stream, write_best_stream, write_with_libpng};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        expect_round_trips(writers[i], 1, 9, &rng);
        expect_round_trips(writers[i], 9, 1, &rng);
        expect_round_trips(writers[i], 97, 40, &rng);
    }
    expect_round_trips(write_fast_stream, 3000, 90, &rng); // More than one band.
}

Test(png_write, our_own_writers_give_the_same_bytes_at_every_level) {
    Rng rng = {.seed = 3};
    PngCoder *coder = png_coder_create();
    for (unsigned i = 0; i < 2 * LOOK_COUNT; i++) {
        Sample sample;
        sample_init(&sample, PNG_RGB, i / 2, 333, 50, &rng);
        sample.rows.smooth = i % 2;
        PngSum sum;
        cpu_cap_level(CPU_SCALAR);
        Blob *want = png_band(coder, &sample.rows, &sum);
        for (CpuLevel level = CPU_SCALAR + 1; level <= cpu_best_level(); level++) {
            cpu_cap_level(level);
            Blob *got = png_band(coder, &sample.rows, &sum);
            cr_assert_eq(got->size, want->size);
            cr_assert_arr_eq(got->bytes, want->bytes, want->size);
            blob_release(got);
        }
        blob_release(want);
        free(sample.expected);
        free(sample.indices);
    }
    png_coder_destroy(coder);
}

Test(png_write, bytes_do_not_depend_on_where_the_coder_lies) {
    enum { WIDTH = 16, HEIGHT = 4, CODERS = 600 };
    PngCoder *coders[CODERS];
    for (int i = 0; i < CODERS; i++) {
        coders[i] = png_coder_create();
    }
    for (int left = 0; left < 4; left++) {
        uint8_t indices[HEIGHT][WIDTH] = {0};
        for (int y = 0; y < HEIGHT; y++) {
            memset(&indices[y][left], 1, 4);
        }
        PngRows rows = {.kind = PNG_INDEXED,
                        .pixels = indices,
                        .width = WIDTH,
                        .height = HEIGHT,
                        .stride = WIDTH};
        PngSum sum;
        Blob *want = png_band(coders[0], &rows, &sum);
        for (int i = 1; i < CODERS; i++) {
            Blob *got = png_band(coders[i], &rows, &sum);
            cr_assert(got->size == want->size && memcmp(got->bytes, want->bytes, want->size) == 0);
            blob_release(got);
        }
        blob_release(want);
    }
    for (int i = 0; i < CODERS; i++) {
        png_coder_destroy(coders[i]);
    }
}

Test(png_write, matches_of_every_length_and_distance_are_read_back_and_save_most_bytes) {
    enum { WIDTH = 1100, HEIGHT = 32, PIXELS = WIDTH * HEIGHT };
    Rng rng = {.seed = 4};
    PngCoder *coder = png_coder_create();
    Sample sample;
    sample_init(&sample, PNG_RGB, LOOK_NOISE, WIDTH, HEIGHT, &rng);
    sample.rows.smooth = false;
    for (int at = 1; at < PIXELS; at += (int)rng_below(&rng, 20)) {
        int distance = 1 + (int)rng_below(&rng, 1U << rng_below(&rng, 15)) % at;
        for (int left = (int)rng_below(&rng, 200); left && at < PIXELS; left--, at++) {
            sample.expected[at] = sample.expected[at - distance];
        }
    }
    cr_assert(png_has_repeats(&sample.rows));
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        cpu_cap_level(level);
        Rope file = write_in_bands(coder, &sample);
        Decoded got = decoded_png(&file);
        cr_expect_arr_eq(got.colors, sample.expected, PIXELS * sizeof(Color));
        cr_expect_lt(file.size, PIXELS);
        free(got.colors);
        rope_free(&file);
    }
    free(sample.expected);
    free(sample.indices);
    png_coder_destroy(coder);
}

Test(png_write, repeats_are_looked_for_in_tiles_and_not_in_noise) {
    Rng rng = {.seed = 4};
    for (int tiled = 0; tiled < 2; tiled++) {
        Sample sample;
        sample_init(&sample, PNG_RGB, tiled ? LOOK_TILES : LOOK_NOISE, 200, 64, &rng);
        sample.rows.smooth = false;
        cr_expect_eq(png_has_repeats(&sample.rows), tiled);
        free(sample.expected);
        free(sample.indices);
    }
}

Test(png_write, grain_and_gradients_each_get_the_writer_that_suits_them) {
    static const struct {
        Look look;
        Residue residue;
        double bits_most; // For a pixel.
    } CASES[] = {
        {LOOK_GRAIN, RESIDUE_FAINT, 14},
        {LOOK_DIAGONAL, RESIDUE_ECHOED, 2},
        {LOOK_GLOW, RESIDUE_MIXED, 4},
    };
    enum { WIDTH = 800, HEIGHT = 64, ROW = 1 + 3 * WIDTH };
    static uint8_t packed[2][ROW + 2 * PNG_SLACK], filtered[ROW * HEIGHT + PNG_SLACK];
    const PngKernels *kernels = png_kernels(CPU_SCALAR);
    PngCoder *coder = png_coder_create();
    Rng rng = {.seed = 6};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Sample sample;
        sample_init(&sample, PNG_RGB, CASES[i].look, WIDTH, HEIGHT, &rng);
        sample.rows.smooth = false;
        for (size_t y = 0; y < HEIGHT; y++) {
            uint8_t *row = packed[y % 2] + PNG_SLACK, *above = packed[1 - y % 2] + PNG_SLACK;
            kernels->pack_rgb(row, row_of(&sample, (int)y), WIDTH);
            kernels->paeth(filtered + y * ROW + 1, row, above, ROW - 1, 3);
        }
        cr_expect_not(png_has_repeats(&sample.rows), "case %zu", i);
        cr_expect_eq(png_residue(&sample.rows, filtered), CASES[i].residue, "case %zu", i);
        Blob *band = png_band(coder, &sample.rows, &(PngSum){0});
        double bits = 8.0 * (double)band->size / (WIDTH * HEIGHT);
        cr_expect_lt(bits, CASES[i].bits_most, "case %zu: %g", i, bits);
        blob_release(band);
        free(sample.expected);
        free(sample.indices);
    }
    png_coder_destroy(coder);
}

Test(huffman, a_code_is_complete_and_within_its_limit_for_the_worst_counts) {
    uint32_t counts[SYMBOL_COUNT] = {1, 1};
    for (int i = 2; i < 30; i++) {
        counts[i] = counts[i - 1] + counts[i - 2]; // Fibonacci's numbers make the deepest tree.
    }
    for (unsigned size = 2; size <= 40; size++) {
        Huffman code;
        huffman_build(&code, counts, size, 7);
        unsigned filled = 0;
        for (unsigned i = 0; i < size; i++) {
            cr_assert(code.lengths[i] <= 7 && !code.lengths[i] == !counts[i]);
            filled += code.lengths[i] ? 128U >> code.lengths[i] : 0;
        }
        cr_assert_eq(filled, 128);
    }
}

Test(palette, indices_lead_back_to_the_pixels_before_and_after_remapping) {
    enum { HEIGHT = 5, WIDTH_MOST = 4200 };
    static Pixel pixels[HEIGHT * WIDTH_MOST];
    static uint8_t indices[HEIGHT * WIDTH_MOST];
    Rng rng = {.seed = 5};
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        cpu_cap_level(level);
        for (size_t width = 1; width < WIDTH_MOST; width += 1 + width / 6) {
            uint32_t colors = 1 + rng_below(&rng, 255), run = 1 + rng_below(&rng, 6);
            for (size_t i = 0; i < HEIGHT * width; i++) {
                pixels[i] = i / width == 2 ? pixels[i - width]
                            : i && rng_below(&rng, run)
                                ? pixels[i - 1]
                                : (Pixel)hash_mix(width, rng_below(&rng, colors));
            }
            ColorSet own, sorted = {1, {0x80000000}};
            cr_assert(palette_index(&own, pixels, width, HEIGHT, indices));
            cr_assert(palette_merge(&sorted, own.colors, own.count));
            cr_assert(own.count <= colors && sorted.count == own.count + 1);
            palette_remap(&sorted, own.colors, own.count, indices, HEIGHT * width);
            size_t wrong = 0;
            for (size_t i = 0; i < HEIGHT * width; i++) {
                wrong += sorted.colors[indices[i]] != pixels[i];
            }
            cr_assert_eq(wrong, 0, "width %zu, %s", width, cpu_level_name(level));
        }
    }
}

Test(palette, holds_256_colours_and_no_more) {
    Pixel pixels[257];
    uint8_t indices[257];
    for (Pixel i = 0; i < 257; i++) {
        pixels[i] = i;
    }
    ColorSet own, merged = {0};
    cr_expect(palette_index(&own, pixels, 256, 1, indices));
    cr_expect_not(palette_index(&own, pixels, 257, 1, indices));
    cr_expect(palette_merge(&merged, pixels, 256) && palette_merge(&merged, pixels, 256));
    cr_expect_not(palette_merge(&merged, pixels + 256, 1));
}

#ifdef __x86_64__
static bool upper_lanes_are_in_use(void) {
    enum { UPPER_LANES = 1 << 2 | 1 << 6 }; // Of XINUSE: those of the YMM and ZMM registers.
    unsigned in_use, rest;
    __asm__ volatile("xgetbv" : "=a"(in_use), "=d"(rest) : "c"(1));
    return in_use & UPPER_LANES;
}

static bool cpu_tells_of_upper_lanes(void) {
    enum { XSAVE_LEAF = 13, HAS_XINUSE = 1 << 2 };
    unsigned features, unused[3];
    cpu_clear_upper_lanes();
    return cpu_best_level() >= CPU_AVX2 &&
           __get_cpuid_count(XSAVE_LEAF, 1, &features, &unused[0], &unused[1], &unused[2]) &&
           features & HAS_XINUSE && !upper_lanes_are_in_use();
}

Test(png_write, leaves_the_upper_lanes_clear) {
    if (!cpu_tells_of_upper_lanes()) {
        cr_skip_test("this CPU does not tell");
    }
    cpu_cap_level(CPU_SCALAR); // A vector kernel would clear them by chance.
    PngCoder *coder = png_coder_create();
    Sample sample;
    sample_init(&sample, PNG_RGBA, LOOK_TILES, 300, 32, &(Rng){.seed = 1});
    // A CPU may also report lanes that are clear as in use, such as after an interrupt.
    bool in_use = true;
    for (int tries = 0; in_use && tries < 5; tries++) {
        Blob *band = png_band(coder, &sample.rows, &(PngSum){0});
        in_use = upper_lanes_are_in_use();
        blob_release(band);
    }
    cr_expect_not(in_use);
    free(sample.expected);
    free(sample.indices);
    png_coder_destroy(coder);
}
#endif
