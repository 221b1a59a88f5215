// The hash of a world. A field at its default adds nothing, so a later release can add fields and
// keep every hash; and an atom counts by its content, so the order of interning never shows.
#include "core/sim/world/tables.h"

#include "core/base/hash.h"
#include "core/model/ink.h"

typedef struct Hasher {
    const Atoms *atoms;
    uint64_t hash;
    const void *named; // The last thing that was hashed by its name, and that hash.
    uint64_t name_hash;
} Hasher;

static uint64_t hash_name(Hasher *hasher, const void *thing, const char *name) {
    if (thing != hasher->named) {
        hasher->named = thing;
        hasher->name_hash = hash_bytes(name, strlen(name));
    }
    return hasher->name_hash;
}

// Both zeroes are one number, as are all NaNs.
static uint64_t number_bits(double number) {
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? UINT64_MAX : bits;
}

static uint64_t field_bits(Hasher *hasher, const Property *field, const char *row) {
    const void *member = row + field->offset;
    switch (field->kind->storage) {
    case STORE_DOUBLE:
        return number_bits(*(const double *)member);
    case STORE_INK: {
        double ink = *(const double *)member;
        return ink < 0 ? atoms_hash(hasher->atoms, ink_gradient(ink)) : number_bits(ink);
    }
    case STORE_ATOM:
        return atoms_hash(hasher->atoms, *(const Atom *)member);
    case STORE_PROPERTY: {
        const Property *property = *(const Property *const *)member;
        return property ? hash_name(hasher, property, property->name) : 0;
    }
    default:
        return number_bits(property_load(field, row));
    }
}

static uint64_t default_bits(const Hasher *hasher, const Property *field) {
    return field->kind->storage == STORE_ATOM ? atoms_hash(hasher->atoms, (Atom)field->initial)
                                              : number_bits(field->initial);
}

// The first row from `i` on in which the field may differ from its default, or `count`. Most fields
// are at their default in every row, and this is the quick way to see so.
static size_t skip_defaults(const Property *field, const char *rows, size_t size, size_t i,
                            size_t count) {
    const char *column = rows + field->offset;
    switch (field->kind->storage) {
    case STORE_DOUBLE:
    case STORE_INK:
        while (i < count && *(const double *)(column + i * size) == field->initial) {
            i++;
        }
        return i;
    case STORE_BOOL:
        while (i < count && *(const bool *)(column + i * size) == (field->initial != 0)) {
            i++;
        }
        return i;
    case STORE_INT64:
    case STORE_PROPERTY:
        return i;
    default:
        while (i < count && *(const uint32_t *)(column + i * size) == field->initial) {
            i++;
        }
        return i;
    }
}

enum { BLOCK = 64 }; // Rows.

// Goes down each column of a block of rows, which keeps the branches predictable and the block in
// the cache. Every term has its row and column in it, so their sum loses no order.
static uint64_t sum_block(Hasher *hasher, const Schema *schema, const char *rows, size_t first,
                          size_t count) {
    uint64_t sum = count, column = 0;
    for (const Property *field = schema->properties; field->name; field++) {
        column++;
        bool counts = !(field->flags & (PROPERTY_DERIVED | PROPERTY_HEADER));
        for (size_t i = 0; counts && i < count; i++) {
            i = skip_defaults(field, rows, schema->size, i, count);
            if (i == count) {
                break;
            }
            uint64_t bits = field_bits(hasher, field, rows + i * schema->size);
            if (bits != default_bits(hasher, field)) {
                sum += hash_mix((column << 32 | (first + i)) * 0x9E3779B97F4A7C15U, bits);
            }
        }
    }
    return sum;
}

static void hash_events(Hasher *hasher, const Event *events, size_t count) {
    uint64_t sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Event event = events[i];
        if (event_reduce_for_hash(&event)) {
            sum += sum_block(hasher, &EVENT_SCHEMA, (const char *)&event, kept++, 1);
        }
    }
    if (kept) {
        hasher->hash = hash_mix(hasher->hash, sum);
    }
}

static void hash_rows(void *user, const Schema *schema, void *rows, size_t count) {
    Hasher *hasher = user;
    if (schema == &VIEW_SCROLL_SCHEMA) {
        return;
    }
    if (schema == &EVENT_SCHEMA) {
        hash_events(hasher, rows, count);
        return;
    }
    uint64_t sum = 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        sum += sum_block(hasher, schema, (const char *)rows + first * schema->size, first,
                         count - first > BLOCK ? BLOCK : count - first);
    }
    // Like an empty table, a world whose scalars are at their defaults adds nothing.
    if (schema != &WORLD_SCHEMA || sum != count) {
        hasher->hash = hash_mix(hasher->hash, sum);
    }
}

uint64_t world_hash(const World *world) {
    Hasher hasher = {.atoms = &world->atoms};
    // Stored hashes fix this beginning, which covers the PROPERTY_HEADER rows.
    uint64_t hash =
        hash_mix(hash_mix(world->seed, (uint64_t)world->tick), (uint64_t)world->numbered);
    hash = hash_mix(hash, (uint64_t)world->current << 1 | world->paused);
    for (uint32_t i = 0; i < world->scene_count; i++) {
        hash = hash_mix(hash, (uint64_t)world->scenes[i].clock);
        ARRAY_EACH(object, &world->scenes[i].objects) {
            hash = hash_mix(hash, hash_name(&hasher, object->type, object->type->name));
        }
    }
    hasher.hash = hash;
    world_visit(world, hash_rows, &hasher);
    return world->before_restart ? hash_mix(hasher.hash, world_hash(world->before_restart))
                                 : hasher.hash;
}
