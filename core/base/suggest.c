#include "core/base/suggest.h"

#include "core/base/maths.h"

#include <ctype.h>
#include <string.h>

enum { COMPARED_MAX = 48, EDIT = 2 };

static int change_cost(char a, char b) {
    return a == b ? 0 : tolower((unsigned char)a) == tolower((unsigned char)b) ? 1 : EDIT;
}

// Edit distance, where a swap of neighbours is one edit and a change of case is half of one.
static int distance(const char *a, const char *b) {
    int height = (int)strnlen(a, COMPARED_MAX), width = (int)strnlen(b, COMPARED_MAX);
    int costs[COMPARED_MAX + 1][COMPARED_MAX + 1];
    for (int i = 0; i <= height; i++) {
        for (int j = 0; j <= width; j++) {
            int cost = (i + j) * EDIT;
            if (i > 0 && j > 0) {
                cost = maths_min_int(costs[i - 1][j - 1] + change_cost(a[i - 1], b[j - 1]),
                                     maths_min_int(costs[i - 1][j], costs[i][j - 1]) + EDIT);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost = maths_min_int(cost, costs[i - 2][j - 2] + EDIT);
            }
            costs[i][j] = cost;
        }
    }
    return costs[height][width];
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    int apart = distance(suggestion->wrong, known);
    // Someone who writes "color" for "fillColor" has left out a part, and not misspelt five
    // letters.
    if (strlen(suggestion->wrong) >= 3 && strcasestr(known, suggestion->wrong)) {
        apart = maths_min_int(apart, EDIT + apart / 4);
    }
    if (!suggestion->best || apart < suggestion->distance) {
        suggestion->best = known;
        suggestion->distance = apart;
    }
}
