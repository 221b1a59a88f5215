// Interned bytes. An atom is a small number that stands for a name, a text or a list, so state can
// hold such things without pointers and compare them without looking at them.
#pragma once

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef uint32_t Atom; // 0 is none, and reads as empty.

// Zero is an empty pool. A pool with a parent continues its numbering; the parent no longer grows,
// so many threads may read it at once.
typedef struct Atoms {
    const struct Atoms *parent;
    ARRAY(struct AtomEntry) entries;
    ARRAY(uint32_t) slots;
    ARRAY(uint64_t) words;
} Atoms;

// These return 0 when memory runs out. `bytes` may not point into the pool itself.
Atom atoms_add(Atoms *atoms, const void *bytes, size_t size);
Atom atoms_add_string(Atoms *atoms, const char *text);
// These return 0 if the pool has no such atom.
Atom atoms_find_string(const Atoms *atoms, const char *text);
Atom atoms_find_hash(const Atoms *atoms, uint64_t hash);

// An atom's bytes, aligned to 8 and followed by a NUL. Valid until the pool next grows.
const void *atoms_bytes(const Atoms *atoms, Atom atom, size_t *size);
const char *atoms_string(const Atoms *atoms, Atom atom);
uint64_t atoms_hash(const Atoms *atoms, Atom atom); // hash_bytes of its bytes; 0 for none.

uint32_t atoms_end(const Atoms *atoms);  // One more than the highest atom.
size_t atoms_weight(const Atoms *atoms); // Bytes held, without the parent's.
bool atoms_assign(Atoms *to, const Atoms *from);
void atoms_free(Atoms *atoms);
