#include "core/physics/fit.h"

static const Impact MISS = {.time = INFINITY};

Fit fit_of(const Box *a, bool a_is_round, const Box *b, bool b_is_round) {
    Fit fit = {.radius = (a_is_round ? box_radius(a) : 0) + (b_is_round ? box_radius(b) : 0)};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double reach = (box_size(a, axis) + box_size(b, axis)) / 2;
        fit.apart[axis] = box_centre(b, axis) - box_centre(a, axis);
        fit.half[axis] = a_is_round && b_is_round ? 0 : reach - fit.radius;
    }
    return fit;
}

static bool is_on_rim(const Fit *fit) {
    return fit->radius > 0 && fit_overhang(fit, AXIS_X) > 0 && fit_overhang(fit, AXIS_Y) > 0;
}

double fit_depth(const Fit *fit, double normal[AXIS_COUNT]) {
    const double overhang[AXIS_COUNT] = {fit_overhang(fit, AXIS_X), fit_overhang(fit, AXIS_Y)};
    if (is_on_rim(fit)) {
        double distance = length_of(overhang);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            normal[axis] = copysign(overhang[axis] / distance, fit->apart[axis]);
        }
        return fit->radius - distance;
    }
    int axis = overhang[AXIS_X] > overhang[AXIS_Y] + SLACK ? AXIS_X : AXIS_Y;
    normal[axis] = fit->apart[axis] < 0 ? -1 : 1;
    normal[!axis] = 0;
    return fit->radius - overhang[axis];
}

double fit_setback(const Fit *fit, int axis) {
    double aside = fit_overhang(fit, !axis);
    if (aside >= fit->radius - SLACK) {
        return INFINITY;
    }
    return aside <= SLACK ? 0 : fit->radius - sqrt(fit->radius * fit->radius - aside * aside);
}

static Fit after(Fit fit, const double move[AXIS_COUNT], double time) {
    fit.apart[AXIS_X] -= move[AXIS_X] * time;
    fit.apart[AXIS_Y] -= move[AXIS_Y] * time;
    return fit;
}

// The impact if both shapes were boxes.
static Impact impact_on_faces(const Fit *fit, const double move[AXIS_COUNT]) {
    double enters[AXIS_COUNT], leaves = 1;
    bool is_flush[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double reach = fit->half[axis] + fit->radius, speed = fabs(move[axis]);
        double ahead = move[axis] < 0 ? -fit->apart[axis] : fit->apart[axis];
        if (speed == 0 && fabs(ahead) >= reach - SLACK) {
            return MISS;
        }
        enters[axis] = speed > 0 ? (ahead - reach) / speed : -INFINITY;
        leaves = speed > 0 ? maths_min(leaves, (ahead + reach - SLACK) / speed) : leaves;
        is_flush[axis] = fit->radius == 0 && fabs(ahead - reach) <= SLACK;
    }
    int axis = enters[AXIS_X] > enters[AXIS_Y] ? AXIS_X : AXIS_Y;
    Impact impact = {.time = maths_max(enters[axis], 0)};
    // A box that slides along a row of boxes meets the next one's top, and not the seam.
    axis = is_flush[!axis] ? !axis : axis;
    impact.normal[axis] = copysign(1, move[axis]);
    return impact.time < leaves ? impact : MISS;
}

// The impact with the rounded corner that is nearest in `near`.
static Impact impact_on_rim(const Fit *fit, const Fit *near, const double move[AXIS_COUNT]) {
    double length = length_of(move), corner[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        corner[axis] = fit->apart[axis] - copysign(fit->half[axis], near->apart[axis]);
    }
    double ahead = dot(corner, move) / length;
    double aside = fabs(corner[AXIS_X] * move[AXIS_Y] - corner[AXIS_Y] * move[AXIS_X]) / length;
    if (!(ahead > 0 && aside < fit->radius - SLACK)) {
        return MISS;
    }
    double run = ahead - sqrt(fit->radius * fit->radius - aside * aside);
    Impact impact = {.time = maths_max(run, 0) / length, .is_on_rim = true};
    Fit touching = after(*fit, move, impact.time);
    fit_depth(&touching, impact.normal);
    return impact.time < 1 ? impact : MISS;
}

Impact fit_impact(const Fit *fit, const double move[AXIS_COUNT]) {
    Impact impact = {.is_on_rim = is_on_rim(fit)};
    if (fit_depth(fit, impact.normal) > -SLACK) {
        return dot(move, impact.normal) > SLACK ? impact : MISS;
    }
    impact = impact_on_faces(fit, move);
    if (impact.time == INFINITY) {
        return MISS;
    }
    Fit near = after(*fit, move, impact.time);
    return is_on_rim(&near) ? impact_on_rim(fit, &near, move) : impact;
}

bool fit_goes_deeper(const Fit *fit, const double move[AXIS_COUNT], double depth) {
    Fit inner = *fit;
    inner.radius = maths_max(fit->radius - depth, 0);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        inner.half[axis] -= maths_max(depth - fit->radius, 0);
    }
    return fit_impact(&inner, move).time < INFINITY;
}
