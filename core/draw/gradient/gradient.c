// Parses the gradients of CSS Images 3 and 4, but for calc() and colour spaces other than sRGB.
#include "core/draw/gradient/gradient.h"

#include "core/draw/css.h"

#include <math.h>
#include <string.h>

typedef struct Parser {
    const char *text, *at;
    CssGradient *out;
    Error *err;
} Parser;

static bool expected(Parser *parser, const char *what) {
    css_skip_space(&parser->at);
    if (!*parser->at) {
        return error_set(parser->err, ERROR_VALUE, "the gradient ends where it needs %s", what);
    }
    return error_set(parser->err, ERROR_VALUE, "at character %td of the gradient, expected %s",
                     parser->at - parser->text + 1, what);
}

static bool take_word(Parser *parser, const char *word) {
    return css_take_word(&parser->at, word);
}

// The index in `words`, which ends with NULL, or -1.
static int take_one_of(Parser *parser, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (take_word(parser, words[i])) {
            return i;
        }
    }
    return -1;
}

// A number with this unit; or 0, which needs none.
static bool take_measure(Parser *parser, const char *unit, double *number) {
    const char *at = parser->at;
    double read;
    if (!css_take_number(&at, &read) ||
        !(css_take_unit(&at, unit) || (read == 0 && strchr(" \t\n\r\f,)", *at)))) {
        return false;
    }
    *number = fmin(fmax(read, -1e9), 1e9);
    parser->at = at;
    return true;
}

static bool take_angle(Parser *parser, double *degrees) {
    return css_take_angle(&parser->at, degrees) || take_measure(parser, "deg", degrees);
}

static bool take_length(Parser *parser, CssLength *length) {
    double number;
    if (take_measure(parser, "px", &number)) {
        *length = (CssLength){.pixels = number};
    } else if (take_measure(parser, "%", &number)) {
        *length = (CssLength){.share = number / 100};
    } else {
        return false;
    }
    return true;
}

typedef enum Side { SIDE_LEFT, SIDE_RIGHT, SIDE_TOP, SIDE_BOTTOM, SIDE_CENTER } Side;
static const char *const SIDES[] = {"left", "right", "top", "bottom", "center", NULL};

static bool read_direction(Parser *parser) {
    int *toward[] = {&parser->out->to_x, &parser->out->to_y};
    for (;;) {
        const char *before = parser->at;
        int side = take_one_of(parser, SIDES);
        if (side < 0 && (*toward[0] || *toward[1])) {
            return true;
        }
        if (side < 0 || side == SIDE_CENTER || *toward[side / 2]) {
            parser->at = before;
            return expected(parser, "a side or a corner, such as \"right\" or \"top left\"");
        }
        *toward[side / 2] = side % 2 ? 1 : -1;
    }
}

// One word or length of a position.
typedef struct Term {
    int side; // -1 for a length.
    CssLength length;
} Term;

static bool is_on_axis(Term term, int axis) {
    return term.side < 0 || term.side == SIDE_CENTER || term.side / 2 == axis;
}

// Makes one term of "right 10px".
static Term offset_from(Term side, Term offset) {
    CssLength by = offset.length;
    return (Term){side.side, side.side % 2 ? (CssLength){1 - by.share, -by.pixels} : by};
}

static bool read_position(Parser *parser) {
    const char *start = parser->at;
    Term terms[4] = {[1] = {SIDE_CENTER, {.share = 0.5}}};
    int count = 0;
    for (; count < 4; count++) {
        int side = take_one_of(parser, SIDES);
        CssLength length = {.share = side == SIDE_CENTER ? 0.5 : side % 2};
        if (side < 0 && !take_length(parser, &length)) {
            break;
        }
        terms[count] = (Term){side, length};
    }
    bool has_offsets = count == 4 && terms[0].side >= 0 && terms[1].side < 0 &&
                       terms[2].side >= 0 && terms[3].side < 0;
    Term x = has_offsets ? offset_from(terms[0], terms[1]) : terms[0];
    Term y = has_offsets ? offset_from(terms[2], terms[3]) : terms[1];
    bool is_swapped = !is_on_axis(x, 0) || !is_on_axis(y, 1);
    if (!(count == 1 || count == 2 || has_offsets) || !is_on_axis(x, is_swapped) ||
        !is_on_axis(y, !is_swapped)) {
        parser->at = start;
        return expected(parser, "a position, such as \"top left\" or \"30% 40%\"");
    }
    parser->out->centre[is_swapped] = x.length;
    parser->out->centre[!is_swapped] = y.length;
    return true;
}

static bool read_ending_shape(Parser *parser) {
    static const char *const SHAPES[] = {"ellipse", "circle", NULL};
    static const char *const EXTENTS[] = {"farthest-corner", "farthest-side", "closest-corner",
                                          "closest-side", NULL};
    CssGradient *out = parser->out;
    const char *start = parser->at;
    int shape = take_one_of(parser, SHAPES), extent = take_one_of(parser, EXTENTS), radii = 0;
    bool is_negative = false;
    for (; extent < 0 && radii < 2 && take_length(parser, &out->radii[radii]); radii++) {
        is_negative |= out->radii[radii].share + out->radii[radii].pixels < 0;
    }
    shape = shape < 0 ? take_one_of(parser, SHAPES) : shape;
    out->is_circle = shape < 0 ? radii == 1 : shape;
    out->extent = radii ? EXTENT_GIVEN : extent < 0 ? EXTENT_FARTHEST_CORNER : (RadialExtent)extent;
    if (is_negative ||
        (radii && (out->is_circle ? radii == 2 || out->radii[0].share : radii == 1))) {
        parser->at = start;
        return expected(parser, "a circle's radius in px, or an ellipse's two radii");
    }
    return true;
}

