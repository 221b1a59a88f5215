#include "core/draw/image.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/draw/filter/deferred.h"
#include "core/draw/filter/mipmap.h"

Image *image_create_bare(int width, int height) {
    Image *image = MEM_NEW(Image);
    if (image) {
        atomic_init(&image->references, 1);
        image->width = width;
        image->height = height;
    }
    return image;
}

Image *image_create(int width, int height) {
    Image *image = image_create_bare(width, height);
    if (image && !(image->pixels = mem_zeroed((size_t)width * (size_t)height, sizeof(Pixel)))) {
        mem_free(image);
        return NULL;
    }
    return image;
}

int image_opaque_rows(const Image *image, IntRect rect) {
    for (int y = 0; y < rect.height; y++) {
        const Pixel *row = image->pixels + (size_t)(rect.y + y) * image->width + rect.x;
        Pixel all = COLOR_WHITE;
        for (int x = 0; x < rect.width; x++) {
            all &= row[x];
        }
        if (all < COLOR_BLACK) {
            return y;
        }
    }
    return rect.height;
}

bool image_has_clear_rim(const Image *image, IntRect rect) {
    for (int y = 0; y < rect.height; y++) {
        const Pixel *row = image->pixels + (size_t)(rect.y + y) * image->width + rect.x;
        bool is_whole = y == 0 || y == rect.height - 1 || rect.width == 1;
        for (int x = 0; x < rect.width; x += is_whole ? 1 : rect.width - 1) {
            if (row[x] != COLOR_CLEAR) {
                return false;
            }
        }
    }
    return true;
}

// False unless they are few, and the other pixels are clear.
static bool find_flat_colors(const Image *image, ColorSet *set) {
    Pixel seen[1024] = {0}; // By hash. What is clear counts as seen, and never takes a place.
    for (size_t i = 0, count = (size_t)image->width * (size_t)image->height; i < count; i++) {
        Pixel pixel = image->pixels[i], *slot = &seen[pixel * 0x9E3779B1U >> 22];
        if (*slot != pixel) {
            if (pixel < COLOR_BLACK || !color_set_add(set, pixel)) {
                return false;
            }
            *slot = slot == seen ? COLOR_CLEAR : pixel;
        }
    }
    return true;
}

static uint8_t row_kind(const Pixel *row, int width) {
    enum { STEP = 64 };
    Pixel all = COLOR_WHITE, any = COLOR_CLEAR;
    for (int x = 0; x < width && (all >= COLOR_BLACK || !any);) {
        for (int end = width - x < STEP ? width : x + STEP; x < end; x++) {
            all &= row[x];
            any |= row[x];
        }
    }
    return all >= COLOR_BLACK ? ROW_OPAQUE : any ? 0 : ROW_CLEAR;
}

// False when memory runs out.
static bool find_row_kinds(Image *image) {
    mem_free(image->row_kinds);
    bool is_wanted = !image->opaque && image->width >= ROW_KINDS_WIDTH;
    image->row_kinds = is_wanted ? mem_zeroed((size_t)image->height, 1) : NULL;
    for (int y = 0; image->row_kinds && y < image->height; y++) {
        image->row_kinds[y] = row_kind(image->pixels + (size_t)y * image->width, image->width);
    }
    return !is_wanted || image->row_kinds;
}

bool image_seal(Image *image) {
    size_t bytes = (size_t)image->width * (size_t)image->height * sizeof(Pixel);
    IntRect whole = {0, 0, image->width, image->height};
    image->key = hash_mix(hash_bytes(image->pixels, bytes), (uint64_t)image->width);
    image->opaque = image_opaque_rows(image, whole) == image->height;
    ColorSet set = {0};
    bool is_flat = find_flat_colors(image, &set);
    mem_free(image->flat_colors);
    image->flat_colors = is_flat ? mem_copy(&set, sizeof set) : NULL;
    return (!is_flat || image->flat_colors) && find_row_kinds(image);
}

Image *image_retain(Image *image) {
    atomic_fetch_add_explicit(&image->references, 1, memory_order_relaxed);
    return image;
}

void image_release(Image *image) {
    if (image && atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) == 1) {
        deferred_destroy(image->deferred);
        mipmap_free(image);
        mem_free(image->flat_colors);
        mem_free(image->row_kinds);
        mem_free(image->pixels);
        mem_free(image);
    }
}
