// Walks a scene's visible objects in the order of drawing: what drawing and picking share.
#pragma once

#include "core/sim/view/camera.h"

typedef struct Layer {
    double depth;
    uint32_t object;
} Layer;

// A world's scratch.
typedef struct Viewer {
    ARRAY(Layer) layers; // The objects without a parent, back to front,
    const Scene *scene;  // of this scene,
    uint64_t revision;   // as of this revision.
    Outline shape, edge;
} Viewer;

typedef struct Walk {
    Camera camera;
    double grain;    // The layout's `grain`. Zero stands for 1.
    uint32_t hidden; // Objects with this mark are left out.
    // Is given each object with how it is drawn. Returns false to stop the walk.
    bool (*visit)(struct Walk *walk, Self self, const Paint *paint);
    Error *err;
    uint32_t layer; // The index in `layers` to start from, and then of the current one.
} Walk;

// From the world, at scroll factor 1, to the view.
Affine camera_transform(const Camera *camera, const Document *document);
// The world's Viewer, with `layers` brought up to date. NULL when memory runs out.
Viewer *world_viewer(World *world, Error *err);
bool world_walk(World *world, Walk *walk); // After world_viewer.
