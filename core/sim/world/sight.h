// What one reader's view shows of one scene, as it is now. core/sim/look.h works that out.
#pragma once

#include "core/sim/world/scene.h"

typedef enum SightVerdict {
    VERDICT_NONE,  // Nobody has asked.
    VERDICT_ASKED, // It is still to be judged.
    VERDICT_HIDDEN,
    VERDICT_HOLDER, // A hidden container, within which lies something that the player owns.
    VERDICT_SHOWN,
} SightVerdict;

typedef struct Sight {
    const ViewSpec *view;
    const char *player_name; // Or NULL.

    Scene *scene;
    Atom player;             // 0 if the world has no such name.
    uint32_t own;            // The oldest of the view's `own` that the player owns, or NO_INDEX.
    ARRAY(uint8_t) verdicts; // For each object of the scene.
    Camera camera;           // Its scroll is within its bounds.
} Sight;

// Without a sight all is shown. A view that has an `if` shows nothing of another scene.
static inline bool sight_shows(const Sight *sight, Self self) {
    return !sight || !sight->view->test ||
           (self.scene == sight->scene &&
            sight->verdicts.items[self.object - self.scene->objects.items] == VERDICT_SHOWN);
}

static inline bool sight_is_own(const Sight *sight, Self self) {
    return sight->player && object_owner(self) == sight->player;
}
