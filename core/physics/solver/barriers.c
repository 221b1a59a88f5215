#include "core/physics/solver/barriers.h"

#include "core/physics/solver/meeting.h"
#include "core/physics/solver/riders.h"
#include "core/physics/solver/solids.h"

// Each stop turns the move, perhaps toward another barrier. A corner of a room takes two.
enum { MOST_STOPS = 4 };

// The straight line that a body follows in this tick, from before tweens moved it.
typedef struct Course {
    Mover end; // The body at the end of its move.
    double travel[AXIS_COUNT];
} Course;

// What separation will make of a body's course and a barrier's.
typedef enum Outcome {
    OUTCOME_NONE,    // They miss each other, or the course ends at the barrier already.
    OUTCOME_CUTS,    // The body cuts a corner, or is put back on another side and so gets round it.
    OUTCOME_STOPPED, // It is put back on the face where they meet.
    OUTCOME_DEEP,    // It is put back so far that a neighbouring barrier could be in the way.
    OUTCOME_GLANCES, // A circle is put back from a corner, which may be only a seam.
    OUTCOME_THROUGH,
} Outcome;

typedef struct Encounter {
    Outcome outcome;
    Impact impact;
    Fit start;
    double move[AXIS_COUNT]; // The body's, as the barrier sees it.
} Encounter;

static Shift drift_of(const Space *space, const Mover *mover) {
    return space->drifts.count ? space->drifts.items[mover->slot] : (Shift){0};
}

static Course course_of(const Space *space, const Mover *mover, const double move[AXIS_COUNT]) {
    Course course = {.end = *mover};
    Shift drift = drift_of(space, mover), carried = riders_predicted(space, mover);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box_shift(&course.end.box, axis, move[axis] + carried.by[axis]);
        course.travel[axis] = drift.by[axis] + move[axis] + carried.by[axis];
    }
    return course;
}

static Box path_of(const Course *course) {
    Box path = course->end.box;
    box_stretch(&path, AXIS_X, -course->travel[AXIS_X]);
    box_stretch(&path, AXIS_Y, -course->travel[AXIS_Y]);
    return path;
}

static bool is_barrier(const Space *space, const Mover *mover) {
    return body_is_immovable(mover->body) && !mover->is_static && mover->is_present &&
           space_collides(space, mover);
}

static bool add_barrier(Space *space, const Mover *mover) {
    Mover start = *mover;
    Shift move = space_predict(space, mover);
    start.before = mover->body->direct_control ? mover->before : mover->box;
    Course course = course_of(space, &start, move.by);
    Box path = path_of(&course);
    if (!isfinite(box_size(&path, AXIS_X) + box_size(&path, AXIS_Y))) {
        return true;
    }
    broad_add(&space->barrier_paths, &path, mover->slot);
    return ARRAY_PUSH(&space->barriers, course);
}

void barriers_gather(Space *space) {
    uint32_t count = 0;
    space->barriers.count = 0;
    ARRAY_EACH(mover, &space->movers) {
        count += is_barrier(space, mover);
    }
    if (!count) {
        return;
    }
    riders_predict(space);
    Searches searches = {0};
    bool ok = broad_clear(&space->barrier_paths, count);
    ARRAY_EACH(mover, &space->movers) {
        if (is_barrier(space, mover)) {
            ok = ok && add_barrier(space, mover);
        } else if (mover->is_present && !mover->is_static) {
            searches_expect(&searches, &mover->box);
        }
    }
    if (!ok || !broad_build(&space->barrier_paths, &searches)) {
        space->barriers.count = 0;
        effort_no_memory(&space->effort);
    }
}

// The barriers that the mover collides with whose paths cross `region`. Valid until the next call.
static const Indices *barriers_in(Space *space, const Mover *mover, const Box *region) {
    Indices *found = &space->near_barriers;
    uint32_t count = 0;
    broad_search(&space->barrier_paths, region, found, &space->effort);
    ARRAY_EACH(index, found) {
        uint32_t slot = space->barriers.items[*index].end.slot;
        if (pair_table_meeting(&space->pair_table, mover->slot, slot, 0) < space->collider_sides) {
            found->items[count++] = *index;
        }
    }
    found->count = effort_spend(&space->effort, 16 * (int64_t)count) ? count : 0;
    indices_sort(found->items, found->count);
    return found;
}

bool barriers_are_near(Space *space, const Mover *mover, Box path) {
    Shift drift = drift_of(space, mover), carried = riders_predicted(space, mover);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box_stretch(&path, axis, -drift.by[axis]);
        box_stretch(&path, axis, carried.by[axis]);
    }
    broad_search(&space->barrier_paths, &path, &space->near_barriers, &space->effort);
    return space->near_barriers.count;
}

// Whether the body comes out of the face opposite the one where it went in.
static bool crosses(const Encounter *encounter) {
    const Fit *start = &encounter->start;
    int axis = side_axis(side_facing(encounter->impact.normal));
    double span = fabs(start->apart[axis]) + start->half[axis] + start->radius - SLACK;
    double time = span / fabs(encounter->move[axis]);
    return !encounter->impact.is_on_rim && time <= 1 &&
           fabs(start->apart[!axis] - encounter->move[!axis] * time) < start->half[!axis] - SLACK;
}

