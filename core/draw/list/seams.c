// Two smoothed edges that lie on each other would both be half clear, and let through a line of
// what is behind. So wherever styles meet, as tiles do, their edges are made sharp again: each
// pixel then belongs to one of them.
#include "core/draw/list/ops.h"

#include "core/base/hash.h"

#include <string.h>

enum { EDGES = 4 };

// One edge of a turned style.
typedef struct Border {
    uint64_t line; // A hash of where it lies. Never 0.
    Extent extent;
} Border;

// The odd offset keeps round numbers away from where the result changes.
static uint64_t rounded(double value, double steps) {
    return (uint64_t)(int64_t)(maths_clamp(value * steps, -0x1p52, 0x1p52) + 0x1p40 + 0.37);
}

// Edges 0 and 1 are the low and high of the first slab, and 2 and 3 of the second.
static double *edge_column(DrawStyle *style, int edge) {
    return edge % 2 ? &style->slabs[edge / 2].high : &style->slabs[edge / 2].low;
}

static Border border_of(DrawStyle *style, IntRect box, int edge) {
    double slope = style->slabs[edge / 2].slope, down = 1 / sqrt(1 + slope * slope);
    double across = slope * down;
    double distance = *edge_column(style, edge) * down;
    uint64_t line = hash_mix(rounded(across, 0x1p16), rounded(down, 0x1p16));
    // The style's box stands in for the edge's ends, as an edge that is sharp does no harm.
    double middle = (box.x + box.width / 2.0) * across + (box.y + box.height / 2.0) * down;
    double half = (box.width * fabs(across) + box.height * down) / 2;
    return (Border){hash_mix(line, rounded(distance, 64)) | 1,
                    {(float)(middle - half), (float)(middle + half)}};
}

// The slot that holds `line`, or the empty one where it belongs.
static Seam *find_seam(DrawList *list, uint64_t line) {
    for (uint32_t at = (uint32_t)((line >> 32) * list->seams.count >> 32);; at++) {
        at = at < list->seams.count ? at : 0;
        if (!list->seams.items[at].line || list->seams.items[at].line == line) {
            return &list->seams.items[at];
        }
    }
}

static void note_edges(DrawList *list, DrawStyle *style, IntRect box) {
    const Extent nothing = {INFINITY, -INFINITY};
    for (int edge = 0; edge < EDGES; edge++) {
        Border border = border_of(style, box, edge);
        Seam *seam = find_seam(list, border.line);
        if (!seam->line) {
            *seam = (Seam){border.line,
                           *edge_column(style, edge),
                           style->slabs[edge / 2].slope,
                           {nothing, nothing}};
        }
        Extent *side = &seam->sides[edge % 2];
        side->from = border.extent.from < side->from ? border.extent.from : side->from;
        side->to = border.extent.to > side->to ? border.extent.to : side->to;
    }
}

static void sharpen_edges(DrawList *list, DrawStyle *style, IntRect box) {
    uint8_t before = style->finish;
    Border borders[EDGES];
    for (int edge = 0; edge < EDGES; edge++) {
        borders[edge] = border_of(style, box, edge);
    }
    for (int edge = 0; edge < EDGES; edge++) {
        Border border = borders[edge];
        const Seam *seam = find_seam(list, border.line);
        Extent facing = seam->sides[1 - edge % 2];
        // A style may be so thin that it faces itself.
        if (border.extent.from < facing.to && facing.from < border.extent.to &&
            border.line != borders[edge ^ 1].line) {
            style->finish &= (uint8_t) ~(1 << edge);
            // Styles that were placed by other sums must still agree on every pixel.
            if (seam->slope == style->slabs[edge / 2].slope) {
                *edge_column(style, edge) = seam->column;
            }
        }
    }
    if (style->finish != before) {
        style->key = style_hash(style);
    }
}

// Returns how many there are. `visit` may be NULL.
static size_t visit_smooth_styles(DrawList *list, uint32_t first_op, uint32_t end_op,
                                  void (*visit)(DrawList *, DrawStyle *, IntRect)) {
    size_t count = 0;
    for (uint32_t i = first_op; i < end_op; i++) {
        const DrawOp *op = &list->ops.items[i];
        DrawStyle *style = &list->styles.items[op->style];
        count += (style->finish & FINISH_SMOOTH) != 0;
        if (visit && (style->finish & FINISH_SMOOTH)) {
            visit(list, style, op->box);
        }
    }
    return count;
}

bool seams_close(DrawList *list, uint32_t first_op, uint32_t end_op) {
    size_t count = list->smooth_count < 2 ? 0 : visit_smooth_styles(list, first_op, end_op, NULL);
    if (count < 2) {
        return true;
    }
    size_t slots = count * (EDGES + EDGES / 2);
    if (!array_splice(&list->seams.any, sizeof(Seam), 0, list->seams.count, slots)) {
        return false;
    }
    visit_smooth_styles(list, first_op, end_op, note_edges);
    visit_smooth_styles(list, first_op, end_op, sharpen_edges);
    return true;
}
