// A Flipbook plugin: the object type "rings", circles of two colours about the texture's centre.
#include <flipbook/plugin.h>
#include <math.h>

enum { SPACING, PHASE, COLOR, GAP_COLOR };

static const FlipbookProperty PROPERTIES[] = {
    [SPACING] = {.name = "spacing", .initial = 32, .min = 1, .max = 10000},
    [PHASE] = {.name = "phase"},
    [COLOR] = {.name = "color", .kind = FLIPBOOK_COLOR, .initial = 0xFFFFFFFF},
    [GAP_COLOR] = {.name = "gapColor", .kind = FLIPBOOK_COLOR, .initial = 0},
    {0},
};

// sqrt and floor give the same result on every machine, which sin or pow would not.
static void fill(const FlipbookParams *params, const FlipbookArea *area, FlipbookColor *out) {
    const FlipbookValue *values = params->values;
    for (int row = 0; row < area->height; row++, out += area->stride) {
        double y = area->y + row + 0.5 - params->height / 2.0;
        for (int column = 0; column < area->width; column++) {
            double x = area->x + column + 0.5 - params->width / 2.0;
            double rings = sqrt(x * x + y * y) / values[SPACING].number - values[PHASE].number;
            out[column] = values[rings - floor(rings) < 0.5 ? COLOR : GAP_COLOR].color;
        }
    }
}

const FlipbookTexture flipbook_texture = {
    .abi = FLIPBOOK_ABI,
    .name = "rings",
    .properties = PROPERTIES,
    .fill = fill,
};
