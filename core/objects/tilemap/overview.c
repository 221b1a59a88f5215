// Each cell adds its mosaic (mosaic.h) to the pixels under it, by area, so the time follows the
// cells. Adding leaves no seam between diamonds or hexagons, as blending their faded edges would.
#include "core/objects/tilemap/overview.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/objects/tilemap/draw_cells.h"
#include "core/objects/tilemap/mosaic.h"

enum {
    // Cells of fewer pixels than these make an overview: any that are filtered, and on a coarse
    // layout boxes and other shapes.
    TINY_CELL = 4,
    SMALL_BOX = 16,
    SMALL_SHAPE = 128,
    CROP_LEAST = 2, // Pixels each way. What is thinner might fall between their centres.
    SLICES = 64,    // The cells are gathered in so many sets of rows, to need little memory.
};

typedef struct Overview {
    const Brush *brush;
    OverviewGrid grid;
    Mosaics mosaics;
    Channels *faces, *flanks; // By pixel. There are no `flanks` until a tile has one.
    Point low, high;          // Around all pieces, from the top left of the grid's area.
} Overview;

// Planning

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
    bool is_filtered = !brush->paint.nearest && maths_max(scale.x, scale.y) < 0.5;
    int least = layout->is_coarse ? small : is_filtered ? TINY_CELL : 0;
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

// Adding up the cells

static Channels *zeroed_pixels(const Overview *overview) {
    IntRect area = overview->grid.area;
    return mem_zeroed((size_t)area.width * (size_t)area.height, sizeof(Channels));
}

// `corner` is measured from the top left of the grid's area. The piece meets at most four pixels.
static void add_piece(Overview *overview, const Piece *piece, Point corner, Size size) {
    IntRect area = overview->grid.area;
    if (!(corner.x >= 0 && corner.x < area.width - 1 && corner.y >= 0 &&
          corner.y < area.height - 1)) {
        return; // The area has a margin, so none of it would be seen.
    }
    overview->low =
        (Point){maths_min(overview->low.x, corner.x), maths_min(overview->low.y, corner.y)};
    overview->high = (Point){maths_max(overview->high.x, corner.x + size.width),
                             maths_max(overview->high.y, corner.y + size.height)};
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
        mosaic = mosaic && mosaic->cell == placed->cell
                     ? mosaic
                     : mosaics_find(&overview->mosaics, placed->cell);
        if (!mosaic || !mosaics_spend(&overview->mosaics, 1 + mosaic->piece_count)) {
            return false;
        }
        if (overview->mosaics.has_flanks && !overview->flanks &&
            !(overview->flanks = zeroed_pixels(overview))) {
            return error_no_memory(overview->brush->err);
        }
        Point anchor = tile_map_anchor(overview->brush->level->map, placed->column, placed->row);
        Point at = {(anchor.x - grid->origin.x) * grid->scale.x - grid->area.x,
                    (anchor.y - grid->origin.y) * grid->scale.y - grid->area.y};
        for (uint32_t i = 0; i < mosaic->piece_count; i++) {
            const Piece *piece = &overview->mosaics.pieces.items[mosaic->first_piece + i];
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

// What is shown of the grid's area. Where the maps of a world meet inside a pixel, two faded edges
// would leave a seam. So the image is cropped to its pieces, and has sharp edges as a tile has.
static Rect crop_of(const Overview *overview) {
    IntRect area = overview->grid.area;
    Point low = overview->low, high = overview->high;
    Rect crop = {low.x, low.y, high.x - low.x, high.y - low.y};
    bool may_crop = overview->grid.is_aligned && maths_min(crop.width, crop.height) >= CROP_LEAST;
    return may_crop ? crop : (Rect){0, 0, area.width, area.height};
}

// Turns a sum over the part of `pixel` that lies within a crop into a mean over that part.
static float crop_gain(int pixel, double from, double length) {
    double share = maths_min(pixel + 1, from + length) - maths_max(pixel, from);
    return share > 0x1p-20 ? (float)(1 / share) : 0;
}

// NULL when memory runs out.
static Image *resolve_sums(const Overview *overview, Rect crop) {
    Image *image = image_create(overview->grid.area.width, overview->grid.area.height);
    for (int y = 0, at = 0; image && y < image->height; y++) {
        float down = crop_gain(y, crop.y, crop.height);
        for (int x = 0; x < image->width; x++, at++) {
            float gain = down * crop_gain(x, crop.x, crop.width);
            Channels flank = overview->flanks ? overview->flanks[at] : (Channels){0};
            image->pixels[at] = resolve(overview->faces[at] * gain, flank * gain);
        }
    }
    return image;
}

// From pixels of the grid's area to the space of the brush's paint.
static Rect place_in_layer(const Overview *overview, Rect rect) {
    const OverviewGrid *grid = &overview->grid;
    Point offset = overview->brush->layer->offset;
    return (Rect){offset.x + grid->origin.x + (grid->area.x + rect.x) / grid->scale.x,
                  offset.y + grid->origin.y + (grid->area.y + rect.y) / grid->scale.y,
                  rect.width / grid->scale.x, rect.height / grid->scale.y};
}

static bool draw_sums(const Overview *overview) {
    const Brush *brush = overview->brush;
    Rect crop = crop_of(overview);
    Image *image = resolve_sums(overview, crop);
    if (!image || !image_seal(image)) {
        image_release(image);
        return error_no_memory(brush->err);
    }
    Paint paint = brush->paint;
    paint.nearest = overview->grid.is_aligned;
    paint.interlocks = false;
    Rect box = place_in_layer(overview, (Rect){0, 0, image->width, image->height});
    Quad quad = {.image = image, .source = {0, 0, image->width, image->height}, .box = box};
    draw_list_keep(brush->canvas->list, image);
    if (paint.nearest) { // One copy of a pattern can be cropped inside a texel.
        quad.box.x = quad.box.y = 0;
        draw_pattern(brush->canvas->list, &paint, &quad, (Size){box.width, box.height},
                     (Point){box.x, box.y}, place_in_layer(overview, crop));
    } else {
        draw_quad(brush->canvas->list, &paint, &quad);
    }
    image_release(image);
    return true;
}

bool overview_draw(const Brush *brush, const OverviewGrid *grid) {
    Overview overview = {.brush = brush, .grid = *grid, .low = {INFINITY, INFINITY}};
    mosaics_init(&overview.mosaics, brush, grid->scale);
    overview.faces = zeroed_pixels(&overview);
    if (!overview.faces) {
        return error_no_memory(brush->err);
    }
    bool ok = add_layer(&overview) && (!overview.mosaics.pieces.count || draw_sums(&overview));
    mem_free(overview.faces);
    mem_free(overview.flanks);
    mosaics_free(&overview.mosaics);
    return ok;
}
