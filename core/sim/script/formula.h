// A view's `if` runs for every object and every reader, which is too often for Lua. So its plain
// parts are also compiled to a formula: literals, `a`, `own` and `player`, the common numbers of an
// object with its `id`, `type` and `owner`, arithmetic, comparisons, logic, and a few of `math`.
//
// A formula gives what Lua would, or says that it does not know: when it comes to any other part,
// or to something that Lua might refuse or round differently. Lua then decides.
#pragma once

#include "core/sim/world/sight.h"

enum { FORMULA_TERMS_MAX = 128 };

typedef enum TermKind {
    // Values.
    TERM_UNKNOWN,
    TERM_NIL,
    TERM_FALSE,
    TERM_TRUE,
    TERM_NUMBER,
    TERM_STRING,
    TERM_OBJECT,
    // Names.
    TERM_A,
    TERM_OWN,
    TERM_PLAYER,
    // Of the one term `left`.
    TERM_MEMBER, // A number, `offset` bytes into the Object.
    TERM_ID,
    TERM_TYPE,
    TERM_OWNER,
    TERM_NOT,
    TERM_NEGATE,
    TERM_ABS,
    TERM_SQRT,
    TERM_FLOOR,
    // Of `left` and `right`.
    TERM_OR,
    TERM_AND,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_MORE,
    TERM_AT_LEAST,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_POWER,
    TERM_MIN,
    TERM_MAX,
} TermKind;

typedef struct Term {
    TermKind kind;
    uint8_t left, right; // Indices of earlier terms.
    uint16_t offset;
    union {
        double number;
        const char *string;
    };
} Term;

// Its value is that of its last term. One without terms knows nothing.
typedef LIST(Term) Formula;

// `text` is a Lua expression. Without `has_plain_math`, the scripts have changed `math`. False when
// memory runs out.
bool formula_parse(const char *text, const Engine *engine, bool has_plain_math, Arena *arena,
                   Formula *out);
// Gives a verdict to each object that is VERDICT_ASKED, if the formula knows it.
void formula_judge(const Formula *formula, Sight *sight, uint32_t own);
