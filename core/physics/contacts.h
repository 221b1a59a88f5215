// What touched what in a tick, and which contacts have begun or ended.
#pragma once

#include "core/base/array.h"
#include "core/physics/box.h"

#define NOBODY UINT32_MAX

// Stored in snapshots.
typedef enum ContactKind {
    CONTACT_COLLIDE,
    CONTACT_OVERLAP,
    CONTACT_TILES, // `b` is the grid's id.
    CONTACT_EDGE,  // `b` is NOBODY.
} ContactKind;

typedef struct Contact {
    uint32_t a, b; // Ids, which are below 2^28.
    uint32_t kind;
    uint32_t side; // Of `a`, against tiles or the edge; else 0.
} Contact;

// A contact with what its event tells besides.
typedef struct Touch {
    Contact contact;
    Side side;            // Of `a`, in a collision of any kind.
    int cell[AXIS_COUNT]; // In the grid, for CONTACT_TILES.
} Touch;

// Zero is empty. Storage is kept from one use to the next.
typedef struct Contacts {
    ARRAY(Touch) touches; // In the order in which they happened.
    ARRAY(Contact) now;
    ARRAY(Touch) begun;
    ARRAY(Contact) ended; // Overlaps only.
    ARRAY(uint64_t) seen;
} Contacts;

// Fills `now` from `touches`, without duplicates. Lists in `begun` those that are not among
// `before`, and in `ended` the overlaps that are only there. False when memory runs out.
bool contacts_settle(Contacts *contacts, const Contact *before, size_t before_count);
void contacts_free(Contacts *contacts);
