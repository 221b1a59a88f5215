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
static inline double exact(double value) {
    return fabs(value) < 0x1p53 ? value : NAN;
}

static inline Term number(double value) {
    return (Term){.kind = isnan(exact(value)) ? TERM_UNKNOWN : TERM_NUMBER, .number = value};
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

static inline double member(const Object *object, const Term *term) {
    return *(const double *)((const char *)object + term->offset);
}

static Term operate(const Evaluation *evaluation, const Term *term);
static double calculate(const Evaluation *evaluation, const Term *term);

static inline Term evaluate(const Evaluation *evaluation, uint8_t index) {
    const Term *term = &evaluation->terms[index];
    return term->kind < TERM_A ? *term : operate(evaluation, term);
}

// The value of a term that must be a number. NaN stands for any other, and for an unknown one.
__attribute__((always_inline)) static inline double number_at(const Evaluation *evaluation,
                                                              uint8_t index) {
    const Term *term = &evaluation->terms[index];
    if (term->kind == TERM_NUMBER) {
        return term->number;
    }
    return term->kind == TERM_MEMBER && evaluation->terms[term->left].kind == TERM_A
               ? exact(member(evaluation->a, term))
               : calculate(evaluation, term);
}

static double calculate(const Evaluation *evaluation, const Term *term) {
    bool is_unary = term->kind >= TERM_NEGATE && term->kind <= TERM_FLOOR;
    if (!is_unary && term->kind < TERM_ADD) {
        Term value = term->kind < TERM_A ? *term : operate(evaluation, term);
        return value.kind == TERM_NUMBER ? value.number : NAN;
    }
    double a = number_at(evaluation, term->left),
           b = is_unary ? 0 : number_at(evaluation, term->right);
    switch (term->kind) {
    case TERM_NEGATE:
        return -a;
    case TERM_ABS:
        return fabs(a);
    case TERM_SQRT:
        return sqrt(a);
    case TERM_FLOOR:
        return floor(a);
    case TERM_ADD:
        return exact(a + b);
    case TERM_SUBTRACT:
        return exact(a - b);
    case TERM_MULTIPLY:
        return exact(a * b);
    case TERM_DIVIDE:
        return b != 0 ? exact(a / b) : NAN;
    case TERM_POWER:
        return b == 2 ? exact(a * a) : NAN; // Lua squares so too.
    default:
        return isunordered(a, b) ? NAN : (b < a) == (term->kind == TERM_MIN) ? b : a;
    }
}

static Term compare(const Evaluation *evaluation, const Term *term) {
    double a = number_at(evaluation, term->left), b = number_at(evaluation, term->right);
    TermKind kind = term->kind;
    return isunordered(a, b) ? UNKNOWN
                             : truth(kind == TERM_LESS      ? a < b
                                     : kind == TERM_AT_MOST ? a <= b
                                     : kind == TERM_MORE    ? a > b
                                                            : a >= b);
}

static Term look_up(const Evaluation *evaluation, const Term *term) {
    Term holder = evaluate(evaluation, term->left);
    if (holder.kind != TERM_OBJECT) {
        return UNKNOWN;
    }
    Scene *scene = evaluation->scene;
    return term->kind == TERM_MEMBER ? number(member(holder.object, term))
           : term->kind == TERM_TYPE
               ? string(holder.object->type->name)
               : name(scene, term->kind == TERM_ID ? holder.object->id
                                                   : object_owner((Self){scene, holder.object}));
}

static Term operate(const Evaluation *evaluation, const Term *term) {
    TermKind kind = term->kind;
    if (kind >= TERM_LESS && kind <= TERM_AT_LEAST) {
        return compare(evaluation, term);
    }
    if (kind >= TERM_ADD || (kind >= TERM_NEGATE && kind <= TERM_FLOOR)) {
        return number(calculate(evaluation, term));
    }
    if (kind <= TERM_OWNER) {
        return kind == TERM_A ? (Term){.kind = TERM_OBJECT, .object = evaluation->a}
                              : look_up(evaluation, term);
    }
    Term left = evaluate(evaluation, term->left);
    if (left.kind == TERM_UNKNOWN || kind == TERM_NOT) {
        return left.kind == TERM_UNKNOWN ? left : truth(is_false(left));
    }
    if (kind == TERM_OR || kind == TERM_AND) {
        return is_false(left) == (kind == TERM_AND) ? left : evaluate(evaluation, term->right);
    }
    Term right = evaluate(evaluation, term->right);
    return right.kind == TERM_UNKNOWN ? right
                                      : truth(are_equal(left, right) == (kind == TERM_EQUAL));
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
    Evaluation evaluation = {.scene = sight->scene, .a = sight->scene->objects.items};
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
