#include "core/codec/color/space.h"

#include "core/base/array.h"
#include "core/base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MATRIX_BITS = 20, MATRIX_ONE = 1 << MATRIX_BITS, WHITE_NITS = 203 };

#define WHITE_D65 \
    { 0.3127, 0.3290 }
#define WHITE_C \
    { 0.310, 0.316 }

const Primaries PRIMARIES_SRGB = {WHITE_D65, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}};

const Primaries *primaries_numbered(int number) {
    static const Primaries OTHERS[] = {
        [4] = {WHITE_C, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}},               // NTSC 1953
        [5] = {WHITE_D65, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}},             // PAL
        [6] = {WHITE_D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},       // BT.601
        [7] = {WHITE_D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},       // SMPTE 240
        [8] = {WHITE_C, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}},         // Film
        [9] = {WHITE_D65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}},       // BT.2020
        [10] = {{1.0 / 3, 1.0 / 3}, {1, 0}, {0, 1}, {0, 0}},                     // XYZ
        [11] = {{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, // DCI-P3
        [12] = {WHITE_D65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}},      // Display P3
        [22] = {WHITE_D65, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}},      // EBU 3213
    };
    if (number == 1) {
        return &PRIMARIES_SRGB;
    }
    return (size_t)number < COUNT_OF(OTHERS) && OTHERS[number].white.y > 0 ? &OTHERS[number] : NULL;
}

static Matrix product(Matrix a, Matrix b) {
    Matrix out = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int k = 0; k < 3; k++) {
                out.at[row][column] += a.at[row][k] * b.at[k][column];
            }
        }
    }
    return out;
}

static double cofactor(const Matrix *m, int row, int column) {
    const double *one = m->at[(row + 1) % 3], *other = m->at[(row + 2) % 3];
    int left = (column + 1) % 3, right = (column + 2) % 3;
    return one[left] * other[right] - one[right] * other[left];
}

// Not finite, if there is none.
static Matrix inverse(Matrix m) {
    double determinant = 0;
    for (int column = 0; column < 3; column++) {
        determinant += m.at[0][column] * cofactor(&m, 0, column);
    }
    Matrix out;
    for (int i = 0; i < 9; i++) {
        out.at[i % 3][i / 3] = cofactor(&m, i / 3, i % 3) / determinant;
    }
    return out;
}

// The diagonal matrix that holds `m` times the XYZ of `white`.
static Matrix response_to(Matrix m, Chromaticity white) {
    Matrix out = {0};
    for (int i = 0; i < 3; i++) {
        const double *row = m.at[i];
        out.at[i][i] = (row[0] * white.x + row[2] * (1 - white.x - white.y)) / white.y + row[1];
    }
    return out;
}

// To XYZ under the primaries' own white.
static Matrix unadapted(const Primaries *primaries) {
    Chromaticity r = primaries->red, g = primaries->green, b = primaries->blue;
    Matrix corners = {
        {{r.x, g.x, b.x}, {r.y, g.y, b.y}, {1 - r.x - r.y, 1 - g.x - g.y, 1 - b.x - b.y}}};
    return product(corners, response_to(inverse(corners), primaries->white));
}

static Matrix adapted(const Primaries *primaries) {
    static const Matrix BRADFORD = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    static const Chromaticity D50 = {0.345703, 0.358539};
    Matrix gains =
        product(response_to(BRADFORD, D50), inverse(response_to(BRADFORD, primaries->white)));
    return product(product(inverse(BRADFORD), product(gains, BRADFORD)), unadapted(primaries));
}

void primaries_luma(const Primaries *primaries, double luma[3]) {
    Matrix to_xyz = unadapted(primaries);
    memcpy(luma, to_xyz.at[1], sizeof to_xyz.at[1]);
}

bool color_space_set_primaries(ColorSpace *space, const Primaries *primaries) {
    Matrix to_xyz = adapted(primaries);
    for (int i = 0; i < 9; i++) {
        if (!isfinite(to_xyz.at[i / 3][i % 3])) {
            return false;
        }
    }
    space->to_xyz = to_xyz;
    return true;
}

static double srgb_light(double sample) {
    return sample <= 0.04045 ? sample / 12.92 : maths_pow((sample + 0.055) / 1.055, 2.4);
}

// What a colour is multiplied by to fit sRGB's range, given its brightest channel. The curve
// follows Chromium's greys: white gets half of the light, and highlights roll off into the other
// half.
static double tone_gain(double light) {
    const double peak = 1000.0 / WHITE_NITS, knee = 0.512;
    double above = (maths_min(light, peak) - 1) / (peak - 1);
    return above <= 0 ? 0.5 : 0.5 * (1 + above * (1 + knee) / (above + knee)) / light;
}

// ITU-R BT.2100 defines these two.
static double pq_nits(double sample) {
    double root = maths_pow(sample, 1 / 78.84375);
    double ratio = maths_max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
    return 10000 * maths_pow(ratio, 1 / 0.1593017578125);
}

