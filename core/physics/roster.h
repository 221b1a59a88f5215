// Which bodies are paired with which. A pairing has two teams, and each body of the first meets
// each of the second; pairing p has the teams 2p and 2p + 1.
//
// The bodies that are in any team get slots, numbered in the order of the bodies.
#pragma once

#include "core/physics/broad.h"

#define NO_TEAM UINT32_MAX

// Zero is empty. Storage is kept from one use to the next.
typedef struct Roster {
    Indices bodies;             // By slot.
    Indices members, team_ends; // Slots, team by team, and in order within each.
    Indices teams, slot_starts; // Teams, slot by slot, and in order within each.
    Indices slot_of_body;
} Roster;

typedef struct Team {
    const uint32_t *items;
    uint32_t count;
} Team;

// Clear; add each team's bodies, once each unless it meets nobody, and end it; finish. False when
// memory runs out.
void roster_clear(Roster *roster);
bool roster_add(Roster *roster, uint32_t body);
bool roster_end_team(Roster *roster);
bool roster_finish(Roster *roster, uint32_t body_count);
void roster_free(Roster *roster);

Team roster_team(const Roster *roster, uint32_t team);

static inline uint32_t roster_first_team(const Roster *roster, uint32_t slot) {
    return roster->teams.items[roster->slot_starts.items[slot]];
}

// The team in which slot `a` first meets slot `b`, from the even team `from` on; or NO_TEAM. Where
// both are in both teams of a pairing, the earlier one is in the first.
uint32_t roster_meeting(const Roster *roster, uint32_t a, uint32_t b, uint32_t from);
