#include "core/objects/tilemap/mosaic.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/draw/filter/deferred.h"
#include "core/objects/tilemap/draw_cells.h"

enum {
    PIECES_ACROSS = 8, // A tile has more only if they would be larger than pixels.
    WORK_PER_POLL = 1 << 16,
};

static Size pitch_of(const TileMap *map) {
    Point first = tile_map_anchor(map, 0, 0);
    Point right = tile_map_anchor(map, 1, 0), below = tile_map_anchor(map, 0, 1);
    double width = fabs(below.x != first.x ? below.x - first.x : right.x - first.x);
    double height = fabs(right.y != first.y ? right.y - first.y : below.y - first.y);
    return (Size){maths_max(width, 0.5), maths_max(height, 0.5)};
}

void mosaics_init(Mosaics *set, const Brush *brush, Point scale) {
    const TileMap *map = brush->level->map;
    Size pitch = pitch_of(map);
    *set = (Mosaics){.brush = brush, .scale = scale, .pitch = pitch};
    Point *in_front = set->in_front;
    if (map->orientation == MAP_ORTHOGONAL) {
        in_front[0] = (Point){map->draws_left ? -pitch.width : pitch.width, 0};
        in_front[1] = (Point){0, map->draws_up ? -pitch.height : pitch.height};
        in_front[2] = (Point){in_front[0].x, in_front[1].y};
    } else {
        in_front[0] = (Point){-pitch.width, pitch.height};
        in_front[1] = (Point){pitch.width, pitch.height};
        in_front[2] = (Point){0, 2 * pitch.height};
    }
}

void mosaics_free(Mosaics *set) {
    mem_free(set->table);
    ARRAY_FREE(&set->pieces);
}

bool mosaics_spend(Mosaics *set, int64_t work) {
    if ((set->work += work) < WORK_PER_POLL) {
        return true;
    }
    set->work = 0;
    return halt_check(set->brush->canvas->halt, set->brush->err);
}

// A tile, ready to be looked at point by point.
typedef struct Picture {
    Quad quad;
    Affine to_unit; // From the anchor's space to a square of side 1 that is the quad's source.
    Rect bounds;
} Picture;

static bool picture_of(const TileQuad *tile, Picture *picture) {
    Rect box = tile->quad.box;
    unsigned orient = tile->quad.orient;
    // As when it is drawn by itself, it lies on whole pixels of the map.
    Affine from_unit =
        affine_place(floor(box.x + 0.5) + box.width / 2, floor(box.y + 0.5) + box.height / 2,
                     maths_radians(tile->turn), orient & ORIENT_FLIP_X ? -box.width : box.width,
                     orient & ORIENT_FLIP_Y ? -box.height : box.height);
    affine_shift(&from_unit, -0.5, -0.5);
    if (orient & ORIENT_TRANSPOSE) {
        from_unit = affine_multiply(&from_unit, &(Affine){.b = 1, .c = 1});
    }
    *picture = (Picture){tile->quad, .bounds = affine_bounds(&from_unit, (Rect){0, 0, 1, 1})};
    return tile->quad.image && !int_rect_is_empty(tile->quad.source) &&
           affine_invert(&from_unit, &picture->to_unit);
}

static Pixel picture_at(const Picture *picture, Point point) {
    Point at = affine_apply(&picture->to_unit, point);
    if (!(at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1)) {
        return COLOR_CLEAR;
    }
    IntRect source = picture->quad.source;
    int x = source.x + (int)(at.x * source.width), y = source.y + (int)(at.y * source.height);
    return picture->quad.image->pixels[(size_t)y * picture->quad.image->width + x];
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

static Piece measure_piece(const Mosaics *set, const Picture *picture, Point corner, Cut across,
                           Cut down) {
    double shown[4] = {0}, hidden[4] = {0};
    for (int y = 0; y < down.samples; y++) {
        for (int x = 0; x < across.samples; x++) {
            Point at = {corner.x + (x + 0.5) * across.length / across.samples,
                        corner.y + (y + 0.5) * down.length / down.samples};
            Pixel pixel = picture_at(picture, at);
            double open = 1;
            for (size_t i = 0; pixel && i < COUNT_OF(set->in_front); i++) {
                Point shift = set->in_front[i];
                Pixel cover = picture_at(picture, (Point){at.x - shift.x, at.y - shift.y});
                open *= 1 - color_channel(cover, 3) / 255.0;
            }
            for (int i = 0; i < 4; i++) {
                shown[i] += color_channel(pixel, i) * open;
                hidden[i] += color_channel(pixel, i) * (1 - open);
            }
        }
    }
    Piece piece = {.corner = {corner.x * set->scale.x, corner.y * set->scale.y}};
    for (int i = 0; i < 4; i++) {
        piece.face[i] = (float)(shown[i] / across.samples / down.samples);
        piece.flank[i] = (float)(hidden[i] / across.samples / down.samples);
    }
    return piece;
}

static bool keep_piece(Mosaics *set, Piece piece) {
    set->has_flanks |= piece.flank[3] > 0;
    return piece.face[3] + piece.flank[3] == 0 || ARRAY_PUSH(&set->pieces, piece);
}

static bool cut_tile(Mosaics *set, Mosaic *mosaic) {
    TileQuad tile = brush_tile_quad(set->brush, mosaic->cell);
    Picture picture;
    if (!picture_of(&tile, &picture)) {
        return true;
    }
    if (!deferred_fill(picture.quad.image)) {
        return error_no_memory(set->brush->err);
    }
    IntRect source = picture.quad.source;
    bool is_crossed = picture.quad.orient & ORIENT_TRANSPOSE;
    Point scale = set->scale;
    Cut across = cut_axis(picture.bounds.x, picture.bounds.width, set->pitch.width, scale.x,
                          is_crossed ? source.height : source.width);
    Cut down = cut_axis(picture.bounds.y, picture.bounds.height, set->pitch.height, scale.y,
                        is_crossed ? source.width : source.height);
    mosaic->piece_size = (Size){across.length * scale.x, down.length * scale.y};
    mosaic->first_piece = set->pieces.count;
    for (int row = 0; row < down.count; row++) {
        for (int column = 0; column < across.count; column++) {
            Point corner = {across.start + column * across.length, down.start + row * down.length};
            if (!keep_piece(set, measure_piece(set, &picture, corner, across, down))) {
                return error_no_memory(set->brush->err);
            }
            if (!mosaics_spend(set, (int64_t)across.samples * down.samples)) {
                return false;
            }
        }
    }
    mosaic->piece_count = set->pieces.count - mosaic->first_piece;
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

static bool grow_mosaics(Mosaics *set) {
    uint32_t slots = set->slots ? 2 * set->slots : 64;
    Mosaic *mosaics = mem_zeroed(slots, sizeof *mosaics);
    if (!mosaics) {
        return error_no_memory(set->brush->err);
    }
    for (uint32_t i = 0; i < set->slots; i++) {
        if (set->table[i].cell) {
            *mosaic_slot(mosaics, slots, set->table[i].cell) = set->table[i];
        }
    }
    mem_free(set->table);
    set->table = mosaics;
    set->slots = slots;
    return true;
}

const Mosaic *mosaics_find(Mosaics *set, TileCell cell) {
    if (2 * set->count >= set->slots && !grow_mosaics(set)) {
        return NULL;
    }
    Mosaic *mosaic = mosaic_slot(set->table, set->slots, cell);
    if (mosaic->cell) {
        return mosaic;
    }
    mosaic->cell = cell;
    set->count++;
    return cut_tile(set, mosaic) ? mosaic : NULL;
}
