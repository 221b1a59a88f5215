// Finds the known name that is nearest to a misspelt one.
#pragma once

typedef struct Suggestion {
    const char *wrong; // Set this, and leave the rest zero.
    const char *best;  // NULL until something is offered.
    int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *known);
