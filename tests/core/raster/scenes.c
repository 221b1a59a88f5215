#include "tests/core/raster/scenes.h"

#include "core/draw/ink.h"
#include "core/draw/rounded.h"

#include <math.h>

Props props_create(void) {
    Rng rng = {.seed = 6};
    Props props = {0};
    for (int i = 0; i < 3; i++) {
        props.images[i] = random_image(&rng, 26, 37, i == 1);
    }
    for (int y = 4; y < 33; y++) {
        for (int x = 3; x < 23; x++) {
            props.images[0]->pixels[y * 26 + x] |= COLOR_BLACK;
        }
    }
    image_seal(props.images[0]);
    return props;
}

void props_destroy(Props *props) {
    for (size_t i = 0; i < COUNT_OF(props->images); i++) {
        image_release(props->images[i]);
    }
}

static void fill_speckles(const FlipbookParams *params, const FlipbookArea *area,
                          FlipbookColor *out) {
    for (int y = 0; y < area->height; y++) {
        for (int x = 0; x < area->width; x++) {
            Color color =
                (Color)hash_mix((uint64_t)area->x + x, (uint64_t)(area->y + y) << 32) >> 8;
            out[y * area->stride + x] = color | (Color)params->values[0].number << 24;
        }
    }
}

static const FlipbookProperty SPECKLES_PROPERTIES[] = {{.name = "opacity"}, {0}};
const FlipbookTexture SPECKLES = {FLIPBOOK_ABI, "speckles", SPECKLES_PROPERTIES,
                                  .fill = fill_speckles};

GeneratedId speckles(DrawList *list, int width, int height, double alpha) {
    FlipbookValue value = {.number = alpha};
    return draw_list_generate(list, &SPECKLES, &(FlipbookParams){width, height, .values = &value});
}

static bool one_in(Rng *rng, uint32_t count) {
    return rng_below(rng, count) == 0;
}

static double perhaps_wild(const Props *props, Rng *rng, double usual) {
    static const double WILD[] = {0,    1e-9,  1e9,   -1e9,   1e-160, 1e-320,  3e4,
                                  1e-4, 1e160, 1e308, -1e308, NAN,    INFINITY};
    return props->extreme && one_in(rng, 6) ? WILD[rng_below(rng, COUNT_OF(WILD))] : usual;
}

static Paint random_paint(const Layout *layout, const Props *props, Rng *rng) {
    static const double SCALES[] = {1, 1, 1, 2, -1, 0.6, 1.37, 9, 0.25, 0.47};
    double v[6] = {rng_unit(rng) * layout->view_width, 0, 0,
                   SCALES[rng_below(rng, COUNT_OF(SCALES))]};
    v[1] = rng_unit(rng) * layout->view_height;
    v[2] = one_in(rng, 3) ? rng_unit(rng) * 7 : 0;
    v[4] = v[3];
    v[5] = one_in(rng, 8) ? 0.5 : 1;
    bool whole = !one_in(rng, 3);
    for (int i = 0; i < 6; i++) {
        v[i] = perhaps_wild(props, rng, whole && i < 2 ? floor(v[i]) : v[i]);
    }
    Paint paint = {affine_place(v[0], v[1], v[2], v[3], v[4]), .alpha = v[5]};
    paint.tint = one_in(rng, 8) ? 0xFF3080F0 : COLOR_WHITE;
    paint.blend = one_in(rng, 5) ? (Blend)rng_below(rng, 4) : BLEND_NORMAL;
    paint.nearest = one_in(rng, 2);
    return paint;
}

static void add_shape(DrawList *list, const Paint *paint, const Quad *quad, const Props *props,
                      bool is_normal, Rng *rng) {
    Outline outline = {.detail = perhaps_wild(props, rng, 1)}, stroke = {0};
    Rect rect = {-10, -8, perhaps_wild(props, rng, 24), 18};
    outline_rectangle(&outline, rect, one_in(rng, 2) ? 0 : 7);
    outline_stroke(&outline, perhaps_wild(props, rng, 3), JOIN_MITRE, CAP_BUTT, &stroke);
    const Outline *shown = one_in(rng, 3) ? &stroke : &outline;
    static const char *const GRADIENTS[] = {
        "linear-gradient(to right, red, blue)", "linear-gradient(red, blue)",
        "radial-gradient(gold, transparent)", "conic-gradient(red 30%, #0f08 0, blue)"};
    Ink ink = {one_in(rng, 3) ? 0x9020C040 : 0xFFE01080, .box = rect};
    ink.gradient = one_in(rng, 2) ? GRADIENTS[rng_below(rng, COUNT_OF(GRADIENTS))] : NULL;
    if (one_in(rng, 3)) {
        RoundedBox box = {rect, perhaps_wild(props, rng, 7), .fill = ink.color,
                          .stroke = 0xC0F0F020};
        // Only under the normal blend are a fill and a stroke one thing.
        box.line_width = is_normal ? perhaps_wild(props, rng, 3) : 0;
        draw_rounded(list, paint, &box);
    } else if (one_in(rng, 4)) {
        draw_quad_clipped(list, paint, quad, shown);
    } else {
        draw_inked(list, paint, shown, &ink);
    }
    outline_free(&outline);
    outline_free(&stroke);
}

Blend scene_add(DrawList *list, const Props *props, uint64_t seed, bool plain) {
    Rng rng = {.seed = seed};
    Paint paint = random_paint(draw_list_layout(list), props, &rng);
    Blend blend = paint.blend;
    paint.blend = plain || props->flat ? BLEND_NORMAL : blend;
    paint.nearest |= props->flat;
    paint.alpha = props->flat ? 1 : paint.alpha;
    Quad quad = {.source = {0, 0, 26, 37}, .box = {-13, -18, 26, 37}};
    quad.orient = one_in(&rng, 6) ? rng_below(&rng, 8) : 0;
    if (!props->flat && one_in(&rng, 6)) {
        quad.generated = speckles(list, 26, 37, one_in(&rng, 2) ? 255 : 100);
    } else {
        quad.image = props->images[rng_below(&rng, 5) % 4 % 3];
    }
    if (!props->flat && one_in(&rng, 5)) {
        add_shape(list, &paint, &quad, props, blend == BLEND_NORMAL, &rng);
    } else if (one_in(&rng, 8)) {
        Size period = {perhaps_wild(props, &rng, one_in(&rng, 2) ? 26 : 30), 37};
        Point phase = {perhaps_wild(props, &rng, 5), -70};
        draw_pattern(list, &paint, &quad, period, phase, (Rect){-20, -20, 45, 50});
    } else {
        draw_quad(list, &paint, &quad);
    }
    return blend;
}
