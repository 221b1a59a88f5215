#include "core/codec/color/yuv.h"

#include "core/base/array.h"
#include "core/base/maths.h"
#include "core/codec/color/space.h"

#include <math.h>

// Samples are counted in sixteenths, which interpolated chroma comes to.
enum { PARTS = 16, WEIGHT_BITS = 28 };

static Matrix from_luma(double red, double blue) {
    double green = 1 - red - blue;
    return (Matrix){{{1, 0, 2 * (1 - red)},
                     {1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green},
                     {1, 2 * (1 - blue), 0}}};
}

// From Y in 0 to 1 and chroma about 0, as ITU-T H.273 has it.
static bool find_matrix(const avifImage *image, Matrix *to_rgb) {
    // The shares of red and of blue in luma.
    static const double SHARES[][2] = {
        [AVIF_MATRIX_COEFFICIENTS_BT709] = {0.2126, 0.0722},
        [AVIF_MATRIX_COEFFICIENTS_UNSPECIFIED] = {0.299, 0.114},
        [AVIF_MATRIX_COEFFICIENTS_FCC] = {0.30, 0.11},
        [AVIF_MATRIX_COEFFICIENTS_BT470BG] = {0.299, 0.114},
        [AVIF_MATRIX_COEFFICIENTS_BT601] = {0.299, 0.114},
        [AVIF_MATRIX_COEFFICIENTS_SMPTE240] = {0.212, 0.087},
        [AVIF_MATRIX_COEFFICIENTS_BT2020_NCL] = {0.2627, 0.0593},
    };
    size_t kind = image->matrixCoefficients;
    if (kind == AVIF_MATRIX_COEFFICIENTS_IDENTITY) {
        *to_rgb = (Matrix){{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    } else if (kind == AVIF_MATRIX_COEFFICIENTS_YCGCO) {
        *to_rgb = (Matrix){{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}};
    } else if (kind == AVIF_MATRIX_COEFFICIENTS_CHROMA_DERIVED_NCL) {
        const Primaries *primaries = primaries_numbered(image->colorPrimaries);
        double luma[3];
        primaries_luma(primaries ? primaries : &PRIMARIES_SRGB, luma);
        *to_rgb = from_luma(luma[0], luma[2]);
    } else if (kind < COUNT_OF(SHARES) && SHARES[kind][0] > 0) {
        *to_rgb = from_luma(SHARES[kind][0], SHARES[kind][1]);
    } else {
        return false;
    }
    return true;
}

bool yuv_init(Yuv *yuv, const avifImage *image) {
    *yuv = (Yuv){.image = image};
    avifGetPixelFormatInfo(image->yuvFormat, &yuv->format);
    Matrix to_rgb = {{{1}, {1}, {1}}};
    if (!yuv->format.monochrome && !find_matrix(image, &to_rgb)) {
        return false;
    }
    int unit = 1 << (image->depth - 8);
    bool is_full = image->yuvRange == AVIF_RANGE_FULL;
    for (int i = 0; i < 3; i++) {
        bool is_chroma = i > 0 && image->matrixCoefficients != AVIF_MATRIX_COEFFICIENTS_IDENTITY;
        int range = is_full ? 256 * unit - 1 : (is_chroma ? 224 : 219) * unit;
        yuv->planes[i].zero = (int64_t)(is_chroma ? 128 : is_full ? 0 : 16) * unit * PARTS;
        for (int channel = 0; channel < 3; channel++) {
            double weight = to_rgb.at[channel][i] * 255 / (range * PARTS);
            yuv->planes[i].weights[channel] = (int64_t)round(weight * (1 << WEIGHT_BITS));
        }
    }
    return true;
}

static int sample_at(const avifImage *image, const uint8_t *row, int x) {
    return image->depth > 8 ? ((const uint16_t *)row)[x] : row[x];
}

// The two chroma samples on one axis that a pixel takes 3/4 and 1/4 of.
typedef struct Taps {
    int near, far;
} Taps;

static Taps taps_at(int pixel, int pixel_count, int shift) {
    int near = pixel >> shift, far = near + (pixel % 2 ? shift : -shift);
    return (Taps){near, maths_min_int(maths_max_int(far, 0), (pixel_count - 1) >> shift)};
}

static int chroma_at(const avifImage *image, int plane, Taps x, Taps y) {
    const uint8_t *near = image->yuvPlanes[plane] + (size_t)y.near * image->yuvRowBytes[plane];
    const uint8_t *far = image->yuvPlanes[plane] + (size_t)y.far * image->yuvRowBytes[plane];
    return 9 * sample_at(image, near, x.near) + 3 * sample_at(image, near, x.far) +
           3 * sample_at(image, far, x.near) + sample_at(image, far, x.far);
}

static int alpha_at(const avifImage *image, int x, int y) {
    if (!image->alphaPlane) {
        return 255;
    }
    int most = (1 << image->depth) - 1;
    int alpha = sample_at(image, image->alphaPlane + (size_t)y * image->alphaRowBytes, x);
    return maths_min_int((alpha * 255 + most / 2) / most, 255);
}

void yuv_row(const Yuv *yuv, int y, int count, Color *out) {
    const avifImage *image = yuv->image;
    const uint8_t *luma = image->yuvPlanes[0] + (size_t)y * image->yuvRowBytes[0];
    Taps down = taps_at(y, (int)image->height, yuv->format.chromaShiftY);
    for (int x = 0; x < count; x++) {
        Taps across = taps_at(x, (int)image->width, yuv->format.chromaShiftX);
        int64_t samples[3] = {(int64_t)sample_at(image, luma, x) * PARTS - yuv->planes[0].zero};
        for (int i = 1; i < 3 && !yuv->format.monochrome; i++) {
            samples[i] = chroma_at(image, i, across, down) - yuv->planes[i].zero;
        }
        int alpha = alpha_at(image, x, y), rgb[3];
        for (int channel = 0; channel < 3; channel++) {
            int64_t sum = 0;
            for (int i = 0; i < 3; i++) {
                sum += samples[i] * yuv->planes[i].weights[channel];
            }
            sum = image->alphaPremultiplied && alpha ? sum * 255 / alpha : sum;
            sum = sum < 0 ? 0 : (sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
            rgb[channel] = sum < 255 ? (int)sum : 255;
        }
        out[x] = color_rgba(rgb[0], rgb[1], rgb[2], alpha);
    }
}
