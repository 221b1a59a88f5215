// Keeps a few draw lists between frames, so that their storage is not grown anew. Thread-safe.
#pragma once

#include "core/draw/draw_list.h"

typedef struct Easel Easel;

Easel *easel_create(void);          // NULL when memory runs out.
void easel_destroy(Easel *easel);   // Accepts NULL.
DrawList *easel_take(Easel *easel); // The caller's own; NULL when memory runs out.
void easel_return(Easel *easel, DrawList *list);
void easel_shed(Easel *easel); // Frees those that it has.
