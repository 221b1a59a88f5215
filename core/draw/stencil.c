#include "core/draw/stencil.h"

#include "core/base/maths.h"
#include "core/base/memory.h"

#include <math.h>

enum { WHOLE_PIXEL = 1 << 16 }; // Its height, and its area.

// The pixels that an outline touches. False if they are too many for a stencil, or too far away.
static bool find_box(const Outline *outline, const Affine *to_pixels, IntRect *box) {
    const double reach = 1 << 16;
    Point low = {reach, reach}, high = {-reach, -reach};
    ARRAY_EACH(point, &outline->points) {
        Point p = affine_apply(to_pixels, *point);
        if (!(fabs(p.x) < reach && fabs(p.y) < reach)) {
            return false;
        }
        low = (Point){maths_min(low.x, p.x), maths_min(low.y, p.y)};
        high = (Point){maths_max(high.x, p.x), maths_max(high.y, p.y)};
    }
    int left = (int)floor(low.x), top = (int)floor(low.y);
    IntRect found = {left, top, (int)ceil(high.x) - left, (int)ceil(high.y) - top};
    if (found.width > STENCIL_SIDE_MAX || found.height > STENCIL_SIDE_MAX) {
        return false;
    }
    *box = int_rect_is_empty(found) ? (IntRect){0} : found;
    return true;
}

// The area of a unit pixel that is right of a line, integrated as the line moves `t` to the left of
// the pixel's right side.
static inline double swept(double t) {
    // Twice the greater of t and 0 is t + |t|, which unlike a comparison never becomes a branch.
    double ahead = (t + fabs(t)) / 2, beyond = (t - 1 + fabs(t - 1)) / 2, within = ahead - beyond;
    return within * within / 2 + beyond;
}

// Adds a piece of an edge that lies within one row, from `low` to `high` along it, to the row's
// cells: the changes of coverage from one pixel to the next. They add up to exactly `rise`, so
// nothing leaks along the row.
static void sweep_piece(uint32_t *cells, int width, double low, double high, int32_t rise) {
    int column = maths_max_int((int)low, 0), last = (int)high;
    int32_t before = 0;
    if ((int)low == last || high - low < 0x1p-20) {
        double middle = (low + high) / 2;
        last = (int)middle;
        column = maths_max_int(last, 0);
        if (last >= 0 && last < width) {
            before = (int32_t)(rise * (last + 1 - middle));
            cells[column++] += (uint32_t)before;
        }
    } else {
        double density = rise / (high - low);
        for (; column <= last && column < width; column++) {
            int32_t area =
                (int32_t)(density * (swept(column + 1 - low) - swept(column + 1 - high)));
            cells[column] += (uint32_t)(area - before);
            before = area;
        }
    }
    if (column < width) {
        cells[column] += (uint32_t)(rise - before);
    }
}

// `a` and `b` are inside a box that is `width` wide, and measured from its top left.
static void add_edge(uint32_t *cells, int width, Point a, Point b) {
    int sign = a.y < b.y ? 1 : -1;
    Point upper = sign > 0 ? a : b, lower = sign > 0 ? b : a;
    int start = (int)(upper.y * WHOLE_PIXEL), end = (int)(lower.y * WHOLE_PIXEL);
    double from = upper.x;
    for (int top = start, bottom = 0; top < end; top = bottom) {
        int row = top / WHOLE_PIXEL;
        bottom = maths_min_int((row + 1) * WHOLE_PIXEL, end);
        double to = upper.x + (lower.x - upper.x) * (bottom - start) / (end - start);
        sweep_piece(cells + row * width, width, maths_min(from, to), maths_max(from, to),
                    sign * (bottom - top));
        from = to;
    }
}

static Point in_box(const Affine *to_pixels, IntRect box, Point point) {
    point = affine_apply(to_pixels, point);
    return (Point){point.x - box.x, point.y - box.y};
}

static bool cover(Stencil *stencil, const Outline *outline, const Affine *to_pixels) {
    IntRect box = stencil->box;
    uint32_t *cells = mem_zeroed((size_t)box.width * (size_t)box.height, sizeof *cells);
    if (!cells) {
        return false;
    }
    uint32_t at = 0;
    ARRAY_EACH(contour, &outline->contours) {
        Point from = in_box(to_pixels, box, outline->points.items[contour->end - 1]);
        for (; at < contour->end; at++) {
            Point to = in_box(to_pixels, box, outline->points.items[at]);
            add_edge(cells, box.width, from, to);
            from = to;
        }
    }
    for (int y = 0; y < box.height; y++) {
        uint32_t sum = 0;
        for (int x = 0; x < box.width; x++) {
            sum += cells[y * box.width + x];
            uint32_t area = (int32_t)sum < 0 ? -sum : sum;
            stencil->coverage[y * stencil->pitch + x] =
                area < WHOLE_PIXEL ? (uint8_t)((area * 255 + WHOLE_PIXEL / 2) / WHOLE_PIXEL) : 255;
        }
    }
    mem_free(cells);
    return true;
}

Stencil *stencil_create(const Outline *outline, const Affine *to_pixels, uint64_t key) {
    Stencil head = {.references = 1, .key = key};
    head.is_oversized = !find_box(outline, to_pixels, &head.box);
    head.pitch = (head.box.width + STENCIL_CHUNK - 1) & -STENCIL_CHUNK;
    Stencil *stencil = mem_zeroed(1, stencil_bytes(&head));
    if (!stencil) {
        return NULL;
    }
    *stencil = head;
    if (head.pitch && !cover(stencil, outline, to_pixels)) {
        mem_free(stencil);
        return NULL;
    }
    return stencil;
}

void stencil_release(Stencil *stencil) {
    if (stencil && atomic_fetch_sub(&stencil->references, 1) == 1) {
        mem_free(stencil);
    }
}
