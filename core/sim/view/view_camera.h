// The camera of a view. It is a function of the world alone, so it is the same for a reader who has
// only now joined: the world keeps where it was, in ViewScroll rows.
#pragma once

#include "core/sim/world/sight.h"

// Whether the object is among the view's `own`, whoever owns it.
bool view_own_includes(const ViewSpec *view, Self self);
// The id, other than `own`, that the view's camera follows if that is shown; or 0.
Atom view_camera_followed(const ViewSpec *view, Scene *scene);
void view_camera_place(Sight *sight); // Sets its `camera`, once what that follows has been judged.

bool view_cameras_remember(World *world); // Before each step. False when memory runs out.
void view_cameras_forget(World *world, Atom player);
