// The fractal as an object: what its properties do beyond those of any generated texture.
#include "core/base/maths.h"
#include "core/objects/generated.h"
#include "core/objects/textures/decimal.h"
#include "core/objects/textures/escape.h"
#include "core/objects/textures/fractal.h"
#include "core/objects/types.h"

#include <stdlib.h>

// A centre that is given as a string is read as this plus the string's atom, far above any centre,
// so that the setter can tell.
#define WRITTEN_DIGITS 0x1p40

// The burning ship is iterated in doubles alone, which resolve the widest texture down to here.
enum { BURNING_SHIP_ZOOM_MAX = 12 };

static double load(Self self, int index) {
    return property_load(generated_row(self.object->type, index), self_own(self));
}

static void store(Self self, int index, double value) {
    property_store(generated_row(self.object->type, index), self_own(self), value);
}

// The atom of a centre's digits holds its text, padded with NULs to whole colours.
static bool intern_digits(Reading *reading, const Value *text, double *out) {
    char padded[DECIMAL_TEXT_MAX + sizeof(Color)] = {0};
    memcpy(padded, text->string, text->count);
    return reading_intern(reading, padded, (text->count / sizeof(Color) + 1) * sizeof(Color), out);
}

static bool read_centre(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    Decimal decimal;
    if (value->type == VALUE_NUMBER) {
        return reading_number(reading, value, path, property->min, property->max, out);
    }
    if (value->type != VALUE_STRING || !decimal_parse(value->string, value->count, &decimal)) {
        return reading_expected(
            reading, path, "a number, or a string of up to 400 digits such as \"-0.75\"", value);
    }
    Value nearest = value_number(strtod(value->string, NULL));
    bool ok = reading_number(reading, &nearest, path, property->min, property->max, out) &&
              intern_digits(reading, value, out);
    *out = ok ? *out + WRITTEN_DIGITS : 0;
    return ok;
}

// Null while it is not given, although a tween would start from 0.
static bool show_optional(const Property *property, double value, const Showing *showing,
                          Value *out) {
    (void)value;
    return kind_show_number(property, property_load(property, self_own(showing->self)), showing,
                            out);
}

// A centre's row is followed by that of its digits.
static bool show_centre(const Property *property, double value, const Showing *showing,
                        Value *out) {
    Atom digits = (Atom)property_load(property + 1, self_own(showing->self));
    if (!digits) {
        return show_optional(property, value, showing, out);
    }
    *out = value_string(atoms_string(showing->atoms, digits));
    return true;
}

const Kind KIND_CENTRE = {"centre", STORE_DOUBLE, MIX_NUMBER, read_centre, show_centre};
static const Kind KIND_ZOOM = {"zoomLog10", STORE_DOUBLE, MIX_NUMBER, kind_read_number,
                               show_optional};

static double load_or_zero(Self self, int index) {
    return isnan(load(self, index)) ? 0 : load(self, index);
}

static double get_re(Self self) {
    return load_or_zero(self, FRACTAL_CENTER_RE);
}

static double get_im(Self self) {
    return load_or_zero(self, FRACTAL_CENTER_IM);
}

static double get_zoom(Self self) {
    return load_or_zero(self, FRACTAL_ZOOM);
}

static bool set_centre(Self self, int index, double value) {
    Atom digits = value >= WRITTEN_DIGITS ? (Atom)(value - WRITTEN_DIGITS) : 0;
    store(self, index,
          digits ? strtod(atoms_string(&self.scene->world->atoms, digits), NULL) : value);
    store(self, index + 1, digits);
    return true;
}

static bool set_re(Self self, double value, Error *err) {
    (void)err;
    return set_centre(self, FRACTAL_CENTER_RE, value);
}

static bool set_im(Self self, double value, Error *err) {
    (void)err;
    return set_centre(self, FRACTAL_CENTER_IM, value);
}

static bool set_depth(Self self, double kind, double zoom, Error *err) {
    if (kind == ESCAPE_BURNING_SHIP && zoom > BURNING_SHIP_ZOOM_MAX) {
        return error_set(err, ERROR_VALUE,
                         "a burningShip's zoomLog10 is at most %d, got %g: only mandelbrot and "
                         "julia go deeper",
                         BURNING_SHIP_ZOOM_MAX, zoom);
    }
    store(self, FRACTAL_KIND, kind);
    store(self, FRACTAL_ZOOM, zoom);
    return true;
}

static bool set_zoom(Self self, double zoom, Error *err) {
    return set_depth(self, load(self, FRACTAL_KIND), zoom, err);
}

static bool set_kind(Self self, double kind, Error *err) {
    return set_depth(self, kind, load(self, FRACTAL_ZOOM), err);
}

// With `resolution: "output"`, gives the texture a texel for each pixel that it is shown on.
static void fit_to_output(Self self, Size shown, FlipbookParams *params, FlipbookValue *values) {
    if (values[FRACTAL_RESOLUTION].number != FRACTAL_RESOLUTION_OUTPUT) {
        return;
    }
    const Limits *limits = world_limits(self.scene->world);
    double width = maths_clamp(floor(shown.width + 0.5), 1, (double)limits->image_side);
    double height = maths_clamp(floor(shown.height + 0.5), 1, (double)limits->image_side);
    double share = maths_min(sqrt((double)limits->image_pixels / (width * height)), 1);
    width = maths_max(floor(width * share), 1);
    height = maths_max(floor(height * share), 1);
    values[FRACTAL_TEXEL_ASPECT].number = params->height * width / (params->width * height);
    params->width = (int)width;
    params->height = (int)height;
}

static void complete_row(Property *row, const Kind *kind, double (*get)(Self),
                         bool (*set)(Self, double, Error *)) {
    row->kind = kind;
    row->get = get;
    row->set = set;
}

ObjectType *fractal_type_create(Error *err) {
    Property *rows;
    ObjectType *type = generated_type_extend(&FRACTAL_TEXTURE.texture, fit_to_output, &rows, err);
    if (type) {
        complete_row(&rows[FRACTAL_CENTER_RE], &KIND_CENTRE, get_re, set_re);
        complete_row(&rows[FRACTAL_CENTER_IM], &KIND_CENTRE, get_im, set_im);
        complete_row(&rows[FRACTAL_ZOOM], &KIND_ZOOM, get_zoom, set_zoom);
        rows[FRACTAL_KIND].set = set_kind;
        rows[FRACTAL_DIGITS_RE].flags = rows[FRACTAL_DIGITS_IM].flags = PROPERTY_INTERNAL;
        rows[FRACTAL_TEXEL_ASPECT].flags = PROPERTY_INTERNAL;
    }
    return type;
}
