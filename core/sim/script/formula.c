// Works out a formula for a batch of objects at a time, term by term, so that choosing what to do
// is paid once for the batch and arithmetic runs on vectors. No term has an effect, so it does no
// harm that `and` and `or` have both sides worked out.
#include "core/sim/script/formula.h"

enum { LANES = 32 };

// A term's value for each object of the batch.
typedef struct Column {
    uint8_t kinds[LANES];  // Of the values among TermKind; but see kind_at.
    double numbers[LANES]; // NaN for any other kind, so arithmetic on that is unknown.
    const void *pointers[LANES];
    bool varies;    // It depends on `a`.
    bool is_a_test; // Only its truth is wanted, so only `kinds` is kept up.
} Column;

static void fill(Column *out, TermKind kind, double number, const void *pointer) {
    for (int i = 0; i < LANES; i++) {
        out->kinds[i] = (uint8_t)(pointer || kind < TERM_STRING ? kind : TERM_NIL);
        out->numbers[i] = number;
        out->pointers[i] = pointer;
    }
}

// Arithmetic leaves `kinds` alone.
static TermKind kind_at(const Column *column, int lane) {
    return isnan(column->numbers[lane]) ? column->kinds[lane] : TERM_NUMBER;
}

static bool is_false(TermKind kind) {
    return (kind == TERM_NIL) | (kind == TERM_FALSE);
}

static uint8_t truth(bool is_true) {
    return is_true ? TERM_TRUE : TERM_FALSE;
}

// Lua has integers, and these agree with doubles only below 2^53.
static double exact(double value) {
    return fabs(value) < 0x1p53 ? value : NAN;
}

// A loop of its own for each, or the compiler would make no vectors.
#define OPERATION(kind, formula)          \
    case kind:                            \
        for (int i = 0; i < LANES; i++) { \
            out[i] = exact(formula);      \
        }                                 \
        return

static void calculate(TermKind kind, const double *a, const double *b, double *restrict out) {
    switch (kind) {
        OPERATION(TERM_NEGATE, -a[i]);
        OPERATION(TERM_ABS, fabs(a[i]));
        OPERATION(TERM_SQRT, sqrt(a[i]));
        OPERATION(TERM_FLOOR, floor(a[i]));
        OPERATION(TERM_ADD, a[i] + b[i]);
        OPERATION(TERM_SUBTRACT, a[i] - b[i]);
        OPERATION(TERM_MULTIPLY, a[i] * b[i]);
        OPERATION(TERM_DIVIDE, a[i] / b[i]);
        OPERATION(TERM_POWER, b[i] == 2 ? a[i] * a[i] : NAN); // Lua squares so too.
        OPERATION(TERM_MIN, isnan(b[i]) || b[i] < a[i] ? b[i] : a[i]);
        OPERATION(TERM_MAX, isnan(b[i]) || b[i] > a[i] ? b[i] : a[i]);
    default:
        return;
    }
}

static void compare(TermKind kind, const Column *left, const Column *right, Column *restrict out) {
    bool is_swapped = kind == TERM_MORE || kind == TERM_AT_LEAST;
    const double *a = (is_swapped ? right : left)->numbers,
                 *b = (is_swapped ? left : right)->numbers;
    double if_equal = truth(kind == TERM_AT_MOST || kind == TERM_AT_LEAST);
    for (int i = 0; i < LANES; i++) { // In doubles, since a vector cannot mix widths.
        double answer = a[i] == b[i] ? if_equal : TERM_UNKNOWN;
        answer = a[i] < b[i] ? TERM_TRUE : answer;
        out->kinds[i] = (uint8_t)(a[i] > b[i] ? TERM_FALSE : answer);
    }
}

static void equate(bool wants_equal, const Column *left, const Column *right,
                   Column *restrict out) {
    for (int i = 0; i < LANES; i++) {
        const char *a = left->pointers[i], *b = right->pointers[i];
        if (left->kinds[i] == TERM_STRING && right->kinds[i] == TERM_STRING) {
            out->kinds[i] = truth((*a == *b && strcmp(a, b) == 0) == wants_equal);
            continue;
        }
        TermKind kind = kind_at(left, i), other = kind_at(right, i);
        bool is_equal =
            kind == other && (kind == TERM_NUMBER ? left->numbers[i] == right->numbers[i]
                                                  : kind != TERM_OBJECT || a == b);
        out->kinds[i] = kind == TERM_UNKNOWN || other == TERM_UNKNOWN
                            ? TERM_UNKNOWN
                            : truth(is_equal == wants_equal);
    }
}

static bool decides(TermKind left, bool is_and) {
    return (left == TERM_UNKNOWN) | (is_false(left) == is_and);
}

static void choose(bool is_and, const Column *left, const Column *right, Column *restrict out) {
    if (out->is_a_test) {
        for (int i = 0; i < LANES; i++) {
            uint8_t first = left->kinds[i], second = right->kinds[i];
            out->kinds[i] = decides(first, is_and) ? first : second;
        }
        return;
    }
    for (int i = 0; i < LANES; i++) {
        const Column *chosen = decides(kind_at(left, i), is_and) ? left : right;
        out->kinds[i] = chosen->kinds[i];
        out->numbers[i] = chosen->numbers[i];
        out->pointers[i] = chosen->pointers[i];
    }
}

