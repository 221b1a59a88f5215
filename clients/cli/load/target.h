// What a run needs on the server: the stored document, and perhaps sessions.
#pragma once

#include "clients/cli/load/plan.h"
#include "core/base/array.h"

#include <flipbook/client.h>

typedef struct LoadTarget {
    FlipbookClient *client;
    ARRAY(FlipbookData *) sessions; // Their ids.
    ARRAY(FlipbookData *) urls;     // One for all connections, or one for each.
    uint64_t ticks_asked; // Over all runs, so that none repeats the frames of the one before.
} LoadTarget;

// Also tries one request, so that a mistake is told once and in full. Prints what went wrong.
// Call load_target_close either way.
bool load_target_open(LoadTarget *target, const LoadPlan *plan);
void load_target_close(LoadTarget *target); // Deletes the sessions.
