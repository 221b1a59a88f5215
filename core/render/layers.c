// The stages that get the pixels of a frame's layers: from earlier frames, or else by making them.
//
// Layers are made in rounds, the innermost first. For each level, one round draws the bands and
// blurs along them, and the next blurs down the columns.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/raster/layer.h"
#include "core/render/frame.h"

enum {
    UNIT_ROWS = 64,
    UNIT_COLUMNS = 64,
    // A larger layer is kept only once it has been made twice, so that one which changes in every
    // frame does not push out the bands.
    EAGER_BYTES = 256 << 10,
};

static uint64_t pixels_key(const LayerInfo *info) {
    return hash_mix(info->key, PRODUCT_LAYER);
}

static bool add_units(FrameJob *frame, WorkerScratch *scratch, LayerId id, const LayerInfo *info) {
    FrameLayers *layers = &frame->layers;
    uint32_t before = layers->units.count;
    for (int top = 0; top < info->height; top += UNIT_ROWS) {
        LayerUnit unit = {.round = 2 * info->level,
                          .band.rows = {top, maths_min_int(UNIT_ROWS, info->height - top), id}};
        raster_add_layers(frame->list, unit.band.rows, layers->is_needed);
        if (!plan_measure_band(frame, scratch, &unit.band) || !ARRAY_PUSH(&layers->units, unit)) {
            return false;
        }
    }
    for (int left = 0; info->has_columns && left < info->width; left += UNIT_COLUMNS) {
        LayerUnit unit = {.round = 2 * info->level + 1, .band.rows.layer = id, .left = left};
        if (!ARRAY_PUSH(&layers->units, unit)) {
            return false;
        }
    }
    layers->each[id - 1].units_left = layers->units.count - before;
    return true;
}

static bool recall_or_plan(FrameJob *frame, WorkerScratch *scratch, LayerId id) {
    LayerInfo info = layer_info(frame->list, id);
    Blob *known = reuse_get(frame->reuse, pixels_key(&info), NULL);
    Blob *blob = known ? known : blob_create((size_t)info.width * info.height * sizeof(Pixel));
    frame->layers.each[id - 1].blob = blob;
    frame->layers.pixels[id - 1] = blob ? (Pixel *)blob->bytes : NULL;
    return known || (blob && add_units(frame, scratch, id, &info));
}

static int compare_units(const void *left, const void *right) {
    const LayerUnit *a = left, *b = right;
    return a->round != b->round ? COMPARE(a->round, b->round)
           : a->band.rows.layer != b->band.rows.layer
               ? COMPARE(a->band.rows.layer, b->band.rows.layer)
               : COMPARE(a->band.rows.top + a->left, b->band.rows.top + b->left);
}

static size_t recall_begin(FrameJob *frame) {
    return frame->layers.count > 0;
}

// A step is one layer, from the last to the first: a layer comes after all that it shows.
static Progress recall_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    (void)unit;
    FrameLayers *layers = &frame->layers;
    if (!scratch->cursor.has_begun) {
        encode_recall_early(frame);
        for (size_t i = 0; i < frame->band_count; i++) {
            if (!frame->bands[i].encoded) {
                raster_add_layers(frame->list, frame->bands[i].rows, layers->is_needed);
            }
        }
    }
    LayerId id = (LayerId)(layers->count - scratch->cursor.layer++);
    if (layers->is_needed[id - 1] && !recall_or_plan(frame, scratch, id)) {
        return progress_no_memory(err);
    }
    if (id > 1) {
        return PROGRESS_MORE;
    }
    ARRAY_SORT(&layers->units, compare_units);
    return PROGRESS_DONE;
}

const Stage STAGE_RECALL_LAYERS = {.begin = recall_begin, .step = recall_step};

static size_t round_begin(FrameJob *frame) {
    FrameLayers *layers = &frame->layers;
    const LayerUnit *units = layers->units.items;
    layers->round_first = layers->round_end;
    while (layers->round_end < layers->units.count &&
           units[layers->round_end].round == units[layers->round_first].round) {
        layers->round_end++;
    }
    return layers->round_end - layers->round_first;
}

static Progress round_step(FrameJob *frame, WorkerScratch *scratch, size_t index, Error *err) {
    const LayerUnit *unit = &frame->layers.units.items[frame->layers.round_first + index];
    Band rows = unit->band.rows;
    FrameLayer *layer = &frame->layers.each[rows.layer - 1];
    LayerInfo info = layer_info(frame->list, rows.layer);
    Pixel *pixels = frame->layers.pixels[rows.layer - 1];
    bool ok;
    if (rows.height) {
        Progress painted = paint_band(frame, scratch, &unit->band,
                                      pixels + (size_t)rows.top * info.width, info.width, err);
        if (painted != PROGRESS_DONE) {
            return painted;
        }
        ok = layer_filter_rows(frame->list, rows, pixels, &scratch->pixels);
    } else {
        ok = layer_filter_columns(frame->list, rows.layer, unit->left,
                                  maths_min_int(UNIT_COLUMNS, info.width - unit->left), pixels,
                                  &scratch->pixels);
    }
    if (ok && --layer->units_left == 0) {
        reuse_put(frame->reuse, pixels_key(&info), layer->blob, 0,
                  layer->blob->size <= EAGER_BYTES ? ADMIT_AS_NEWCOMER : ADMIT_IF_REPEATED);
    }
    return ok ? PROGRESS_DONE : progress_no_memory(err);
}

const Stage STAGE_MAKE_LAYERS = {.begin = round_begin, .step = round_step, .repeats = true};

bool frame_layers_init(FrameLayers *layers, const DrawList *list) {
    size_t count = layer_count(list);
    if (count && !((layers->each = mem_zeroed(count, sizeof(FrameLayer))) &&
                   (layers->pixels = mem_zeroed(count, sizeof(Pixel *))) &&
                   (layers->is_needed = mem_zeroed(count, sizeof(bool))))) {
        return false;
    }
    layers->count = count;
    return true;
}

void frame_layers_free(FrameLayers *layers) {
    for (size_t i = 0; i < layers->count; i++) {
        blob_release(layers->each[i].blob);
    }
    mem_free(layers->each);
    mem_free(layers->pixels);
    mem_free(layers->is_needed);
    ARRAY_FREE(&layers->units);
}
