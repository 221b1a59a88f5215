#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/codec/movie/palette.h"
#include "tests/core/codec/movie_player.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

typedef Color (*Film)(int frame, int x, int y);

static const MovieWriter *const FORMATS[] = {&APNG_WRITER, &GIF_WRITER};

static MovieDesc movie_of(const MovieWriter *format, int side, int frames) {
    return (MovieDesc){format, side, side, frames, .fps = 25, .duration_ms = 40 * frames};
}

// In pieces of one row.
static bool shoot(Film film, int frame, const MovieDesc *desc, Rope *rope) {
    for (int y = 0; y < desc->height; y++) {
        Blob *row = blob_create(desc->width * sizeof(Color));
        for (int x = 0; row && x < desc->width; x++) {
            ((Color *)row->bytes)[x] = film(frame, x, y);
        }
        if (!rope_append(rope, row)) {
            return false;
        }
    }
    return true;
}

static bool record(const MovieDesc *desc, Film film, const Halt *halt, Buffer *file, Error *err) {
    Movie *movie = movie_create(desc, err);
    bool ok = movie != NULL;
    for (int frame = 0; ok && frame < desc->frames; frame++) {
        Rope rope = {0};
        ok = shoot(film, frame, desc, &rope) ? movie_add(movie, &rope, halt, file, err)
                                             : error_no_memory(err);
        rope_free(&rope);
    }
    movie_destroy(movie);
    return ok;
}

static Played play(MovieDesc desc, Film film) {
    Buffer file = {0};
    Error err;
    cr_assert(record(&desc, film, NULL, &file, &err), "%s", err.message);
    Played played = play_movie(&desc, &file);
    buffer_free(&file);
    return played;
}

// The largest difference in any channel between a frame as it plays and as it was given.
static int error_in(const Played *played, int frame, int side, Film film) {
    int largest = 0;
    for (int at = 0; at < side * side * 4; at++) {
        Color shown = played->frames.items[frame].pixels[at / 4];
        Color given = film(frame, at / 4 % side, at / 4 / side);
        int apart = abs((int)color_channel(shown, at % 4) - (int)color_channel(given, at % 4));
        largest = apart > largest ? apart : largest;
    }
    return largest;
}

static void expect_within(MovieDesc desc, Film film, int tolerance) {
    Played played = play(desc, film);
    for (int frame = 0; frame < desc.frames; frame++) {
        int error = error_in(&played, frame, desc.width, film);
        cr_expect_leq(error, tolerance, "frame %d is off by %d", frame, error);
    }
    played_free(&played);
}

static Color random_color(int a, int b, int c) {
    return (Color)hash_mix(hash_mix(hash_mix(1, a), b), c);
}

static bool is_in_sprite(int frame, int x, int y) {
    return x >= 3 * frame && x < 3 * frame + 8 && y >= 10 && y < 16;
}

static Color black(int frame, int x, int y) {
    return (void)frame, (void)x, (void)y, COLOR_BLACK;
}

static Color sprite_on_tiles(int frame, int x, int y) {
    return is_in_sprite(frame, x, y) ? COLOR_WHITE : random_color(0, x % 8, y % 8) | COLOR_BLACK;
}

// Every frame has all of 256 colours, and leaves most pixels as they were.
static Color full_palette(int frame, int x, int y) {
    unsigned index = (x + 16 * y + (y < 8 || y >= 24 ? frame : 0) + 128 * (y >= 24)) % 256;
    index = y >= 8 && y < 24 ? (unsigned)(x + 32 * y) % 256 : index;
    return color_rgba(index, 255 - index, 7, 255);
}

// Blocks that come, stay and go at random.
static Color blinking(int frame, int x, int y) {
    Color choice = random_color(frame / (1 + x / 8), x / 5, y / 7);
    return choice % 3 || x < frame % 7 ? COLOR_CLEAR : (choice & 0xC0C0C0) | COLOR_BLACK;
}

static Color gradient(int x, int y) {
    return color_rgba(x * 2, y * 2, 255 - x - y, 255);
}

// The sprite changes colour halfway, to one that the palette lacks.
static Color sprite_on_gradient(int frame, int x, int y) {
    Color sprite = frame < 10 ? COLOR_WHITE : color_rgba(255, 0, 255, 255);
    return is_in_sprite(frame, x, y) ? sprite : gradient(x, y);
}

static Color scrolling_gradient(int frame, int x, int y) {
    return gradient((x + frame) % 64, y);
}

static Color noise(int frame, int x, int y) {
    return random_color(frame, x, y);
}

static Color noise_then_tiles(int frame, int x, int y) {
    return frame == 0 && x > 8 ? noise(0, x, y) | COLOR_BLACK : sprite_on_tiles(frame, x, y);
}

static Color sparse_haze(int frame, int x, int y) {
    return (x * 7 + y * 3 + frame) % 61 ? COLOR_WHITE : color_rgba(9, 9, 9, frame % 2 ? 255 : 80);
}

