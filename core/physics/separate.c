#include "core/physics/separate.h"

#include "core/physics/rims.h"
#include "core/physics/solids.h"

// Of two bodies, the one with the higher rank keeps its course.
typedef enum Rank { RANK_LOOSE, RANK_FIRM, RANK_IMMOVABLE } Rank;

static bool is_immovable(const Body *body) {
    return body->immovable || body->direct_control || body->is_static;
}

// `side` is where the other body is.
static Rank rank_of(const Body *body, Side side) {
    if (is_immovable(body)) {
        return RANK_IMMOVABLE;
    }
    return !body->pushable || body->blocked[side_opposite(side)] ? RANK_FIRM : RANK_LOOSE;
}

// One of the two bodies in a collision.
typedef struct Party {
    Mover *mover;
    Body *body;
    Side side; // Where the other is.
    Rank rank;
    double share; // Of the overlap, by which it backs off.
} Party;

// Sets the flags, and decides who gives way. `side` is where `b` is, seen from `a`.
static void confront(Party parties[2], Mover *a, Mover *b, Side side) {
    Side back = side_opposite(side);
    parties[0] = (Party){a, a->body, side, rank_of(a->body, side), 0};
    parties[1] = (Party){b, b->body, back, rank_of(b->body, back), 0};
    for (int i = 0; i < 2; i++) {
        Party *party = &parties[i];
        Rank rival = parties[!i].rank;
        party->share = party->rank == rival ? 0.5 : party->rank < rival;
        party->body->touching[party->side] |= !party->body->is_static;
        party->body->blocked[party->side] |= party->share > 0 && rival != RANK_LOOSE;
    }
}

// The side of `a` that has run into `b`.
static Side side_of_impact(const Mover *a, const Mover *b) {
    bool shared_x = box_overlaps_on(&a->before, &b->before, AXIS_X);
    bool shared_y = box_overlaps_on(&a->before, &b->before, AXIS_Y);
    if (!shared_x || !shared_y) {
        int axis = shared_y ? AXIS_X : AXIS_Y;
        return side_toward(axis, box_centre(&b->before, axis) - box_centre(&a->before, axis));
    }
    static const Side SIDES[] = {SIDE_UP, SIDE_RIGHT, SIDE_LEFT};
    Side shallowest = SIDE_DOWN;
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        if (box_gap(&a->box, SIDES[i], &b->box) > box_gap(&a->box, shallowest, &b->box)) {
            shallowest = SIDES[i];
        }
    }
    return shallowest;
}

static void exchange_velocities(Body *a, Body *b, int axis) {
    double for_a = b->velocity[axis] * sqrt(b->mass / a->mass);
    double for_b = a->velocity[axis] * sqrt(a->mass / b->mass);
    double common = (for_a + for_b) / 2;
    store_finite(&a->velocity[axis], common + (for_a - common) * a->bounce[axis]);
    store_finite(&b->velocity[axis], common + (for_b - common) * b->bounce[axis]);
}

static void give_way(Space *space, const Party *loser, const Party *winner) {
    int axis = side_axis(loser->side);
    double *velocity = &loser->body->velocity[axis];
    store_finite(velocity, winner->body->velocity[axis] - *velocity * loser->body->bounce[axis]);
    if (loser->side == SIDE_DOWN && winner->rank == RANK_IMMOVABLE) {
        double travel = winner->mover->box.min[AXIS_X] - winner->mover->before.min[AXIS_X];
        rims_push(space, loser->mover, AXIS_X, travel * winner->body->friction_x);
    }
}

static void separate_boxes(Space *space, Mover *a, Mover *b) {
    Side side = side_of_impact(a, b);
    int axis = side_axis(side);
    double overlap = -box_gap(&a->box, side, &b->box);
    Party parties[2];
    confront(parties, a, b, side);
    for (int i = 0; i < 2; i++) {
        double distance = -side_sign(parties[i].side) * overlap * parties[i].share;
        rims_push(space, parties[i].mover, axis, distance);
    }
    if (parties[0].rank != parties[1].rank) {
        int loser = parties[1].rank < parties[0].rank;
        give_way(space, &parties[loser], &parties[!loser]);
    } else if (parties[0].rank == RANK_LOOSE) {
        exchange_velocities(a->body, b->body, axis);
    } else {
        a->body->velocity[axis] = b->body->velocity[axis] = 0;
    }
}

