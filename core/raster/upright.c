// Upright styles are scaled one axis at a time: a row of texels is stretched to the width once, and
// serves every row of pixels that it touches. Flips, quarter turns and patterns are only different
// tables of offsets.
#include "core/raster/texture.h"

#include <limits.h>
#include <string.h>

// The axis of the source that runs along one of the canvas.
typedef struct Ruler {
    Axis axis;
    int stride; // From one texel to the next.
} Ruler;

typedef struct Stretcher {
    Painter *painter;
    const Pixel *texels;
    Ruler down;
    int origin, length; // The texels of the first line that the columns read.
    int width;
    bool mixed;   // Whether any column mixes two texels.
    int lines[2]; // Which ones are in the first two of `painter->stretched`.
} Stretcher;

static void measure_columns(Stretcher *stretcher, Ruler across, int left) {
    Painter *painter = stretcher->painter;
    int width = stretcher->width, least = 0, most = across.axis.count - 1;
    if (!across.axis.period) {
        Tap first = axis_tap(&across.axis, left, 0),
            last = axis_tap(&across.axis, left + width - 1, 0);
        least = across.axis.per_x > 0 ? first.first : last.first;
        most = across.axis.per_x > 0 ? last.second : first.second;
    }
    int weights = 0;
    for (int i = 0; i < whole_blocks(width) * BLOCK; i++) {
        Tap tap = axis_tap(&across.axis, left + (i < width ? i : width - 1), 0);
        painter->offsets[0][i] = tap.first < 0 ? -1 : (tap.first - least) * across.stride;
        painter->offsets[1][i] = tap.second < 0 ? -1 : (tap.second - least) * across.stride;
        painter->weights[i] = (uint8_t)tap.weight;
        weights |= tap.weight;
    }
    stretcher->mixed = weights != 0;
    stretcher->origin += least * across.stride;
    stretcher->length = (most - least) * across.stride + 1;
}

static void stretch(const Stretcher *stretcher, int line, Pixel *out) {
    Painter *painter = stretcher->painter;
    const ScaleKernels *scale = painter->kernels->scale;
    if (line < 0) {
        painter->kernels->blend->fill(out, stretcher->width, COLOR_CLEAR);
        return;
    }
    const Pixel *texels = stretcher->texels + (stretcher->origin + line * stretcher->down.stride);
    scale->pick(out, stretcher->width, texels, stretcher->length, painter->offsets[0]);
    if (stretcher->mixed) {
        Pixel *second = painter->stretched[2];
        scale->pick(second, stretcher->width, texels, stretcher->length, painter->offsets[1]);
        scale->mix(out, stretcher->width, out, second, painter->weights);
    }
}

// Stretches `line` unless that is done, without giving up `keep`.
static const Pixel *stretched_line(Stretcher *stretcher, int line, int keep) {
    int slot = stretcher->lines[0] == line   ? 0
               : stretcher->lines[1] == line ? 1
                                             : stretcher->lines[0] == keep;
    if (stretcher->lines[slot] != line) {
        stretcher->lines[slot] = line;
        stretch(stretcher, line, stretcher->painter->stretched[slot]);
    }
    return stretcher->painter->stretched[slot];
}

static void put_tinted(Painter *painter, const PaintJob *job, const Pixel *pixels, RowSet rows) {
    if (job->style->tint != COLOR_WHITE) {
        memmove(painter->row, pixels, (size_t)job->part.width * sizeof *pixels);
        painter_tint(painter, job->style, painter->row, job->part.width);
        pixels = painter->row;
    }
    job_put(painter, job, pixels, rows);
}

static void put_stretched(Stretcher *stretcher, const PaintJob *job, Tap tap, RowSet rows) {
    Painter *painter = stretcher->painter;
    const Pixel *pixels = stretched_line(stretcher, tap.first, tap.second);
    if (tap.first == tap.second) {
        put_tinted(painter, job, pixels, rows);
        return;
    }
    // Kernels write whole blocks, so only a row of those can be mixed straight into the band.
    bool is_direct = job->op == OP_COPY && job->style->tint == COLOR_WHITE &&
                     stretcher->width % BLOCK == 0 && (rows & (rows - 1)) == 0;
    Pixel *out =
        is_direct ? (Pixel *)job->to + (size_t)row_take(&rows) * job->stride : painter->row;
    painter->kernels->scale->mix_evenly(out, stretcher->width, pixels,
                                        stretched_line(stretcher, tap.second, tap.first),
                                        tap.weight);
    if (!is_direct) {
        put_tinted(painter, job, out, rows);
    }
}

static void paint_scaled(Painter *painter, const PaintJob *job, TexelView texture) {
    const DrawStyle *style = job->style;
    Ruler u = {axis_u(style), 1}, v = {axis_v(style), texture.stride};
    bool crossed = style_is_crossed(style);
    Stretcher stretcher = {.painter = painter,
                           .texels = texture.texels,
                           .down = crossed ? u : v,
                           .origin = texture.origin,
                           .width = job->part.width,
                           .lines = {INT_MIN, INT_MIN}};
    measure_columns(&stretcher, crossed ? v : u, job->part.x);

    Tap held = {0};
    RowSet alike = 0; // Rows that wait, because all of them show `held`.
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        Tap tap = axis_tap(&stretcher.down.axis, 0, job->part.y + row);
        if (alike && (tap.first != held.first || tap.second != held.second ||
                      (tap.weight != held.weight && tap.first != tap.second))) {
            put_stretched(&stretcher, job, held, alike);
            alike = 0;
        }
        held = tap;
        alike |= row_range(row, 1);
    }
    put_stretched(&stretcher, job, held, alike);
}

