#pragma once

#include "core/render/render.h"

// As render_start, waiting for the result. Not for a thread of the pool.
bool render_wait(Renderer *renderer, const DrawList *list, Encoding encoding, Picture *picture,
                 Error *err);
