#include "core/base/maths.h"
#include "core/model/assets/tile_map.h"

#include <math.h>

// A staggered or hexagonal grid. Tiled rounds its cells down to an even size.
typedef struct Stagger {
    Size cell;
    Point pitch; // From one column, or one row, to the next.
    Point shift; // Of a staggered row or column.
} Stagger;

static Stagger stagger_of(const TileMap *map) {
    int width = map->tile_width & ~1, height = map->tile_height & ~1;
    int along = map->stagger_x ? width : height;
    int pitch = (along - map->hex_side) / 2 + map->hex_side;
    if (map->stagger_x) {
        return (Stagger){{width, height}, {pitch, height}, {0, height / 2.0}};
    }
    return (Stagger){{width, height}, {width, pitch}, {width / 2.0, 0}};
}

bool tile_map_is_shifted(const TileMap *map, int index) {
    return (index & 1) != map->stagger_even;
}

// The x of the top corner of an isometric map's first cell.
static double isometric_origin(const TileMap *map) {
    return floor((double)map->rows * map->tile_width / 2);
}

Point tile_map_anchor(const TileMap *map, int column, int row) {
    double width = map->tile_width, height = map->tile_height, x = column, y = row;
    if (map->orientation == MAP_ORTHOGONAL) {
        return (Point){x * width, (y + 1) * height};
    }
    if (map->orientation == MAP_ISOMETRIC) {
        return (Point){isometric_origin(map) + (x - y - 1) * width / 2, (x + y + 2) * height / 2};
    }
    Stagger grid = stagger_of(map);
    double shifted = tile_map_is_shifted(map, map->stagger_x ? column : row);
    return (Point){x * grid.pitch.x + shifted * grid.shift.x,
                   y * grid.pitch.y + shifted * grid.shift.y + grid.cell.height};
}

// The whole numbers from `low` to `high`.
static IntRect cells_between(Point low, Point high) {
    int left = (int)maths_clamp(ceil(low.x), -CELL_FARTHEST, CELL_FARTHEST);
    int top = (int)maths_clamp(ceil(low.y), -CELL_FARTHEST, CELL_FARTHEST);
    int right = (int)maths_clamp(floor(high.x) + 1, left, CELL_FARTHEST);
    int bottom = (int)maths_clamp(floor(high.y) + 1, top, CELL_FARTHEST);
    return (IntRect){left, top, right - left, bottom - top};
}

IntRect tile_map_cells_in(const TileMap *map, Rect area) {
    Point low = {area.x, area.y}, high = {area.x + area.width, area.y + area.height};
    double width = map->tile_width, height = map->tile_height;
    if (map->orientation == MAP_ISOMETRIC) {
        Point first = tile_map_anchor(map, 0, 0);
        double left = (low.x - first.x) / width, right = (high.x - first.x) / width;
        double top = (low.y - first.y) / height, bottom = (high.y - first.y) / height;
        return cells_between((Point){top + left, top - right},
                             (Point){bottom + right, bottom - left});
    }
    Stagger grid = {{width, height}, {width, height}, {0, 0}};
    if (map->orientation != MAP_ORTHOGONAL) {
        grid = stagger_of(map);
    }
    return cells_between(
        (Point){(low.x - grid.shift.x) / grid.pitch.x,
                (low.y - grid.shift.y - grid.cell.height) / grid.pitch.y},
        (Point){high.x / grid.pitch.x, (high.y - grid.cell.height) / grid.pitch.y});
}

