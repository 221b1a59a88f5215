// Points, rectangles and transforms. y points down, and angles turn clockwise.
#pragma once

#include <stdbool.h>

typedef struct Point {
    double x, y;
} Point;

typedef struct Size {
    double width, height;
} Size;

typedef struct Rect {
    double x, y, width, height;
} Rect;

typedef struct IntRect {
    int x, y, width, height;
} IntRect;

// (x, y) goes to (a x + c y + e, b x + d y + f).
typedef struct Affine {
    double a, b, c, d, e, f;
} Affine;

#define AFFINE_IDENTITY ((Affine){.a = 1, .d = 1})

static inline Point affine_apply(const Affine *m, Point p) {
    return (Point){m->a * p.x + m->c * p.y + m->e, m->b * p.x + m->d * p.y + m->f};
}

// `inner` first, then `outer`.
static inline Affine affine_multiply(const Affine *outer, const Affine *inner) {
    Point origin = affine_apply(outer, (Point){inner->e, inner->f});
    return (Affine){
        .a = outer->a * inner->a + outer->c * inner->b,
        .b = outer->b * inner->a + outer->d * inner->b,
        .c = outer->a * inner->c + outer->c * inner->d,
        .d = outer->b * inner->c + outer->d * inner->d,
        .e = origin.x,
        .f = origin.y,
    };
}

// Moves the origin of `m`'s own space to (x, y) in that space.
static inline void affine_shift(Affine *m, double x, double y) {
    Point origin = affine_apply(m, (Point){x, y});
    m->e = origin.x;
    m->f = origin.y;
}

// Scales, then turns, then moves to (x, y). Quarter turns are exact.
Affine affine_place(double x, double y, double rotation, double scale_x, double scale_y);
bool affine_is_finite(const Affine *m);
// False if `m` flattens the plane, or the inverse is not finite.
bool affine_invert(const Affine *m, Affine *inverse);
// The upright box around `rect` once it is transformed.
Rect affine_bounds(const Affine *m, Rect rect);

// What `a` and `b` share. Its width or height is 0 or less if that is nothing.
static inline IntRect int_rect_intersect(IntRect a, IntRect b) {
    int left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return (IntRect){left, top, right - left, bottom - top};
}

static inline IntRect int_rect_move(IntRect rect, int x, int y) {
    return (IntRect){rect.x + x, rect.y + y, rect.width, rect.height};
}

static inline bool int_rect_is_empty(IntRect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

// The least rectangle that holds both. An empty one adds nothing.
static inline IntRect int_rect_unite(IntRect a, IntRect b) {
    if (int_rect_is_empty(a) || int_rect_is_empty(b)) {
        return int_rect_is_empty(b) ? a : b;
    }
    int left = a.x < b.x ? a.x : b.x, top = a.y < b.y ? a.y : b.y;
    int right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (IntRect){left, top, right - left, bottom - top};
}

static inline Point point_between(Point a, Point b, double t) {
    return (Point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}