// How deep two circles are in each other. `normal` points from the first to the second.
static double circles_overlap(const Box *a, const Box *b, double normal[AXIS_COUNT]) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        normal[axis] = box_centre(b, axis) - box_centre(a, axis);
    }
    double distance = length_of(normal);
    normal[AXIS_X] = distance > 0 ? normal[AXIS_X] / distance : 1;
    normal[AXIS_Y] = distance > 0 ? normal[AXIS_Y] / distance : 0;
    return box_radius(a) + box_radius(b) - distance;
}

static double speed_along(const Body *body, const double normal[AXIS_COUNT]) {
    double speed =
        body->velocity[AXIS_X] * normal[AXIS_X] + body->velocity[AXIS_Y] * normal[AXIS_Y];
    return body->is_static ? 0 : speed;
}

static bool separate_circles(Space *space, Mover *a, Mover *b) {
    double normal[AXIS_COUNT];
    double overlap = circles_overlap(&a->box, &b->box, normal);
    double closing = speed_along(a->body, normal) - speed_along(b->body, normal);
    // As in Phaser, rims that have only just met collide. They must be closing in, or circles that
    // lie side by side would brake each other for ever.
    if (!(overlap > SLACK || (overlap > -SLACK && closing > SLACK))) {
        return false;
    }
    overlap = overlap > SLACK ? overlap : 0;
    int main_axis = fabs(normal[AXIS_X]) > fabs(normal[AXIS_Y]) ? AXIS_X : AXIS_Y;
    Party parties[2];
    confront(parties, a, b, side_toward(main_axis, normal[main_axis]));
    for (int i = 0; i < 2; i++) {
        const Party *party = &parties[i], *rival = &parties[!i];
        Body *body = party->body;
        double away = i ? 1 : -1;
        bool both_firm = party->rank == RANK_FIRM && rival->rank == RANK_FIRM;
        double rival_weight =
            rival->rank == RANK_LOOSE ? rival->body->mass / (a->body->mass + b->body->mass) : 1;
        for (int axis = 0; axis < AXIS_COUNT && party->share > 0; axis++) {
            double distance = away * normal[axis] * overlap * party->share;
            // Between two static circles it must be free to settle.
            if (rival->body->is_static) {
                solids_sweep(space, party->mover, axis, distance);
            } else {
                rims_push(space, party->mover, axis, distance);
            }
            double velocity =
                body->velocity[axis] + away * 2 * rival_weight * closing * normal[axis];
            store_finite(&body->velocity[axis], both_firm ? 0 : velocity * body->bounce[axis]);
        }
    }
    return true;
}

static bool circle_overlaps_box(const Box *circle, const Box *box) {
    double apart[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double centre = box_centre(circle, axis);
        apart[axis] = centre - maths_clamp(centre, box->min[axis], box->max[axis]);
    }
    return box_radius(circle) - length_of(apart) > SLACK;
}

bool shapes_overlap(const Mover *a, const Mover *b) {
    if (a->is_round && b->is_round) {
        double normal[AXIS_COUNT];
        return circles_overlap(&a->box, &b->box, normal) > SLACK;
    }
    if (a->is_round || b->is_round) {
        return a->is_round ? circle_overlaps_box(&a->box, &b->box)
                           : circle_overlaps_box(&b->box, &a->box);
    }
    return box_overlaps(&a->box, &b->box);
}

bool separate(Space *space, Mover *a, Mover *b) {
    if (is_immovable(a->body) && is_immovable(b->body)) {
        return false;
    }
    if (a->is_round && b->is_round) {
        return separate_circles(space, a, b);
    }
    // The sweep has seen to static boxes.
    if (a->body->is_static || b->body->is_static || !box_overlaps(&a->box, &b->box)) {
        return false;
    }
    separate_boxes(space, a, b);
    return true;
}
