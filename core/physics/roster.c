#include "core/physics/roster.h"

void roster_clear(Roster *roster) {
    roster->bodies.count = 0;
    roster->members.count = 0;
    roster->team_ends.count = 0;
}

bool roster_add(Roster *roster, uint32_t body) {
    return ARRAY_PUSH(&roster->members, body);
}

static uint32_t team_start(const Roster *roster, uint32_t team) {
    return team ? roster->team_ends.items[team - 1] : 0;
}

bool roster_end_team(Roster *roster) {
    uint32_t start = team_start(roster, roster->team_ends.count);
    if (roster->members.count > start) {
        indices_sort(roster->members.items + start, roster->members.count - start);
    }
    return ARRAY_PUSH(&roster->team_ends, roster->members.count);
}

static bool resize_zeroed(Indices *indices, size_t count) {
    return array_splice(&indices->any, sizeof *indices->items, 0, indices->count, count);
}

// Leaves each slot's start at the end of its run of teams, to be filled backward.
static bool assign_slots(Roster *roster, uint32_t body_count) {
    if (!resize_zeroed(&roster->slot_of_body, body_count)) {
        return false;
    }
    uint32_t *by_body = roster->slot_of_body.items, end = 0;
    ARRAY_EACH(body, &roster->members) {
        by_body[*body]++;
    }
    roster->slot_starts.count = 0;
    for (uint32_t body = 0; body < body_count; body++) {
        if (by_body[body]) {
            end += by_body[body];
            by_body[body] = roster->bodies.count;
            if (!ARRAY_PUSH(&roster->bodies, body) || !ARRAY_PUSH(&roster->slot_starts, end)) {
                return false;
            }
        }
    }
    return ARRAY_PUSH(&roster->slot_starts, end);
}

bool roster_finish(Roster *roster, uint32_t body_count) {
    if (!roster->members.count) {
        return true;
    }
    if (!assign_slots(roster, body_count) ||
        !resize_zeroed(&roster->teams, roster->members.count)) {
        return false;
    }
    for (uint32_t team = roster->team_ends.count; team-- > 0;) {
        for (uint32_t i = team_start(roster, team); i < roster->team_ends.items[team]; i++) {
            uint32_t slot = roster->slot_of_body.items[roster->members.items[i]];
            roster->members.items[i] = slot;
            roster->teams.items[--roster->slot_starts.items[slot]] = team;
        }
    }
    return true;
}

void roster_free(Roster *roster) {
    ARRAY_FREE(&roster->bodies);
    ARRAY_FREE(&roster->members);
    ARRAY_FREE(&roster->team_ends);
    ARRAY_FREE(&roster->teams);
    ARRAY_FREE(&roster->slot_starts);
    ARRAY_FREE(&roster->slot_of_body);
}

Team roster_team(const Roster *roster, uint32_t team) {
    uint32_t start = team_start(roster, team), count = roster->team_ends.items[team] - start;
    return (Team){count ? roster->members.items + start : NULL, count};
}

static uint32_t team_count(const Roster *roster, uint32_t slot) {
    return roster->slot_starts.items[slot + 1] - roster->slot_starts.items[slot];
}

static bool is_in_team(const Roster *roster, uint32_t slot, uint32_t team) {
    const uint32_t *teams = roster->teams.items + roster->slot_starts.items[slot];
    for (uint32_t count = team_count(roster, slot); count > 1; count -= count / 2) {
        teams += teams[count / 2] <= team ? count / 2 : 0;
    }
    return *teams == team;
}

uint32_t roster_meeting(const Roster *roster, uint32_t a, uint32_t b, uint32_t from) {
    // A hero may be listed with each of a thousand coins, so walk the shorter list.
    bool walks_a = team_count(roster, a) <= team_count(roster, b);
    uint32_t walker = walks_a ? a : b, other = walks_a ? b : a;
    const uint32_t *teams = roster->teams.items + roster->slot_starts.items[walker];
    uint32_t count = team_count(roster, walker);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t team = teams[i];
        if (team >= from && is_in_team(roster, other, team ^ 1)) {
            bool both_ways =
                i + 1 < count && teams[i + 1] == (team ^ 1) && is_in_team(roster, other, team);
            return both_ways ? team + (a > b) : team ^ !walks_a;
        }
    }
    return NO_TEAM;
}