static double hlg_nits(double sample) {
    double scene = sample <= 0.5
                       ? sample * sample / 3
                       : (maths_exp((sample - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * maths_pow(scene, 1.2);
}

// NaN for a transfer that is not known.
static double transfer_light(int transfer, double sample) {
    switch (transfer) {
    case TRANSFER_SRGB:
        return srgb_light(sample);
    case TRANSFER_LINEAR:
        return sample;
    case TRANSFER_GAMMA_22:
        return maths_pow(sample, 2.2);
    case TRANSFER_GAMMA_28:
        return maths_pow(sample, 2.8);
    case TRANSFER_SMPTE240:
        return sample < 0.0913 ? sample / 4 : maths_pow((sample + 0.1115) / 1.1115, 1 / 0.45);
    case TRANSFER_SMPTE428:
        return maths_pow(sample, 2.6) * 52.37 / 48;
    case TRANSFER_PQ:
        return pq_nits(sample) / WHITE_NITS;
    case TRANSFER_HLG:
        return hlg_nits(sample) / WHITE_NITS;
    default:
        return transfer_is_video(transfer) ? maths_pow(sample, 2.4) : NAN;
    }
}

static void set_light(ColorSpace *space, int sample, double light) {
    space->linear[0][sample] = space->linear[1][sample] = space->linear[2][sample] = light;
}

bool color_space_set_transfer(ColorSpace *space, int transfer) {
    if (isnan(transfer_light(transfer, 1))) {
        return false;
    }
    for (int sample = 0; sample < 256; sample++) {
        set_light(space, sample, transfer_light(transfer, sample / 255.0));
    }
    space->is_hdr = transfer == TRANSFER_PQ || transfer == TRANSFER_HLG;
    return true;
}

void color_space_set_gamma(ColorSpace *space, double exponent) {
    for (int sample = 0; sample < 256; sample++) {
        set_light(space, sample, maths_pow(sample / 255.0, exponent));
    }
    space->is_hdr = false;
}

void color_space_set_srgb(ColorSpace *space) {
    color_space_set_primaries(space, &PRIMARIES_SRGB);
    color_space_set_transfer(space, TRANSFER_SRGB);
}

void srgb_encoder_init(SrgbEncoder *encoder, const Matrix *to_xyz) {
    Matrix to_srgb = product(inverse(adapted(&PRIMARIES_SRGB)), *to_xyz);
    for (int i = 0; i < 9; i++) {
        double weight = maths_clamp(to_srgb.at[i / 3][i % 3], -256, 256);
        encoder->matrix[i / 3][i % 3] = (int64_t)round(weight * MATRIX_ONE);
    }
    for (int sample = 0, light = 0; sample < 256; sample++) {
        double end = srgb_light((sample + 0.5) / 255) * LIGHT_WHITE;
        for (; light < end && light <= LIGHT_WHITE; light++) {
            encoder->samples[light] = (uint8_t)sample;
        }
    }
}

Color srgb_encode(const SrgbEncoder *encoder, const int32_t light[3]) {
    Color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int64_t *row = encoder->matrix[channel];
        int64_t sum = row[0] * light[0] + row[1] * light[1] + row[2] * light[2] + MATRIX_ONE / 2;
        sum = sum < 0 ? 0 : sum >> MATRIX_BITS;
        color |= (Color)encoder->samples[sum < LIGHT_WHITE ? sum : LIGHT_WHITE] << (8 * channel);
    }
    return color;
}

typedef struct Converter {
    int32_t light[3][256];
    int64_t gains[256]; // For HDR, by a pixel's highest sample.
    SrgbEncoder encoder;
} Converter;

static void tone_map(const Converter *converter, Color color, int32_t light[3]) {
    int highest = 0;
    for (int channel = 0; channel < 3; channel++) {
        highest = maths_max_int(highest, (int)color_channel(color, channel));
    }
    for (int channel = 0; channel < 3; channel++) {
        light[channel] = (int32_t)(light[channel] * converter->gains[highest] >> MATRIX_BITS);
    }
}

// The many profiles that call themselves sRGB round its primaries and its curve differently.
static bool is_all_but_srgb(const Converter *converter) {
    for (int channel = 0; channel < 3; channel++) {
        for (int other = 0; other < 3; other++) {
            int64_t weight = converter->encoder.matrix[channel][other];
            if (llabs(weight - (channel == other ? MATRIX_ONE : 0)) > MATRIX_ONE / 256) {
                return false;
            }
        }
        for (int sample = 0; sample < 256; sample++) {
            int light = maths_min_int(converter->light[channel][sample], LIGHT_WHITE);
            if (abs(converter->encoder.samples[light] - sample) > 1) {
                return false;
            }
        }
    }
    return true;
}

bool color_space_convert(const ColorSpace *space, Image *image, const Halt *halt, Error *err) {
    Converter converter;
    srgb_encoder_init(&converter.encoder, &space->to_xyz);
    for (int channel = 0; channel < 3; channel++) {
        for (int sample = 0; sample < 256; sample++) {
            double light = maths_clamp(space->linear[channel][sample], 0, 64);
            converter.light[channel][sample] = (int32_t)round(light * LIGHT_WHITE);
            converter.gains[sample] = (int64_t)round(tone_gain(light) * MATRIX_ONE);
        }
    }
    if (is_all_but_srgb(&converter)) {
        return true;
    }
    for (int y = 0; y < image->height; y++) {
        Color *row = image->pixels + (size_t)y * image->width;
        for (int x = 0; x < image->width; x++) {
            int32_t light[3];
            for (int channel = 0; channel < 3; channel++) {
                light[channel] = converter.light[channel][color_channel(row[x], channel)];
            }
            if (space->is_hdr) {
                tone_map(&converter, row[x], light);
            }
            row[x] = srgb_encode(&converter.encoder, light) | (row[x] & COLOR_BLACK);
        }
        if (!halt_check(halt, err)) {
            return false;
        }
    }
    return true;
}
