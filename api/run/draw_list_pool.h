// Keeps a few draw lists between frames, so that their storage is not grown anew. Thread-safe.
#pragma once

#include "core/draw/draw_list.h"

typedef struct DrawListPool DrawListPool;

DrawListPool *draw_list_pool_create(void);         // NULL when memory runs out.
void draw_list_pool_destroy(DrawListPool *pool);   // Accepts NULL.
DrawList *draw_list_pool_take(DrawListPool *pool); // The caller's own; NULL when memory runs out.
void draw_list_pool_return(DrawListPool *pool, DrawList *list);
void draw_list_pool_shed(DrawListPool *pool); // Frees those that it has.
