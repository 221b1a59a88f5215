// Each kind of tile is cut once into pieces of at most a pixel. Each cell then adds its pieces'
// colours to the pixels under them, by area, so the time follows the cells.
//
// Adding leaves no seam between diamonds or hexagons, as blending their faded edges would, but it
// knows no order. So a piece has two colours: its `face`, which shows even among tiles of its own
// kind, and its `flank`, which those in front would hide. Flanks fill only what faces leave open.
#include "core/objects/tilemap/overview.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/objects/tilemap/draw_cells.h"

enum {
    // Cells of fewer pixels than these make an overview: any that are filtered, and on a coarse
    // layout boxes and other shapes.
    TINY_CELL = 4,
    SMALL_BOX = 16,
    SMALL_SHAPE = 128,
    SLICES = 64,       // The cells are gathered in so many sets of rows, to need little memory.
    PIECES_ACROSS = 8, // A tile has more only if they would be larger than pixels.
    WORK_PER_POLL = 1 << 16,
};

// Premultiplied, from 0 to 255.
typedef float Channels __attribute__((vector_size(16), aligned(4)));

// A rectangle of a tile, with its mean colours.
typedef struct Piece {
    Point corner; // In pixels of the grid, from the cell's anchor.
    Channels face, flank;
} Piece;

// A kind of tile, cut into pieces.
typedef struct Mosaic {
    TileCell cell; // 0 in a slot that is free.
    uint32_t first_piece, piece_count;
    Size piece_size; // In pixels of the grid.
} Mosaic;

typedef struct Overview {
    const Brush *brush;
    OverviewGrid grid;
    Size pitch;        // Every anchor is a whole number of these from every other.
    Point in_front[3]; // From a cell's anchor to those of the neighbours that are drawn after it.
    Mosaic *mosaics;   // A hash table, at most half full.
    uint32_t mosaic_slots, mosaic_count;
    ARRAY(Piece) pieces;
    Channels *faces, *flanks; // By pixel. There are no `flanks` until a tile has one.
    int64_t work;             // Since the last poll.
} Overview;

// Planning

static Size pitch_of(const TileMap *map) {
    Point first = tile_map_anchor(map, 0, 0);
    Point right = tile_map_anchor(map, 1, 0), below = tile_map_anchor(map, 0, 1);
    double width = fabs(below.x != first.x ? below.x - first.x : right.x - first.x);
    double height = fabs(right.y != first.y ? right.y - first.y : below.y - first.y);
    return (Size){maths_max(width, 0.5), maths_max(height, 0.5)};
}

// How many of the canvas's pixels one of the grid's is long: up to a cell, and up to a pixel of
// the output. Larger ones would let layers show through each other where they meet.
static int canvas_pixels_per_pixel(const Layout *layout, double cell) {
    int pixels = 1;
    while (layout->is_coarse && 2 * pixels <= cell &&
           layout->canvas.width % (2 * pixels * layout->place.width) == 0 &&
           layout->canvas.height % (2 * pixels * layout->place.height) == 0) {
        pixels *= 2;
    }
    return pixels;
}

// What may have tiles and be seen, in the layer's space.
static Rect seen_tiles(const Brush *brush) {
    const TileMap *map = brush->level->map;
    Rect seen = brush->visible;
    if (map->infinite) {
        return seen;
    }
    Rect cells = tile_map_bounds(map), reach = map->reach;
    double left = maths_max(seen.x, cells.x + reach.x - 1);
    double top = maths_max(seen.y, cells.y + reach.y - 1);
    double right = cells.x + cells.width + reach.x + reach.width + 1;
    double bottom = cells.y + cells.height + reach.y + reach.height + 1;
    return (Rect){left, top, maths_max(maths_min(seen.x + seen.width, right) - left, 0),
                  maths_max(maths_min(seen.y + seen.height, bottom) - top, 0)};
}

