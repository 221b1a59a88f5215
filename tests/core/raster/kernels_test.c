// Each kernel of each instruction set against its scalar twin, on the same random input.
#include "core/raster/kernels/kernels.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { LONGEST = 100, ROOM = LONGEST + 2 * BLOCK, ROUNDS = 600, SIDE = 40, RUNS = 8 * STRIP_ROWS };

// Whatever a kernel may write. Comparing all of it also catches a stray write.
typedef struct Output {
    uint32_t items[STRIP_ROWS * ROOM + RUNS * BLOCK];
    Cover cover;
    uint64_t result;
} Output;

typedef void (*Trial)(const Kernels *kernels, Rng *rng, Output *out);

static void fill_random(Rng *rng, Pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pixels[i] = random_pixel(rng);
    }
}

static int between(Rng *rng, int low, int high) {
    return low + (int)rng_below(rng, (uint32_t)(high - low + 1));
}

static void check_against_scalar(Trial trial) {
    static Output start, want, got;
    Rng rng = {.seed = 1};
    fill_random(&rng, start.items, COUNT_OF(start.items));
    for (size_t i = 0; i < sizeof start.cover / sizeof(uint16_t); i++) {
        // Whole rows have to be covered now and then.
        start.cover.blocks[i / STRIP_ROWS][i % STRIP_ROWS] =
            rng_below(&rng, 4) ? UINT16_MAX : (uint16_t)rng_next(&rng);
    }
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        want = start;
        trial(kernels_for(CPU_SCALAR), &(Rng){.seed = seed}, &want);
        for (CpuLevel level = CPU_SCALAR + 1; level <= cpu_best_level(); level++) {
            got = start;
            trial(kernels_for(level), &(Rng){.seed = seed}, &got);
            cr_assert(memcmp(&got, &want, sizeof got) == 0, "%s, seed %d", cpu_level_name(level),
                      (int)seed);
        }
    }
}

// Clears what a kernel is free to leave in any state.
static void forget_slack(uint32_t *items, int count) {
    memset(items + count, 0, BLOCK * sizeof *items);
}

#define KERNEL_TEST(name)                                            \
    static void name(const Kernels *kernels, Rng *rng, Output *out); \
    Test(kernels, name##_matches_scalar) {                           \
        check_against_scalar(name);                                  \
    }                                                                \
    static void name(const Kernels *kernels, Rng *rng, Output *out)

KERNEL_TEST(every_transfer) {
    Pixel from[4 * ROOM];
    fill_random(rng, from, COUNT_OF(from));
    Blit blit = {out->items + between(rng, 0, 15),
                 from + between(rng, 0, 15),
                 ROOM,
                 0,
                 between(rng, 1, LONGEST),
                 rng_next(rng)};
    blit.from_stride = rng_below(rng, 5);
    kernels->blend->blit[rng_below(rng, OP_COUNT)](&blit);
}

KERNEL_TEST(fill_and_tint) {
    int count = between(rng, 1, LONGEST);
    kernels->blend->fill(out->items, count, random_pixel(rng));
    kernels->blend->tint(out->items + ROOM, count, random_pixel(rng));
    forget_slack(out->items, count);
    forget_slack(out->items + ROOM, count);
}

KERNEL_TEST(whiten) {
    kernels->blend->whiten(out->items + 3, between(rng, 1, LONGEST));
}

KERNEL_TEST(blurring) {
    BoxFilter filter = blur_plan(0.1 + 23 * rng_unit(rng)).filter;
    int length = between(rng, 1, STRIP_ROWS), box = 2 * (int)filter.radius + 3;
    BlurLines lines = rng_below(rng, 2) ? (BlurLines){out->items + 1, 1, ROOM, length}
                                        : (BlurLines){out->items + 1, ROOM, 1, length};
    BlurCell cells[2 * STRIP_ROWS] = {0};
    kernels->blur->spread(cells + box / 2, &lines);
    kernels->blur->box(cells, length, filter);
    kernels->blur->gather(&lines, cells);
    out->result = hash_bytes(cells, sizeof cells);
}

