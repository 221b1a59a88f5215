#include "tests/core/codec/movie_player.h"

#include "core/base/memory.h"
#include "core/codec/png/write.h"

#include <criterion/criterion.h>
#include <gif_lib.h>
#include <png.h>

static void keep_frame(Played *played, const MovieDesc *desc, PlayedFrame frame) {
    frame.pixels = mem_copy(frame.pixels, sizeof(Color) * desc->width * desc->height);
    cr_assert(ARRAY_PUSH(&played->frames, frame));
}

static int gif_input(GifFileType *gif, GifByteType *bytes, int size) {
    Buffer *rest = gif->UserData;
    cr_assert_leq((size_t)size, rest->size, "the file ends early");
    memcpy(bytes, rest->bytes, (size_t)size);
    rest->bytes += size;
    rest->size -= (size_t)size;
    return size;
}

static bool table_has_all(const ColorMapObject *table, int clear, const Color *pixels, int count) {
    bool has_all = true;
    for (int at = 0; at < count && has_all; at++) {
        has_all = pixels[at] == COLOR_CLEAR;
        for (int i = 0; i < table->ColorCount; i++) {
            GifColorType color = table->Colors[i];
            has_all |=
                i != clear && pixels[at] == color_rgba(color.Red, color.Green, color.Blue, 255);
        }
    }
    return has_all;
}

static void play_gif(Played *played, const MovieDesc *desc, Buffer rest, Color *canvas) {
    GifFileType *gif = DGifOpen(&rest, gif_input, NULL);
    cr_assert(gif && DGifSlurp(gif) == GIF_OK && rest.size == 0);
    const ExtensionBlock *blocks = gif->SavedImages[0].ExtensionBlocks;
    int repeats = blocks[0].Function == APPLICATION_EXT_FUNC_CODE
                      ? blocks[1].Bytes[1] | blocks[1].Bytes[2] << 8
                      : -1;
    played->plays = repeats < 0 ? 1 : repeats + (repeats > 0);
    for (int i = 0; i < gif->ImageCount; i++) {
        GraphicsControlBlock control;
        cr_assert(DGifSavedExtensionToGCB(gif, i, &control));
        const GifImageDesc *image = &gif->SavedImages[i].ImageDesc;
        Color *corner = canvas + image->Top * desc->width + image->Left;
        for (int at = 0; at < image->Width * image->Height; at++) {
            int index = gif->SavedImages[i].RasterBits[at];
            GifColorType color = image->ColorMap->Colors[index];
            if (index != control.TransparentColor) {
                corner[at / image->Width * desc->width + at % image->Width] =
                    color_rgba(color.Red, color.Green, color.Blue, 255);
            }
        }
        IntRect area = {image->Left, image->Top, image->Width, image->Height};
        bool follows_erasure = i > 0 && played->frames.items[i - 1].erases;
        keep_frame(
            played, desc,
            (PlayedFrame){canvas, area, control.DelayTime * 10,
                          .has_clear_index = control.TransparentColor != NO_TRANSPARENT_COLOR,
                          .erases = control.DisposalMode == DISPOSE_BACKGROUND,
                          .table_has_all_that_shows =
                              follows_erasure &&
                              table_has_all(image->ColorMap, control.TransparentColor, canvas,
                                            desc->width * desc->height)});
        for (int y = 0; control.DisposalMode == DISPOSE_BACKGROUND && y < area.height; y++) {
            memset(corner + y * desc->width, 0, area.width * sizeof(Color));
        }
    }
    DGifCloseFile(gif, NULL);
}

static int number_at(const uint8_t *at, int bytes) {
    return bytes ? number_at(at, bytes - 1) << 8 | at[bytes - 1] : 0;
}

// libpng knows no APNG, so the frame is given to it as a PNG of its own.
static void draw_png(Color *canvas, int width, IntRect area, bool over, const void *data,
                     int size) {
    Buffer file = {0};
    png_add_header(&file,
                   &(PngHeader){.kind = PNG_RGBA, .width = area.width, .height = area.height});
    png_add_chunk(&file, "IDAT", data, (size_t)size);
    png_add_chunk(&file, "IEND", "", 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    Color *pixels = mem_zeroed((size_t)area.width * area.height, sizeof(Color));
    cr_assert(png_image_begin_read_from_memory(&image, file.bytes, file.size));
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL), "%s", image.message);
    for (int at = 0; at < area.width * area.height; at++) {
        if (!over || pixels[at] != COLOR_CLEAR) {
            cr_assert(!over || color_channel(pixels[at], 3) == 255, "readers blend differently");
            canvas[(area.y + at / area.width) * width + area.x + at % area.width] = pixels[at];
        }
    }
    mem_free(pixels);
    buffer_free(&file);
}

static void play_apng(Played *played, const MovieDesc *desc, const Buffer *file, Color *canvas) {
    PlayedFrame frame = {.pixels = canvas};
    int sequence = 0;
    bool over = false;
    const uint8_t *chunk = (const uint8_t *)file->bytes + 8;
    for (; memcmp(chunk + 4, "IEND", 4) != 0; chunk += 12 + number_at(chunk, 4)) {
        const uint8_t *type = chunk + 4, *data = chunk + 8;
        int skipped = type[0] == 'f' ? 4 : 0;
        cr_assert(!skipped || number_at(data, 4) == sequence++);
        if (memcmp(type, "acTL", 4) == 0) {
            cr_assert_eq(number_at(data, 4), desc->frames);
            played->plays = number_at(data + 4, 4);
        } else if (memcmp(type, "fcTL", 4) == 0) {
            frame.area = (IntRect){number_at(data + 12, 4), number_at(data + 16, 4),
                                   number_at(data + 4, 4), number_at(data + 8, 4)};
            frame.delay_ms = 1000.0 * number_at(data + 20, 2) / number_at(data + 22, 2);
            over = data[25];
        } else if (memcmp(type + 2, "AT", 2) == 0) {
            draw_png(canvas, desc->width, frame.area, over, data + skipped,
                     number_at(chunk, 4) - skipped);
            keep_frame(played, desc, frame);
        }
    }
    cr_assert_eq(chunk + 12, (const uint8_t *)file->bytes + file->size);
}

Played play_movie(const MovieDesc *desc, const Buffer *file) {
    Played played = {.size = file->size};
    Color *canvas = mem_zeroed((size_t)desc->width * desc->height, sizeof(Color));
    if (desc->writer == &GIF_WRITER) {
        play_gif(&played, desc, *file, canvas);
    } else {
        play_apng(&played, desc, file, canvas);
    }
    mem_free(canvas);
    cr_assert_eq(played.frames.count, desc->frames);
    return played;
}

void played_free(Played *played) {
    ARRAY_EACH(frame, &played->frames) {
        mem_free(frame->pixels);
    }
    ARRAY_FREE(&played->frames);
}