static void paint_unscaled(Painter *painter, const PaintJob *job, TexelView texture) {
    int u = (int)job->style->to_texel.e + job->part.x,
        v = (int)job->style->to_texel.f + job->part.y;
    const Pixel *from = texture.texels + (texture.origin + v * texture.stride + u);
    if (job->style->tint == COLOR_WHITE && job->op != OP_INDEX) {
        Blit blit = {job->to,         from,     job->stride, (size_t)texture.stride,
                     job->part.width, job->rows};
        painter->kernels->blend->blit[job->op](&blit);
        return;
    }
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        put_tinted(painter, job, from + row * texture.stride, row_range(row, 1));
    }
}

// Gives the stretch these rows of the job, and the lines that they sample.
static void choose_rows(StretchedRows *stretch, int32_t *places, const PaintJob *job, Gradient v,
                        RowSet rows) {
    int first = __builtin_ctzll(rows), last = STRIP_ROWS - 1 - __builtin_clzll(rows);
    int ends[] = {gradient_clamped(&v, 0, job->part.y + first),
                  gradient_clamped(&v, 0, job->part.y + last)};
    int least = maths_min_int(ends[0], ends[1]) & -WEIGHT_ONE, weights = 0;
    // Whole blocks, so that compilers turn it into vector code.
    for (int block = first & -BLOCK; block <= last; block += BLOCK) {
        for (int i = 0; i < BLOCK; i++) {
            places[block + i] = gradient_clamped(&v, 0, job->part.y + block + i) - least;
            weights |= places[block + i];
        }
    }
    stretch->rows = rows;
    stretch->origin += least / WEIGHT_ONE * stretch->stride;
    stretch->line_count =
        (maths_max_int(ends[0], ends[1]) - least + WEIGHT_ONE - 1) / WEIGHT_ONE + 1;
    stretch->is_aligned = !(weights & (WEIGHT_ONE - 1));
}

// Samples, tints and blends in one kernel. False if that cannot do this job.
static bool paint_at_once(const Painter *painter, const PaintJob *job, TexelView texture) {
    // The kernel goes down columns, and a CPU reads ahead along only so many rows.
    enum { WIDE = 256, WIDE_ROWS = 8 };
    const DrawStyle *style = job->style;
    if (!style_can_stretch(style) || (job->op != OP_COPY && job->op != (BlendOp)style->blend)) {
        return false;
    }
    Axis u = axis_u(style);
    Tap first = axis_tap(&u, job->part.x, 0);
    Tap last = axis_tap(&u, job->part.x + job->part.width - 1, 0);
    int last_texel = maths_max_int(first.second, last.second);
    if (last_texel - maths_min_int(first.first, last.first) + 1 < STRETCH_WINDOW) {
        return false;
    }
    Gradient v = axis_v(style).gradient;
    int32_t places[STRIP_ROWS];
    for (RowSet rest = job->rows; rest;) {
        StretchedRows stretch = {.to = job->to,
                                 .to_stride = job->stride,
                                 .places = places,
                                 .texels = texture.texels,
                                 .origin = texture.origin,
                                 .stride = texture.stride,
                                 .left = job->part.x,
                                 .width = job->part.width,
                                 .u = u.gradient,
                                 .last_texel = last_texel,
                                 .tint = style->tint,
                                 .op = job->op};
        RowSet rows =
            stretch.width > WIDE ? rest & row_range(__builtin_ctzll(rest), WIDE_ROWS) : rest;
        choose_rows(&stretch, places, job, v, rows);
        painter->kernels->scale->stretch(&stretch);
        rest &= ~rows;
    }
    return true;
}

static void paint_rows(Painter *painter, const PaintJob *job, TexelView texture) {
    if (job->rows && !paint_at_once(painter, job, texture)) {
        (style_is_unscaled(job->style) ? paint_unscaled : paint_scaled)(painter, job, texture);
    }
}

void paint_upright(Painter *painter, const PaintJob *job) {
    TexelView texture = texture_of(painter, job->style);
    PaintJob blended = *job;
    if (job->op == (BlendOp)BLEND_NORMAL && style_has_row_kinds(job->style, job->part) &&
        style_hides_if_opaque(job->style)) {
        PaintJob copied = *job;
        copied.op = OP_COPY;
        copied.rows &= upright_row_kinds(job->style, job->part).opaque;
        blended.rows &= ~copied.rows;
        paint_rows(painter, &copied, texture);
    }
    paint_rows(painter, &blended, texture);
}

RowKinds upright_row_kinds(const DrawStyle *style, IntRect part) {
    RowKinds kinds = {0};
    const uint8_t *lines = style->image->row_kinds + style->source.y;
    Axis v = axis_v(style);
    for (int row = 0; row < part.height; row++) {
        Tap tap = axis_tap(&v, 0, part.y + row);
        unsigned both = lines[tap.first] & lines[tap.second];
        kinds.clear |= (RowSet)(both == ROW_CLEAR) << row;
        kinds.opaque |= (RowSet)(both == ROW_OPAQUE) << row;
    }
    return kinds;
}
