#include "core/render/render.h"

#include "core/base/memory.h"
#include "core/base/system/cpu.h"
#include "tests/support/canvas.h"
#include "tests/support/pictures.h"
#include "tests/support/rendering.h"

#include <criterion/criterion.h>
#include <png.h>
#include <semaphore.h>
#include <stdlib.h>

// A texture that counts the pixels asked of it. Its values are the number of its colours, their
// alpha, and its cost.
enum { COLORS, ALPHA, COST };
static atomic_long asked;
static Halt *halt_at_first_piece;

static Color plaid_color(const FlipbookParams *params, unsigned index) {
    return color_rgba(index & 255, index >> 8, 90, (unsigned)params->values[ALPHA].number);
}

static unsigned plaid_at(const FlipbookParams *params, const FlipbookArea *area, int i) {
    return (unsigned)((area->x + i % area->width) / 3 + (area->y + i / area->width) * 3) %
           (unsigned)params->values[COLORS].number;
}

static void note_asked(const FlipbookArea *area) {
    asked += (long)area->width * area->height;
    if (halt_at_first_piece) {
        halt_cancel(halt_at_first_piece);
    }
}

static void plaid_fill(const FlipbookParams *params, const FlipbookArea *area, Color *out) {
    note_asked(area);
    for (int i = 0; i < area->width * area->height; i++) {
        out[i / area->width * area->stride + i % area->width] =
            plaid_color(params, plaid_at(params, area, i));
    }
}

static void plaid_index(const FlipbookParams *params, const FlipbookArea *area, uint16_t *out) {
    note_asked(area);
    for (int i = 0; i < area->width * area->height; i++) {
        out[i / area->width * area->stride + i % area->width] = (uint16_t)plaid_at(params, area, i);
    }
}

static size_t plaid_palette(const FlipbookParams *params, Color *colors, size_t capacity) {
    size_t count = (size_t)params->values[COLORS].number;
    for (unsigned i = 0; i < count && count <= capacity; i++) {
        colors[i] = plaid_color(params, i);
    }
    return count <= capacity ? count : 0;
}

static double plaid_cost(const FlipbookParams *params) {
    return params->values[COST].number;
}

static const FlipbookProperty PLAID_PROPERTIES[] = {
    {.name = "colors"}, {.name = "alpha"}, {.name = "cost"}, {0}};
static const FlipbookTexture PLAID = {FLIPBOOK_ABI, "plaid",       PLAID_PROPERTIES, plaid_fill,
                                      plaid_cost,   plaid_palette, plaid_index};

// A plaid over the whole view, and perhaps a square on it.
typedef struct Scene {
    int width, height, colors;
    bool translucent; // The plaid and the background.
    double rotation, cost;
    int square_y; // 0 for none.
    Color square_color;
} Scene;

static void add_square(DrawList *list, double y, Color color) {
    Image *image = image_create(1, 1);
    image->pixels[0] = color;
    cr_assert(image_seal(image));
    draw_list_keep(list, image);
    draw_quad(list, &PLAIN_PAINT,
              &(Quad){.image = image, .source = {0, 0, 1, 1}, .box = {2, y, 8, 8}});
    image_release(image);
}

static DrawList *list_of(Scene scene) {
    DrawList *list =
        canvas_begin(scene.width, scene.height, scene.translucent ? COLOR_CLEAR : COLOR_BLACK);
    FlipbookValue values[] = {{.number = scene.colors},
                              {.number = scene.translucent ? 200 : 255},
                              {.number = scene.cost}};
    Paint paint = PLAIN_PAINT;
    paint.transform = affine_place(0, 0, scene.rotation, 1, 1);
    if (scene.colors) {
        GeneratedId id = draw_list_generate(
            list, &PLAID, &(FlipbookParams){scene.width, scene.height, 0, values});
        draw_quad(list, &paint,
                  &(Quad){.generated = id,
                          .source = {0, 0, scene.width, scene.height},
                          .box = {0, 0, scene.width, scene.height}});
    }
    if (scene.square_y) {
        add_square(list, scene.square_y, scene.square_color ? scene.square_color : COLOR_WHITE);
    }
    Error err;
    cr_assert(draw_list_end(list, &err));
    return list;
}

typedef struct Studio {
    Pool *pool;
    Renderer *renderer;
} Studio;

