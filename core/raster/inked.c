// Outlines that are filled with a gradient or with texels. Each row's colours are worked out as if
// there were no outline, and then multiplied by its coverage.
#include "core/raster/texture.h"

// Blends `painter->row` into one row of the job, tinted, and within the style's edges if it has
// any.
static void put_covered(Painter *painter, const PaintJob *job, const OutlineRows *outline,
                        int row) {
    int width = job->part.width;
    if (job->style->edge_count) {
        Pixel *coverage = painter->stretched[0];
        painter->kernels->outline->shade(outline, row, job->style->tint, coverage);
        painter->kernels->ramp->modulate(painter->row, width, coverage);
    } else {
        painter_tint(painter, job->style, painter->row, width);
    }
    job_put(painter, job, painter->row, row_range(row, 1));
}

static void gradient_row(Painter *painter, const PaintJob *job, int row, Pixel *out) {
    const Ramp *ramp = &painter->list->ramps.items[job->style->ramp];
    const RampKernels *kernels = painter->kernels->ramp;
    const Affine *m = &job->style->to_texel;
    int y = job->part.y + row;
    RampRow line = {job->part.x, to_float(m->c * y + m->e), to_float(m->d * y + m->f),
                    to_float(m->a), to_float(m->b)};
    bool is_one_color = m->a == 0 && m->b == 0;
    int count = is_one_color ? 1 : job->part.width;
    kernels->positions(painter->positions, count, ramp, &line);
    kernels->colors(out, count, painter->positions,
                    painter->list->ramp_pieces.items + ramp->first_piece, (int)ramp->piece_count);
    if (is_one_color) {
        painter->kernels->blend->fill(out, job->part.width, out[0]);
    }
}

void paint_gradient(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    if (!style->edge_count && style->to_texel.c == 0 && style->to_texel.d == 0) { // Rows are alike.
        gradient_row(painter, job, 0, painter->row);
        painter_tint(painter, style, painter->row, job->part.width);
        job_put(painter, job, painter->row, job->rows);
        return;
    }
    OutlineRows outline = outline_sweep(painter, job, job->rows);
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        gradient_row(painter, job, row, painter->row);
        put_covered(painter, job, &outline, row);
    }
}

void paint_clipped(Painter *painter, const PaintJob *job) {
    IntRect box = {-job->part.x, -job->part.y, job->style->width, job->style->height};
    int width = job->part.width;
    OutlineRows outline = outline_sweep(painter, job, job->rows);
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        for (int x = 0; x < whole_blocks(width) * BLOCK; x++) {
            painter->row[x] = (Place)(row * BUCKET_WIDTH + maths_min_int(x, width - 1));
        }
        sample_places(painter, job->style, box, painter->row, width);
        put_covered(painter, job, &outline, row);
    }
}