static void look_up_names(TermKind kind, Scene *scene, const Column *holders,
                          Column *restrict out) {
    for (int i = 0; i < LANES; i++) {
        if (holders->kinds[i] != TERM_OBJECT) {
            out->kinds[i] = TERM_UNKNOWN;
            continue;
        }
        Object *object = (Object *)holders->pointers[i];
        Atom name = kind == TERM_ID      ? object->id
                    : kind == TERM_OWNER ? object_owner((Self){scene, object})
                                         : 0;
        out->pointers[i] = kind == TERM_TYPE ? object->type->name
                           : name            ? atoms_string(&scene->world->atoms, name)
                                             : NULL;
        out->kinds[i] = out->pointers[i] ? TERM_STRING : TERM_NIL;
    }
}

// For a term that has operands.
static void operate(const Term *term, Scene *scene, const Column *columns, Column *restrict out) {
    const Column *left = &columns[term->left], *right = &columns[term->right];
    TermKind kind = term->kind;
    if (kind == TERM_MEMBER) {
        for (int i = 0; i < LANES; i++) {
            const char *holder = left->pointers[i];
            out->numbers[i] = left->kinds[i] == TERM_OBJECT
                                  ? exact(*(const double *)(holder + term->offset))
                                  : NAN;
        }
    } else if (kind <= TERM_OWNER) {
        look_up_names(kind, scene, left, out);
    } else if (kind == TERM_NOT) {
        for (int i = 0; i < LANES; i++) {
            out->kinds[i] =
                kind_at(left, i) == TERM_UNKNOWN ? TERM_UNKNOWN : truth(is_false(kind_at(left, i)));
        }
    } else if (kind == TERM_OR || kind == TERM_AND) {
        choose(kind == TERM_AND, left, right, out);
    } else if (kind == TERM_EQUAL || kind == TERM_UNEQUAL) {
        equate(kind == TERM_EQUAL, left, right, out);
    } else if (kind >= TERM_LESS && kind <= TERM_AT_LEAST) {
        compare(kind, left, right, out);
    } else {
        calculate(kind, left->numbers, right->numbers, out->numbers);
    }
}

static void find_tests(const Formula *formula, Column *columns) {
    columns[formula->count - 1].is_a_test = true;
    for (uint32_t i = formula->count; i-- > 0;) {
        const Term *term = &formula->items[i];
        if (term->kind == TERM_AND || term->kind == TERM_OR) {
            columns[term->left].is_a_test = columns[term->right].is_a_test = columns[i].is_a_test;
        }
    }
}

// Gives every column its first values, which are final unless it `varies`.
static void prepare(const Formula *formula, const Sight *sight, uint32_t own, Column *columns) {
    for (uint32_t i = 0; i < formula->count; i++) {
        const Term *term = &formula->items[i];
        TermKind kind = term->kind;
        columns[i].is_a_test = false;
        columns[i].varies = kind == TERM_A || (kind >= TERM_MEMBER && columns[term->left].varies) ||
                            (kind >= TERM_OR && columns[term->right].varies);
        if (kind == TERM_OWN) {
            fill(&columns[i], TERM_OBJECT, NAN,
                 own == NO_INDEX ? NULL : &sight->scene->objects.items[own]);
        } else if (kind == TERM_PLAYER || kind == TERM_STRING) {
            fill(&columns[i], TERM_STRING, NAN,
                 kind == TERM_PLAYER ? sight->player_name : term->string);
        } else if (kind == TERM_A) {
            fill(&columns[i], TERM_OBJECT, NAN, sight->scene->objects.items);
        } else {
            fill(&columns[i], kind < TERM_A ? kind : TERM_UNKNOWN,
                 kind == TERM_NUMBER ? term->number : NAN, NULL);
        }
        if (kind >= TERM_MEMBER && !columns[i].varies) {
            operate(term, sight->scene, columns, &columns[i]);
        }
    }
}

static const uint8_t VERDICTS[] = {
    [TERM_UNKNOWN] = VERDICT_ASKED, [TERM_NIL] = VERDICT_HIDDEN,   [TERM_FALSE] = VERDICT_HIDDEN,
    [TERM_TRUE] = VERDICT_SHOWN,    [TERM_NUMBER] = VERDICT_SHOWN, [TERM_STRING] = VERDICT_SHOWN,
    [TERM_OBJECT] = VERDICT_SHOWN};

void formula_judge(const Formula *formula, Sight *sight, uint32_t own) {
    Column columns[FORMULA_TERMS_MAX];
    if (!formula->count) {
        return;
    }
    prepare(formula, sight, own, columns);
    find_tests(formula, columns);
    const Column *result = &columns[formula->count - 1];
    uint8_t *verdicts = sight->verdicts.items;
    for (uint32_t next = 0, end = sight->verdicts.count; next < end;) {
        uint32_t batch[LANES] = {0}, count = 0; // Lanes that are left over have any object.
        for (; count < LANES && next < end; next++) {
            batch[count] = next;
            count += verdicts[next] == VERDICT_ASKED;
        }
        for (uint32_t term = 0; term < formula->count; term++) {
            if (formula->items[term].kind == TERM_A) {
                for (int i = 0; i < LANES; i++) {
                    columns[term].pointers[i] = &sight->scene->objects.items[batch[i]];
                }
            } else if (columns[term].varies) {
                operate(&formula->items[term], sight->scene, columns, &columns[term]);
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            verdicts[batch[i]] = VERDICTS[result->kinds[i]];
        }
    }
}
