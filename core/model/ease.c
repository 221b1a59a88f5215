#include "core/model/ease.h"

#include "core/base/array.h"
#include "core/base/text/suggest.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef double Curve(const Ease *ease, double p);

#define PLAIN_CURVE(name, value)                     \
    static double name(const Ease *ease, double p) { \
        (void)ease;                                  \
        return value;                                \
    }

PLAIN_CURVE(linear, p)
PLAIN_CURVE(quad, (p * p))
PLAIN_CURVE(cubic, (p * p * p))
PLAIN_CURVE(quart, (p * p * p * p))
PLAIN_CURVE(quint, (p * p * p * p * p))
PLAIN_CURVE(sine, 1 - maths_cos(p * MATHS_PI / 2))
PLAIN_CURVE(circ, 1 - sqrt(1 - p * p))
PLAIN_CURVE(expo, maths_pow(2, 10 * (p - 1)))
PLAIN_CURVE(expo_from_zero, expo(ease, p) - 0.001)

static double stepped(const Ease *ease, double p) {
    return (floor(ease->first * p) + 1) / ease->first;
}

static double back(const Ease *ease, double p) {
    return p * p * ((ease->first + 1) * p - ease->first);
}

// Each half of the curve has half the way to go, and overshoots more to make up for it.
static double back_half(const Ease *ease, double p) {
    return back(&(Ease){.first = ease->first * 1.525}, p);
}

// Four arcs of one parabola, on a time axis of 2.75 units.
static double bounce(const Ease *ease, double p) {
    static const struct {
        double end, peak, height;
    } ARCS[] = {{1, 0, 1}, {2, 1.5, 0.25}, {2.5, 2.25, 0.0625}, {INFINITY, 2.625, 0.015625}};
    (void)ease;
    double time = (1 - p) * 2.75;
    size_t arc = 0;
    while (time >= ARCS[arc].end) {
        arc++;
    }
    return ARCS[arc].height - (time - ARCS[arc].peak) * (time - ARCS[arc].peak);
}

// A sine wave that dies away on both sides of `time` 0, where it is -1.
static double ring(const Ease *ease, double time) {
    double amplitude = maths_max(ease->first, 1), share = 1 / amplitude;
    double phase = maths_atan2(share, sqrt(1 - share * share));
    return amplitude * maths_pow(2, -10 * fabs(time)) *
           maths_sin(time * (2 * MATHS_PI) / ease->second - phase);
}

static double elastic_in(const Ease *ease, double p) {
    return -ring(ease, p - 1);
}

// The way out is no mirror image of the way in, once the amplitude shifts the phase.
static double elastic_out(const Ease *ease, double p) {
    return -ring(ease, 1 - p);
}

// A curve is `rise` as it is, `fall` turned half round, or one after the other.
typedef struct Shape {
    const char *name;
    Curve *rise, *fall;
    double first, second;
} Shape;

#define FAMILY(name, in, out, first_half, second_half, first, second)                         \
    {name ".easeIn", in, NULL, first, second}, {name ".easeOut", NULL, out, first, second}, { \
        name ".easeInOut", first_half, second_half, first, second                             \
    }
#define SYMMETRIC(name, curve) FAMILY(name, curve, curve, curve, curve, 0, 0)

static const Shape SHAPES[] = {
    {"Linear", linear, NULL, 0, 0},
    {"Stepped", stepped, NULL, 1, 0},
    SYMMETRIC("Quad", quad),
    SYMMETRIC("Cubic", cubic),
    SYMMETRIC("Quart", quart),
    SYMMETRIC("Quint", quint),
    SYMMETRIC("Sine", sine),
    SYMMETRIC("Circ", circ),
    SYMMETRIC("Bounce", bounce),
    FAMILY("Expo", expo_from_zero, expo, expo, expo, 0, 0),
    FAMILY("Back", back, back, back_half, back_half, 1.70158, 0),
    FAMILY("Elastic", elastic_in, elastic_out, elastic_in, elastic_out, 0.1, 0.1),
};

// Whether `name` is `known`, or that without its "ease", or the bare family of a way out.
static bool is_spelling_of(const char *name, const char *known) {
    size_t family = strcspn(known, ".");
    if (strncasecmp(name, known, family) != 0) {
        return false;
    }
    name += family;
    known += family;
    if (!*name || !*known) {
        return !*name && (!*known || strcmp(known, ".easeOut") == 0);
    }
    return strcasecmp(name, known) == 0 ||
           (*name == '.' && strcasecmp(name + 1, known + strlen(".ease")) == 0);
}

bool ease_find(const char *name, Ease *ease) {
    static const char *const POWERS[] = {"Linear", "Quad", "Cubic", "Quart", "Quint"};
    if (strncasecmp(name, "Power", 5) == 0 && name[5] >= '0' && name[5] <= '4' && !name[6]) {
        name = POWERS[name[5] - '0'];
    }
    for (uint32_t curve = 0; curve < COUNT_OF(SHAPES); curve++) {
        if (is_spelling_of(name, SHAPES[curve].name)) {
            *ease = (Ease){curve, SHAPES[curve].first, SHAPES[curve].second};
            return true;
        }
    }
    return false;
}

bool ease_read(Reading *reading, const Value *name, const Path *path, Ease *ease) {
    if (name->type != VALUE_STRING) {
        return reading_expected(reading, path, "an ease, such as \"Sine.easeInOut\"", name);
    }
    if (ease_find(name->string, ease)) {
        return true;
    }
    // A name without a direction, such as "Quad", is compared with the families' names.
    char known[COUNT_OF(SHAPES)][32];
    const char *end = strchr(name->string, '.') ? "" : ".";
    Suggestion suggestion = {.wrong = name->string};
    for (size_t curve = 0; curve < COUNT_OF(SHAPES); curve++) {
        const char *full = SHAPES[curve].name;
        snprintf(known[curve], sizeof known[curve], "%.*s", (int)strcspn(full, end), full);
        suggestion_offer(&suggestion, known[curve]);
        suggestion_offer(&suggestion, full);
    }
    return reading_unknown(reading, ERROR_VALUE, path, "ease", name->string, suggestion.best);
}

const char *ease_name(uint32_t curve) {
    return curve < COUNT_OF(SHAPES) ? SHAPES[curve].name : NULL;
}

double ease_curve(const Ease *ease, double progress) {
    const Shape *shape = &SHAPES[ease->curve < COUNT_OF(SHAPES) ? ease->curve : 0];
    if (!shape->rise || !shape->fall) {
        return shape->rise ? shape->rise(ease, progress) : 1 - shape->fall(ease, 1 - progress);
    }
    return progress < 0.5 ? shape->rise(ease, 2 * progress) / 2
                          : 1 - shape->fall(ease, 2 - 2 * progress) / 2;
}
