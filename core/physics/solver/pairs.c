#include "core/physics/solver/pairs.h"

#include "core/physics/solver/meeting.h"
#include "core/physics/solver/separate.h"

#define NO_ENTRY UINT32_MAX

typedef struct Pairing {
    Space *space;
    uint32_t pair_side;
    bool collides;
    bool is_counted; // Its candidates are known to be within the limit.
} Pairing;

// Static boxes have had their collisions in the sweep.
static bool takes_part(const Pairing *pairing, const Mover *mover) {
    return mover->is_present && (!pairing->collides || !mover->is_static || mover->is_round);
}

// What a rival's box must overlap for the two to meet. Circles meet already when they are flush.
static Box reach_of(const Mover *mover) {
    return box_grown(&mover->box, mover->is_round ? 3 * SLACK : 0);
}

// Puts the rivals, which are the bodies of the pairing's second side, in the broad phase. False if
// there is nothing to do.
static bool index_rivals(const Pairing *pairing) {
    Space *space = pairing->space;
    PairSide first = pair_table_side(&space->pair_table, pairing->pair_side);
    PairSide second = pair_table_side(&space->pair_table, pairing->pair_side + 1);
    if (!first.count || !second.count ||
        !effort_spend(&space->effort, first.count + second.count)) {
        return false;
    }
    if (!broad_clear(&space->rivals, second.count)) {
        return effort_no_memory(&space->effort);
    }
    Searches searches = {0};
    ARRAY_EACH(slot, &first) {
        Mover *mover = &space->movers.items[*slot];
        mover->entry = NO_ENTRY;
        if (takes_part(pairing, mover)) {
            searches_expect(&searches, &mover->box);
        }
    }
    ARRAY_EACH(slot, &second) {
        Mover *mover = &space->movers.items[*slot];
        if (takes_part(pairing, mover)) {
            mover->entry = broad_add(&space->rivals, &mover->box, *slot);
        }
    }
    return space->rivals.entries.count &&
           (broad_build(&space->rivals, &searches) || effort_no_memory(&space->effort));
}

// Leaves in `near_rivals` the slots, from `least` on, of those in `region` that the mover meets in
// this pairing and no earlier one. Returns how many there are.
static uint32_t find_rivals(const Pairing *pairing, const Mover *mover, Box region,
                            uint32_t least) {
    Space *space = pairing->space;
    Indices *found = &space->near_rivals;
    uint32_t from = pairing->collides ? 0 : space->collider_sides, count = 0;
    broad_search(&space->rivals, &region, found, &space->effort);
    ARRAY_EACH(entry, found) {
        uint32_t slot = space->rivals.entries.items[*entry].id;
        if (slot >= least && slot != mover->slot &&
            pair_table_meeting(&space->pair_table, mover->slot, slot, from) == pairing->pair_side) {
            found->items[count++] = slot;
        }
    }
    found->count = count;
    return count;
}

// Counting is far cheaper than sorting and separating, so a heap of bodies that will break the
// limit is refused before any of that is done.
static bool count_ahead(Pairing *pairing, const Mover *from) {
    Space *space = pairing->space;
    PairSide first = pair_table_side(&space->pair_table, pairing->pair_side);
    int64_t count = 0;
    pairing->is_counted = true;
    ARRAY_EACH(slot, &first) {
        const Mover *mover = &space->movers.items[*slot];
        if (mover >= from && takes_part(pairing, mover)) {
            count += find_rivals(pairing, mover, reach_of(mover), 0);
            if (!effort_allows_pairs(&space->effort, count)) {
                return false;
            }
        }
    }
    return true;
}

static void meet(const Pairing *pairing, Mover *a, Mover *b) {
    Space *space = pairing->space;
    Side side = SIDE_UP;
    if (!pairing->collides) {
        if (shapes_overlap(a, b)) {
            space_note(space, (Touch){.contact = {a->id, b->id, CONTACT_OVERLAP, 0}});
        }
    } else if (separate(space, a, b, &side)) {
        space_note(space, (Touch){{a->id, b->id, CONTACT_COLLIDE, 0}, .side = side});
        broad_move(&space->rivals, b->entry, &b->box);
        if (a->entry != NO_ENTRY) {
            broad_move(&space->rivals, a->entry, &a->box);
        }
    }
}

// Meets the rivals found in `region`, until the mover is pushed out of it and may overlap others.
// Returns the slot to go on from, or NO_SLOT when all are met.
static uint32_t meet_within(const Pairing *pairing, Mover *mover, const Box *region) {
    Space *space = pairing->space;
    Indices *rivals = &space->near_rivals;
    if (!effort_spend_pairs(&space->effort, rivals->count)) {
        return NO_SLOT;
    }
    indices_sort(rivals->items, rivals->count);
    ARRAY_EACH(slot, rivals) {
        meet(pairing, mover, &space->movers.items[*slot]);
        Box reach = reach_of(mover);
        if (!box_contains(region, &reach)) {
            return *slot + 1;
        }
    }
    return NO_SLOT;
}

// On entry, `near_rivals` holds the bodies that the mover overlaps.
static void meet_all(const Pairing *pairing, Mover *mover) {
    Box region = reach_of(mover);
    double margin = 0;
    for (uint32_t next; (next = meet_within(pairing, mover, &region)) != NO_SLOT;) {
        Box reach = reach_of(mover);
        // The margin doubles at least, so that a body in a throng searches only a few times.
        for (Side side = 0; side < SIDE_COUNT; side++) {
            margin = maths_max(margin, -box_room(&reach, side, &region));
        }
        margin *= 2;
        region = box_grown(&reach, margin);
        find_rivals(pairing, mover, region, next);
    }
}

static void prefetch_ahead(const Space *space, PairSide pair_side, uint32_t at) {
    enum { SOON = 4, LATER = 8 };
    if (at + LATER < pair_side.count) {
        const Mover *movers = space->movers.items;
        broad_prefetch_ahead(&space->rivals, &movers[pair_side.items[at + SOON]].box,
                             &movers[pair_side.items[at + LATER]].box);
    }
}

void pairs_visit(Space *space, uint32_t pair_side) {
    Pairing pairing = {
        .space = space, .pair_side = pair_side, .collides = pair_side < space->collider_sides};
    if (!index_rivals(&pairing)) {
        return;
    }
    PairSide first = pair_table_side(&space->pair_table, pair_side);
    for (uint32_t i = 0; i < first.count && !space->effort.failed; i++) {
        Mover *mover = &space->movers.items[first.items[i]];
        prefetch_ahead(space, first, i);
        int64_t count =
            takes_part(&pairing, mover) ? find_rivals(&pairing, mover, reach_of(mover), 0) : 0;
        if (!pairing.is_counted && count * (first.count - i) > space->effort.limits->pairs &&
            count_ahead(&pairing, mover)) {
            find_rivals(&pairing, mover, reach_of(mover), 0);
        }
        if (count) {
            meet_all(&pairing, mover);
        }
    }
}
