#include "core/base/values/atoms.h"

#include "core/base/hash.h"

typedef struct AtomEntry {
    uint64_t hash;
    uint32_t word, size;
} AtomEntry;

static Atom first_atom(const Atoms *atoms) {
    return atoms->parent ? atoms_end(atoms->parent) : 1;
}

uint32_t atoms_end(const Atoms *atoms) {
    return first_atom(atoms) + atoms->entries.count;
}

// A NULL `bytes` matches on the hash alone.
static Atom find(const Atoms *atoms, uint64_t hash, const void *bytes, size_t size) {
    Atom inherited = atoms->parent ? find(atoms->parent, hash, bytes, size) : 0;
    if (inherited || !atoms->slots.count) {
        return inherited;
    }
    uint32_t mask = atoms->slots.count - 1;
    for (uint32_t slot = hash & mask; atoms->slots.items[slot]; slot = (slot + 1) & mask) {
        uint32_t index = atoms->slots.items[slot] - 1;
        const AtomEntry *entry = &atoms->entries.items[index];
        if (entry->hash == hash &&
            (!bytes ||
             (entry->size == size && memcmp(atoms->words.items + entry->word, bytes, size) == 0))) {
            return first_atom(atoms) + index;
        }
    }
    return 0;
}

static void occupy_slot(Atoms *atoms, uint32_t index) {
    uint32_t mask = atoms->slots.count - 1, slot = atoms->entries.items[index].hash & mask;
    while (atoms->slots.items[slot]) {
        slot = (slot + 1) & mask;
    }
    atoms->slots.items[slot] = index + 1;
}

static bool keep_half_empty(Atoms *atoms) {
    size_t count = atoms->slots.count;
    if (atoms->entries.count < count / 2) {
        return true;
    }
    if (!array_splice(&atoms->slots.any, sizeof(uint32_t), 0, count, count ? 2 * count : 16)) {
        return false;
    }
    for (uint32_t index = 0; index < atoms->entries.count; index++) {
        occupy_slot(atoms, index);
    }
    return true;
}

Atom atoms_add(Atoms *atoms, const void *bytes, size_t size) {
    bytes = size ? bytes : "";
    uint64_t hash = hash_bytes(bytes, size);
    Atom known = find(atoms, hash, bytes, size);
    if (known) {
        return known;
    }
    AtomEntry entry = {.hash = hash, .word = atoms->words.count, .size = (uint32_t)size};
    bool room = size < UINT32_MAX && keep_half_empty(atoms) &&
                ARRAY_RESERVE(&atoms->entries, (size_t)atoms->entries.count + 1);
    uint64_t *words = room ? ARRAY_EXTEND(&atoms->words, size / 8 + 1) : NULL;
    if (!words) {
        return 0;
    }
    words[size / 8] = 0;
    memcpy(words, bytes, size);
    atoms->entries.items[atoms->entries.count++] = entry;
    occupy_slot(atoms, atoms->entries.count - 1);
    return atoms_end(atoms) - 1;
}

Atom atoms_add_string(Atoms *atoms, const char *text) {
    return atoms_add(atoms, text, strlen(text));
}

Atom atoms_find_string(const Atoms *atoms, const char *text) {
    size_t size = strlen(text);
    return find(atoms, hash_bytes(text, size), text, size);
}

Atom atoms_find_hash(const Atoms *atoms, uint64_t hash) {
    return find(atoms, hash, NULL, 0);
}

// Moves `*atoms` to the pool that holds it.
static const AtomEntry *locate(const Atoms **atoms, Atom atom) {
    Atom first;
    while (atom < (first = first_atom(*atoms))) {
        *atoms = (*atoms)->parent;
    }
    return &(*atoms)->entries.items[atom - first];
}

const void *atoms_bytes(const Atoms *atoms, Atom atom, size_t *size) {
    static const uint64_t EMPTY;
    if (!atom) {
        *size = 0;
        return &EMPTY;
    }
    const AtomEntry *entry = locate(&atoms, atom);
    *size = entry->size;
    return atoms->words.items + entry->word;
}

const char *atoms_string(const Atoms *atoms, Atom atom) {
    size_t size;
    return atoms_bytes(atoms, atom, &size);
}

uint64_t atoms_hash(const Atoms *atoms, Atom atom) {
    return atom ? locate(&atoms, atom)->hash : 0;
}

size_t atoms_weight(const Atoms *atoms) {
    return atoms->entries.count * sizeof(AtomEntry) + atoms->slots.count * sizeof(uint32_t) +
           atoms->words.count * sizeof(uint64_t);
}

bool atoms_assign(Atoms *to, const Atoms *from) {
    to->parent = from->parent;
    return ARRAY_ASSIGN(&to->entries, &from->entries) && ARRAY_ASSIGN(&to->slots, &from->slots) &&
           ARRAY_ASSIGN(&to->words, &from->words);
}

void atoms_free(Atoms *atoms) {
    ARRAY_FREE(&atoms->entries);
    ARRAY_FREE(&atoms->slots);
    ARRAY_FREE(&atoms->words);
}
