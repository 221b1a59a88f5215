#include "core/base/hash.h"
#include "core/codec/movie.h"
#include "core/text/draw.h"
#include "tests/bench/micro/micro.h"

enum { WIDTH = 800, HEIGHT = 600 };

// Puts `size` bytes of wrapped text into a draw list, frame after frame.
static void time_text(Micro *micro, size_t size, size_t cache_bytes) {
    Error err;
    Layout layout;
    layout_resolve(&(LayoutDesc){0}, WIDTH, HEIGHT, &LIMITS_DEFAULT, &layout, &err);
    Font *font = font_open_built_in(&err);
    TextCache *cache = text_cache_create(cache_bytes);
    DrawList *list = draw_list_create();
    Outline scratch = {0};
    Buffer text = {0};
    while (text.size < size) {
        buffer_add_string(&text, "Player 12 (אבג) leads by 3,450. ");
    }
    TextDesc desc = {.text = text.bytes,
                     .size = text.size,
                     .font_size = 16,
                     .wrap_width = WIDTH,
                     .fonts = {.fallbacks = &font, .fallback_count = 1}};
    Paint paint = {.transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1};
    TextInk ink = {.fill.color = COLOR_WHITE, .detail = 1, .scratch = &scratch};
    while (micro_again(micro, (double)text.size)) {
        if (cache_bytes == 0) {
            cached_release(&text_block_get(cache, &desc)->cached);
        } else {
            draw_list_begin(list, &layout, COLOR_BLACK);
            text_draw(cache, &desc, &ink, &paint, list, &err);
        }
    }
    buffer_free(&text);
    outline_free(&scratch);
    draw_list_destroy(list);
    text_cache_destroy(cache);
    font_close(font);
}

MICRO(text_layout_6k, "byte") {
    time_text(micro, 6400, 0);
}

MICRO(text_layout_64k, "byte") {
    time_text(micro, 64000, 0);
}

MICRO(text_unchanged_line, "byte") {
    time_text(micro, 1, TEXT_CACHE_BYTES);
}

// Every pixel changes in every frame: a gradient that scrolls, in cells of `cell` pixels.
static void time_movie(Micro *micro, const MovieWriter *format, int cell) {
    Rope frames[2] = {0};
    for (int frame = 0; frame < 2; frame++) {
        Blob *pixels = blob_create(sizeof(Color) * WIDTH * HEIGHT);
        for (int at = 0; at < WIDTH * HEIGHT; at++) {
            int x = (at % WIDTH / cell + frame) * cell, y = at / WIDTH / cell * cell;
            ((Color *)pixels->bytes)[at] = color_rgba(x / 4, y / 3, (x + y) % 256, 255);
        }
        rope_append(&frames[frame], pixels);
    }
    Error err;
    Buffer file = {0};
    Movie *movie =
        movie_create(&(MovieDesc){format, WIDTH, HEIGHT, 1000000, 25, .duration_ms = 4e7}, &err);
    movie_add(movie, &frames[0], NULL, &file, &err);
    for (int frame = 1; micro_again(micro, WIDTH * HEIGHT); frame++) {
        buffer_clear(&file);
        movie_add(movie, &frames[frame % 2], NULL, &file, &err);
    }
    movie_destroy(movie);
    buffer_free(&file);
    rope_free(&frames[0]);
    rope_free(&frames[1]);
}

MICRO(gif_exact, "pixel") {
    time_movie(micro, &GIF_WRITER, 50);
}

MICRO(gif_palette, "pixel") {
    time_movie(micro, &GIF_WRITER, 1);
}

MICRO(apng, "pixel") {
    time_movie(micro, &APNG_WRITER, 1);
}
