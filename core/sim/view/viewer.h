// Walks a scene's visible objects in the order of drawing: what drawing and picking share.
#pragma once

#include "core/sim/view/camera.h"
#include "core/sim/world/sight.h"

// An object without a parent.
typedef struct Root {
    double depth;
    uint32_t object;
} Root;

// A world's scratch.
typedef struct Viewer {
    ARRAY(Root) roots;  // Back to front,
    const Scene *scene; // of this scene,
    uint64_t revision;  // as of this revision.
    Outline shape, edge;
} Viewer;

// How an object is drawn, by its own values and its containers'.
typedef struct Placing {
    const Affine *lens; // From the scrolled world to the view.
    Paint paint;        // Its transform leads to the world, and lacks the object's own flips.
    Point scroll;       // The camera's, times the scroll factors so far.
    int depth;          // The levels of containers, and of masks, by which the walk came here.
} Placing;

typedef struct Walk {
    Scene *scene;
    Camera camera;
    Point shake;        // From camera_shake_offset.
    double grain;       // The layout's `grain`. Zero stands for 1.
    uint32_t hidden;    // Objects with this mark are left out.
    const Sight *sight; // If there is one, so are those that it hides.
    // Is given each object with how it is drawn. Returns false to stop the walk.
    bool (*visit)(struct Walk *walk, Self self, const Paint *paint);
    // May be NULL. Is called in place of walk_contents for an object that has Effects.
    bool (*compose)(struct Walk *walk, Self self, const Placing *placing);
    Error *err;
    uint32_t root; // The index in `roots` to start from, and then of the current one.
    Affine lens;   // Set by world_walk.
} Walk;

// From the world, at scroll factor 1, to the view.
Affine camera_transform(const Camera *camera, Point shake, const Document *document);
// The Viewer of the scene's world, with `roots` brought up to date. NULL when memory runs out.
Viewer *scene_viewer(Scene *scene, Error *err);
bool world_walk(Walk *walk); // After scene_viewer.

// For `compose`. The first visits the object and walks its children. The second walks one object
// where it lies, even if it is hidden, and without the paint of its containers.
bool walk_contents(Walk *walk, Self self, const Placing *placing);
bool walk_alone(Walk *walk, Self self, int depth);
