#include "core/raster/pane.h"

#include "core/raster/texture.h"

#include <string.h>

enum {
    WORK_PER_COMMAND = 64,
    SCATTER_WIDTH = 48, // Rows up to this long cost less by the pixel than one by one.
    CROWDED_DEPTH = 3,  // Boxes over an average pixel, from which sampling early pays.
};

typedef struct Pane {
    Easel *easel;
    const Kernels *kernels;
    IntRect frame; // On the canvas. Its top is a strip's.
    IntRect area;  // What is drawn, from the frame's top left.
    void *to;      // The top left of `area`.
    size_t stride;
    Store early;
    bool crowded;
} Pane;

static RowSet rows_of(IntRect part) {
    return row_range(part.y, part.height);
}

// Returns the rows in which `part` shows, and then covers it if it is `solid`.
static RowSet meet_cover(const Pane *pane, IntRect part, bool solid) {
    RowSet rows = rows_of(part);
    return rows & pane->kernels->cover->rectangle(&pane->easel->cover, part.x, part.x + part.width,
                                                  solid ? rows : 0);
}

// All that lies outside the area counts as covered.
static void open_cover(const Pane *pane) {
    IntRect area = pane->area;
    for (int block = 0; block < whole_blocks(area.width); block++) {
        uint16_t *column = pane->easel->cover.blocks[block];
        uint16_t beyond = (uint16_t)~block_mask(block * BLOCK, 0, area.width);
        memset(column, 0xFF, STRIP_ROWS * sizeof *column);
        for (int row = area.y; row < area.y + area.height; row++) {
            column[row] = beyond;
        }
    }
}

static bool is_solid(const Pane *pane, const Look *look) {
    return look->solid ||
           (look->generated && look->kind == LOOK_UPRIGHT && look_hides_if_opaque(look) &&
            texture_of(&pane->easel->painter, look).opaque);
}

static void plan_scatter(Pane *pane, Step *step, IntRect part) {
    size_t run_bytes = ((whole_blocks(part.width) + 1) * part.height + BLOCK) * sizeof(Run);
    size_t head = store_rounded(sizeof(Scatter) + run_bytes);
    Scatter *scatter =
        store_take(&pane->early, head + (part.width * part.height + BLOCK) * sizeof(Pixel));
    if (!scatter) {
        return;
    }
    *scatter = (Scatter){.runs = (Run *)(scatter + 1), .pixels = (Pixel *)((char *)scatter + head)};
    Cover *cover = &pane->easel->cover;
    scatter_sample(&pane->easel->painter, step->look, step->box, part, pane->frame, cover, scatter);
    if (step->look->blend == BLEND_NORMAL) {
        pane->kernels->turn->hide(cover, scatter->runs, scatter->run_count, scatter->pixels);
    }
    // What was not needed goes back.
    pane->early.next = (char *)scatter;
    if (scatter->pixel_count) {
        step->scatter = store_take(&pane->early, head + scatter->pixel_count * sizeof(Pixel));
    } else {
        step->rows = 0;
    }
}

// Settles the step's rows, and whatever is worth sampling now.
static void plan_step(Pane *pane, Step *step, IntRect part) {
    Painter *painter = &pane->easel->painter;
    const Look *look = step->look;
    step->stamp = stamps_find(&pane->easel->stamps, painter, look);
    if (!step->stamp) {
        bool solid = is_solid(pane, look);
        step->rows = meet_cover(pane, part, solid);
        bool narrow = !solid && part.width <= SCATTER_WIDTH && look_can_scatter(look);
        if (step->rows && (narrow || look->kind == LOOK_TURNED)) {
            plan_scatter(pane, step, part);
        } else if (step->rows && pane->crowded && !solid && look_hides_if_opaque(look)) {
            step->stamp =
                stamp_make(painter, &pane->early, look,
                           int_rect_move(part, -step->box.x, -step->box.y), step->rows >> part.y);
            step->box = step->stamp ? part : step->box;
        }
    }
    if (step->stamp) {
        Imprint imprint = stamp_imprint(step->stamp, step->box, part);
        step->rows = pane->kernels->cover->imprint(&pane->easel->cover, &imprint);
    }
}

// Returns the number of steps, the front one first.
static size_t plan(Pane *pane, const Strip *strip) {
    Painter *painter = &pane->easel->painter;
    const DrawList *list = painter->list;
    int pane_pixels = pane->area.width * pane->area.height, met = 0;
    size_t count = 0;
    for (uint32_t i = strip->count; i-- > 0 && painter_spend(painter, WORK_PER_COMMAND);) {
        const Command *command = &list->binned.items[strip->first + i];
        Step *step = &pane->easel->steps.items[count];
        *step = (Step){.look = &list->looks.items[command->look],
                       .box = int_rect_move(command->box, -pane->frame.x, -pane->frame.y)};
        IntRect part = int_rect_intersect(step->box, pane->area);
        if (int_rect_is_empty(part)) {
            continue;
        }
        plan_step(pane, step, part);
        count += step->rows != 0;
        // Now and then, see whether anything further back can still show.
        met += part.width * part.height;
        if (met >= pane_pixels) {
            if (!painter_spend(painter, met) || !meet_cover(pane, pane->area, false)) {
                break;
            }
            met = 0;
        }
    }
    return count;
}