static Color fading(int frame, int x, int y) {
    return (void)frame, (void)y, color_rgba(1, 2, 3, x * 8);
}

Test(movie, up_to_256_colours_are_exact) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        expect_within(movie_of(FORMATS[i], 32, 1), sprite_on_tiles, 0);
        expect_within(movie_of(FORMATS[i], 32, 12), sprite_on_tiles, 0);
        expect_within(movie_of(FORMATS[i], 32, 4), full_palette, 0);
    }
}

Test(movie, what_vanishes_from_a_clear_background_leaves_no_trace) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        MovieDesc desc = movie_of(FORMATS[i], 32, 60);
        desc.transparent = true;
        expect_within(desc, blinking, 0);
    }
}

Test(movie, an_apng_is_exact_with_any_colours_and_alpha) {
    MovieDesc desc = movie_of(&APNG_WRITER, 32, 4);
    desc.transparent = desc.best = true;
    expect_within(desc, noise, 0);
    expect_within(desc, sparse_haze, 0);
}

Test(movie, a_gif_shows_what_is_at_least_half_opaque) {
    Played played = play(movie_of(&GIF_WRITER, 32, 1), fading);
    cr_expect_eq(played.frames.items[0].pixels[15], COLOR_CLEAR);
    cr_expect_eq(played.frames.items[0].pixels[16], color_rgba(1, 2, 3, 255));
    played_free(&played);
}

Test(movie, only_what_changed_is_stored) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        Played moving = play(movie_of(FORMATS[i], 64, 3), sprite_on_tiles);
        Played still = play(movie_of(FORMATS[i], 64, 3), black);
        IntRect area = moving.frames.items[2].area, none = still.frames.items[2].area;
        cr_expect(area.x == 3 && area.y == 10 && area.width == 11 && area.height == 6);
        cr_expect(none.width == 1 && none.height == 1);
        played_free(&moving);
        played_free(&still);
    }
}

Test(movie, a_gif_of_many_colours_is_close_even_when_new_ones_appear) {
    expect_within(movie_of(&GIF_WRITER, 64, 20), sprite_on_gradient, 12);
}

Test(movie, a_gif_of_more_colours_than_the_histogram_holds_is_still_close) {
    Played played = play(movie_of(&GIF_WRITER, 300, 1), noise_then_tiles);
    cr_expect_lt(error_in(&played, 0, 300, noise_then_tiles), 64);
    played_free(&played);
}

Test(movie, a_gif_is_exact_again_once_its_colours_fit) {
    Played played = play(movie_of(&GIF_WRITER, 64, 2), noise_then_tiles);
    cr_expect_gt(error_in(&played, 0, 64, noise_then_tiles), 0);
    cr_expect_eq(error_in(&played, 1, 64, noise_then_tiles), 0);
    played_free(&played);
}

Test(movie, a_sprite_leaves_no_trail_on_a_gif_of_many_colours) {
    Played played = play(movie_of(&GIF_WRITER, 64, 10), sprite_on_gradient);
    const Color *first = played.frames.items[0].pixels, *last = played.frames.items[9].pixels;
    for (int at = 0; at < 64 * 64; at++) {
        bool is_covered = is_in_sprite(0, at % 64, at / 64) || is_in_sprite(9, at % 64, at / 64);
        cr_assert(is_covered || first[at] == last[at], "pixel %d", at);
    }
    played_free(&played);
}

Test(movie, a_colour_that_moves_looks_the_same_in_every_frame_of_a_gif) {
    Played played = play(movie_of(&GIF_WRITER, 64, 8), scrolling_gradient);
    const Color *first = played.frames.items[0].pixels, *last = played.frames.items[7].pixels;
    for (int at = 0; at < 64 * 64; at++) {
        cr_assert_eq(last[at], first[at / 64 * 64 + (at + 7) % 64], "pixel %d", at);
    }
    played_free(&played);
}

enum { FADE_FRAMES = 30 };

static Color lit(int frame, int x, int y) {
    return (void)frame, color_rgba(x * 4, y * 4, (x * y) / 16, 255);
}

static Color fade_in(int frame, int x, int y) {
    unsigned level = frame < FADE_FRAMES ? 255 * frame / FADE_FRAMES : 255;
    return color_multiply(lit(frame, x, y), color_rgba(level, level, level, 255));
}

static Color fade_in_behind_a_sprite(int frame, int x, int y) {
    return is_in_sprite(frame % 8, x, y) ? COLOR_WHITE : fade_in(frame, x, y);
}

// The sum of the squares of the last frame's errors, below where sprites go.
static int64_t final_loss(int frames, Film film) {
    Played played = play(movie_of(&GIF_WRITER, 64, frames), film);
    int64_t sum = 0;
    for (int at = 64 * 20; at < 64 * 64; at++) {
        sum +=
            palette_distance(played.frames.items[frames - 1].pixels[at], lit(0, at % 64, at / 64));
    }
    played_free(&played);
    return sum;
}

