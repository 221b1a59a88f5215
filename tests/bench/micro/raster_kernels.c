// The drawing kernels, on data that stays in the cache.
#include "core/base/hash.h"
#include "core/raster/kernels/kernels.h"
#include "tests/bench/micro/micro.h"

enum { COUNT = 1024, SIDE = 32 };

static struct {
    _Alignas(64) Pixel a[4 * COUNT], b[4 * COUNT], out[4 * COUNT];
    uint32_t zeros[4 * COUNT];
    Cover cover;
    Spans spans;
    PixelRun runs[COUNT];
    int run_count, place_count;
} data;

static const Slab DIAMOND[] = {{20, 60, 0.7}, {30, 80, -1.4}};

static const Kernels *set_up(void) {
    Rng rng = {0};
    for (size_t i = 0; i < COUNT_OF(data.a); i++) {
        data.a[i] = color_premultiply((Color)rng_next(&rng));
        data.b[i] = data.out[i] = color_premultiply((Color)rng_next(&rng));
    }
    static const Cover OPEN;
    data.cover = OPEN;
    TURN_SCALAR.spans(&data.spans, DIAMOND, 0, 0, 0, 64);
    data.run_count = TURN_SCALAR.find_runs(data.runs, &data.spans, &OPEN, ~(RowSet)0, 0, 64);
    data.place_count = TURN_SCALAR.list_places(data.zeros, data.runs, data.run_count);
    return kernels_for(cpu_level());
}

// The last argument is the statement to time, with the kernels in `k`.
#define KERNEL(name, item, items, ...)      \
    MICRO(name, item) {                     \
        const Kernels *k = set_up();        \
        while (micro_again(micro, items)) { \
            __VA_ARGS__;                    \
        }                                   \
    }

static const Blit ROW = {data.out, data.a, .width = COUNT, .rows = 1};

KERNEL(blend_normal, "pixel", COUNT, k->blend->blit[BLEND_NORMAL](&ROW))
KERNEL(blend_add, "pixel", COUNT, k->blend->blit[BLEND_ADD](&ROW))
KERNEL(blend_multiply, "pixel", COUNT, k->blend->blit[BLEND_MULTIPLY](&ROW))
KERNEL(blend_screen, "pixel", COUNT, k->blend->blit[BLEND_SCREEN](&ROW))
KERNEL(blend_copy, "pixel", COUNT, k->blend->blit[OP_COPY](&ROW))
KERNEL(blend_indices, "pixel", 4 * COUNT,
       k->blend->blit[OP_INDEX](&(Blit){data.out, data.a, 64, 64, 64, ~(RowSet)0}))
KERNEL(blend_fill, "pixel", COUNT, k->blend->fill(data.out, COUNT, COLOR_BLACK))
KERNEL(blend_tint, "pixel", COUNT, k->blend->tint(data.out, COUNT, 0xFF8040C0))

MICRO(outline_triangle, "pixel") {
    enum { FAR = SIDE * EDGE_ONE };
    static const Edge EDGES[] = {
        {0, 0, FAR, FAR / 3}, {FAR, FAR / 3, FAR / 4, FAR}, {FAR / 4, FAR, 0, 0}};
    static Cells cells;
    const OutlineRows outline = {&cells, {0, 0, SIDE, SIDE}, row_range(0, SIDE)};
    const Kernels *k = set_up();
    while (micro_again(micro, SIDE * SIDE)) {
        k->outline->sweep(&outline, EDGES, COUNT_OF(EDGES));
        k->outline->lay(&outline, 0x80402010, data.out, SIDE);
    }
}

static void time_pick(Micro *micro, int texels_per_4_pixels) {
    const Kernels *k = set_up();
    int32_t offsets[COUNT];
    for (int i = 0; i < COUNT; i++) {
        offsets[i] = i * texels_per_4_pixels / 4;
    }
    while (micro_again(micro, COUNT)) {
        k->scale->pick(data.out, COUNT, data.a, 4 * COUNT, offsets);
    }
}

MICRO(scale_pick_enlarging, "pixel") {
    time_pick(micro, 2);
}

MICRO(scale_pick_reducing, "pixel") {
    time_pick(micro, 8);
}

static const uint8_t WEIGHTS[COUNT];

KERNEL(scale_mix, "pixel", COUNT, k->scale->mix(data.out, COUNT, data.a, data.b, WEIGHTS))
KERNEL(scale_mix_evenly, "pixel", COUNT, k->scale->mix_evenly(data.out, COUNT, data.a, data.b, 40))
KERNEL(scale_accumulate, "pixel", COUNT, k->scale->accumulate(data.out, COUNT, data.a, 3))
KERNEL(scale_average, "pixel", COUNT,
       k->scale->average(data.out, data.zeros, (Shrink){COUNT, 300}, 30000))

static const Marks MARKS = {(uint16_t *)data.a + 128, (uint16_t *)data.b + 128, 64};

KERNEL(cover_mark, "pixel", COUNT, k->cover->mark(&MARKS, data.out, COUNT))
KERNEL(cover_occlude, "sprite", 1, k->cover->occlude(&data.cover, &(Occluder){MARKS, 5, 3, 7}))
KERNEL(cover_rectangle, "sprite", 1, k->cover->rectangle(&data.cover, 87, 113, 0xFFFFFFFF))

KERNEL(turn_spans, "sprite", 1, k->turn->spans(&data.spans, DIAMOND, 0, 0, 0, 64))
KERNEL(turn_find_runs, "sprite", 1,
       k->turn->find_runs(data.runs, &data.spans, &data.cover, ~(RowSet)0, 0, 64))
KERNEL(turn_list_places, "pixel", data.place_count,
       k->turn->list_places(data.out, data.runs, data.run_count))
KERNEL(turn_hide, "pixel", data.place_count,
       k->turn->hide(&data.cover, data.runs, data.run_count, data.a))
KERNEL(turn_lay, "pixel", data.place_count,
       k->turn->lay(&(Surface){data.out, 64, 0, 64, BLEND_NORMAL}, data.runs, data.run_count,
                    data.a))

// Listing the places is part of it, because sampling overwrites them.
static void sample(const Kernels *k, float unit) {
    Sampler sampler = {data.a,
                       0,
                       SIDE,
                       0,
                       0,
                       {0.5F * unit, -0.4F * unit, 0, (SIDE - 1) * unit},
                       {0.4F * unit, 0.5F * unit, 0, (SIDE - 1) * unit}};
    int count = k->turn->list_places(data.out, data.runs, data.run_count);
    (unit == 1 ? k->turn->nearest : k->turn->bilinear)(data.out, count, &sampler);
}

KERNEL(turn_nearest, "pixel", data.place_count, sample(k, 1))
KERNEL(turn_bilinear, "pixel", data.place_count, sample(k, WEIGHT_ONE))
