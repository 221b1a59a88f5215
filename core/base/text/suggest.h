// Finds the known name that is nearest to a misspelt one, if any is near.
#pragma once

typedef struct Suggestion {
    const char *wrong; // Set this, and leave the rest zero.
    const char *best;  // NULL until something near is offered.
    int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *known);

typedef struct SuggestionHint {
    char text[128];
} SuggestionHint;

// "; the nearest is ", and `best` between `open` and `close`; or nothing. For the program's own
// names, which need no escaping.
SuggestionHint suggestion_hint(const Suggestion *suggestion, const char *open, const char *close);