bool tile_map_cell_at(const TileMap *map, Point at, int *column, int *row) {
    Size cell = {map->tile_width, map->tile_height};
    if (!(fabs(at.x / cell.width) < CELL_FARTHEST && fabs(at.y / cell.height) < CELL_FARTHEST)) {
        return false;
    }
    if (map->orientation == MAP_ORTHOGONAL) {
        *column = (int)floor(at.x / cell.width);
        *row = (int)floor(at.y / cell.height);
        return true;
    }
    // Diamonds and hexagons share their boxes. The point is in the one that has to grow the least
    // about its centre to hold it.
    cell = map->orientation == MAP_ISOMETRIC ? cell : stagger_of(map).cell;
    double side = map->orientation == MAP_HEXAGONAL ? map->hex_side : 0, least = INFINITY;
    double blunt = 1 - side / (map->stagger_x ? cell.width : cell.height);
    IntRect near = tile_map_cells_in(map, (Rect){at.x - cell.width, at.y, cell.width, cell.height});
    for (int y = near.y; y < near.y + maths_min_int(near.height, 4); y++) {
        for (int x = near.x; x < near.x + maths_min_int(near.width, 4); x++) {
            Point anchor = tile_map_anchor(map, x, y);
            double across = fabs((at.x - anchor.x) / cell.width - 0.5);
            double down = fabs((anchor.y - at.y) / cell.height - 0.5);
            double growth = map->stagger_x ? maths_max(down, across + down * blunt)
                                           : maths_max(across, down + across * blunt);
            if (growth <= least) {
                least = growth;
                *column = x;
                *row = y;
            }
        }
    }
    return least < INFINITY;
}

Rect tile_map_bounds(const TileMap *map) {
    double width = map->tile_width, height = map->tile_height;
    double x = map->extent.x, y = map->extent.y;
    double columns = map->extent.width, rows = map->extent.height;
    if (map->orientation == MAP_ORTHOGONAL) {
        return (Rect){x * width, y * height, columns * width, rows * height};
    }
    if (map->orientation == MAP_ISOMETRIC) {
        return (Rect){isometric_origin(map) + trunc((x - y - rows) * width / 2),
                      trunc((x + y) * height / 2), floor((columns + rows) * width / 2),
                      floor((columns + rows) * height / 2)};
    }
    Stagger grid = stagger_of(map);
    Rect bounds = {x * grid.pitch.x, y * grid.pitch.y, columns * grid.pitch.x, rows * grid.pitch.y};
    if (map->stagger_x) {
        bounds.width += floor((grid.cell.width - map->hex_side) / 2);
    } else {
        bounds.height += floor((grid.cell.height - map->hex_side) / 2);
    }
    if ((map->stagger_x ? columns : rows) > 1) {
        bounds.width += grid.shift.x;
        bounds.height += grid.shift.y;
    } else if (tile_map_is_shifted(map, map->stagger_x ? map->extent.x : map->extent.y)) {
        bounds.x += grid.shift.x;
        bounds.y += grid.shift.y;
    }
    return bounds;
}

Rect tile_box_in_slot(const TileSet *set, Size size, Rect slot) {
    double scale_x = slot.width / size.width, scale_y = slot.height / size.height;
    Rect box = slot;
    if (set->keeps_aspect) {
        scale_x = scale_y = maths_min(scale_x, scale_y);
        box.width = size.width * scale_x;
        box.height = size.height * scale_y;
    }
    box.x += (slot.width - box.width) / 2 + set->offset.x * scale_x;
    box.y += (slot.height - box.height) / 2 + set->offset.y * scale_y;
    return box;
}

// A tile that is flipped diagonally lies on its side, and its slot keeps its bottom left corner.
static Rect lay_on_side(const TileMap *map, Rect box, Size slot, TileCell cell) {
    if (!(cell & CELL_DIAGONAL) || map->orientation == MAP_HEXAGONAL) {
        return box;
    }
    double lean = (slot.height - slot.width) / 2, swap = (box.width - box.height) / 2;
    return (Rect){box.x + lean + swap, box.y + lean - swap, box.height, box.width};
}

Rect tile_box_in_cell(const TileMap *map, const TileSet *set, Size size, TileCell cell) {
    Size slot = set->fills_cell ? (Size){map->tile_width, map->tile_height} : size;
    Rect box = tile_box_in_slot(set, size, (Rect){0, -slot.height, slot.width, slot.height});
    return lay_on_side(map, box, slot, cell);
}

