// The queries' index: a tree of the members of each large group that is searched often, kept up to
// date from the world's dirty list. It is scratch, and no answer depends on it.
#pragma once

#include "core/physics/tree.h"
#include "core/sim/bodies/bodies_place.h"

// What the boxes in a tree are.
typedef enum FootprintKind { FOOTPRINT_POSITION, FOOTPRINT_BODY, FOOTPRINT_COUNT } FootprintKind;

// False if the object has none: it is dead, has no enabled body, or is nowhere finite.
static inline bool footprint_of(Self self, FootprintKind footprint, Box *box) {
    const Object *object = self.object;
    if (object->dead) {
        return false;
    }
    if (footprint == FOOTPRINT_BODY) {
        return object->body != NO_INDEX && self_body(self)->body.enable &&
               place_body(&self, self_body(self), box);
    }
    Point at =
        object->parent == NO_INDEX ? (Point){object->x, object->y} : object_world_position(self);
    *box = (Box){{at.x, at.y}, {at.x, at.y}};
    return isfinite(at.x) && isfinite(at.y);
}

typedef struct GroupKey {
    Scene *scene;
    Atom group;
    FootprintKind footprint;
} GroupKey;

// These return false when memory runs out.

// Gives the group's tree, whose ids are objects' indices; or NULL if the caller is to walk the
// group. The tree is valid until the next call.
bool group_tree(GroupKey key, const Tree **out, int64_t *work);
// Tells of such a walk over so many members, by which a tree may come to pay.
bool group_walked(GroupKey key, uint32_t members);
