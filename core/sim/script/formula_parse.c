// Reads a Lua expression into a formula, by precedence climbing.
#include "core/sim/script/formula.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEPTH_MAX = 64, UNARY_PRIORITY = 12, DIGITS_MAX = 15 };

typedef struct FormulaParser {
    const char *at;
    const Engine *engine;
    Arena *arena;
    bool has_plain_math;
    bool has_given_up, lacks_memory;
    int depth;
    uint32_t count;
    Term terms[FORMULA_TERMS_MAX];
} FormulaParser;

// With Lua's priorities. A sign comes before any that is its beginning.
static const struct {
    const char *sign;
    TermKind kind;
    int left, right;
} OPERATORS[] = {
    {"or", TERM_OR, 1, 1},        {"and", TERM_AND, 2, 2},      {"<<", TERM_UNKNOWN, 7, 7},
    {">>", TERM_UNKNOWN, 7, 7},   {"==", TERM_EQUAL, 3, 3},     {"~=", TERM_UNEQUAL, 3, 3},
    {"<=", TERM_AT_MOST, 3, 3},   {">=", TERM_AT_LEAST, 3, 3},  {"<", TERM_LESS, 3, 3},
    {">", TERM_MORE, 3, 3},       {"|", TERM_UNKNOWN, 4, 4},    {"~", TERM_UNKNOWN, 5, 5},
    {"&", TERM_UNKNOWN, 6, 6},    {"..", TERM_UNKNOWN, 9, 8},   {"+", TERM_ADD, 10, 10},
    {"-", TERM_SUBTRACT, 10, 10}, {"*", TERM_MULTIPLY, 11, 11}, {"//", TERM_UNKNOWN, 11, 11},
    {"/", TERM_DIVIDE, 11, 11},   {"%", TERM_UNKNOWN, 11, 11},  {"^", TERM_POWER, 14, 13},
};

static uint8_t give_up(FormulaParser *parser) {
    parser->has_given_up = true;
    parser->at = "";
    return 0;
}

static uint8_t add(FormulaParser *parser, Term term) {
    if (parser->count == FORMULA_TERMS_MAX) {
        return give_up(parser);
    }
    parser->terms[parser->count] = term;
    return (uint8_t)parser->count++;
}

