#include "core/physics/solver/separate.h"

#include "core/physics/solver/barriers.h"
#include "core/physics/solver/circle_sweep.h"
#include "core/physics/solver/meeting.h"
#include "core/physics/solver/solids.h"

// Of two bodies, the one with the higher rank keeps its course.
typedef enum Rank {
    RANK_LOOSE,
    RANK_BLOCKED, // Blocked on its far side.
    RANK_UNPUSHABLE,
    RANK_CORNERED, // Blocked on its far side, while the other comes at it and one is not pushable.
    RANK_IMMOVABLE,
} Rank;

// One of the two bodies in a collision.
typedef struct Collider {
    Mover *mover;
    Body *body;
    Side side;      // Where the other is.
    double advance; // How far it has come toward the other in this tick.
    Rank rank;
    double share; // Of the overlap, by which it backs off.
} Collider;

static Collider party_of(Mover *mover, Side side) {
    const Body *body = mover->body;
    Rank rank = body_is_immovable(body)              ? RANK_IMMOVABLE
                : !body->pushable                    ? RANK_UNPUSHABLE
                : body->blocked[side_opposite(side)] ? RANK_BLOCKED
                                                     : RANK_LOOSE;
    return (Collider){.mover = mover, .body = mover->body, .side = side, .rank = rank};
}

static bool is_firm(const Collider *collider) {
    return collider->rank == RANK_BLOCKED || collider->rank == RANK_UNPUSHABLE;
}

static bool is_standoff(const Collider colliders[2]) {
    return colliders[0].rank == RANK_UNPUSHABLE && colliders[1].rank == RANK_UNPUSHABLE;
}

// Where a body that is not pushable meets another firm one, rank goes by which ran into which.
static void weigh_advances(Collider colliders[2], const double normal[AXIS_COUNT]) {
    for (int i = 0; i < 2; i++) {
        const Mover *mover = colliders[i].mover;
        const double moved[AXIS_COUNT] = {mover->box.min[AXIS_X] - mover->before.min[AXIS_X],
                                          mover->box.min[AXIS_Y] - mover->before.min[AXIS_Y]};
        double advance = i ? -dot(moved, normal) : dot(moved, normal);
        colliders[i].advance = fabs(advance) > SLACK ? advance : 0;
    }
    for (int i = 0; i < 2; i++) {
        Collider *rival = &colliders[!i];
        if (colliders[i].advance > 0 && rival->body->blocked[side_opposite(rival->side)]) {
            rival->rank = RANK_CORNERED;
            return;
        }
    }
}

// Decides who gives way, and sets the flags. False if neither may push and they are not closing in.
static bool rank_colliders(Collider colliders[2], Mover *a, Mover *b, const Meeting *meeting) {
    Side side = side_facing(meeting->normal);
    colliders[0] = party_of(a, side);
    colliders[1] = party_of(b, side_opposite(side));
    if (is_firm(&colliders[0]) && is_firm(&colliders[1]) &&
        !(a->body->pushable && b->body->pushable)) {
        weigh_advances(colliders, meeting->normal);
    }
    bool stand_off = is_standoff(colliders);
    if (stand_off && !(colliders[0].advance + colliders[1].advance > SLACK)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        Collider *collider = &colliders[i];
        const Collider *rival = &colliders[!i];
        collider->share = collider->rank == rival->rank ? 0.5 : collider->rank < rival->rank;
        if (stand_off && (collider->advance == 0 || rival->advance == 0)) {
            collider->share = collider->advance != 0;
        }
        collider->body->touching[collider->side] |= !collider->body->is_static;
        collider->body->blocked[collider->side] |=
            stand_off || (collider->share > 0 && rival->rank != RANK_LOOSE);
    }
    return true;
}

static void push(Space *space, Mover *mover, int axis, double distance) {
    if (barriers_apply(space, mover)) {
        distance = barriers_limit_push(space, mover, axis, distance);
    }
    circle_sweep_push(space, mover, axis, distance);
}

static void back_off(Space *space, const Collider colliders[2], const Meeting *meeting) {
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < AXIS_COUNT && colliders[i].share > 0; axis++) {
            double away = i ? meeting->normal[axis] : -meeting->normal[axis];
            double distance = away * meeting->depth * colliders[i].share;
            // A body that lies between two static circles must be free to settle.
            if (colliders[!i].body->is_static) {
                solids_sweep(space, colliders[i].mover, axis, distance);
            } else if (distance != 0) {
                push(space, colliders[i].mover, axis, distance);
            }
        }
    }
}

