#include "core/sim/script/formula.h"

typedef struct Evaluation {
    Term terms[FORMULA_TERMS_MAX]; // Those that do not depend on `a` have become their values.
    Scene *scene;
    Object *a;
} Evaluation;

static const Term UNKNOWN = {.kind = TERM_UNKNOWN};

static inline Term truth(bool is_true) {
    return (Term){.kind = is_true ? TERM_TRUE : TERM_FALSE};
}

// Lua has integers, and these agree with doubles only below 2^53.
static inline Term number(double value) {
    return (Term){.kind = fabs(value) < 0x1p53 ? TERM_NUMBER : TERM_UNKNOWN, .number = value};
}

static Term string(const char *text) {
    return (Term){.kind = text ? TERM_STRING : TERM_NIL, .string = text};
}

static Term name(const Scene *scene, Atom atom) {
    return string(atom ? atoms_string(&scene->world->atoms, atom) : NULL);
}

static inline bool is_false(Term value) {
    return value.kind == TERM_NIL || value.kind == TERM_FALSE;
}

static inline bool are_equal(Term a, Term b) {
    return a.kind == b.kind &&
           (a.kind == TERM_NUMBER   ? a.number == b.number
            : a.kind == TERM_STRING ? *a.string == *b.string && strcmp(a.string, b.string) == 0
                                    : a.kind != TERM_OBJECT || a.object == b.object);
}

static inline Term calculate(TermKind kind, double a, double b) {
    switch (kind) {
    case TERM_NEGATE:
        return number(-a);
    case TERM_ABS:
        return number(fabs(a));
    case TERM_SQRT:
        return number(sqrt(a));
    case TERM_FLOOR:
        return number(floor(a));
    case TERM_LESS:
        return truth(a < b);
    case TERM_AT_MOST:
        return truth(a <= b);
    case TERM_MORE:
        return truth(a > b);
    case TERM_AT_LEAST:
        return truth(a >= b);
    case TERM_ADD:
        return number(a + b);
    case TERM_SUBTRACT:
        return number(a - b);
    case TERM_MULTIPLY:
        return number(a * b);
    case TERM_DIVIDE:
        return b != 0 ? number(a / b) : UNKNOWN;
    case TERM_POWER:
        return b == 2 ? number(a * a) : UNKNOWN; // Lua squares so too.
    case TERM_MIN:
        return number(b < a ? b : a);
    case TERM_MAX:
        return number(b > a ? b : a);
    default:
        return UNKNOWN;
    }
}

static inline Term member_of(const Evaluation *evaluation, const Term *term, Object *object) {
    switch (term->kind) {
    case TERM_MEMBER:
        return number(*(const double *)((const char *)object + term->offset));
    case TERM_TYPE:
        return string(object->type->name);
    case TERM_ID:
        return name(evaluation->scene, object->id);
    default:
        return name(evaluation->scene, object_owner((Self){evaluation->scene, object}));
    }
}

static Term operate(const Evaluation *evaluation, const Term *term);

// The leaves take no call.
__attribute__((always_inline)) static inline Term evaluate(const Evaluation *evaluation,
                                                           uint8_t index) {
    const Term *term = &evaluation->terms[index];
    if (term->kind < TERM_A) {
        return *term;
    }
    if (term->kind >= TERM_MEMBER && term->kind <= TERM_OWNER &&
        evaluation->terms[term->left].kind == TERM_A) {
        return member_of(evaluation, term, evaluation->a);
    }
    return operate(evaluation, term);
}

static Term operate(const Evaluation *evaluation, const Term *term) {
    TermKind kind = term->kind;
    if (kind == TERM_A) {
        return (Term){.kind = TERM_OBJECT, .object = evaluation->a};
    }
    Term left = evaluate(evaluation, term->left);
    if (left.kind == TERM_UNKNOWN) {
        return left;
    }
    if (kind == TERM_OR || kind == TERM_AND) {
        return is_false(left) == (kind == TERM_AND) ? left : evaluate(evaluation, term->right);
    }
    if (kind <= TERM_OWNER) {
        return left.kind == TERM_OBJECT ? member_of(evaluation, term, left.object) : UNKNOWN;
    }
    if (kind == TERM_NOT) {
        return truth(is_false(left));
    }
    Term right = kind > TERM_AND ? evaluate(evaluation, term->right) : left;
    if (kind == TERM_EQUAL || kind == TERM_UNEQUAL) {
        return right.kind == TERM_UNKNOWN ? right
                                          : truth(are_equal(left, right) == (kind == TERM_EQUAL));
    }
    return left.kind == TERM_NUMBER && right.kind == TERM_NUMBER
               ? calculate(kind, left.number, right.number)
               : UNKNOWN;
}

// Works out, once for the reader, all that does not depend on `a`.
static void specialise(Evaluation *evaluation, const Formula *formula, const Sight *sight,
                       uint32_t own) {
    Term *terms = evaluation->terms;
    for (uint32_t i = 0; i < formula->count; i++) {
        Term term = formula->items[i];
        if (term.kind == TERM_OWN) {
            term = own == NO_INDEX
                       ? string(NULL)
                       : (Term){.kind = TERM_OBJECT, .object = &sight->scene->objects.items[own]};
        } else if (term.kind == TERM_PLAYER) {
            term = string(sight->player_name);
        } else if (term.kind >= TERM_MEMBER && terms[term.left].kind < TERM_A) {
            Term left = terms[term.left];
            if (term.kind == TERM_OR || term.kind == TERM_AND) {
                bool decides =
                    left.kind == TERM_UNKNOWN || is_false(left) == (term.kind == TERM_AND);
                term = decides ? left : terms[term.right];
            } else if (term.kind < TERM_OR || terms[term.right].kind < TERM_A) {
                term = operate(evaluation, &term);
            }
        }
        terms[i] = term;
    }
}

void formula_judge(const Formula *formula, Sight *sight, uint32_t own) {
    Evaluation evaluation = {.scene = sight->scene};
    specialise(&evaluation, formula, sight, own);
    uint8_t *verdicts = sight->verdicts.items;
    for (uint32_t i = 0, end = formula->count ? sight->verdicts.count : 0; i < end; i++) {
        if (verdicts[i] == VERDICT_ASKED) {
            evaluation.a = &sight->scene->objects.items[i];
            Term value = evaluate(&evaluation, (uint8_t)(formula->count - 1));
            verdicts[i] = value.kind == TERM_UNKNOWN ? VERDICT_ASKED
                          : is_false(value)          ? VERDICT_HIDDEN
                                                     : VERDICT_SHOWN;
        }
    }
}
