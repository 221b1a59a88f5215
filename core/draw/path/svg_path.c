#include "core/draw/path/svg_path.h"

#include "core/base/maths.h"
#include "core/draw/css.h"

#include <math.h>
#include <string.h>

static const double FARTHEST = 1e15; // For a number, so that no sum or square overflows.

typedef struct PathParser {
    const char *text, *at;
    PathSteps *steps;
    Error *err;
    Point pen, start; // Where the path stands, and where its subpath began.
    Point control;    // The last one of the command before, which S and T mirror.
    char previous;    // That command, in upper case.
} PathParser;

static bool expected(PathParser *parser, const char *what) {
    css_skip_space(&parser->at);
    if (!*parser->at) {
        return error_set(parser->err, ERROR_VALUE, "the path ends where it needs %s", what);
    }
    return error_set(parser->err, ERROR_VALUE, "at character %td of the path, expected %s",
                     parser->at - parser->text + 1, what);
}

static bool add_step(PathParser *parser, PathStep step) {
    if (parser->steps->count == PATH_STEPS_MAX) {
        return error_set(parser->err, ERROR_VALUE, "a path has at most %d lines and curves",
                         PATH_STEPS_MAX);
    }
    parser->pen = step.to;
    return ARRAY_PUSH(parser->steps, step) || error_no_memory(parser->err);
}

static bool add_straight(PathParser *parser, PathVerb verb, Point to) {
    return add_step(parser, (PathStep){.verb = verb, .to = to});
}

static bool add_cubic(PathParser *parser, Point first, Point second, Point to) {
    parser->control = second;
    return add_step(parser, (PathStep){VERB_CUBIC, to, {first, second}});
}

static bool add_quadratic(PathParser *parser, Point control, Point to) {
    bool ok = add_cubic(parser, point_between(parser->pen, control, 2.0 / 3),
                        point_between(to, control, 2.0 / 3), to);
    parser->control = control;
    return ok;
}

// Goes round the unit circle, which `ellipse` puts in its place, by eighths of a turn at most.
static bool add_sweep(PathParser *parser, const Affine *ellipse, Point from, double angle,
                      Point to) {
    int pieces = (int)maths_clamp(ceil(fabs(angle) / (MATHS_PI / 4) - 1e-9), 1, 8);
    double reach = 4.0 / 3 * maths_sin(angle / pieces / 4) / maths_cos(angle / pieces / 4);
    Affine turn = affine_place(0, 0, angle / pieces, 1, 1);
    bool ok = true;
    for (int i = 1; ok && i <= pieces; i++) {
        Point next = affine_apply(&turn, from);
        Point first = {from.x - from.y * reach, from.y + from.x * reach};
        Point second = {next.x + next.y * reach, next.y - next.x * reach};
        ok = add_cubic(parser, affine_apply(ellipse, first), affine_apply(ellipse, second),
                       i < pieces ? affine_apply(ellipse, next) : to);
        from = next;
    }
    return ok;
}

// `numbers` are the two radii, the ellipse's angle, and the flags for a large and a clockwise arc.
static bool add_arc(PathParser *parser, const double *numbers, Point to) {
    Point from = parser->pen, middle = point_between(from, to, 0.5);
    if (from.x == to.x && from.y == to.y) {
        return true;
    }
    Affine ellipse = affine_place(middle.x, middle.y, maths_radians(fmod(numbers[2], 360)),
                                  fabs(numbers[0]), fabs(numbers[1]));
    // Where the ellipse is a unit circle, the chord runs from `end` to its negative.
    Affine back;
    Point end = affine_invert(&ellipse, &back) ? affine_apply(&back, from) : (Point){0};
    double half = sqrt(end.x * end.x + end.y * end.y);
    if (!(half > 1 / FARTHEST && half < FARTHEST)) {
        return add_straight(parser, VERB_LINE, to);
    }
    if (half > 1) { // Radii that are too small grow until they reach.
        ellipse = affine_multiply(&ellipse, &(Affine){.a = half, .d = half});
        end = (Point){end.x / half, end.y / half};
        half = 1;
    }
    bool is_large = numbers[3] != 0, is_clockwise = numbers[4] != 0;
    double rise = sqrt(1 - half * half), side = (is_large == is_clockwise ? -rise : rise) / half;
    Point centre = {end.y * side, -end.x * side};
    double small = 2 * maths_atan2(half, rise), angle = is_large ? 2 * MATHS_PI - small : small;
    affine_shift(&ellipse, centre.x, centre.y);
    return add_sweep(parser, &ellipse, (Point){end.x - centre.x, end.y - centre.y},
                     is_clockwise ? angle : -angle, to);
}

// A letter for each of a command's numbers: x, y, another number, or a flag. NULL for no command.
static const char *arguments_of(char command) {
    static const char COMMANDS[] = "MLTHVCSQAZ";
    static const char *const ARGUMENTS[] = {"xy",     "xy",   "xy",   "x",       "y",
                                            "xyxyxy", "xyxy", "xyxy", "nnnffxy", ""};
    const char *found = command ? strchr(COMMANDS, command) : NULL;
    return found ? ARGUMENTS[found - COMMANDS] : NULL;
}

