#include "core/codec/orientation.h"

static const ExifOrientation BY_EXIF_VALUE[9] = {
    [2] = {.flip_x = true},
    [3] = {.flip_x = true, .flip_y = true},
    [4] = {.flip_y = true},
    [5] = {.transpose = true},
    [6] = {.transpose = true, .flip_x = true},
    [7] = {.transpose = true, .flip_x = true, .flip_y = true},
    [8] = {.transpose = true, .flip_y = true},
};

// An integer of `width` bytes in a TIFF structure; 0 past its end.
static size_t tiff_integer(const uint8_t *tiff, size_t size, size_t at, size_t width) {
    size_t value = 0;
    for (size_t i = 0; at + width <= size && i < width; i++) {
        value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : width - 1 - i)];
    }
    return value;
}

ExifOrientation orientation_from_exif(const uint8_t *tiff, size_t size) {
    enum { ENTRY = 12, TAG_ORIENTATION = 0x112 };
    size_t directory = tiff_integer(tiff, size, 4, 4);
    size_t end = directory + 2 + ENTRY * tiff_integer(tiff, size, directory, 2);
    for (size_t at = directory + 2; at < end && at < size; at += ENTRY) {
        if (tiff_integer(tiff, size, at, 2) == TAG_ORIENTATION) {
            size_t value = tiff_integer(tiff, size, at + 8, 2);
            return BY_EXIF_VALUE[value <= 8 ? value : 1];
        }
    }
    return (ExifOrientation){0};
}

void orientation_place_row(ExifOrientation orientation, Image *image, int y, const Color *row) {
    ptrdiff_t across = orientation.flip_x ? -1 : 1;
    ptrdiff_t down = orientation.flip_y ? -image->width : image->width;
    ptrdiff_t at = (orientation.flip_x ? image->width - 1 : 0) +
                   (orientation.flip_y ? (ptrdiff_t)(image->height - 1) * image->width : 0) +
                   y * (orientation.transpose ? across : down);
    int count = orientation.transpose ? image->height : image->width;
    for (int x = 0; x < count; x++, at += orientation.transpose ? down : across) {
        image->pixels[at] = row[x];
    }
}
