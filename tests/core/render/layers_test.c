// Frames with layers, through the renderer: whatever it reuses, they equal fresh ones.
#include "core/base/system/cpu.h"
#include "core/draw/group.h"
#include "tests/support/pictures.h"
#include "tests/support/probes.h"
#include "tests/support/rendering.h"

#include <criterion/criterion.h>

enum { OBJECTS = 9, DOCUMENTS = 10, FRAMES = 6 };

static int below(Rng *rng, uint32_t bound) {
    return (int)rng_below(rng, bound);
}

// Members of an object, or of a `set`.
static void add_effect(Buffer *json, Rng *rng) {
    static const char *const BLENDS[] = {"normal", "add", "multiply", "screen"};
    int a = below(rng, 60), b = below(rng, 60);
    switch (below(rng, 7)) {
    case 0:
        buffer_printf(json, "'blur': %g", a * a / 50.0);
        break;
    case 1:
        buffer_printf(json, "'shadow': {'offsetX': %g, 'blur': %d, 'color': '#20408%d'}",
                      a / 2.0 - 15, b, a % 10);
        break;
    case 2:
        buffer_printf(json, "'mask': 'o%d', 'invertMask': %s", a % OBJECTS,
                      b % 2 ? "true" : "false");
        break;
    case 3:
        buffer_printf(json, "'flatten': true, 'alpha': %g", 0.4 + a / 100.0);
        break;
    case 4:
        buffer_printf(json, "'blendMode': '%s'", BLENDS[a % 4]);
        break;
    case 5:
        buffer_printf(json, "'angle': %d", a);
        break;
    default:
        buffer_printf(json, "'x': %d, 'y': %g", 3 * a - 20, 2.5 * b);
    }
}

static void add_objects(Buffer *json, Rng *rng, int first, int end) {
    static const char *const LOOKS[] = {
        "'type': 'rectangle', 'width': 90, 'height': 50, 'fillColor': 'teal'",
        "'type': 'circle', 'radius': 35, 'fillColor': '#ff8000c0', 'strokeColor': 'white'",
        "'type': 'text', 'text': 'Layer', 'fontSize': 30, 'strokeThickness': 3, 'alpha': 0.7",
        "'type': 'noise', 'width': 70, 'height': 80",
    };
    for (int i = first; i < end;) {
        int children = below(rng, 3) ? 0 : below(rng, (uint32_t)(end - i)), x = below(rng, 110);
        buffer_printf(json, "%s{'id': 'o%d', 'x': %d, 'y': %d, ", i > first ? "," : "", i, x,
                      below(rng, 110));
        buffer_add_string(json, children ? "'type': 'container', 'children': ["
                                         : LOOKS[below(rng, COUNT_OF(LOOKS))]);
        add_objects(json, rng, i + 1, i + 1 + children);
        buffer_add_string(json, children ? "]}" : "}");
        i += 1 + children;
    }
}

static void change(World *world, Rng *rng) {
    Buffer json = {0};
    buffer_printf(&json, "[{'do': 'set', 'target': 'o%d', 'props': {", below(rng, OBJECTS));
    add_effect(&json, rng);
    buffer_add_string(&json, "}}]");
    run_commands(world, buffer_string(&json));
    buffer_free(&json);
}

// The number of pixels in which the renderer's PNG differs from `want`.
static size_t differences(Renderer *renderer, const DrawList *list, const Image *want) {
    Picture picture;
    Error err;
    cr_assert(render_wait(renderer, list, (Encoding){0}, &picture, &err), "%s", err.message);
    Decoded got = decoded_png(&picture.bytes);
    size_t wrong = 0;
    for (size_t i = 0; i < (size_t)want->width * want->height; i++) {
        wrong += color_premultiply(got.colors[i]) != want->pixels[i];
    }
    free(got.colors);
    rope_free(&picture.bytes);
    return wrong;
}

Test(layers, frames_equal_fresh_ones_whatever_is_reused_on_any_threads_and_kernels) {
    static const double SCALES[] = {1, 1, 0.6, 1.5};
    Error err;
    Pool *pools[] = {pool_create(1, &err), pool_create(4, &err)};
    // The second forgets often, and so has layers without their bands, and bands without layers.
    Renderer *renderers[] = {renderer_create(pools[0], 16 << 20),
                             renderer_create(pools[1], 400 << 10)};
    DrawList *list = draw_list_create();
    double layer_pixels = 0;
    for (uint64_t seed = 0; seed < DOCUMENTS; seed++) {
        Rng rng = {.seed = seed};
        Buffer json = {0};
        buffer_printf(&json, "{'width': 170, 'height': 150, 'background': '%s', 'objects': [",
                      seed % 3 ? "navy" : "#0000");
        add_objects(&json, &rng, 0, OBJECTS);
        buffer_add_string(&json, "]}");
        World *world = world_of(buffer_string(&json));
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < (frame ? 1 : 2 * OBJECTS); i++) {
                change(world, &rng);
            }
            cr_assert(world_draw(world, &(ViewDesc){.size.scale = SCALES[seed % 4]}, list, &err));
            layer_pixels += draw_list_layer_pixels(list);
            cpu_cap_level(CPU_SCALAR);
            Image *want = canvas_draw(list, 37);
            for (size_t i = 0; i < COUNT_OF(renderers); i++) {
                cpu_cap_level((CpuLevel)below(&rng, CPU_LEVEL_COUNT));
                cr_assert_eq(differences(renderers[i], list, want), 0, "seed %d, frame %d",
                             (int)seed, frame);
            }
            image_release(want);
        }
        world_destroy(world);
        buffer_free(&json);
    }
    cr_expect_gt(layer_pixels, DOCUMENTS * FRAMES * 170 * 150);
    draw_list_destroy(list);
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        renderer_destroy(renderers[i]);
        pool_destroy(pools[i]);
    }
}

static atomic_int fills;

static void fill_and_count(const FlipbookParams *params, const FlipbookArea *area, uint32_t *out) {
    (void)params;
    fills++;
    for (int y = 0; y < area->height; y++) {
        memset(out + y * area->stride, 0xFF, area->width * sizeof *out);
    }
}

// A texture this cheap is not remembered until it has been made twice, so a second drawing of the
// layer would show as more calls.
Test(layers, one_that_has_not_changed_is_not_drawn_again_though_every_band_is) {
    static const FlipbookTexture COUNTED = {.name = "counted", .fill = fill_and_count};
    Error err;
    Pool *pool = pool_create(2, &err);
    Renderer *renderer = renderer_create(pool, 16 << 20);
    for (int frame = 0; frame < 2; frame++) {
        DrawList *list = canvas_begin(200, 200, COLOR_BLACK + (Color)frame);
        DrawGroup group = draw_group_begin(list, &(GroupDesc){.blur = 4});
        GeneratedId id =
            draw_list_generate(list, &COUNTED, &(FlipbookParams){.width = 80, .height = 80});
        draw_quad(
            list, &PLAIN_PAINT,
            &(Quad){.generated = id, .source = {0, 0, 80, 80}, .box = {40 + frame, 50, 80, 80}});
        draw_group_end(list, group, &(Paint){.tint = COLOR_WHITE, .alpha = 1 - frame / 2.0});
        cr_assert(draw_list_end(list, &err));
        Image *want = canvas_draw(list, 64);
        fills = 0;
        cr_expect_eq(differences(renderer, list, want), 0);
        cr_expect_eq(fills > 0, frame == 0);
        image_release(want);
        draw_list_destroy(list);
    }
    renderer_destroy(renderer);
    pool_destroy(pool);
}