static Outcome outcome_of(const Encounter *encounter, const Mover *body, const Mover *barrier) {
    // As in Phaser, a body may cut a corner between two ticks, but only by so much.
    double most_cut = box_radius(&body->box) / 2, deep = box_radius(&body->box);
    Meeting meeting = meeting_of(body, barrier);
    bool has_passed = meeting.depth <= SLACK || (body->is_round && barrier->is_round &&
                                                 dot(meeting.normal, encounter->move) <= 0);
    if (has_passed) {
        if (crosses(encounter) || fit_goes_deeper(&encounter->start, encounter->move, most_cut)) {
            return OUTCOME_THROUGH;
        }
        bool cuts = fit_goes_deeper(&encounter->start, encounter->move, 2 * TOUCH_DEPTH);
        return cuts ? OUTCOME_CUTS : OUTCOME_NONE;
    }
    double agreement = dot(meeting.normal, encounter->impact.normal);
    if (agreement < 0) {
        return OUTCOME_THROUGH;
    }
    if (meeting.depth <= 2 * TOUCH_DEPTH || (body->is_round && barrier->is_round)) {
        return OUTCOME_NONE;
    }
    bool has_rim = body->is_round || barrier->is_round;
    if (!meeting.is_on_rim && agreement == 1) {
        return has_rim && meeting.depth > deep ? OUTCOME_DEEP : OUTCOME_STOPPED;
    }
    if (meeting.depth > (has_rim ? most_cut : deep)) {
        // A box may land on a side that it began beyond, as a sweep along each axis would have it.
        int axis = side_axis(side_facing(meeting.normal));
        double gap =
            encounter->start.apart[axis] * meeting.normal[axis] - encounter->start.half[axis];
        return !has_rim && gap >= -SLACK ? OUTCOME_DEEP : OUTCOME_THROUGH;
    }
    return meeting.is_on_rim ? OUTCOME_GLANCES : OUTCOME_CUTS;
}

// A one-way barrier has only its top, and meets any body as a box.
static Encounter encounter_on_ledge(const Course *body, const Course *ledge) {
    Encounter encounter = {.start = fit_of(&body->end.box, false, &ledge->end.box, false)};
    Fit *start = &encounter.start;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        encounter.move[axis] = body->travel[axis] - ledge->travel[axis];
        start->apart[axis] += encounter.move[axis];
    }
    encounter.impact = fit_impact(start, encounter.move);
    if (encounter.impact.time < INFINITY && encounter.impact.normal[AXIS_Y] > 0 &&
        start->apart[AXIS_Y] - start->half[AXIS_Y] >= -2 * TOUCH_DEPTH) {
        bool is_in = box_overlaps(&body->end.box, &ledge->end.box);
        bool falls_far = fit_goes_deeper(start, encounter.move, box_radius(&body->end.box) / 2);
        encounter.outcome = is_in                              ? OUTCOME_STOPPED
                            : falls_far || crosses(&encounter) ? OUTCOME_THROUGH
                                                               : OUTCOME_NONE;
    }
    return encounter;
}

static Encounter encounter_of(const Course *body, const Course *barrier) {
    if (barrier->end.is_one_way) {
        return encounter_on_ledge(body, barrier);
    }
    Encounter encounter = {.start = fit_between(&body->end, &barrier->end)};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        encounter.move[axis] = body->travel[axis] - barrier->travel[axis];
        encounter.start.apart[axis] += encounter.move[axis];
    }
    encounter.impact = fit_impact(&encounter.start, encounter.move);
    if (encounter.impact.time < INFINITY) {
        encounter.outcome = outcome_of(&encounter, &body->end, &barrier->end);
    }
    return encounter;
}

// Finds the first encounter on the course. False if the course can be left to separation. `landing`
// is the course's length on each axis where it ends at a solid, and else 0.
static bool find_stop(Space *space, const Course *course, const double landing[AXIS_COUNT],
                      Encounter *first) {
    Box path = path_of(course);
    bool occurs[OUTCOME_THROUGH + 1] = {0};
    unsigned stopped_sides = 0;
    *first = (Encounter){.impact.time = INFINITY};
    const Indices *near = barriers_in(space, &course->end, &path);
    ARRAY_EACH(index, near) {
        Encounter encounter = encounter_of(course, &space->barriers.items[*index]);
        occurs[encounter.outcome] = true;
        if (encounter.outcome == OUTCOME_STOPPED) {
            stopped_sides |= 1U << side_facing(encounter.impact.normal);
        }
        if (encounter.outcome != OUTCOME_NONE && encounter.impact.time < first->impact.time) {
            *first = encounter;
        }
    }
    if (occurs[OUTCOME_THROUGH] || (occurs[OUTCOME_DEEP] && near->count > 1) ||
        (occurs[OUTCOME_GLANCES] && !first->impact.is_on_rim)) {
        return true;
    }
    // The first barrier shields the body from the seam with the next one, and from solids.
    return first->outcome == OUTCOME_CUTS
               ? stopped_sides & ~(1U << side_facing(first->impact.normal))
               : dot(landing, first->impact.normal) > SLACK;
}

