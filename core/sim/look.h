// Works out what a view shows: fills in a Sight. Looking changes only a world's scratch.
//
// An object is shown if the player owns it. Any other must pass the view's `if`, and its container
// and what it follows must be shown too.
#pragma once

#include "core/sim/view/view.h"
#include "core/sim/world/sight.h"

// Borrows `player`, which may be NULL. Fails with an ERROR_PARAMETER if there is no such view. Call
// sight_close either way.
bool sight_open(Sight *sight, const Document *document, const char *view, const char *player,
                Error *err);
void sight_close(Sight *sight);

// Judges every living object of the scene, and places the camera.
bool sight_look(Sight *sight, Scene *scene, Error *err);

// The same for a few objects: begin, ask for each, and judge. One that has been destroyed in this
// tick is judged as it was then.
bool sight_begin(Sight *sight, Scene *scene, Error *err);
void sight_ask(Sight *sight, uint32_t object);
bool sight_judge(Sight *sight, Error *err);

// Places the camera alone, and gives what leads from its view to the world.
bool sight_to_world(Sight *sight, Scene *scene, Affine *out, Error *err);
// As world_draw, for a reader who has this view.
bool sight_draw(Sight *sight, World *world, ViewDesc desc, DrawList *list, Error *err);