// Turns the speeds along the line of a collision into those after it.
static void collide(const Collider colliders[2], const double bounces[2], double speeds[2]) {
    const double before[2] = {speeds[0], speeds[1]};
    if (colliders[0].rank != colliders[1].rank) {
        int loser = colliders[1].rank < colliders[0].rank;
        speeds[loser] = before[!loser] - before[loser] * bounces[loser];
    } else if (colliders[0].rank == RANK_LOOSE) {
        double given[2];
        for (int i = 0; i < 2; i++) {
            given[i] = before[!i] * sqrt(colliders[!i].body->mass / colliders[i].body->mass);
        }
        double common = (given[0] + given[1]) / 2;
        for (int i = 0; i < 2; i++) {
            speeds[i] = common + (given[i] - common) * bounces[i];
        }
    } else if (is_standoff(colliders)) {
        for (int i = 0; i < 2; i++) {
            if (colliders[i].advance > 0) {
                speeds[i] = colliders[!i].advance < 0 ? before[!i] : 0;
            }
        }
    } else {
        speeds[0] = speeds[1] = 0;
    }
}

static void collide_on_face(const Collider colliders[2]) {
    int axis = side_axis(colliders[0].side);
    Body *a = colliders[0].body, *b = colliders[1].body;
    double speeds[2] = {a->velocity[axis], b->velocity[axis]};
    collide(colliders, (const double[]){a->bounce[axis], b->bounce[axis]}, speeds);
    store_finite(&a->velocity[axis], speeds[0]);
    store_finite(&b->velocity[axis], speeds[1]);
}

static double speed_along(const Body *body, const double normal[AXIS_COUNT]) {
    return body->is_static ? 0 : dot(body->velocity, normal);
}

// A collision along a normal that is on neither axis. Speeds along the tangent are kept.
static void collide_on_slant(const Collider colliders[2], const double normal[AXIS_COUNT]) {
    Body *a = colliders[0].body, *b = colliders[1].body;
    const double before[2] = {speed_along(a, normal), speed_along(b, normal)};
    double speeds[2] = {before[0], before[1]};
    if (before[0] > before[1]) {
        collide(colliders, (const double[]){body_bounce(a, normal), body_bounce(b, normal)},
                speeds);
        body_add_speed(a, normal, speeds[0] - before[0]);
        body_add_speed(b, normal, speeds[1] - before[1]);
    }
}

static void collide_circles(const Collider colliders[2], const double normal[AXIS_COUNT]) {
    const Body *a = colliders[0].body, *b = colliders[1].body;
    double closing = speed_along(a, normal) - speed_along(b, normal);
    bool both_blocked = colliders[0].rank == RANK_BLOCKED && colliders[1].rank == RANK_BLOCKED;
    for (int i = 0; i < 2; i++) {
        const Collider *rival = &colliders[!i];
        Body *body = colliders[i].body;
        double away = i ? 1 : -1;
        double weight = rival->rank == RANK_LOOSE ? rival->body->mass / (a->mass + b->mass) : 1;
        for (int axis = 0; axis < AXIS_COUNT && colliders[i].share > 0; axis++) {
            double velocity = body->velocity[axis] + away * 2 * weight * closing * normal[axis];
            store_finite(&body->velocity[axis], both_blocked ? 0 : velocity * body->bounce[axis]);
        }
    }
}

static void carry_on_top(Space *space, const Collider colliders[2]) {
    const Collider *upper = &colliders[colliders[1].side == SIDE_DOWN];
    const Collider *lower = &colliders[upper == colliders];
    if (upper->side == SIDE_DOWN && lower->rank == RANK_IMMOVABLE) {
        double travel = lower->mover->box.min[AXIS_X] - lower->mover->before.min[AXIS_X];
        push(space, upper->mover, AXIS_X, travel * lower->body->friction_x);
    }
}

// As in Phaser, rims that have only just met collide. They must be closing in, or circles that lie
// side by side would brake each other for ever.
static bool circles_just_meet(const Mover *a, const Mover *b, const Meeting *meeting) {
    return meeting->depth > -SLACK &&
           speed_along(a->body, meeting->normal) - speed_along(b->body, meeting->normal) > SLACK;
}

bool separate(Space *space, Mover *a, Mover *b, Side *side) {
    bool has_ledge = a->is_one_way || b->is_one_way;
    bool are_circles = a->is_round && b->is_round && !has_ledge;
    // The sweep has handled static bodies already, except for a circle against a static circle.
    if ((body_is_immovable(a->body) && body_is_immovable(b->body)) ||
        (!are_circles && (a->body->is_static || b->body->is_static))) {
        return false;
    }
    Meeting meeting = has_ledge ? meeting_on_ledge(space, a, b) : meeting_of(a, b);
    if (!(meeting.depth > SLACK)) {
        if (!are_circles || !circles_just_meet(a, b, &meeting)) {
            return false;
        }
        meeting.depth = 0;
    }
    Collider colliders[2];
    if (!rank_colliders(colliders, a, b, &meeting)) {
        return false;
    }
    *side = colliders[0].side;
    back_off(space, colliders, &meeting);
    if (are_circles && !is_standoff(colliders)) {
        collide_circles(colliders, meeting.normal);
        return true;
    }
    if (meeting.is_on_rim) {
        collide_on_slant(colliders, meeting.normal);
    } else {
        collide_on_face(colliders);
    }
    carry_on_top(space, colliders);
    return true;
}