// Whether a barrier from the last call of barriers_in will stop the mover along `normal`.
static bool is_held(const Space *space, const Mover *mover, const double normal[AXIS_COUNT]) {
    ARRAY_EACH(index, &space->near_barriers) {
        const Mover *barrier = &space->barriers.items[*index].end;
        Meeting meeting = barrier->is_one_way ? meeting_on_ledge(space, mover, barrier)
                                              : meeting_of(mover, barrier);
        if (meeting.depth > SLACK && dot(meeting.normal, normal) == 1) {
            return true;
        }
    }
    return false;
}

// What must be added to the course for it to end at the barrier. On a face, the body slides on.
static Shift setback_for(const Space *space, const Course *course, const Encounter *stop) {
    const Impact *impact = &stop->impact;
    double normal[AXIS_COUNT];
    double depth = maths_max(fit_depth(&stop->start, normal), 0);
    Shift setback;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        setback.by[axis] =
            stop->move[axis] * (impact->time - 1) + impact->normal[axis] * (TOUCH_DEPTH - depth);
    }
    if (impact->is_on_rim || stop->start.half[AXIS_X] + stop->start.half[AXIS_Y] == 0) {
        return setback;
    }
    int axis = side_axis(side_facing(impact->normal)), across = !axis;
    double reach = stop->start.half[axis] + stop->start.radius - TOUCH_DEPTH;
    setback.by[axis] = stop->start.apart[axis] - stop->move[axis] - impact->normal[axis] * reach;
    setback.by[across] = 0;
    Mover slid = course->end;
    box_shift(&slid.box, axis, setback.by[axis]);
    // A body that slid off the end in the tick of its arrival would never collide.
    if (impact->time > 0 && !is_held(space, &slid, impact->normal)) {
        double apart = stop->start.apart[across] - stop->move[across];
        setback.by[across] = toward_zero(apart, stop->start.half[across] - 4 * TOUCH_DEPTH);
    }
    return setback;
}

// Makes what tweens have done to a body part of its move, so that it can be cut short.
static void take_back_drift(Space *space, Mover *mover, double move[AXIS_COUNT]) {
    if (space->drifts.count) {
        Shift *drift = &space->drifts.items[mover->slot];
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            mover_shift(mover, axis, -drift->by[axis]);
            move[axis] += drift->by[axis];
        }
        *drift = (Shift){0};
        mover->before = mover->box;
    }
}

void barriers_stop(Space *space, Mover *mover, double move[AXIS_COUNT]) {
    for (int stops = 0; stops < MOST_STOPS; stops++) {
        // A floor or a wall may turn the move toward a barrier, or end it before one.
        double turned[AXIS_COUNT] = {move[AXIS_X], move[AXIS_Y]};
        solids_dry_run(space, mover, turned);
        Course course = course_of(space, mover, turned);
        double landing[AXIS_COUNT];
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            landing[axis] = turned[axis] != move[axis] ? turned[axis] : 0;
        }
        Encounter stop;
        if (!isfinite(length_of(course.travel)) || !find_stop(space, &course, landing, &stop)) {
            return;
        }
        Shift setback = setback_for(space, &course, &stop);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            if (setback.by[axis] != 0) {
                store_finite(&move[axis], turned[axis] + setback.by[axis]);
            }
        }
        take_back_drift(space, mover, move);
    }
}

double barriers_limit_push(Space *space, const Mover *mover, int axis, double distance) {
    if (distance == 0 || !isfinite(distance)) {
        return distance;
    }
    Side side = side_toward(axis, distance);
    double room = fabs(distance);
    Box path = mover->box;
    box_stretch(&path, axis, distance);
    const Indices *near = barriers_in(space, mover, &path);
    ARRAY_EACH(index, near) {
        const Mover *barrier = &space->movers.items[space->barriers.items[*index].end.slot];
        if (barrier->is_one_way) {
            // A body that was pushed into a ledge would fall through it in the next tick.
            if (side == SIDE_DOWN && mover_was_above(space, mover, barrier)) {
                room = maths_clamp(box_gap(&mover->box, side, &barrier->box), 0, room);
            }
            continue;
        }
        Fit fit = fit_between(mover, barrier);
        double gap = box_gap(&mover->box, side, &barrier->box) + fit_setback(&fit, axis);
        Meeting meeting = meeting_of(mover, barrier);
        bool is_in = meeting.depth > SLACK;
        if (is_in ? meeting.normal[axis] * distance > 0 : gap >= -SLACK) {
            // A body that barriers_stop left in a barrier must stay, for separation to see the hit.
            bool is_stopped = is_in && meeting.depth <= 2 * TOUCH_DEPTH;
            double most = is_stopped ? 0 : gap + box_size(&mover->box, axis) / 2;
            // The mover may always go back to where it came from.
            double way_back = box_gap(&mover->box, side, &barrier->box) -
                              box_gap(&mover->before, side, &barrier->before);
            room = maths_clamp(maths_max(most, way_back), 0, room);
        }
    }
    return copysign(room, distance);
}