static bool read_numbers(PathParser *parser, const char *arguments, Point zero, double *numbers) {
    for (size_t i = 0; arguments[i]; i++) {
        if (i > 0) {
            css_take_sign(&parser->at, ',');
        }
        const char *before = parser->at;
        if (arguments[i] == 'f') { // One digit, which the next number may follow at once.
            numbers[i] = css_take_sign(&parser->at, '1');
            if (numbers[i] == 0 && !css_take_sign(&parser->at, '0')) {
                return expected(parser, "an arc's flag: 0 or 1");
            }
        } else if (!css_take_number(&parser->at, &numbers[i])) {
            return expected(parser, "a number");
        } else if (fabs(numbers[i]) > FARTHEST) {
            parser->at = before;
            return expected(parser, "a number within 1e15");
        }
        numbers[i] += arguments[i] == 'x' ? zero.x : arguments[i] == 'y' ? zero.y : 0;
    }
    return true;
}

// The control point that goes on smoothly from the command before, if that is one of `curves`.
static Point mirrored(const PathParser *parser, const char *curves) {
    return strchr(curves, parser->previous) ? point_between(parser->control, parser->pen, 2)
                                            : parser->pen;
}

static bool obey(PathParser *parser, char command, const double *n) {
    Point first = {n[0], n[1]}, second = {n[2], n[3]};
    if (parser->previous == 'Z' && command != 'M' &&
        !add_straight(parser, VERB_MOVE, parser->start)) {
        return false;
    }
    switch (command) {
    case 'M':
        parser->start = first;
        return add_straight(parser, VERB_MOVE, first);
    case 'L':
        return add_straight(parser, VERB_LINE, first);
    case 'H':
        return add_straight(parser, VERB_LINE, (Point){n[0], parser->pen.y});
    case 'V':
        return add_straight(parser, VERB_LINE, (Point){parser->pen.x, n[0]});
    case 'C':
        return add_cubic(parser, first, second, (Point){n[4], n[5]});
    case 'S':
        return add_cubic(parser, mirrored(parser, "CS"), first, second);
    case 'Q':
        return add_quadratic(parser, first, second);
    case 'T':
        return add_quadratic(parser, mirrored(parser, "QT"), first);
    case 'A':
        return add_arc(parser, n, (Point){n[5], n[6]});
    default:
        return add_straight(parser, VERB_CLOSE, parser->start);
    }
}

bool svg_path_parse(const char *text, PathSteps *steps, Error *err) {
    PathParser parser = {.text = text, .at = text, .steps = steps, .err = err};
    bool is_relative = false;
    for (css_skip_space(&parser.at); *parser.at; css_skip_space(&parser.at)) {
        char command = (char)(*parser.at & ~32);
        if (!parser.previous && command != 'M') {
            return expected(&parser, "\"M\": path data begins as \"M0 0 L10 10\" does");
        }
        if (arguments_of(command)) {
            is_relative = *parser.at++ != command;
        } else if (parser.previous != 'Z' && strchr("0123456789+-.", *parser.at)) {
            command = (char)(parser.previous == 'M' ? 'L' : parser.previous);
        } else {
            return expected(&parser, "a command: M, L, H, V, C, S, Q, T, A or Z");
        }
        double numbers[7] = {0};
        if (!read_numbers(&parser, arguments_of(command), is_relative ? parser.pen : (Point){0},
                          numbers) ||
            !obey(&parser, command, numbers)) {
            return false;
        }
        parser.previous = command;
        css_take_sign(&parser.at, ',');
    }
    return true;
}

typedef struct Interval {
    double low, high;
} Interval;

static void include(Interval *interval, double value) {
    *interval = (Interval){maths_min(value, interval->low), maths_max(value, interval->high)};
}

// Includes the places at which one coordinate of a cubic turns back.
static void include_turns(Interval *interval, double from, double first, double second, double to) {
    double a = to - from + 3 * (first - second), b = from - 2 * first + second, c = first - from;
    if (b * b < a * c) {
        return;
    }
    double q = -(b + copysign(sqrt(b * b - a * c), b));
    const double roots[] = {a != 0 ? q / a : 0, q != 0 ? c / q : 0};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        double t = roots[i];
        if (t > 0 && t < 1) {
            include(interval, from + t * (3 * c + t * (3 * b + t * a)));
        }
    }
}

Rect path_bounds(const PathStep *steps, size_t count) {
    Interval x = {INFINITY, -INFINITY}, y = x;
    for (size_t i = 1; i < count; i++) {
        Point from = steps[i - 1].to, to = steps[i].to;
        const Point *controls = steps[i].controls;
        if (steps[i].verb != VERB_MOVE) {
            include(&x, from.x);
            include(&x, to.x);
            include(&y, from.y);
            include(&y, to.y);
        }
        if (steps[i].verb == VERB_CUBIC) {
            include_turns(&x, from.x, controls[0].x, controls[1].x, to.x);
            include_turns(&y, from.y, controls[0].y, controls[1].y, to.y);
        }
    }
    return x.low <= x.high ? (Rect){x.low, y.low, x.high - x.low, y.high - y.low} : (Rect){0};
}

void path_trace(const PathStep *steps, size_t count, Outline *out) {
    for (const PathStep *step = steps; step < steps + count && !out->failed; step++) {
        if (step->verb == VERB_CUBIC) {
            outline_cubic(out, step->controls[0], step->controls[1], step->to);
        } else if (step->verb == VERB_CLOSE) {
            outline_close(out);
        } else {
            (step->verb == VERB_MOVE ? outline_move : outline_line)(out, step->to);
        }
    }
}
