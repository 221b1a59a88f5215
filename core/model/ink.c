#include "core/model/ink.h"

#include "core/draw/gradient/gradient.h"

static bool read_ink(const Property *property, const Value *value, const Path *path,
                     Reading *reading, double *out) {
    if (value->type != VALUE_STRING || !gradient_is_meant(value->string)) {
        return KIND_COLOR.read(property, value, path, reading, out);
    }
    CssGradient gradient;
    Error err;
    if (!gradient_parse(value->string, &gradient, &err)) {
        return errors_push_at(reading->errors, path, &err);
    }
    double atom = 0;
    bool ok = KIND_TEXT.read(property, value, path, reading, &atom);
    *out = ok ? -atom : 0;
    return ok;
}

static bool show_ink(const Property *property, double value, const Showing *showing, Value *out) {
    return value < 0 ? KIND_TEXT.show(property, ink_gradient(value), showing, out)
                     : KIND_COLOR.show(property, value, showing, out);
}

const Kind KIND_INK = {"paint", STORE_INK, MIX_COLOR, read_ink, show_ink};
