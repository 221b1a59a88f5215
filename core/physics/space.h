// One tick of arcade physics. A Space is scratch: no result depends on what it did before.
// One thread at a time may use it.
//
// Each tick, fill in the members that are the caller's; call space_begin, space_move for all bodies
// in order, and space_finish; then read each mover's `moved`, and the contacts.
#pragma once

#include "core/physics/body.h"
#include "core/physics/contacts.h"
#include "core/physics/pair_table.h"
#include "core/physics/tiles.h"

#define NO_SLOT UINT32_MAX

// One body's move is a long chain of steps that wait for each other. Taking each step for a batch
// of bodies lets the CPU work on several at once, while they all stay in its nearest cache.
enum { SPACE_BATCH = 32 };

// A body with its box in the world, for the length of a tick.
typedef struct Mover {
    Body *body;
    Box box;
    double moved[AXIS_COUNT]; // The total since the tick began.
    Box before;               // Where its move began. The caller sets this under direct control.
    uint32_t id;              // For contacts.
    uint32_t slot;            // In the pair table, or NO_SLOT.
    uint32_t entry;           // In the broad phase of the pairing at hand.
    bool is_round;
    bool is_one_way; // Immovable, and stops only what comes down on its top.
    bool is_static;  // A copy of the body's, so that most passes need not read the body.
    bool is_present; // Enabled, and with a finite box.
} Mover;

typedef struct Shift {
    double by[AXIS_COUNT];
} Shift;

// A body that is carried along by another, its carrier, besides its own move. Both have slots.
typedef struct Rider {
    uint32_t slot, carrier;
    uint32_t above; // The carrier's place among the riders, which is before this one's; or NO_SLOT.
    double carried[AXIS_COUNT]; // So far in this tick.
    Shift predicted; // The sum of its carriers' own moves. Set only if there are barriers.
} Rider;

// Zero is empty.
typedef struct Space {
    // The caller fills in these.
    Forces forces;
    Box bounds;
    ARRAY(Tiles) grids;
    PairTable pair_table;
    uint32_t collider_sides; // So many sides collide; the rest only overlap.
    ARRAY(Mover) movers;     // One for each of the pair table's slots.
    ARRAY(Rider) riders;     // In order of their slots.
    ARRAY(Shift) drifts;     // By slot, how far tweens have moved each in this tick; or empty.
    Effort effort;

    Contacts contacts;
    Broad statics, rivals, barrier_paths;
    Indices near_statics, near_rivals, near_barriers;
    ARRAY(struct Course) barriers; // One for each entry of `barrier_paths`.
    ARRAY(struct Obstacle) obstacles;
    ARRAY(TilePiece) pieces; // Of the ground near one body.
    bool has_shapes;         // In any of `grids`.
    bool has_static_circles; // Among `statics`.
} Space;

void space_begin(Space *space);
// Moves up to SPACE_BATCH bodies that are present and not static: pushes each out of any solid,
// accelerates it and sweeps it. A mover with a slot is among `movers`. One without meets no other
// body, so its tick is complete when this returns.
void space_move(Space *space, Mover *const *movers, size_t count);
// Carries the riders, separates the colliders and tests the overlaps. False if the tick has failed.
bool space_finish(Space *space, const Contact *before, size_t before_count);
void space_free(Space *space);

// For the files in solver/.

// How far space_move will take the mover, if no barrier is in the way.
Shift space_predict(Space *space, const Mover *mover);

// Whether the mover is in any pair of colliders.
static inline bool space_collides(const Space *space, const Mover *mover) {
    return mover->slot != NO_SLOT &&
           pair_table_first_side(&space->pair_table, mover->slot) < space->collider_sides;
}

static inline void mover_shift(Mover *mover, int axis, double distance) {
    box_shift(&mover->box, axis, distance);
    mover->moved[axis] += distance;
}

static inline void space_note(Space *space, Touch touch) {
    if (!ARRAY_PUSH(&space->contacts.touches, touch)) {
        effort_no_memory(&space->effort);
    }
}
