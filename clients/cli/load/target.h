// What the runs aim at: the document on the server, and the requests that are made of it.
#pragma once

#include "clients/cli/load/calls.h"
#include "clients/cli/load/players/cast.h"

typedef struct LoadTarget {
    const LoadPlan *plan;
    LoadCalls calls;
    const char *document_id;    // NULL if none is stored.
    struct curl_slist *headers; // Of each request.
    Buffer body;                // Of each request; empty for a GET.
    Cast cast;                  // For LOAD_PLAYERS.
    uint64_t asked; // Over all runs, so that none repeats the requests of the one before.
} LoadTarget;

// Borrows `plan`. Also tries one request, so that a mistake is told once and in full. Prints what
// went wrong. Call load_target_close either way.
bool load_target_open(LoadTarget *target, const LoadPlan *plan);
void load_target_close(LoadTarget *target); // Deletes the sessions.

bool load_complain(const Error *err); // Prints it, and returns false.

// Gives `easy` the requests' headers and body, which it borrows.
void load_target_prepare(const LoadTarget *target, CURL *easy);
// Appends the URL of the request `index`, from 0. Where there are sessions, it is for that one.
void load_target_url(const LoadTarget *target, size_t session, uint64_t index, Buffer *url);