static bool read_color_space(Parser *parser) {
    return !take_word(parser, "in") || take_word(parser, "srgb") ||
           expected(parser, "\"srgb\", the only space that colours are mixed in");
}

// What comes before the stops, if anything does.
static bool read_geometry(Parser *parser) {
    CssGradient *out = parser->out;
    const char *start = parser->at;
    bool ok = read_color_space(parser);
    if (out->shape == GRADIENT_LINEAR) {
        out->angle = 180;
        ok = ok && (take_angle(parser, &out->angle) || !take_word(parser, "to") ||
                    read_direction(parser));
    } else {
        ok = ok && (out->shape == GRADIENT_RADIAL
                        ? read_ending_shape(parser)
                        : !take_word(parser, "from") || take_angle(parser, &out->angle) ||
                              expected(parser, "an angle, such as \"90deg\""));
        ok = ok && (!take_word(parser, "at") || read_position(parser));
    }
    return ok && read_color_space(parser) &&
           (parser->at == start || css_take_sign(&parser->at, ',') || expected(parser, "a comma"));
}

static bool take_color(Parser *parser, Color *color) {
    css_skip_space(&parser->at);
    char text[128];
    size_t length = strcspn(parser->at, " \t\n\r\f,()");
    if (parser->at[length] == '(') {
        length += strcspn(parser->at + length, ")");
        length += parser->at[length] == ')';
    }
    if (length >= sizeof text) {
        return false;
    }
    memcpy(text, parser->at, length);
    text[length] = '\0';
    bool found = color_parse(text, color);
    parser->at += found ? length : 0;
    return found;
}

static bool take_place(Parser *parser, CssLength *place) {
    if (parser->out->shape != GRADIENT_CONIC) {
        return take_length(parser, place);
    }
    double number = 0;
    bool is_angle = take_angle(parser, &number);
    if (!is_angle && !take_measure(parser, "%", &number)) {
        return false;
    }
    *place = (CssLength){.share = number / (is_angle ? 360 : 100)};
    return true;
}

static bool add_stop(Parser *parser, ColorStop stop) {
    if (parser->out->stop_count == GRADIENT_STOPS_MAX) {
        return error_set(parser->err, ERROR_VALUE, "a gradient has at most %d stops",
                         GRADIENT_STOPS_MAX);
    }
    parser->out->stops[parser->out->stop_count++] = stop;
    return true;
}

static bool read_stops(Parser *parser) {
    bool needs_color = true;
    do {
        ColorStop stop = {0};
        stop.is_hint = !take_color(parser, &stop.color);
        if (stop.is_hint && (needs_color || !take_place(parser, &stop.place))) {
            return expected(parser, "a colour such as #rrggbb, rgb(...), hsl(...) or teal");
        }
        needs_color = stop.is_hint;
        stop.is_placed = stop.is_hint || take_place(parser, &stop.place);
        if (!add_stop(parser, stop) ||
            (!stop.is_hint && take_place(parser, &stop.place) && !add_stop(parser, stop))) {
            return false;
        }
    } while (css_take_sign(&parser->at, ','));
    return (!needs_color || expected(parser, "a last colour")) &&
           (css_take_sign(&parser->at, ')') ||
            expected(parser, "a place such as \"50%\", a comma or \")\""));
}

bool gradient_is_meant(const char *text) {
    return strcasestr(text, "gradient") != NULL;
}

bool gradient_parse(const char *text, CssGradient *gradient, Error *err) {
    static const char *const NAMES[] = {"linear-gradient",
                                        "radial-gradient",
                                        "conic-gradient",
                                        "repeating-linear-gradient",
                                        "repeating-radial-gradient",
                                        "repeating-conic-gradient",
                                        NULL};
    enum { SHAPES = GRADIENT_CONIC + 1 };
    Parser parser = {text, text, gradient, err};
    memset(gradient, 0, offsetof(CssGradient, stops));
    gradient->centre[0].share = gradient->centre[1].share = 0.5;
    int name = take_one_of(&parser, NAMES);
    if (name < 0 || !css_take_sign(&parser.at, '(')) {
        return expected(&parser,
                        "linear-gradient(...), radial-gradient(...) or conic-gradient(...)");
    }
    gradient->shape = (GradientShape)(name % SHAPES);
    gradient->repeats = name >= SHAPES;
    if (!read_geometry(&parser) || !read_stops(&parser)) {
        return false;
    }
    css_take_sign(&parser.at, ';'); // It comes along when a gradient is copied from a style sheet.
    css_skip_space(&parser.at);
    return !*parser.at ||
           expected(&parser, "no more: for several gradients, stack several objects");
}

bool gradient_is_opaque(const CssGradient *gradient) {
    for (int i = 0; i < gradient->stop_count; i++) {
        if (!gradient->stops[i].is_hint && gradient->stops[i].color < COLOR_BLACK) {
            return false;
        }
    }
    return true;
}