static Cells cells;

// Sweeps a polygon that reaches beyond the part on every side. Some of its edges are upright, and
// some lie between pixels.
static OutlineRows sweep_polygon(const Kernels *kernels, Rng *rng) {
    OutlineRows outline = {&cells, .part.x = between(rng, 0, 20)};
    outline.part.y = between(rng, 0, 20);
    outline.part.width = between(rng, 1, LONGEST);
    outline.part.height = between(rng, 1, STRIP_ROWS);
    outline.rows =
        (rng_below(rng, 2) ? ~(RowSet)0 : rng_next(rng)) & row_range(0, outline.part.height);
    int32_t grid = rng_below(rng, 3) ? -1 : -16 * EDGE_ONE;
    int32_t farthest = (rng_below(rng, 8) ? LONGEST + 30 : 30000) * EDGE_ONE;
    Edge edge = {0};
    for (int i = between(rng, 2, 9); i >= 0; i--) {
        edge = (Edge){edge.x1, edge.y1, 0, 0};
        edge.x1 = i ? between(rng, 0, farthest) & grid : 0;
        edge.y1 = i ? between(rng, 0, 90 * EDGE_ONE) & grid : 0;
        kernels->outline->sweep(&outline, &edge, edge.y0 != edge.y1);
    }
    return outline;
}

static void expect_clear_cells(void) {
    static const Cells CLEAR;
    cr_assert(memcmp(&cells, &CLEAR, sizeof cells) == 0);
}

KERNEL_TEST(shading_an_outline) {
    OutlineRows outline = sweep_polygon(kernels, rng);
    for (RowSet rows = outline.rows; rows;) {
        int row = row_take(&rows);
        kernels->outline->shade(&outline, row, random_pixel(rng), out->items + row * ROOM);
        forget_slack(out->items + row * ROOM, outline.part.width);
    }
    expect_clear_cells();
}

KERNEL_TEST(laying_an_outline) {
    OutlineRows outline = sweep_polygon(kernels, rng);
    Pixel color = random_pixel(rng);
    kernels->outline->lay(&outline, color, out->items + between(rng, 0, 15), ROOM);
    expect_clear_cells();
}

KERNEL_TEST(rounded) {
    float angle = (float)rng_unit(rng) * 7, across = ROUNDED_ONE * cosf(angle),
          down = ROUNDED_ONE * sinf(angle);
    RoundedRows rows = {out->items + between(rng, 0, 15), ROOM,
                        .u = {.per_x = across, .per_y = down},
                        .v = {.per_x = -down, .per_y = across}};
    rows.left = between(rng, -60, 0);
    rows.top = between(rng, -60, 0);
    rows.width = between(rng, 1, LONGEST);
    rows.rows = rng_next(rng);
    rows.u.base = (float)rng_unit(rng) * ROUNDED_ONE;
    rows.shape.is_ellipse = rng_below(rng, 2);
    rows.shape.inner = between(rng, 2 * ROUNDED_ONE, 50 * ROUNDED_ONE);
    rows.shape.middle = rows.shape.inner + between(rng, 0, 3 * ROUNDED_ONE);
    rows.shape.outer = 2 * rows.shape.middle - rows.shape.inner;
    if (rows.shape.is_ellipse) {
        rows.shape.core_y = (float)rows.shape.middle - ROUNDED_ONE / 2.0F;
        rows.shape.core_x = rows.shape.core_y * (float)(1 + rng_unit(rng));
    } else {
        rows.shape.core_x = (float)rng_unit(rng) * 20 * ROUNDED_ONE;
        rows.shape.core_y = rng_below(rng, 2) ? 0 : 9.3F * ROUNDED_ONE;
    }
    rows.shape.stroke = random_pixel(rng);
    rows.fill = random_pixel(rng);
    kernels->rounded->lay(&rows);
}

