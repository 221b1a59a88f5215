#include "clients/cli/compare.h"

#include "clients/cli/disk.h"
#include "core/base/memory.h"
#include "core/codec/decode.h"
#include "core/codec/png/write.h"

#include <stdlib.h>

bool versions_load(Versions *versions, const Options *options, const Rope *picture, Error *err) {
    const Limits *limits = &options->limits;
    *versions = (Versions){0};
    Blob *file = disk_read(options->compare, err);
    if (!file) {
        return false;
    }
    versions->old = image_decode(file->bytes, file->size, limits, err);
    blob_release(file);
    if (!versions->old) {
        return error_prefix(err, "%s: ", options->compare);
    }
    file = rope_flatten(picture);
    if (!file) {
        return error_no_memory(err);
    }
    versions->fresh = image_decode(file->bytes, file->size, limits, err);
    blob_release(file);
    return versions->fresh != NULL;
}

void versions_free(Versions *versions) {
    image_release(versions->old);
    image_release(versions->fresh);
}

// The largest difference in a channel at a pixel of the new picture; 255 outside the old one.
static int difference_at(const Versions *versions, int x, int y) {
    const Image *old = versions->old, *fresh = versions->fresh;
    if (x >= old->width || y >= old->height) {
        return 255;
    }
    Pixel was = old->pixels[(size_t)y * old->width + x];
    Pixel is = fresh->pixels[(size_t)y * fresh->width + x];
    int largest = 0;
    for (int i = 0; i < 4; i++) {
        int apart = abs((int)color_channel(was, i) - (int)color_channel(is, i));
        largest = apart > largest ? apart : largest;
    }
    return largest;
}

// The new picture in pale grey, with every pixel that differs in red.
static void paint_diff(const Versions *versions, Color *out) {
    const Image *fresh = versions->fresh;
    for (int y = 0; y < fresh->height; y++) {
        for (int x = 0; x < fresh->width; x++) {
            Pixel pixel = fresh->pixels[(size_t)y * fresh->width + x];
            unsigned light =
                color_channel(pixel, 0) + 2 * color_channel(pixel, 1) + color_channel(pixel, 2);
            unsigned grey = 192 + light / 16;
            *out++ = difference_at(versions, x, y) ? color_rgba(255, 0, 0, 255)
                                                   : color_rgba(grey, grey, grey, 255);
        }
    }
}

static bool write_diff(const Versions *versions, const char *path, Error *err) {
    int width = versions->fresh->width, height = versions->fresh->height;
    Color *pixels = mem_zeroed((size_t)width * height, sizeof(Color));
    PngCoder *coder = png_coder_create();
    Buffer stream = {0}, file = {0};
    if (pixels && coder) {
        paint_diff(versions, pixels);
        png_add_stream(&stream, coder,
                       &(PngRows){.kind = PNG_RGB,
                                  .pixels = pixels,
                                  .width = width,
                                  .height = height,
                                  .stride = (size_t)width},
                       false, NULL);
    }
    png_add_header(&file, &(PngHeader){.kind = PNG_RGB, .width = width, .height = height});
    png_add_chunk(&file, "IDAT", stream.bytes, stream.size);
    png_add_chunk(&file, "IEND", NULL, 0);
    Rope bytes = {0};
    bool ok = pixels && coder && !stream.failed && rope_append(&bytes, blob_from_buffer(&file));
    ok = ok ? disk_write(path, &bytes, err) : error_no_memory(err);
    rope_free(&bytes);
    buffer_free(&file);
    buffer_free(&stream);
    png_coder_destroy(coder);
    mem_free(pixels);
    return ok;
}

// False, with how they differ in `err`, unless the pictures are the same.
static bool are_same(const Versions *versions, const char *name, Error *err) {
    const Image *old = versions->old, *fresh = versions->fresh;
    if (old->width != fresh->width || old->height != fresh->height) {
        return error_set(err, ERROR_CONFLICT, "the picture is %d x %d, but %s is %d x %d",
                         fresh->width, fresh->height, name, old->width, old->height);
    }
    size_t count = 0, total = (size_t)fresh->width * fresh->height;
    int largest = 0;
    for (int y = 0; y < fresh->height; y++) {
        for (int x = 0; x < fresh->width; x++) {
            int apart = difference_at(versions, x, y);
            count += apart > 0;
            largest = apart > largest ? apart : largest;
        }
    }
    return count == 0 ||
           error_set(err, ERROR_CONFLICT, "%zu of %zu pixels differ from %s, by up to %d of 255",
                     count, total, name, largest);
}

bool versions_judge(const Versions *versions, const Options *options, Error *err) {
    if (are_same(versions, options->compare, err)) {
        return true;
    }
    if (options->diff) {
        write_diff(versions, options->diff, err);
    }
    return false;
}
