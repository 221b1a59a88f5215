// What can be told about a band from its ops alone.
#include "core/base/hash.h"
#include "core/raster/bands.h"
#include "core/raster/texture.h"

#include <string.h>

// Visits the ops that meet a band, strip by strip.
typedef struct OpIterator {
    const DrawList *list;
    const Bins *bins;
    Band rest;     // Rows of the canvas that are still to come.
    IntRect strip; // The band's share of the strip in hand.
    const DrawOp *next, *end;

    const DrawOp *op;
    const DrawStyle *style;
    IntRect part; // Of the op's box, on the canvas.
} OpIterator;

static OpIterator walk_begin(const DrawList *list, Band band) {
    Band rows = band.layer ? band : band_on_canvas(&list->layout, band_placed(&list->layout, band));
    return (OpIterator){list, band_bins(list, band), rows, .next = NULL};
}

static inline bool walk_on(OpIterator *walk) {
    const DrawList *list = walk->list;
    do {
        while (walk->next == walk->end) {
            if (!walk->rest.height) {
                return false;
            }
            Band rows = band_take_strip(&walk->rest);
            const Strip *strip =
                &list->strips.items[walk->bins->first_strip + rows.top / STRIP_ROWS];
            IntRect area = walk->bins->area;
            walk->strip = (IntRect){area.x, area.y + rows.top, area.width, rows.height};
            walk->next = list->binned.items + strip->first;
            walk->end = walk->next + strip->count;
        }
        walk->op = walk->next++;
        walk->part = int_rect_intersect(walk->op->box, walk->strip);
    } while (int_rect_is_empty(walk->part));
    walk->style = &list->styles.items[walk->op->style];
    return true;
}

// Of the whole texture, for `part` of the canvas.
static IntRect texels_read(const DrawStyle *style, const DrawOp *op, IntRect part) {
    IntRect read = texture_reach(style, int_rect_move(part, -op->box.x, -op->box.y));
    return int_rect_move(read, style->source.x, style->source.y);
}

void raster_add_needs(const DrawList *list, Band band, IntRect *areas) {
    for (OpIterator walk = walk_begin(list, band); list->generated.count && walk_on(&walk);) {
        if (walk.style->generated) {
            IntRect *area = &areas[walk.style->generated - 1];
            *area = int_rect_unite(*area, texels_read(walk.style, walk.op, walk.part));
        }
    }
}

void raster_add_layers(const DrawList *list, Band band, bool *is_shown) {
    for (OpIterator walk = walk_begin(list, band); walk_on(&walk);) {
        if (walk.style->layer) {
            is_shown[walk.style->layer - 1] = true;
        }
    }
}

// Hashes all that shapes a band's pixels, except its ops. Where the band lies counts only if it is
// averaged from other rows.
static uint64_t frame_key(const DrawList *list, Band band) {
    const Layout *layout = &list->layout;
    Band placed = band_placed(layout, band);
    bool averaged = layout->canvas.height != layout->place.height;
    const int32_t facts[] = {
        (int32_t)list->background,
        layout->width,
        layout->place.x,
        layout->place.width,
        layout->canvas.width,
        band.height,
        placed.height,
        placed.height ? layout->place.y + placed.top - band.top : 0,
        averaged ? placed.top : placed.top % STRIP_ROWS,
        averaged ? layout->place.height : 0,
        averaged ? layout->canvas.height : 0,
    };
    return hash_bytes(facts, sizeof facts);
}

static uint64_t op_key(const OpIterator *walk, int band_top) {
    IntRect box = walk->op->box;
    uint64_t place = (uint64_t)(uint32_t)(box.y - band_top) << 32 | (uint32_t)box.x;
    return hash_mix(walk->style->key + (uint64_t)(walk->strip.y - band_top), place);
}

static int64_t guess_cost_ns(const DrawStyle *style, IntRect part) {
    static const int PIXELS_PER_16_NS[] = {
        [STYLE_FILL] = 128,   [STYLE_UPRIGHT] = 64,  [STYLE_TURNED] = 16,
        [STYLE_OUTLINE] = 64, [STYLE_GRADIENT] = 32, [STYLE_CLIPPED] = 12,
        [STYLE_GROUP] = 24,   [STYLE_STAMPS] = 32,   [STYLE_ROUNDED] = 32};
    enum { OP_NS = 20, EDGE_NS = 10, AVERAGED_NS = 60 };
    if (style->finish & FINISH_AVERAGED) {
        return OP_NS + (int64_t)AVERAGED_NS * part.width * part.height;
    }
    int speed = style->kind == STYLE_TURNED && style->period_x ? 3 : PIXELS_PER_16_NS[style->kind];
    return OP_NS + (int64_t)style->edge_count * EDGE_NS + 16 * part.width * part.height / speed;
}

// `op` is the only one in the band.
static void find_sole(const DrawList *list, Band band, const DrawOp *op, BandInfo *info) {
    const Layout *layout = &list->layout;
    const DrawStyle *style = &list->styles.items[op->style];
    IntRect whole = {-layout->place.x, band.top - layout->place.y, layout->width, band.height};
    IntRect part = int_rect_intersect(int_rect_intersect(op->box, layout->canvas), whole);
    if (style->generated && style_is_unscaled(style) && style->tint == COLOR_WHITE &&
        style->blend == BLEND_NORMAL && !layout_reduces(layout) && part.width == whole.width &&
        part.height == whole.height) {
        info->sole = style->generated;
        info->sole_area = texels_read(style, op, part);
    }
}

BandInfo raster_band_info(const DrawList *list, Band band) {
    BandInfo info = {.key = band.layer ? 0 : frame_key(list, band)};
    const Layout *layout = &list->layout;
    OpIterator walk = walk_begin(list, band);
    int band_top = walk.rest.top, left = layout->canvas.width, right = 0;
    const DrawOp *first = NULL;
    bool several = false;
    while (walk_on(&walk)) {
        info.key = hash_mix(info.key, op_key(&walk, band_top));
        info.cost_ns += guess_cost_ns(walk.style, walk.part);
        info.generated |= walk.style->generated != 0;
        left = walk.part.x < left ? walk.part.x : left;
        right = walk.part.x + walk.part.width > right ? walk.part.x + walk.part.width : right;
        first = first ? first : walk.op;
        several |= memcmp(walk.op, first, sizeof *first) != 0;
    }
    if (first && !band.layer) {
        int from = layout->canvas.width, to = layout->place.width;
        info.left = layout->place.x + left * to / from;
        info.right = layout->place.x + (right * to + from - 1) / from;
    }
    if (first && !several && !band.layer) {
        find_sole(list, band, first, &info);
    }
    return info;
}

bool raster_is_opaque(const DrawList *list) {
    return list->background >= COLOR_BLACK;
}