KERNEL_TEST(stencil) {
    Pixel bytes[ROOM];
    fill_random(rng, bytes, ROOM);
    Blit blit = {out->items + between(rng, 0, 15), bytes, .to_stride = ROOM};
    blit.from_stride = rng_below(rng, 5);
    blit.width = between(rng, 1, LONGEST);
    blit.rows = rng_next(rng);
    kernels->blend->stencil(&blit, random_pixel(rng));
}

KERNEL_TEST(pick) {
    int count = between(rng, 1, LONGEST), length = between(rng, 1, 60);
    Pixel *texels = malloc(length * sizeof *texels); // Exactly, for the sanitizer.
    fill_random(rng, texels, (size_t)length);
    int32_t offsets[ROOM];
    int step = between(rng, -40, 40), gaps = between(rng, 0, 3) == 0;
    for (int i = 0; i < ROOM; i++) {
        offsets[i] = gaps && !rng_below(rng, 9) ? -1 : (9000 + i * step) / 16 % length;
    }
    kernels->scale->pick(out->items, count, texels, length, offsets);
    forget_slack(out->items, count);
    free(texels);
}

KERNEL_TEST(mixing) {
    int count = between(rng, 1, LONGEST);
    Pixel a[ROOM], b[ROOM];
    uint8_t weights[ROOM];
    fill_random(rng, a, ROOM);
    fill_random(rng, b, ROOM);
    for (int i = 0; i < ROOM; i++) {
        weights[i] = (uint8_t)between(rng, 0, WEIGHT_ONE);
    }
    kernels->scale->mix(out->items, count, a, b, weights);
    kernels->scale->mix_evenly(out->items + ROOM, count, a, b, weights[0]);
    forget_slack(out->items, count);
    forget_slack(out->items + ROOM, count);
}

KERNEL_TEST(stretch) {
    static const BlendOp OPS[] = {OP_COPY, (BlendOp)BLEND_ADD, (BlendOp)BLEND_NORMAL,
                                  (BlendOp)BLEND_MULTIPLY, (BlendOp)BLEND_SCREEN};
    int32_t places[STRIP_ROWS];
    StretchedRows s = {out->items + between(rng, 0, 15), ROOM, .places = places};
    s.rows = rng_next(rng);
    s.stride = between(rng, STRETCH_WINDOW, 2 * LONGEST);
    s.line_count = between(rng, 1, 5);
    s.is_aligned = rng_below(rng, 2);
    for (int i = 0; i < STRIP_ROWS; i++) {
        places[i] =
            between(rng, 0, (s.line_count - 1) * WEIGHT_ONE) & (s.is_aligned ? -WEIGHT_ONE : -1);
    }
    s.left = between(rng, 0, 9);
    s.width = between(rng, 1, LONGEST);
    s.last_texel = s.stride - 1;
    s.u.most = (float)(s.last_texel * WEIGHT_ONE);
    s.u.per_x = (float)(maths_clamp(rng_unit(rng) * 5 - 2.5, -2, 2) * WEIGHT_ONE);
    s.u.base = (float)rng_unit(rng) * s.u.most;
    s.tint = rng_below(rng, 2) ? COLOR_WHITE : random_pixel(rng);
    s.op = OPS[rng_below(rng, COUNT_OF(OPS))];
    size_t count = (size_t)s.stride * (size_t)s.line_count;
    Pixel *texels = malloc(count * sizeof *texels); // Exactly, for the sanitizer.
    fill_random(rng, texels, count);
    s.texels = texels;
    kernels->scale->stretch(&s);
    free(texels);
}

