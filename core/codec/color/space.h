// What an image's samples mean, and their conversion to sRGB. The tables are made with our own
// maths, and pixels meet only integers, so the result is the same on every machine.
#pragma once

#include "core/base/halt.h"
#include "core/draw/image.h"

typedef struct Matrix {
    double at[3][3]; // By rows.
} Matrix;

typedef struct Chromaticity {
    double x, y;
} Chromaticity;

typedef struct Primaries {
    Chromaticity white, red, green, blue;
} Primaries;

typedef struct ColorSpace {
    double linear[3][256]; // For each channel, the light that a sample stands for. White is 1.
    bool is_hdr;           // Its light goes beyond white, and is tone-mapped.
    Matrix to_xyz;         // From that light to CIE XYZ, adapted to D50 as in ICC profiles.
} ColorSpace;

// Transfer characteristics, by their numbers in ITU-T H.273.
typedef enum Transfer {
    TRANSFER_BT709 = 1,
    TRANSFER_GAMMA_22 = 4,
    TRANSFER_GAMMA_28 = 5,
    TRANSFER_BT601 = 6,
    TRANSFER_SMPTE240 = 7,
    TRANSFER_LINEAR = 8,
    TRANSFER_SRGB = 13,
    TRANSFER_BT2020_10 = 14,
    TRANSFER_BT2020_12 = 15,
    TRANSFER_PQ = 16,
    TRANSFER_SMPTE428 = 17,
    TRANSFER_HLG = 18,
} Transfer;

static inline bool transfer_is_video(int transfer) {
    return transfer == TRANSFER_BT709 || transfer == TRANSFER_BT601 ||
           transfer == TRANSFER_BT2020_10 || transfer == TRANSFER_BT2020_12;
}

extern const Primaries PRIMARIES_SRGB;
// The primaries of that number in H.273; NULL if it names none.
const Primaries *primaries_numbered(int number);
// The share of each primary in white's luminance.
void primaries_luma(const Primaries *primaries, double luma[3]);

// The setters that can fail leave `space` as it was: for primaries that span no colours, and for a
// transfer that is not in the list above.
void color_space_set_srgb(ColorSpace *space);
bool color_space_set_primaries(ColorSpace *space, const Primaries *primaries);
bool color_space_set_transfer(ColorSpace *space, int transfer);
void color_space_set_gamma(ColorSpace *space, double exponent);

// Converts Colors in place, and leaves alpha alone. If `space` is all but sRGB, nothing changes.
bool color_space_convert(const ColorSpace *space, Image *image, const Halt *halt, Error *err);

// The second half of that conversion, for whoever has linear light already.
enum { LIGHT_BITS = 15, LIGHT_WHITE = 1 << LIGHT_BITS };

typedef struct SrgbEncoder {
    int64_t matrix[3][3];
    uint8_t samples[LIGHT_WHITE + 1];
} SrgbEncoder;

void srgb_encoder_init(SrgbEncoder *encoder, const Matrix *to_xyz);
// The result has an alpha of 0.
Color srgb_encode(const SrgbEncoder *encoder, const int32_t light[3]);
