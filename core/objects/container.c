// Draws nothing itself: the walk hands its transform and paint down to its children.
#include "core/objects/types.h"

const ObjectType CONTAINER_TYPE = {.name = "container", .origin = 0.5, .has_children = true};