Test(kernels, stretching_tints_every_channel_by_every_factor_exactly) {
    Pixel greys[256], got[256];
    for (Pixel i = 0; i < 256; i++) {
        greys[i] = i * 0x01010101;
    }
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        for (int factor = 0; factor < 256; factor++) {
            kernels_for(level)->scale->stretch(&(StretchedRows){
                got, .rows = 1, .places = (int32_t[]){0}, .texels = greys, .line_count = 1,
                .width = 256, .u = {.per_x = WEIGHT_ONE, .most = 255 * WEIGHT_ONE},
                .last_texel = 255, .tint = greys[factor], .op = OP_COPY});
            for (int i = 0; i < 256; i++) {
                cr_assert(got[i] == color_multiply(greys[i], greys[factor]), "%s, %d by %d",
                          cpu_level_name(level), i, factor);
            }
        }
    }
}

KERNEL_TEST(area_reduction) {
    Shrink shrink = {.from = between(rng, 1, LONGEST)};
    shrink.to = between(rng, 1, shrink.from);
    uint32_t sums[4 * ROOM] = {0};
    int total = 0;
    for (int row = 0; row < 3; row++) {
        int weight = between(rng, 1, 10000);
        kernels->scale->accumulate(sums, shrink.from, out->items + between(rng, 0, 1000), weight);
        total += weight;
    }
    kernels->scale->average(out->items, sums, shrink, total);
}

KERNEL_TEST(mark) {
    uint16_t *bits = out->cover.blocks[0];
    kernels->cover->mark(&(Marks){bits, bits + 1, 3}, out->items + between(rng, 0, 1000),
                         between(rng, 1, LONGEST));
}

KERNEL_TEST(occluder) {
    uint16_t bits[2][6 * ROOM];
    for (size_t i = 0; i < COUNT_OF(bits[0]); i++) {
        bits[0][i] = (uint16_t)rng_next(rng);
        bits[1][i] = (uint16_t)rng_next(rng);
    }
    Occluder occluder = {{bits[0] + ROOM, bits[1] + ROOM, ROOM},
                         .first_block = between(rng, 0, 100)};
    occluder.block_count = between(rng, 1, 4);
    occluder.shift = between(rng, 0, BLOCK - 1);
    out->result = kernels->cover->occlude(&out->cover, &occluder);
}

KERNEL_TEST(rectangle) {
    int left = between(rng, 0, 1900), right = left + between(rng, 1, LONGEST);
    out->result = kernels->cover->rectangle(&out->cover, left, right, rng_next(rng));
}

static Slab random_slab(Rng *rng, int x, int y) {
    double slope = (rng_unit(rng) - 0.5) * 4, low = x - slope * y + (rng_unit(rng) - 0.5) * LONGEST;
    return (Slab){low, low + rng_unit(rng) * 2 * LONGEST, slope};
}

// Finds the runs of a random parallelogram in the first columns of a bucket.
static int random_runs(const Kernels *kernels, Rng *rng, const Cover *cover, PixelRun *runs) {
    int x = between(rng, 0, 3) * BUCKET_WIDTH, y = between(rng, 0, 99) * STRIP_ROWS;
    int left = between(rng, 0, 20), right = between(rng, 21, LONGEST), top = between(rng, 0, 30);
    Slab slabs[2];
    slabs[0] = random_slab(rng, x, y);
    slabs[1] = random_slab(rng, x, y);
    Spans spans;
    kernels->turn->spans(&spans, slabs, x, y, left, right);
    RowSet rows = row_range(top, between(rng, 1, STRIP_ROWS - top));
    return kernels->turn->find_runs(runs, &spans, cover, rows, left, right);
}

KERNEL_TEST(finding_places) {
    PixelRun runs[RUNS + BLOCK];
    int count = random_runs(kernels, rng, &out->cover, runs);
    out->result = (uint64_t)kernels->turn->list_places(out->items, runs, count);
    forget_slack(out->items, (int)out->result);
}

KERNEL_TEST(hiding_and_laying) {
    PixelRun runs[RUNS + BLOCK];
    int count = random_runs(kernels, rng, &out->cover, runs);
    const Pixel *pixels = out->items + STRIP_ROWS * ROOM;
    kernels->turn->hide(&out->cover, runs, count, pixels);
    kernels->turn->lay(&(Surface){out->items, ROOM, 0, LONGEST, (Blend)rng_below(rng, BLEND_MASK)},
                       runs, count, pixels);
}

