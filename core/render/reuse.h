// What earlier frames made, by key, within a bound in bytes. Thread-safe.
//
// Most of what is put here is never asked for again, so a newcomer has to share a small part of the
// space. It moves to the rest once it is asked for, or made a second time, and goes when it has
// long been of no use. A stream of frames that seldom repeat thus neither pushes out what is useful
// nor grows the process to the bound.
#pragma once

#include "core/base/blob.h"

typedef struct Reuse Reuse;

Reuse *reuse_create(size_t bytes); // NULL when memory runs out.
void reuse_destroy(Reuse *reuse);  // Accepts NULL.

// Returns one reference, or NULL. `note` may be NULL, or receives the one that was put with it.
Blob *reuse_get(Reuse *reuse, uint64_t key, uint64_t *note);
bool reuse_has(Reuse *reuse, uint64_t key);
typedef enum ReuseAdmission {
    ADMIT_AS_NEWCOMER,
    ADMIT_AS_REGULAR, // It is known to be wanted again.
    // Only the second time. For what is large and cheap: its memory is better given back while it
    // is still in the CPU's cache.
    ADMIT_IF_REPEATED,
} ReuseAdmission;

// Takes a reference of its own, if there is room and memory.
void reuse_put(Reuse *reuse, uint64_t key, Blob *blob, uint64_t note, ReuseAdmission admission);
// For a whole that is kept in parts. Notes `key`, and tells whether it was noted a short while ago,
// and there is room for all its `bytes`.
bool reuse_is_worth_keeping(Reuse *reuse, uint64_t key, size_t bytes);