static Studio studio_open(int threads, size_t reuse_bytes) {
    Error err;
    Pool *pool = pool_create(threads, &err);
    return (Studio){pool, renderer_create(pool, reuse_bytes)};
}

static void studio_close(Studio studio) {
    renderer_destroy(studio.renderer);
    pool_destroy(studio.pool);
}

static Rope rendered(Studio studio, const DrawList *list, Encoding encoding) {
    Picture picture;
    Error err;
    cr_assert(render_wait(studio.renderer, list, encoding, &picture, &err), "%s", err.message);
    return picture.bytes;
}

static void expect_pixels_of(const DrawList *list, const Color *colors) {
    Image *want = canvas_draw(list, 64);
    size_t wrong = 0;
    for (size_t i = 0; i < (size_t)want->width * want->height; i++) {
        wrong += color_premultiply(colors[i]) != want->pixels[i];
    }
    cr_assert_eq(wrong, 0, "%d x %d", want->width, want->height);
    image_release(want);
}

// Returns its colour type.
static int checked_png(Studio studio, Scene scene, bool best) {
    DrawList *list = list_of(scene);
    Rope file = rendered(studio, list, (Encoding){.best = best});
    Decoded got = decoded_png(&file);
    long by_renderer = asked;
    cr_assert(got.width == scene.width && got.height == scene.height);
    expect_pixels_of(list, got.colors);
    asked = by_renderer;
    free(got.colors);
    rope_free(&file);
    draw_list_destroy(list);
    return got.png_color_type;
}

static const struct {
    Scene scene;
    int color_type;
} CASES[] = {
    {{1, 1, .colors = 0}, PNG_COLOR_TYPE_PALETTE},
    {{301, 200, .colors = 256}, PNG_COLOR_TYPE_PALETTE},
    {{301, 200, .colors = 255, .square_y = 150}, PNG_COLOR_TYPE_PALETTE},
    {{301, 200, .colors = 256, .square_y = 150}, PNG_COLOR_TYPE_RGB},
    {{30, 200, .colors = 400}, PNG_COLOR_TYPE_RGB},     // No one band has too many.
    {{30, 70, .colors = 5000}, PNG_COLOR_TYPE_PALETTE}, // Few of them are used.
    {{90, 130, .colors = 50, .translucent = true}, PNG_COLOR_TYPE_PALETTE},
    {{90, 130, .colors = 5000, .translucent = true}, PNG_COLOR_TYPE_RGB_ALPHA},
    {{700, 400, .colors = 300, .cost = 5000}, PNG_COLOR_TYPE_RGB},
    {{700, 600, .colors = 300, .rotation = 0.5}, PNG_COLOR_TYPE_RGB},
    {{9000, 20, .colors = 9, .square_y = 3}, PNG_COLOR_TYPE_PALETTE},
};

Test(render, a_png_has_the_drawn_pixels_and_a_palette_where_one_fits) {
    Studio studio = studio_open(3, 16 << 20);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (int pass = 0; pass < 3; pass++) { // Anew, from what was kept, and through libpng.
            cr_expect_eq(checked_png(studio, CASES[i].scene, pass == 2), CASES[i].color_type,
                         "case %zu, pass %d", i, pass);
        }
    }
    cr_expect_eq(checked_png(studio, (Scene){2100, 2000, .square_y = 1000}, false),
                 PNG_COLOR_TYPE_PALETTE);
    studio_close(studio);
}

static uint64_t hash_of(Rope file) {
    Blob *flat = rope_flatten(&file);
    uint64_t hash = hash_bytes(flat->bytes, flat->size);
    blob_release(flat);
    rope_free(&file);
    return hash;
}

Test(render, bytes_do_not_depend_on_threads_instruction_set_or_what_came_before) {
    Studio plain = studio_open(1, 0), busy = studio_open(8, 16 << 20);
    for (size_t i = 0; i < COUNT_OF(CASES) * 3; i++) {
        DrawList *list = list_of(CASES[i / 3].scene);
        Encoding encoding = {.format = i % 3};
        cpu_cap_level(CPU_SCALAR);
        uint64_t want = hash_of(rendered(plain, list, encoding));
        for (CpuLevel level = cpu_best_level() + 1; level-- > CPU_SCALAR;) {
            cpu_cap_level(level);
            cr_expect_eq(hash_of(rendered(level % 2 ? plain : busy, list, encoding)), want,
                         "case %zu", i);
        }
        draw_list_destroy(list);
    }
    studio_close(plain);
    studio_close(busy);
}