static uint8_t add_plain(FormulaParser *parser, TermKind kind) {
    return add(parser, (Term){.kind = kind});
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Passes over spaces and comments, and gives what comes next.
static char peek(FormulaParser *parser) {
    for (;;) {
        parser->at += strspn(parser->at, " \t\r\n\f\v");
        if (strncmp(parser->at, "--", 2) != 0) {
            return *parser->at;
        }
        parser->at += strcspn(parser->at, "\r\n");
    }
}

static bool is_next(FormulaParser *parser, const char *token) {
    size_t size = strlen(token);
    peek(parser);
    return strncmp(parser->at, token, size) == 0 &&
           !(is_in_word(*token) && is_in_word(parser->at[size]));
}

static bool take(FormulaParser *parser, const char *token) {
    bool is_there = is_next(parser, token);
    parser->at += is_there ? strlen(token) : 0;
    return is_there;
}

static size_t skip_word(FormulaParser *parser) {
    size_t size = 0;
    for (peek(parser); is_in_word(*parser->at); parser->at++) {
        size++;
    }
    return size;
}

// Passes over a string, or a bracket with all that is in it.
static void skip_group(FormulaParser *parser) {
    size_t open = 0;
    do {
        char next = peek(parser);
        const char *end = next == '"' || next == '\'' ? strchr(parser->at + 1, next) : parser->at;
        if (!next || !end) {
            give_up(parser);
            return;
        }
        open += strchr("([{", next) != NULL;
        open -= strchr(")]}", next) != NULL;
        parser->at = end + 1;
    } while (open);
}

static uint8_t read_string(FormulaParser *parser) {
    const char *start = parser->at + 1;
    skip_group(parser);
    if (parser->has_given_up) {
        return 0;
    }
    const char *text = arena_string(parser->arena, start, (size_t)(parser->at - 1 - start));
    parser->lacks_memory |= !text;
    return add(parser, (Term){.kind = TERM_STRING, .string = text});
}

// Only short decimals, which mean the same as integers and as floats.
static uint8_t read_number(FormulaParser *parser) {
    char *end;
    double number = strtod(parser->at, &end);
    size_t size = strspn(parser->at, "0123456789.");
    if (end != parser->at + size || size > DIGITS_MAX || is_in_word(*end)) {
        return give_up(parser);
    }
    parser->at = end;
    return add(parser, (Term){.kind = TERM_NUMBER, .number = number});
}

// The row by that name, if it is the same plain number in objects of every type.
static const Property *common_number(const Engine *engine, const char *name) {
    const Property *row = type_find_property(engine->types[0], name);
    for (uint32_t i = 1; row && i < engine->type_count; i++) {
        row = type_find_property(engine->types[i], name) == row ? row : NULL;
    }
    return row && row->kind == &KIND_NUMBER && row->part == PART_OBJECT && !row->get && !row->set &&
                   !row->parts[0]
               ? row
               : NULL;
}

static uint8_t read_member(FormulaParser *parser, uint8_t object) {
    TermKind kind = take(parser, "id")      ? TERM_ID
                    : take(parser, "type")  ? TERM_TYPE
                    : take(parser, "owner") ? TERM_OWNER
                                            : TERM_MEMBER;
    if (kind != TERM_MEMBER) {
        return add(parser, (Term){.kind = kind, .left = object});
    }
    char name[32] = "";
    size_t size = skip_word(parser);
    memcpy(name, parser->at - size, size < sizeof name ? size : 0);
    const Property *row = common_number(parser->engine, name);
    return row ? add(parser,
                     (Term){.kind = TERM_MEMBER, .left = object, .offset = (uint16_t)row->offset})
               : add_plain(parser, TERM_UNKNOWN);
}

static uint8_t read_expression(FormulaParser *parser, int limit);

// What follows the word `math`.
static uint8_t read_math(FormulaParser *parser) {
    static const struct {
        const char *call;
        TermKind kind;
    } FUNCTIONS[] = {{".abs(", TERM_ABS},
                     {".sqrt(", TERM_SQRT},
                     {".floor(", TERM_FLOOR},
                     {".min(", TERM_MIN},
                     {".max(", TERM_MAX}};
    for (size_t i = 0; parser->has_plain_math && i < COUNT_OF(FUNCTIONS); i++) {
        if (!take(parser, FUNCTIONS[i].call)) {
            continue;
        }
        Term term = {.kind = FUNCTIONS[i].kind, .left = read_expression(parser, 0)};
        int arguments = 1;
        for (; take(parser, ","); arguments++) {
            term.right = read_expression(parser, 0);
        }
        return !take(parser, ")")                            ? give_up(parser)
               : arguments == (term.kind >= TERM_OR ? 2 : 1) ? add(parser, term)
                                                             : add_plain(parser, TERM_UNKNOWN);
    }
    return add_plain(parser, TERM_UNKNOWN);
}

// A name or a bracket, with the members, indices and calls after it.
static uint8_t read_suffixed(FormulaParser *parser) {
    uint8_t term;
    if (take(parser, "(")) {
        term = read_expression(parser, 0);
        term = take(parser, ")") ? term : give_up(parser);
    } else if (take(parser, "math")) {
        term = read_math(parser);
    } else {
        TermKind kind = take(parser, "a")        ? TERM_A
                        : take(parser, "own")    ? TERM_OWN
                        : take(parser, "player") ? TERM_PLAYER
                                                 : TERM_UNKNOWN;
        bool is_name = kind != TERM_UNKNOWN || (!is_next(parser, "function") && skip_word(parser));
        term = is_name ? add_plain(parser, kind) : give_up(parser);
    }
    for (char next; (next = peek(parser)) && strchr(".:([{\"'", next) && !is_next(parser, "..");) {
        if (take(parser, ".")) {
            term = read_member(parser, term);
            continue;
        }
        if (take(parser, ":")) {
            skip_word(parser);
        } else {
            skip_group(parser);
        }
        term = add_plain(parser, TERM_UNKNOWN);
    }
    return term;
}

static uint8_t read_operand(FormulaParser *parser) {
    char next = peek(parser);
    TermKind unary = take(parser, "not") ? TERM_NOT
                     : take(parser, "-") ? TERM_NEGATE
                                         : TERM_UNKNOWN;
    if (unary != TERM_UNKNOWN || take(parser, "#") || take(parser, "~")) {
        uint8_t operand = read_expression(parser, UNARY_PRIORITY);
        return add(parser, (Term){.kind = unary, .left = operand});
    }
    return next == '"' || next == '\''                   ? read_string(parser)
           : isdigit((unsigned char)next) || next == '.' ? read_number(parser)
           : take(parser, "nil")                         ? add_plain(parser, TERM_NIL)
           : take(parser, "true")                        ? add_plain(parser, TERM_TRUE)
           : take(parser, "false")                       ? add_plain(parser, TERM_FALSE)
                                                         : read_suffixed(parser);
}

// Reads up to an operator whose priority is not above `limit`. The result is the newest term.
static uint8_t read_expression(FormulaParser *parser, int limit) {
    uint8_t left = ++parser->depth > DEPTH_MAX ? give_up(parser) : read_operand(parser);
    for (;;) {
        size_t i = 0;
        while (i < COUNT_OF(OPERATORS) && !is_next(parser, OPERATORS[i].sign)) {
            i++;
        }
        if (i == COUNT_OF(OPERATORS) || OPERATORS[i].left <= limit) {
            parser->depth--;
            return left;
        }
        take(parser, OPERATORS[i].sign);
        uint8_t right = read_expression(parser, OPERATORS[i].right);
        left = add(parser, (Term){.kind = OPERATORS[i].kind, .left = left, .right = right});
    }
}

bool formula_parse(const char *text, const Engine *engine, bool has_plain_math, Arena *arena,
                   Formula *out) {
    *out = (Formula){0};
    if (strchr(text, '\\') || strstr(text, "[[") || strstr(text, "[=")) {
        return true; // Escapes and long brackets would hide where strings and comments end.
    }
    FormulaParser parser = {
        .at = text, .engine = engine, .arena = arena, .has_plain_math = has_plain_math};
    read_expression(&parser, 0);
    if (parser.lacks_memory || parser.has_given_up || peek(&parser)) {
        return !parser.lacks_memory;
    }
    out->items = arena_copy(arena, parser.terms, parser.count * sizeof(Term));
    out->count = out->items ? parser.count : 0;
    return out->items != NULL;
}