Affine tile_transform_in_cell(const TileMap *map, const TileSet *set, Size size, TileCell cell) {
    Rect box = tile_box_in_cell(map, set, size, cell);
    double width = cell & CELL_FLIP_X ? -box.width : box.width;
    double height = cell & CELL_FLIP_Y ? -box.height : box.height;
    Point start = {box.x + (cell & CELL_FLIP_X ? box.width : 0),
                   box.y + (cell & CELL_FLIP_Y ? box.height : 0)};
    return cell & CELL_DIAGONAL ? (Affine){.b = height / size.width,
                                           .c = width / size.height,
                                           .e = start.x,
                                           .f = start.y}
                                : (Affine){.a = width / size.width,
                                           .d = height / size.height,
                                           .e = start.x,
                                           .f = start.y};
}

Rect rect_union(Rect a, Rect b) {
    double x = maths_min(a.x, b.x), y = maths_min(a.y, b.y);
    return (Rect){x, y, maths_max(a.x + a.width, b.x + b.width) - x,
                  maths_max(a.y + a.height, b.y + b.height) - y};
}

Rect tile_reach_with(const TileMap *map, Rect reach, const TileSet *set, Size size) {
    Rect box = tile_box_in_cell(map, set, size, CELL_DIAGONAL);
    if (map->orientation == MAP_HEXAGONAL) {
        box = (Rect){box.x - box.height / 2, box.y - box.width / 2, box.width + box.height,
                     box.width + box.height};
    }
    return rect_union(rect_union(reach, box), tile_box_in_cell(map, set, size, 0));
}

Affine map_object_transform(const TileMap *map, const MapObject *object) {
    Affine project = AFFINE_IDENTITY;
    Point at = object->at;
    if (map->orientation == MAP_ISOMETRIC) {
        double across = map->tile_width / (2.0 * map->tile_height);
        project = (Affine){.a = across, .b = 0.5, .c = -across, .d = 0.5};
        at = affine_apply(&project, at);
        at.x += isometric_origin(map);
    }
    Affine place = affine_place(at.x, at.y, maths_radians(object->rotation), 1, 1);
    // Shapes lie on the ground, while pictures and text stand upright.
    bool upright = object->shape == SHAPE_TILE || object->shape == SHAPE_TEXT;
    return upright ? place : affine_multiply(&place, &project);
}

Rect map_object_box(const TileMap *map, const MapObject *object) {
    Size size = object->size;
    if (object->shape == SHAPE_TILE) {
        const TileSet *set = object->tile.set;
        Point usual = {map->orientation == MAP_ISOMETRIC ? 0.5 : 0, 1};
        Point anchor = set->has_alignment ? set->alignment : usual;
        return (Rect){-anchor.x * size.width, -anchor.y * size.height, size.width, size.height};
    }
    Rect box = {0, 0, size.width, size.height};
    for (uint32_t i = 0; i < object->point_count; i++) {
        Rect point = {object->points[i].x, object->points[i].y, 0, 0};
        box = i ? rect_union(box, point) : point;
    }
    return box;
}

TilePose map_object_pose(const TileMap *map, const MapObject *object, Rect box) {
    TileCell flips = object->flips;
    TilePose pose = {.place = map_object_transform(map, object),
                     .box = lay_on_side(map, box, object->size, flips),
                     .flips = flips & ~CELL_TURN_120};
    if (map->orientation == MAP_HEXAGONAL && (flips & (CELL_DIAGONAL | CELL_TURN_120))) {
        Point centre = {box.x + box.width / 2, box.y + box.height / 2};
        pose.turn = (flips & CELL_DIAGONAL ? 60 : 0) + (flips & CELL_TURN_120 ? 120 : 0);
        pose.flips &= ~CELL_DIAGONAL;
        Affine turn = affine_place(centre.x, centre.y, maths_radians(pose.turn), 1, 1);
        affine_shift(&turn, -centre.x, -centre.y);
        pose.place = affine_multiply(&pose.place, &turn);
    }
    pose.turn += object->rotation;
    return pose;
}