Test(render, raw_pieces_hold_whole_rows_that_are_not_premultiplied) {
    Studio studio = studio_open(2, 1 << 20);
    DrawList *list = list_of((Scene){33, 150, .colors = 300, .translucent = true});
    Rope file = rendered(studio, list, (Encoding){.format = PICTURE_RGBA});
    ARRAY_EACH(piece, &file.pieces) {
        cr_expect_eq((*piece)->size % (33 * sizeof(Color)), 0);
    }
    Blob *flat = rope_flatten(&file);
    cr_assert_eq(flat->size, sizeof(Color) * 33 * 150);
    expect_pixels_of(list, (const Color *)flat->bytes);
    blob_release(flat);
    rope_free(&file);
    draw_list_destroy(list);
    studio_close(studio);
}

Test(render, jpeg_bands_join_into_one_picture_that_improves_with_quality) {
    Studio studio = studio_open(2, 16 << 20);
    DrawList *list = list_of((Scene){77, 650, .colors = 200}); // More bands than restart markers.
    Image *want = canvas_draw(list, 64);
    double before = 12;
    for (int quality = 20; quality <= 100; quality += 40) {
        Rope file = rendered(studio, list, (Encoding){.format = PICTURE_JPEG, .quality = quality});
        Decoded got = decoded_jpeg(&file);
        cr_assert(got.width == 77 && got.height == 650);
        double error = 0;
        for (int i = 0; i < 77 * 650; i++) {
            error +=
                abs((int)color_channel(got.colors[i], 0) - (int)color_channel(want->pixels[i], 0)) /
                (77.0 * 650);
        }
        cr_expect_lt(error, before, "quality %d is off by %g", quality, error);
        before = error;
        free(got.colors);
        rope_free(&file);
    }
    cr_expect_lt(before, 1);
    image_release(want);
    draw_list_destroy(list);
    studio_close(studio);
}

Test(render, only_the_bands_that_changed_have_new_bytes) {
    for (int colors = 40; colors <= 4000; colors *= 100) {
        Studio studio = studio_open(2, 16 << 20);
        Rope files[2];
        for (int i = 0; i < 2; i++) {
            DrawList *list = list_of((Scene){200, 320, colors, .cost = 100, .square_y = 70 + i});
            asked = 0;
            files[i] = rendered(studio, list, (Encoding){0});
            cr_expect_eq(asked, i ? 0 : 200 * 320, "the texture is made once");
            draw_list_destroy(list);
        }
        for (size_t band = 0; band < 5; band++) {
            cr_expect_eq(files[0].pieces.items[1 + band] == files[1].pieces.items[1 + band],
                         band != 1);
        }
        rope_free(&files[0]);
        rope_free(&files[1]);
        studio_close(studio);
    }
}

Test(render, a_cheap_texture_is_kept_once_it_has_been_made_twice) {
    for (int height = 200; height <= 2000; height *= 10) { // Shared, and band by band.
        Studio studio = studio_open(2, 16 << 20);
        for (int i = 0; i < 3; i++) {
            asked = 0;
            checked_png(studio, (Scene){200, height, 300, .translucent = true, .square_y = 70 + i},
                        false);
            cr_expect_eq(asked == 0, i == 2);
        }
        studio_close(studio);
    }
}

Test(render, a_band_is_not_reused_under_another_palette) {
    Studio studio = studio_open(2, 16 << 20);
    // The first sorts after the plaid's colours and the second before them, which moves them all.
    checked_png(studio, (Scene){200, 320, 40, .square_y = 70, .square_color = COLOR_WHITE}, false);
    checked_png(studio, (Scene){200, 320, 40, .square_y = 70, .square_color = 0xFF000001}, false);
    studio_close(studio);
}

Test(render, a_large_texture_is_generated_about_once_even_when_turned) {
    for (int turned = 0; turned < 2; turned++) {
        Studio studio = studio_open(2, 0);
        asked = 0;
        checked_png(studio, (Scene){800, 640, 300, .rotation = turned * 0.6}, false);
        cr_expect_leq(asked, 800 * 640 * 11 / 10);
        studio_close(studio);
    }
}

