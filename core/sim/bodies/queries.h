// Questions about where things are. Each answer is of the world as it is now, and changes no state.
// Points are in the world's coordinates. Only the thread that is using the world may ask.
//
// Each query adds to `*work` how many members, nodes or cells it has looked at, at some tens of
// nanoseconds each. That count is the same wherever the same tick or command is run.
#pragma once

#include "core/sim/world/scene.h"

typedef struct QueryHit {
    Handle handle; // Its `object` is NO_INDEX if nothing was found.
    Point at;
    double distance;
} QueryHit;

// A target here is ids and groups. These three return false when memory runs out.

// The other member in the object's scene whose position is closest. A tie goes to the older.
bool query_nearest(Self self, Target target, QueryHit *out, int64_t *work);
// Replaces `out` by the other members whose bodies overlap the object's, in order of creation.
bool query_overlapping(Self self, Target target, Handles *out, int64_t *work);
// Where the segment first enters the body of a member in the current scene, or a solid tile of a
// tilemap among them. It does not enter what it starts in. A tie goes to the older.
bool query_raycast(World *world, Point from, Point to, Target target, QueryHit *out, int64_t *work);

// What a tilemap has at a point: in the named layer, or with NULL in the topmost that has a tile
// there. Fails if the object is no tilemap, or has no such layer.
bool query_tile(Self self, Point at, const char *layer, TileFacts *out, int64_t *work, Error *err);