bool overview_plan(const Brush *brush, OverviewGrid *grid) {
    const TileMap *map = brush->level->map;
    const Layout *layout = draw_list_layout(brush->canvas->list);
    Affine m = affine_multiply(&layout->to_canvas, &brush->paint.transform), back;
    affine_shift(&m, brush->layer->offset.x, brush->layer->offset.y);
    Point scale = {sqrt(m.a * m.a + m.b * m.b), sqrt(m.c * m.c + m.d * m.d)};
    Size cell = {map->tile_width * scale.x, map->tile_height * scale.y};
    int small = map->orientation == MAP_ORTHOGONAL ? SMALL_BOX : SMALL_SHAPE;
    int least = layout->is_coarse ? small : brush->paint.nearest ? 0 : TINY_CELL;
    if (!(cell.width * cell.height < least) || !affine_invert(&m, &back)) {
        return false;
    }
    int pixels = canvas_pixels_per_pixel(layout, maths_min(cell.width, cell.height));
    scale = (Point){scale.x / pixels, scale.y / pixels};
    Rect seen = seen_tiles(brush);
    Point low = {floor((seen.x - back.e) * scale.x) - 1, floor((seen.y - back.f) * scale.y) - 1};
    Size size = {ceil(seen.width * scale.x) + 3, ceil(seen.height * scale.y) + 3};
    // A transform that shears or stretches wildly may see far more of the grid than the canvas has.
    if (!(maths_max(size.width, size.height) <= INT16_MAX &&
          size.width * size.height <=
              4.0 * (layout->canvas.width + 4) * (layout->canvas.height + 4) &&
          fabs(low.x) + fabs(low.y) < 0x1p30)) {
        return false;
    }
    *grid = (OverviewGrid){{back.e, back.f},
                           scale,
                           {(int)low.x, (int)low.y, (int)size.width, (int)size.height},
                           (m.b == 0 && m.c == 0) || (m.a == 0 && m.d == 0)};
    return true;
}

static bool spend(Overview *overview, int64_t work) {
    if ((overview->work += work) < WORK_PER_POLL) {
        return true;
    }
    overview->work = 0;
    return halt_check(overview->brush->canvas->halt, overview->brush->err);
}

// Cutting a tile into pieces

// A stamp, ready to be looked at point by point.
typedef struct Picture {
    Patch patch;
    Affine to_unit; // From the anchor's space to a square of side 1 that is the patch's source.
    Rect bounds;
} Picture;

static bool picture_of(const Stamp *stamp, Picture *picture) {
    Rect box = stamp->patch.box;
    unsigned orient = stamp->patch.orient;
    // As when it is drawn by itself, it lies on whole pixels of the map.
    Affine from_unit =
        affine_place(floor(box.x + 0.5) + box.width / 2, floor(box.y + 0.5) + box.height / 2,
                     maths_radians(stamp->turn), orient & ORIENT_FLIP_X ? -box.width : box.width,
                     orient & ORIENT_FLIP_Y ? -box.height : box.height);
    affine_shift(&from_unit, -0.5, -0.5);
    if (orient & ORIENT_TRANSPOSE) {
        from_unit = affine_multiply(&from_unit, &(Affine){.b = 1, .c = 1});
    }
    *picture = (Picture){stamp->patch, .bounds = affine_bounds(&from_unit, (Rect){0, 0, 1, 1})};
    return stamp->patch.image && !int_rect_is_empty(stamp->patch.source) &&
           affine_invert(&from_unit, &picture->to_unit);
}

static Pixel picture_at(const Picture *picture, Point point) {
    Point at = affine_apply(&picture->to_unit, point);
    if (!(at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1)) {
        return COLOR_CLEAR;
    }
    IntRect source = picture->patch.source;
    int x = source.x + (int)(at.x * source.width), y = source.y + (int)(at.y * source.height);
    return picture->patch.image->pixels[(size_t)y * picture->patch.image->width + x];
}

// One axis of the cutting. Pieces are halves of halves of the pitch, or doubles of it, so that the
// pieces of neighbouring cells lie exactly side by side.
typedef struct Cut {
    double start, length;
    int count, samples; // Pieces, and samples in each.
} Cut;

static Cut cut_axis(double from, double length, double pitch, double scale, int texels) {
    double piece = pitch;
    while (piece * scale > 1) {
        piece /= 2;
    }
    while (piece * PIECES_ACROSS < length && 2 * piece * scale <= 1) {
        piece *= 2;
    }
    double start = floor(from / piece) * piece;
    double count = maths_clamp(ceil((from + length - start) / piece), 1, INT16_MAX);
    return (Cut){start, piece, (int)count,
                 (int)maths_clamp(ceil(piece * texels / length), 1, texels)};
}

static Piece measure_piece(const Overview *overview, const Picture *picture, Point corner,
                           Cut across, Cut down) {
    double shown[4] = {0}, hidden[4] = {0};
    for (int y = 0; y < down.samples; y++) {
        for (int x = 0; x < across.samples; x++) {
            Point at = {corner.x + (x + 0.5) * across.length / across.samples,
                        corner.y + (y + 0.5) * down.length / down.samples};
            Pixel pixel = picture_at(picture, at);
            double open = 1;
            for (size_t i = 0; pixel && i < COUNT_OF(overview->in_front); i++) {
                Point shift = overview->in_front[i];
                Pixel cover = picture_at(picture, (Point){at.x - shift.x, at.y - shift.y});
                open *= 1 - color_channel(cover, 3) / 255.0;
            }
            for (int i = 0; i < 4; i++) {
                shown[i] += color_channel(pixel, i) * open;
                hidden[i] += color_channel(pixel, i) * (1 - open);
            }
        }
    }
    Piece piece = {
        .corner = {corner.x * overview->grid.scale.x, corner.y * overview->grid.scale.y}};
    for (int i = 0; i < 4; i++) {
        piece.face[i] = (float)(shown[i] / across.samples / down.samples);
        piece.flank[i] = (float)(hidden[i] / across.samples / down.samples);
    }
    return piece;
}