Test(movie, a_picture_that_has_faded_in_is_as_good_as_a_gif_of_it_alone) {
    int64_t alone = final_loss(1, lit);
    cr_expect_leq(final_loss(FADE_FRAMES + 1, fade_in), alone * 21 / 20);
    cr_expect_leq(final_loss(FADE_FRAMES + 5, fade_in), alone * 21 / 20);
    cr_expect_leq(final_loss(FADE_FRAMES + 5, fade_in_behind_a_sprite), alone * 11 / 10);
}

static Color flashing_square(int frame, int x, int y) {
    return x < 4 && y < 4 ? lit(0, frame, 1) : COLOR_BLACK;
}

Test(movie, a_partial_frame_of_a_gif_has_a_clear_index) {
    Played played = play(movie_of(&GIF_WRITER, 32, 3), flashing_square);
    for (int frame = 1; frame < 3; frame++) {
        cr_expect_eq(played.frames.items[frame].area.width, 4);
        cr_expect(played.frames.items[frame].has_clear_index);
    }
    played_free(&played);
}

static Color sprite_over_a_banner(int frame, int x, int y) {
    return y > 28 ? lit(0, x, 0) : is_in_sprite(frame, x, y) ? COLOR_WHITE : COLOR_CLEAR;
}

Test(movie, after_an_erasure_a_gifs_table_has_every_colour_that_shows) {
    MovieDesc desc = movie_of(&GIF_WRITER, 32, 4);
    desc.transparent = true;
    Played played = play(desc, sprite_over_a_banner);
    for (int frame = 1; frame < desc.frames; frame++) {
        cr_expect(played.frames.items[frame].table_has_all_that_shows, "frame %d", frame);
        cr_expect_eq(error_in(&played, frame, 32, sprite_over_a_banner), 0);
    }
    played_free(&played);
}

Test(movie, delays_add_up_and_none_is_so_short_that_browsers_stretch_it) {
    const double cases[][2] = {{24, 10000},   {30, 10000}, {50, 10000},
                               {29.97, 5000}, {25, 1001},  {0.007, 500000}};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(FORMATS); i++) {
        double fps = cases[i / 2][0], duration = cases[i / 2][1], elapsed = 0;
        MovieDesc desc = {FORMATS[i % 2],         1, 1, (int64_t)ceil(duration * fps / 1000), fps,
                          .duration_ms = duration};
        Played played = play(desc, black);
        for (uint32_t frame = 0; frame < played.frames.count; frame++) {
            cr_assert_leq(fabs(elapsed - frame * 1000 / fps), 20, "case %zu, frame %u", i, frame);
            cr_assert_gt(played.frames.items[frame].delay_ms, 10, "case %zu, frame %u", i, frame);
            elapsed += played.frames.items[frame].delay_ms;
        }
        cr_expect_lt(fabs(elapsed - duration), 10, "case %zu lasts %g", i, elapsed);
        played_free(&played);
    }
}

Test(movie, a_delay_that_the_format_cannot_hold_is_refused) {
    Error err = {0};
    cr_expect_null(
        movie_create(&(MovieDesc){&GIF_WRITER, 1, 1, 2, 0.001, .duration_ms = 2e6}, &err));
    cr_expect(err.code == ERROR_PARAMETER && strstr(err.message, "655 s"), "%s", err.message);
}

Test(movie, it_plays_as_often_as_asked) {
    for (int i = 0; i < 8; i++) {
        MovieDesc desc = movie_of(FORMATS[i % 2], 1, 2);
        desc.plays = i / 2;
        Played played = play(desc, black);
        cr_expect_eq(played.plays, desc.plays);
        played_free(&played);
    }
}

Test(movie, cancelled_work_stops) {
    Halt halt = {0};
    Buffer file = {0};
    Error err = {0};
    MovieDesc desc = movie_of(&GIF_WRITER, 8, 2);
    halt_cancel(&halt);
    cr_expect(!record(&desc, noise, &halt, &file, &err) && err.code == ERROR_CANCELLED);
}

Test(movie, running_out_of_memory_anywhere_is_an_error_and_leaks_nothing) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        MovieDesc desc = movie_of(FORMATS[i], 20, 2);
        bool was_spared = false;
        for (long count = 0; !was_spared; count++) {
            Buffer file = {0};
            Error err = {0};
            size_t before = mem_used();
            mem_fail_after(count);
            bool ok = record(&desc, scrolling_gradient, NULL, &file, &err);
            was_spared = mem_fail_after(-1);
            buffer_free(&file);
            cr_assert(was_spared ? ok : !ok && err.code == ERROR_MEMORY, "%ld", count);
            cr_assert_eq(mem_used(), before, "%ld", count);
        }
    }
}
