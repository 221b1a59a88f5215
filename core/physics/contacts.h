// What touched what in a tick, and which of those contacts are new.
#pragma once

#include "core/base/array.h"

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

// Zero is empty. Storage is kept from one use to the next.
typedef struct Contacts {
    ARRAY(Contact) now; // In the order in which they happened.
    ARRAY(Contact) begun;
    ARRAY(uint64_t) seen;
} Contacts;

// Drops the duplicates from `now`, and lists in `begun` the contacts that are not among `before`.
// False when memory runs out.
bool contacts_settle(Contacts *contacts, const Contact *before, size_t before_count);
void contacts_free(Contacts *contacts);
