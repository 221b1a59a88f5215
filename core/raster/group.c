// A group's members are painted on a clear sheet, which is then blended as any other style is.
#include "core/raster/painter.h"

#include <string.h>

enum { WORK_PER_MEMBER = 16 };

// Row by row, so that the samples need little room. `frame` is the sheet's place on the canvas, and
// `box` the member's place on the sheet.
static void lay_turned(Painter *painter, const PaintJob *job, IntRect frame, IntRect box) {
    static const Cover NO_COVER;
    _Alignas(64) PixelRun runs[BUCKET_BLOCKS + 1 + BLOCK];
    _Alignas(64) Pixel pixels[BUCKET_WIDTH + BLOCK];
    IntRect part = int_rect_move(job->part, box.x, box.y);
    for (RowSet rows = job->rows; rows;) {
        Scatter scatter = {.runs = runs, .pixels = pixels};
        IntRect row = {part.x, part.y + row_take(&rows), part.width, 1};
        scatter_sample(painter, job->style, box, row, frame, &NO_COVER, &scatter);
        painter->kernels->turn->lay(
            &(Surface){painter->sheet, job->stride, 0, frame.width, BLEND_NORMAL}, runs,
            scatter.run_count, pixels);
    }
}

static void paint_member(Painter *painter, const DrawOp *member, IntRect frame, RowSet rows,
                         size_t stride) {
    IntRect box = int_rect_move(member->box, -frame.x, -frame.y);
    IntRect part = int_rect_intersect(box, (IntRect){0, 0, frame.width, frame.height});
    if (int_rect_is_empty(part)) {
        return;
    }
    const DrawStyle *style = &painter->list->styles.items[member->style];
    PaintJob job = {
        .style = style,
        .part = int_rect_move(part, -box.x, -box.y),
        .rows = rows >> part.y & row_range(0, part.height),
        .to = painter->sheet + (size_t)part.y * stride + part.x,
        .stride = stride,
        .op = (BlendOp)BLEND_NORMAL,
    };
    if (!job.rows) {
        return;
    }
    if (style->kind == STYLE_TURNED) {
        lay_turned(painter, &job, frame, box);
    } else {
        paint_job(painter, &job);
    }
    painter_spend(painter, (int64_t)part.width * part.height);
}

void paint_group(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    const DrawOp *members = painter->list->members.items + style->first_member;
    IntRect box = group_box(painter->list, style);
    IntRect frame = int_rect_move(job->part, box.x, box.y);
    size_t stride = (size_t)whole_blocks(frame.width) * BLOCK;
    memset(painter->sheet, 0, stride * (size_t)frame.height * sizeof(Pixel));
    for (uint32_t i = 0; i < style->member_count && painter_spend(painter, WORK_PER_MEMBER); i++) {
        paint_member(painter, &members[i], frame, job->rows, stride);
    }
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        Pixel *pixels = painter->sheet + (size_t)row * stride;
        painter_tint(painter, style, pixels, frame.width);
        job_put(painter, job, pixels, row_range(row, 1));
    }
}
