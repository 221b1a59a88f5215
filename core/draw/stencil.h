// A stencil is the coverage of a small outline, such as a glyph, worked out once so that it can be
// stamped many times. It never changes, so any thread may share it.
#pragma once

#include "core/draw/draw_list.h"

enum {
    STENCIL_SIDE_MAX = 191,
    STENCIL_CHUNK = 16, // Rows are padded with zeroes to a multiple of this.
};

typedef struct Stencil {
    atomic_uint references;
    bool is_oversized; // The outline is too large for a stencil, so this one is empty.
    uint64_t key;      // Stencils with equal keys are equal.
    IntRect box;       // In pixels, from the place where it is stamped.
    int pitch;
    uint8_t coverage[]; // From 0 to 255, row after row.
} Stencil;

// Returns one reference, or NULL when memory runs out.
Stencil *stencil_create(const Outline *outline, const Affine *to_pixels, uint64_t key);
void stencil_release(Stencil *stencil); // Accepts NULL.

static inline size_t stencil_bytes(const Stencil *stencil) {
    return sizeof *stencil + (size_t)stencil->pitch * (size_t)stencil->box.height;
}

// A list holds the stencils that it uses until it is begun again, and finds them without a lock.
// What these three answer depends only on what has been drawn since then.
const Stencil *draw_list_find_stencil(const DrawList *list, uint64_t key); // Or NULL.
bool draw_list_has_room_for_stencil(const DrawList *list);
bool draw_list_keep_stencil(DrawList *list, Stencil *stencil); // False when memory runs out.

// Stamps that are drawn as one thing: where they overlap, their coverage adds up. Zero is empty,
// and a list gathers one run at a time.
typedef struct StampRun {
    uint32_t count;
    IntRect box;
} StampRun;

// Adds a stencil that the list keeps, at a pixel of the canvas.
void stamp_run_add(DrawList *list, StampRun *run, const Stencil *stencil, int x, int y);
// Draws the run, and empties it. The paint's transform is not used.
void draw_stamp_run(DrawList *list, const Paint *paint, StampRun *run, Color color);