typedef struct Outcome {
    sem_t is_done;
    ErrorCode code;
    long asked_then;
} Outcome;

static void record(void *user, Picture *picture, const Error *err) {
    Outcome *outcome = user;
    outcome->code = err ? err->code : ERROR_NONE;
    outcome->asked_then = asked;
    rope_free(&picture->bytes);
    sem_post(&outcome->is_done);
}

static void start(Studio studio, const DrawList *list, const Halt *halt, Outcome *outcome) {
    sem_init(&outcome->is_done, 0, 0);
    render_start(studio.renderer,
                 &(RenderDesc){.list = list, .halt = halt, .done = record, .user = outcome});
}

Test(render, a_cancelled_frame_stops_after_the_pieces_under_way) {
    Studio studio = studio_open(4, 0);
    for (int side = 400; side <= 4000; side *= 10) { // Shared, and band by band.
        Halt halt = {0};
        Outcome outcome;
        DrawList *list = list_of((Scene){side, side, 9, .cost = 200000, .square_y = 5});
        halt_at_first_piece = &halt;
        asked = 0;
        start(studio, list, &halt, &outcome);
        sem_wait(&outcome.is_done);
        cr_expect_eq(outcome.code, ERROR_CANCELLED);
        cr_expect(asked > 0 && asked * 200000 <= 4 * 15000000L, "%ld pixels", (long)asked);
        draw_list_destroy(list);
    }
    studio_close(studio);
}

Test(render, a_small_frame_overtakes_a_huge_one_on_a_single_thread) {
    Studio studio = studio_open(1, 0);
    DrawList *huge = list_of((Scene){16000, 6000, .colors = 9}),
             *small = list_of((Scene){64, 64, .square_y = 5});
    Halt halt = {0};
    Outcome slow, quick;
    start(studio, huge, &halt, &slow);
    start(studio, small, NULL, &quick);
    sem_wait(&quick.is_done);
    halt_allow_ms(&halt, 1);
    sem_wait(&slow.is_done);
    cr_expect_eq(quick.code, ERROR_NONE);
    cr_expect_lt(quick.asked_then, 16000 * 6000 / 10);
    cr_expect_eq(slow.code, ERROR_LIMIT);
    draw_list_destroy(huge);
    draw_list_destroy(small);
    studio_close(studio);
}

// Returns whether the failure was still to come.
static bool render_with_failure(const DrawList *list, Encoding encoding, long count,
                                uint64_t want) {
    size_t before = mem_used();
    Studio studio = studio_open(1, 1 << 22);
    Picture picture;
    Error err;
    mem_fail_after(count);
    bool ok = render_wait(studio.renderer, list, encoding, &picture, &err);
    bool was_spared = mem_fail_after(-1);
    cr_assert(ok ? hash_of(picture.bytes) == want : err.code == ERROR_MEMORY, "allocation %ld",
              count);
    cr_assert_eq(hash_of(rendered(studio, list, encoding)), want, "after allocation %ld", count);
    studio_close(studio);
    cr_assert_eq(mem_used(), before);
    return was_spared;
}

Test(render, each_allocation_may_fail_without_a_leak_or_a_wrong_picture) {
    static const Scene SCENES[] = {
        {40, 70, .colors = 9}, {40, 70, 9, .square_y = 3}, {60, 130, .colors = 400}};
    static const Encoding ENCODINGS[] = {
        {.best = false}, {.best = true}, {.format = PICTURE_JPEG}, {.format = PICTURE_RGBA}};
    for (size_t i = 0; i < COUNT_OF(SCENES) * COUNT_OF(ENCODINGS); i++) {
        DrawList *list = list_of(SCENES[i % COUNT_OF(SCENES)]);
        Encoding encoding = ENCODINGS[i / COUNT_OF(SCENES)];
        Studio studio = studio_open(1, 0);
        uint64_t want = hash_of(rendered(studio, list, encoding));
        studio_close(studio);
        long count = 0;
        while (!render_with_failure(list, encoding, count, want)) {
            count++;
        }
        cr_expect_gt(count, 5);
        draw_list_destroy(list);
    }
}