static Job job_of(const Pane *pane, const Step *step) {
    const Painter *painter = &pane->easel->painter;
    IntRect part = int_rect_intersect(step->box, pane->area);
    size_t offset = (size_t)(part.y - pane->area.y) * pane->stride + (size_t)part.x;
    return (Job){
        .look = step->look,
        .part = int_rect_move(part, -step->box.x, -step->box.y),
        .rows = step->rows >> part.y,
        .to = painter_advance(painter, pane->to, offset),
        .stride = pane->stride,
        .op = step->stamp ? step->stamp->op
                          : painter_op(painter, step->look, is_solid(pane, step->look)),
    };
}

static void paint_scatter(const Pane *pane, const Step *step, const Job *job) {
    static const Cover NO_COVER;
    IntRect part = int_rect_move(job->part, step->box.x, step->box.y);
    Easel *easel = pane->easel;
    Scatter late = {.runs = easel->late_runs, .pixels = easel->late_pixels};
    const Scatter *scatter = step->scatter ? step->scatter : &late;
    if (!step->scatter) {
        scatter_sample(&easel->painter, step->look, step->box, part, pane->frame, &NO_COVER, &late);
    }
    const TurnKernels *turn = pane->kernels->turn;
    if (job->op == (Op)BLEND_NORMAL) {
        turn->lay(&(Surface){pane->to, pane->stride, pane->area.y, pane->area.width}, scatter->runs,
                  scatter->run_count, scatter->pixels);
        return;
    }
    size_t stride = (size_t)pane->area.width;
    for (int row = 0; row < part.height; row++) {
        memset(easel->spread + row * stride + part.x, 0, part.width * sizeof(Pixel));
    }
    turn->lay(&(Surface){easel->spread, stride, part.y, pane->area.width}, scatter->runs,
              scatter->run_count, scatter->pixels);
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        job_put(&easel->painter, job, easel->spread + row * stride + part.x, row_range(row, 1));
    }
}

static void paint_step(const Pane *pane, const Step *step) {
    Painter *painter = &pane->easel->painter;
    const Stamp *stamp = step->stamp;
    Job job = job_of(pane, step);
    if (stamp) {
        const void *from =
            painter_advance(painter, stamp->pixels, job.part.y * stamp->stride + job.part.x);
        pane->kernels->blend->transfer[job.op](
            &(Transfer){job.to, from, job.stride, stamp->stride, job.part.width, job.rows});
    } else if (step->scatter || step->look->kind == LOOK_TURNED) {
        paint_scatter(pane, step, &job);
    } else {
        paint_job(painter, &job);
    }
    painter_spend(painter, job.part.width * job.part.height);
}

static void draw_pane(Pane *pane, const Strip *strip) {
    Painter *painter = &pane->easel->painter;
    stamps_tidy(&pane->easel->stamps);
    open_cover(pane);
    size_t count = plan(pane, strip);

    // Where the background is left out, whatever the memory held is blended with, and then replaced
    // by the opaque pixel that covers it.
    RowSet bare = meet_cover(pane, pane->area, false) >> pane->area.y;
    paint_background(painter, pane->to, pane->stride, pane->area.width, bare);
    while (count-- > 0 && !painter->halted) {
        paint_step(pane, &pane->easel->steps.items[count]);
    }
}

bool pane_draw_rows(Easel *easel, int top, int height, void *to, size_t stride) {
    Painter *painter = &easel->painter;
    const Strip *strip = &painter->list->strips.items[top / STRIP_ROWS];
    if (!ARRAY_RESERVE(&easel->steps, strip->count)) {
        return error_no_memory(painter->err);
    }
    int canvas_width = painter->list->layout.canvas.width;
    for (int left = 0; left < canvas_width; left += PANE_WIDTH) {
        int width = canvas_width - left < PANE_WIDTH ? canvas_width - left : PANE_WIDTH;
        Pane pane = {
            .easel = easel,
            .kernels = painter->kernels,
            .frame = {left, top - top % STRIP_ROWS, width, STRIP_ROWS},
            .area = {0, top % STRIP_ROWS, width, height},
            .to = painter_advance(painter, to, (size_t)left),
            .stride = stride,
            .early = {easel->early, easel->early + EARLY_BYTES},
            .crowded = strip->area >= (uint64_t)CROWDED_DEPTH * canvas_width * STRIP_ROWS,
        };
        draw_pane(&pane, strip);
        if (!painter_spend(painter, width * height)) {
            return false;
        }
    }
    return true;
}