static Gradient random_gradient(Rng *rng, int texels, int unit) {
    Gradient gradient = {.most = (float)((texels - 1) * unit)};
    gradient.per_x = (float)((rng_unit(rng) - 0.5) * unit);
    gradient.per_y = (float)((rng_unit(rng) - 0.5) * unit);
    gradient.base = (float)(rng_unit(rng) * texels * unit);
    return gradient;
}

KERNEL_TEST(smoothing) {
    int count = between(rng, 1, LONGEST);
    Fringe fringe = {.left = 7, .top = -3};
    for (int i = 0; i < 4; i++) {
        fringe.depths[i / 2][i % 2] = random_gradient(rng, WEIGHT_ONE / 4 + 1, 4);
    }
    Place places[ROOM];
    for (int i = 0; i < ROOM; i++) {
        places[i] = rng_below(rng, STRIP_ROWS) * BUCKET_WIDTH;
        places[i] += rng_below(rng, LONGEST);
    }
    kernels->turn->smooth(out->items, count, places, &fringe);
    forget_slack(out->items, count);
}

KERNEL_TEST(turned_sampling) {
    int width = between(rng, 2, SIDE), height = between(rng, 2, SIDE);
    int count = between(rng, 1, LONGEST), unit = rng_below(rng, 3) ? WEIGHT_ONE : 1;
    Image *image = random_image(rng, width, height, false);
    Sampler sampler = {image->pixels, 0, width, 7, -3, .u = random_gradient(rng, width, unit)};
    sampler.v = random_gradient(rng, height, unit);
    for (int i = 0; i < ROOM; i++) {
        out->items[i] = rng_below(rng, STRIP_ROWS) * BUCKET_WIDTH;
        out->items[i] += rng_below(rng, LONGEST);
    }
    (unit == 1 ? kernels->turn->nearest : kernels->turn->bilinear)(out->items, count, &sampler);
    forget_slack(out->items, count);
    image_release(image);
}

KERNEL_TEST(ramp_colors) {
    static const char *const GRADIENTS[] = {
        "linear-gradient(70deg, red -10%, #0f08 30% 31%, 40%, transparent 60%, blue 0, gold)",
        "repeating-linear-gradient(red 3%, #00f3 7%)",
        "radial-gradient(at 20% 70%, white, #f004 50%, navy 0)",
        "repeating-conic-gradient(from 10deg, red, lime 10%, #0000 25%)",
        "conic-gradient(red, blue)",
    };
    CssGradient gradient;
    RampPieces pieces = {0};
    Ramp ramp;
    cr_assert(
        gradient_parse(GRADIENTS[rng_below(rng, COUNT_OF(GRADIENTS))], &gradient, &(Error){0}));
    cr_assert(ramp_make(&gradient, (Size){SIDE, SIDE}, &pieces, &ramp));
    float numbers[4], positions[ROOM];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        float wild = rng_below(rng, 2) ? 0 : 1e30F;
        numbers[i] = rng_below(rng, 8) ? (float)((rng_unit(rng) - 0.5) * (i < 2 ? 2 : 0.1)) : wild;
    }
    RampRow row = {between(rng, 0, 9), numbers[0], numbers[1], numbers[2], numbers[3]};
    int count = between(rng, 1, LONGEST);
    Pixel by[ROOM];
    fill_random(rng, by, COUNT_OF(by));
    kernels->ramp->positions(positions, count, &ramp, &row);
    kernels->ramp->colors(out->items, count, positions, pieces.items, (int)pieces.count);
    memcpy(out->items + ROOM, out->items, (size_t)count * sizeof(Pixel));
    kernels->ramp->modulate(out->items, count, by);
    forget_slack(out->items, count);
    ARRAY_FREE(&pieces);
}
