#include "core/base/text/suggest.h"

#include "core/base/maths.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { COMPARED_MAX = 48, EDIT = 2, EDITS_MAX = 3 };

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

// Whether `part` is in `name` from the start of one of its words, as "color" is in "fillColor".
static bool has_part(const char *name, const char *part) {
    for (const char *at = name; (at = strcasestr(at, part)); at++) {
        if (at == name || isupper((unsigned char)*at) || !isalpha((unsigned char)at[-1])) {
            return true;
        }
    }
    return false;
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    const char *wrong = suggestion->wrong;
    int length = (int)strnlen(wrong, COMPARED_MAX),
        known_length = (int)strnlen(known, COMPARED_MAX);
    int apart = distance(wrong, known);
    // One slip in about four letters is a misspelling, and more is another word.
    int edits = maths_min_int((maths_max_int(length, known_length) + 1) / 4, EDITS_MAX);
    bool is_near = apart <= edits * EDIT + 1;
    if (strcasecmp(wrong, known) == 0) {
        apart = maths_min_int(apart, 1);
        is_near = true;
    }
    // Someone who writes "color" for "fillColor" has left out a part, and one who writes
    // "gravityY" for "gravity" has added one.
    if ((length >= 3 && has_part(known, wrong)) ||
        (known_length >= 4 && 2 * known_length >= length && has_part(wrong, known))) {
        apart = maths_min_int(apart, EDIT + apart / 4);
        is_near = true;
    }
    if (is_near && (!suggestion->best || apart < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = apart;
    }
}

SuggestionHint suggestion_hint(const Suggestion *suggestion, const char *open, const char *close) {
    SuggestionHint hint = {""};
    if (suggestion->best) {
        snprintf(hint.text, sizeof hint.text, "; the nearest is %s%s%s", open, suggestion->best,
                 close);
    }
    return hint;
}
