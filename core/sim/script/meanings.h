// What a key means in an object, or in a part of one such as its `body`. Every key is found in the
// property tables, so no type is named here.
#pragma once

#include "core/base/text/suggest.h"
#include "core/sim/world/object.h"

// Which part of an object of some type; 0 for the object itself.
typedef uint16_t PartNumber;
enum { PART_BITS = 14 };

enum {
    MEANS_ROW,
    MEANS_PART,
    MEANS_ID,
    MEANS_TYPE,
    MEANS_ALIVE,
    MEANS_GROUP,
    MEANS_PARENT,
    MEANS_NOTHING
};

typedef struct Meaning {
    // The question.
    const char *key;
    const ObjectType *type;
    PartNumber within;

    uint8_t kind;
    bool is_number, is_writable; // For MEANS_ROW.
    bool is_bare;                // Any finite number, in the Object or its BodyState, with no hook.
    PartNumber part;             // For MEANS_PART.
    const Property *row;         // For MEANS_PART, one that lies in it.
} Meaning;

Meaning meaning_look_up(const ObjectType *type, PartNumber within, const char *key);
void meaning_suggest(const ObjectType *type, PartNumber within, Suggestion *suggestion);

// A key with its part's name before it, as documents write it: "body.velocityX".
typedef struct FullName {
    char text[128];
} FullName;

FullName full_name(const ObjectType *type, PartNumber within, const char *key);

// A cache of meanings, for keys that are a sandbox's names and so are known by their addresses.

enum { MEANING_SLOTS = 256, MEANING_PROBES = 4 };

typedef struct Meanings {
    Meaning slots[MEANING_SLOTS + MEANING_PROBES];
} Meanings;

static inline bool meaning_is_of(const Meaning *meaning, const ObjectType *type, PartNumber within,
                                 const char *name) {
    return meaning->key == name && meaning->type == type && meaning->within == within;
}

// For meaning_recall.
const Meaning *meaning_recall_further(Meaning *first, const ObjectType *type, PartNumber within,
                                      const char *name);

// Valid until the next call.
static inline const Meaning *meaning_recall(Meanings *cache, const ObjectType *type,
                                            PartNumber within, const char *name) {
    Meaning *first = &cache->slots[((uintptr_t)name + (uintptr_t)type) / 16 % MEANING_SLOTS];
    return meaning_is_of(first, type, within, name)
               ? first
               : meaning_recall_further(first, type, within, name);
}
