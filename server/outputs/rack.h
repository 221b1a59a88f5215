// Keeps a few draw lists between frames, so that their storage is not grown anew. Thread-safe.
#pragma once

#include "core/draw/draw_list.h"

typedef struct Rack Rack;

Rack *rack_create(void);         // NULL when memory runs out.
void rack_destroy(Rack *rack);   // Accepts NULL.
DrawList *rack_take(Rack *rack); // The caller's own; NULL when memory runs out.
void rack_return(Rack *rack, DrawList *list);
void rack_shed(Rack *rack); // Frees those that it has.
