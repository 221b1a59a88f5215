#include "core/model/specs.h"

#include <stdlib.h>

const char *const TRANSITION_TYPES[] = {"crossfade", "slide", NULL};
const char *const SLIDE_SIDES[] = {"right", "left", "up", "down", NULL};

double operator_apply(Operator op, double current, double operand) {
    switch (op) {
    case OP_ADD:
        return current + operand;
    case OP_SUBTRACT:
        return current - operand;
    case OP_MULTIPLY:
        return current * operand;
    case OP_DIVIDE:
        return current / operand;
    default:
        return operand;
    }
}

bool operator_parse(const char *text, Operator *op, double *operand) {
    static const char SIGNS[] = "+-*/";
    const char *sign = text[0] ? strchr(SIGNS, text[0]) : NULL;
    if (!sign || text[1] != '=' || text[2 + strspn(text + 2, " +-.0123456789eE")]) {
        return false;
    }
    char *end;
    *op = (Operator)(OP_ADD + (sign - SIGNS));
    *operand = strtod(text + 2, &end);
    return end != text + 2 && !end[strspn(end, " ")] && isfinite(*operand);
}
