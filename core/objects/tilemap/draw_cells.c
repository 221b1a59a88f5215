// Draws a tile layer: gathers the cells that can be seen, lays the edits over them, and puts them
// in the order of the map's orientation. Nothing here looks at a cell that is far from the view.
#include "core/objects/tilemap/draw_cells.h"

#include "core/base/maths.h"
#include "core/objects/tilemap/overview.h"

#include <stdlib.h>

enum { RECENT_TILES = 32, TILES_PER_POLL = 4096 };

IntRect brush_window(const Brush *brush, Rect reach) {
    Rect seen = brush->visible;
    Rect anchors = {seen.x - reach.x - reach.width - 1, seen.y - reach.y - reach.height - 1,
                    seen.width + reach.width + 2, seen.height + reach.height + 2};
    return tile_map_cells_in(brush->level->map, anchors);
}

// Adds the cells of one row of chunks, from `first` to before `end`.
static bool gather_chunks(const TileGrid *grid, const TileChunk *first, const TileChunk *end,
                          IntRect window, PlacedList *out) {
    int bottom = maths_min_int(first->row + grid->height, window.y + window.height);
    for (int row = maths_max_int(first->row, window.y); row < bottom; row++) {
        for (const TileChunk *chunk = first; chunk != end; chunk++) {
            const TileCell *cells = chunk->cells + (size_t)(row - chunk->row) * grid->width;
            int right = maths_min_int(chunk->column + grid->width, window.x + window.width);
            for (int column = maths_max_int(chunk->column, window.x); column < right; column++) {
                TileCell cell = cells[column - chunk->column];
                if (cell && !ARRAY_PUSH(out, (Placed){column, row, cell})) {
                    return false;
                }
            }
        }
    }
    return true;
}

// By rows, then columns.
static bool gather(const TileGrid *grid, IntRect window, PlacedList *out) {
    for (int row = window.y;;) {
        uint32_t at = tile_grid_seek(grid, window.x, row);
        if (at == grid->count || grid->chunks[at].row >= window.y + window.height) {
            return true;
        }
        const TileChunk *first = &grid->chunks[at], *end = first;
        if (first->row > row) {
            row = first->row;
            continue;
        }
        while (end != grid->chunks + grid->count && end->row == first->row &&
               end->column < window.x + window.width) {
            end++;
        }
        if (!gather_chunks(grid, first, end, window, out)) {
            return false;
        }
        row = first->row + grid->height;
    }
}

static int compare_by_rows(const void *first, const void *second) {
    const Placed *a = first, *b = second;
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->column, b->column);
}

// An edit replaces a cell among the first `sorted`, or is added after them.
static bool gather_edits(EditRun run, uint32_t layer, IntRect window, uint32_t sorted,
                         PlacedList *out) {
    run.begin = edit_run_seek(run, edit_at(window.x, window.y, 0, 0));
    while (run.begin != run.end && edit_row(run.begin) < window.y + window.height) {
        Placed placed = {edit_column(run.begin), edit_row(run.begin), run.begin->value};
        if (placed.column < window.x || placed.column >= window.x + window.width) {
            int row = placed.column < window.x ? placed.row : placed.row + 1;
            run.begin = edit_run_seek(run, edit_at(window.x, row, 0, 0));
        } else if (run.begin++->layer == layer) {
            Placed *old = sorted
                              ? bsearch(&placed, out->items, sorted, sizeof placed, compare_by_rows)
                              : NULL;
            if (old) {
                *old = placed;
            } else if (placed.cell && !ARRAY_PUSH(out, placed)) {
                return false;
            }
        }
    }
    return true;
}

static bool gather_all_edits(const Brush *brush, IntRect window, PlacedList *out) {
    uint32_t layer = (uint32_t)(brush->layer - brush->level->map->layers), sorted = out->count;
    for (int which = 0; which < EDIT_RUNS; which++) {
        if (!gather_edits(edits_run(brush->level->edits, which), layer, window, sorted, out)) {
            return false;
        }
    }
    return true;
}

bool brush_gather(const Brush *brush, IntRect window, PlacedList *out) {
    out->count = 0;
    return gather(&brush->layer->grid, window, out) && gather_all_edits(brush, window, out);
}

TileQuad brush_tile_quad(const Brush *brush, TileCell cell) {
    const TileMap *map = brush->level->map;
    TileQuad drawn = {.cell = cell};
    TileRef tile = tile_map_find(map, cell);
    Frame frame;
    if (!tile.set || !tile_picture(tile, &frame)) {
        return drawn;
    }
    if (map->orientation == MAP_HEXAGONAL) {
        drawn.turn = (cell & CELL_DIAGONAL ? 60 : 0) + (cell & CELL_TURN_120 ? 120 : 0);
        cell &= ~CELL_DIAGONAL;
    }
    drawn.quad = brush_quad(brush, tile, cell, tile_box_in_cell(map, tile.set, frame.size, cell));
    return drawn;
}

static void draw_tile_quad(const Brush *brush, const TileQuad *drawn, Point anchor) {
    Quad quad = drawn->quad;
    Rect *box = &quad.box;
    box->x = floor(anchor.x + brush->layer->offset.x + box->x + 0.5);
    box->y = floor(anchor.y + brush->layer->offset.y + box->y + 0.5);
    if (drawn->turn == 0) {
        draw_quad(brush->canvas->list, &brush->paint, &quad);
        return;
    }
    Paint paint = brush->paint;
    Affine turn = affine_place(box->x + box->width / 2, box->y + box->height / 2,
                               maths_radians(drawn->turn), 1, 1);
    paint.transform = affine_multiply(&brush->paint.transform, &turn);
    box->x = -box->width / 2;
    box->y = -box->height / 2;
    draw_quad(brush->canvas->list, &paint, &quad);
}

static bool draw_placed(const Brush *brush, const PlacedList *cells) {
    TileQuad recent[RECENT_TILES] = {0};
    ARRAY_EACH(placed, cells) {
        if ((placed - cells->items) % TILES_PER_POLL == 0 &&
            !halt_check(brush->canvas->halt, brush->err)) {
            return false;
        }
        TileQuad *drawn = &recent[(placed->cell ^ placed->cell >> 27) % RECENT_TILES];
        if (drawn->cell != placed->cell) {
            *drawn = brush_tile_quad(brush, placed->cell);
        }
        if (drawn->quad.image) {
            draw_tile_quad(brush, drawn,
                           tile_map_anchor(brush->level->map, placed->column, placed->row));
        }
    }
    return true;
}

bool brush_draw_cells(const Brush *brush) {
    OverviewGrid grid;
    if (overview_plan(brush, &grid)) {
        return overview_draw(brush, &grid);
    }
    const TileMap *map = brush->level->map;
    const MapLayer *layer = brush->layer;
    PlacedList cells = {0};
    bool has_memory = gather(&layer->grid, brush_window(brush, layer->reach), &cells);
    uint32_t unedited = cells.count;
    // An edit may hold a larger tile than any that the layer had.
    has_memory = has_memory && gather_all_edits(brush, brush_window(brush, map->reach), &cells);
    bool is_in_order = cells.count == unedited && order_is_by_rows(map);
    bool drawn = (has_memory || error_no_memory(brush->err)) &&
                 (is_in_order || order_cells(map, &cells, brush->canvas->halt, brush->err)) &&
                 draw_placed(brush, &cells);
    ARRAY_FREE(&cells);
    return drawn;
}
