// Finds the route for a method and a path.
#pragma once

#include "server/http/route.h"

#include <stddef.h>

// Borrows from the path.
typedef struct Match {
    const Route *route; // Or NULL.
    const Route *get;   // The path's route for GET, or NULL.
    char allow[48];     // The methods that the path takes; empty if it is unknown.
    bool is_public;
    const char *id; // Or NULL. Not terminated.
    size_t id_length;
    const char *ending; // Behind an output's dot, or NULL.
} Match;

Match router_match(const Route *routes, const char *method, const char *path);
bool router_is_id(const char *text, size_t length);
