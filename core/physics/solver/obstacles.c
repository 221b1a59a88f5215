#include "core/physics/solver/obstacles.h"

#include "core/physics/fit.h"

static bool is_sought(const Mover *mover, const Mover *solid, Sought sought) {
    return solid->is_one_way ? sought == SOUGHT_FLOORS
                             : (mover->is_round && solid->is_round) == (sought == SOUGHT_RIMS);
}

const Indices *obstacles_statics_in(Space *space, const Mover *mover, const Box *region,
                                    Sought sought) {
    Indices *found = &space->near_statics;
    found->count = 0;
    if (!solids_has_statics(space, mover)) {
        return found;
    }
    broad_search(&space->statics, region, found, &space->effort);
    uint32_t count = 0;
    ARRAY_EACH(entry, found) {
        uint32_t slot = space->statics.entries.items[*entry].id;
        if (is_sought(mover, &space->movers.items[slot], sought) &&
            pair_table_meeting(&space->pair_table, mover->slot, slot, 0) < space->collider_sides) {
            found->items[count++] = slot;
        }
    }
    found->count = effort_spend_pairs(&space->effort, count) ? count : 0;
    indices_sort(found->items, found->count);
    return found;
}

static void consider(Space *space, double distance, Obstacle obstacle) {
    // Arriving flush is not yet a hit.
    if (distance - obstacle.gap > SLACK && !ARRAY_PUSH(&space->obstacles, obstacle)) {
        effort_no_memory(&space->effort);
    }
}

Touch obstacles_touch(const Space *space, const Mover *mover, const Mover *solid, Side side) {
    bool is_second = pair_table_meeting(&space->pair_table, mover->slot, solid->slot, 0) % 2;
    const Mover *a = is_second ? solid : mover, *b = is_second ? mover : solid;
    return (Touch){{a->id, b->id, CONTACT_COLLIDE, 0},
                   .side = is_second ? side_opposite(side) : side};
}

static void consider_static(Space *space, const Mover *mover, const Box *box, Side side,
                            double distance, const Mover *solid) {
    double gap = box_gap(box, side, &solid->box);
    SweepStop stop = STOP_SQUARE;
    if ((mover->is_round || solid->is_round) && !solid->is_one_way) {
        double normal[AXIS_COUNT];
        Fit fit = fit_of(box, mover->is_round, &solid->box, solid->is_round);
        double setback = fit_setback(&fit, side_axis(side));
        gap += setback;
        stop = setback > 0 ? STOP_CORNER : STOP_FACE;
        // On a slant, an overlap that counts as none is longer along an axis.
        if (setback > 0 && gap < 0 && fit_depth(&fit, normal) <= 2 * SLACK &&
            normal[side_axis(side)] * side_sign(side) > 0) {
            gap = 0;
        }
    }
    if (gap >= -SLACK) {
        consider(space, distance,
                 (Obstacle){gap, obstacles_touch(space, mover, solid, side), stop});
    }
}

void obstacles_add_piece(Space *space, const Mover *mover, const TilePiece *piece, Side side,
                         double gap, double distance) {
    Touch touch = {{mover->id, piece->grid, CONTACT_TILES, side},
                   side,
                   {piece->cell[AXIS_X], piece->cell[AXIS_Y]}};
    consider(space, distance, (Obstacle){gap, touch, STOP_SQUARE});
}

typedef struct Sweep {
    Space *space;
    const Mover *mover;
    const Box *part;
    Side side;
    double distance;
} Sweep;

static void consider_piece(void *user, const TilePiece *piece) {
    const Sweep *sweep = user;
    obstacles_add_piece(sweep->space, sweep->mover, piece, sweep->side,
                        piece_gap(piece, sweep->part, sweep->side), sweep->distance);
}

static Box path_of(Box box, Side side, double distance) {
    box_stretch(&box, side_axis(side), side_sign(side) * distance);
    return box;
}

void obstacles_add(Space *space, const Mover *mover, const Box *part, Side side, double distance) {
    for (uint32_t i = 0; i < obstacles_grid_count(space, mover); i++) {
        const Tiles *tiles = &space->grids.items[i];
        Touch touch = {{mover->id, tiles->id, CONTACT_TILES, side}, .side = side};
        double gap = tiles_gap(tiles, part, side, distance, touch.cell, &space->effort);
        consider(space, distance, (Obstacle){gap, touch, STOP_SQUARE});
        if (tiles->shapes) {
            Sweep sweep = {space, mover, part, side, distance};
            Box path = path_of(*part, side, maths_min(distance, gap));
            tiles_visit_shapes(tiles, &path, consider_piece, &sweep, &space->effort);
        }
    }
    // A circle has no corner in the hill, so all of it meets other bodies.
    const Box *box = mover->is_round ? &mover->box : part;
    Box path = path_of(*box, side, distance);
    const Indices *statics =
        obstacles_statics_in(space, mover, &path, side == SIDE_DOWN ? SOUGHT_FLOORS : SOUGHT_FACES);
    ARRAY_EACH(slot, statics) {
        consider_static(space, mover, box, side, distance, &space->movers.items[*slot]);
    }
    if (mover->body->collide_world_bounds) {
        double gap = maths_max(box_room(&mover->box, side, &space->bounds), -SLACK);
        consider(
            space, distance,
            (Obstacle){gap, {{mover->id, NOBODY, CONTACT_EDGE, side}, .side = side}, STOP_SQUARE});
    }
}