static Channels *zeroed_pixels(const Overview *overview) {
    IntRect area = overview->grid.area;
    return mem_zeroed((size_t)area.width * (size_t)area.height, sizeof(Channels));
}

static bool keep_piece(Overview *overview, Piece piece) {
    if (piece.flank[3] > 0 && !overview->flanks && !(overview->flanks = zeroed_pixels(overview))) {
        return false;
    }
    return piece.face[3] + piece.flank[3] == 0 || ARRAY_PUSH(&overview->pieces, piece);
}

static bool cut_tile(Overview *overview, Mosaic *mosaic) {
    Stamp stamp = brush_stamp(overview->brush, mosaic->cell);
    Picture picture;
    if (!picture_of(&stamp, &picture)) {
        return true;
    }
    IntRect source = picture.patch.source;
    bool is_crossed = picture.patch.orient & ORIENT_TRANSPOSE;
    Point scale = overview->grid.scale;
    Cut across = cut_axis(picture.bounds.x, picture.bounds.width, overview->pitch.width, scale.x,
                          is_crossed ? source.height : source.width);
    Cut down = cut_axis(picture.bounds.y, picture.bounds.height, overview->pitch.height, scale.y,
                        is_crossed ? source.width : source.height);
    mosaic->piece_size = (Size){across.length * scale.x, down.length * scale.y};
    mosaic->first_piece = overview->pieces.count;
    for (int row = 0; row < down.count; row++) {
        for (int column = 0; column < across.count; column++) {
            Point corner = {across.start + column * across.length, down.start + row * down.length};
            if (!keep_piece(overview, measure_piece(overview, &picture, corner, across, down))) {
                return error_no_memory(overview->brush->err);
            }
            if (!spend(overview, (int64_t)across.samples * down.samples)) {
                return false;
            }
        }
    }
    mosaic->piece_count = overview->pieces.count - mosaic->first_piece;
    return true;
}

// The slot that holds `cell`, or the free one where it belongs. `slots` is a power of two.
static Mosaic *mosaic_slot(Mosaic *mosaics, uint32_t slots, TileCell cell) {
    for (uint64_t at = hash_mix(0, cell);; at++) {
        Mosaic *mosaic = &mosaics[at & (slots - 1)];
        if (!mosaic->cell || mosaic->cell == cell) {
            return mosaic;
        }
    }
}

static bool grow_mosaics(Overview *overview) {
    uint32_t slots = overview->mosaic_slots ? 2 * overview->mosaic_slots : 64;
    Mosaic *mosaics = mem_zeroed(slots, sizeof *mosaics);
    if (!mosaics) {
        return error_no_memory(overview->brush->err);
    }
    for (uint32_t i = 0; i < overview->mosaic_slots; i++) {
        if (overview->mosaics[i].cell) {
            *mosaic_slot(mosaics, slots, overview->mosaics[i].cell) = overview->mosaics[i];
        }
    }
    mem_free(overview->mosaics);
    overview->mosaics = mosaics;
    overview->mosaic_slots = slots;
    return true;
}

// NULL on failure.
static const Mosaic *find_mosaic(Overview *overview, TileCell cell) {
    if (2 * overview->mosaic_count >= overview->mosaic_slots && !grow_mosaics(overview)) {
        return NULL;
    }
    Mosaic *mosaic = mosaic_slot(overview->mosaics, overview->mosaic_slots, cell);
    if (mosaic->cell) {
        return mosaic;
    }
    mosaic->cell = cell;
    overview->mosaic_count++;
    return cut_tile(overview, mosaic) ? mosaic : NULL;
}

// Adding up the cells

// `corner` is measured from the top left of the grid's area. The piece meets at most four pixels.
static void add_piece(Overview *overview, const Piece *piece, Point corner, Size size) {
    IntRect area = overview->grid.area;
    if (!(corner.x >= 0 && corner.x < area.width - 1 && corner.y >= 0 &&
          corner.y < area.height - 1)) {
        return; // The area has a margin, so none of it would be seen.
    }
    int x = (int)corner.x, y = (int)corner.y;
    double left = maths_min(x + 1 - corner.x, size.width);
    double upper = maths_min(y + 1 - corner.y, size.height);
    const double widths[] = {left, size.width - left}, heights[] = {upper, size.height - upper};
    for (int j = 0; j < 2 && heights[j] > 0; j++) {
        for (int i = 0; i < 2 && widths[i] > 0; i++) {
            size_t at = (size_t)(y + j) * area.width + x + i;
            float share = (float)(widths[i] * heights[j]);
            overview->faces[at] += piece->face * share;
            if (overview->flanks) {
                overview->flanks[at] += piece->flank * share;
            }
        }
    }
}

static bool add_cells(Overview *overview, const PlacedList *cells) {
    const OverviewGrid *grid = &overview->grid;
    const Mosaic *mosaic = NULL;
    ARRAY_EACH(placed, cells) {
        if (!placed->cell) {
            continue;
        }
        mosaic =
            mosaic && mosaic->cell == placed->cell ? mosaic : find_mosaic(overview, placed->cell);
        if (!mosaic || !spend(overview, 1 + mosaic->piece_count)) {
            return false;
        }
        Point anchor = tile_map_anchor(overview->brush->level->map, placed->column, placed->row);
        Point at = {(anchor.x - grid->origin.x) * grid->scale.x - grid->area.x,
                    (anchor.y - grid->origin.y) * grid->scale.y - grid->area.y};
        for (uint32_t i = 0; i < mosaic->piece_count; i++) {
            const Piece *piece = &overview->pieces.items[mosaic->first_piece + i];
            add_piece(overview, piece, (Point){at.x + piece->corner.x, at.y + piece->corner.y},
                      mosaic->piece_size);
        }
    }
    return true;
}

static bool add_layer(Overview *overview) {
    const Brush *brush = overview->brush;
    IntRect extent = brush->level->map->extent;
    IntRect window = brush_window(brush, brush->level->map->reach);
    int bottom = window.y + window.height, rows = extent.height / SLICES + 1;
    PlacedList cells = {0};
    bool ok = true;
    for (int top = window.y, end; ok && top < bottom; top = end) {
        end = maths_max_int(top, extent.y) + rows;
        end = end < extent.y + extent.height ? maths_min_int(end, bottom) : bottom;
        IntRect slice = {window.x, top, window.width, end - top};
        ok = (brush_gather(brush, slice, &cells) || error_no_memory(brush->err)) &&
             add_cells(overview, &cells);
    }
    ARRAY_FREE(&cells);
    return ok;
}

static Pixel resolve(Channels face, Channels flank) {
    if (face[3] > 255) {
        face *= 255 / face[3];
    } else if (flank[3] > 0) {
        face += flank * (float)maths_min((255 - face[3]) / flank[3], 1);
    }
    face += 0.5F;
    return (Pixel)face[0] | (Pixel)face[1] << 8 | (Pixel)face[2] << 16 | (Pixel)face[3] << 24;
}

static bool draw_sums(Overview *overview) {
    const Brush *brush = overview->brush;
    const OverviewGrid *grid = &overview->grid;
    IntRect area = grid->area;
    Image *image = image_create(area.width, area.height);
    for (size_t i = 0, count = image ? (size_t)area.width * area.height : 0; i < count; i++) {
        image->pixels[i] =
            resolve(overview->faces[i], overview->flanks ? overview->flanks[i] : (Channels){0});
    }
    if (!image || !image_seal(image)) {
        image_release(image);
        return error_no_memory(brush->err);
    }
    Paint paint = brush->paint;
    paint.nearest = grid->is_aligned;
    paint.interlocks = false;
    Rect box = {brush->layer->offset.x + grid->origin.x + area.x / grid->scale.x,
                brush->layer->offset.y + grid->origin.y + area.y / grid->scale.y,
                area.width / grid->scale.x, area.height / grid->scale.y};
    draw_list_keep(brush->canvas->list, image);
    draw_patch(brush->canvas->list, &paint,
               &(Patch){.image = image, .source = {0, 0, area.width, area.height}, .box = box});
    image_release(image);
    return true;
}

bool overview_draw(const Brush *brush, const OverviewGrid *grid) {
    const TileMap *map = brush->level->map;
    Size pitch = pitch_of(map);
    Overview overview = {.brush = brush, .grid = *grid, .pitch = pitch};
    Point *in_front = overview.in_front;
    if (map->orientation == MAP_ORTHOGONAL) {
        in_front[0] = (Point){map->draws_left ? -pitch.width : pitch.width, 0};
        in_front[1] = (Point){0, map->draws_up ? -pitch.height : pitch.height};
        in_front[2] = (Point){in_front[0].x, in_front[1].y};
    } else {
        in_front[0] = (Point){-pitch.width, pitch.height};
        in_front[1] = (Point){pitch.width, pitch.height};
        in_front[2] = (Point){0, 2 * pitch.height};
    }
    overview.faces = zeroed_pixels(&overview);
    bool ok = (overview.faces || error_no_memory(brush->err)) && add_layer(&overview) &&
              (!overview.pieces.count || draw_sums(&overview));
    mem_free(overview.faces);
    mem_free(overview.flanks);
    mem_free(overview.mosaics);
    ARRAY_FREE(&overview.pieces);
    return ok;
}
