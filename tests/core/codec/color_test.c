// Colour and orientation, from the chunks and boxes that state them. Expected colours are
// Chromium's, or follow from the formulas of the spaces.
#include "core/base/array.h"
#include "core/base/memory.h"
#include "core/codec/color/icc.h"
#include "core/codec/decode.h"
#include "core/codec/png/chunks.h"
#include "core/codec/png/write.h"

#include <avif/avif.h>
#include <criterion/criterion.h>
#include <lcms2.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <zlib.h>

#include <jpeglib.h>

#define SKY color_rgba(64, 160, 207, 255)
#define GREY color_rgba(64, 64, 64, 255)

static Image *decode(Buffer file) {
    Error err = {0};
    Image *image = image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err);
    cr_assert(image, "%s", err.message);
    buffer_free(&file);
    return image;
}

static void expect_near(Color found, int red, int green, int blue, int tolerance) {
    const int expected[] = {red, green, blue};
    for (int i = 0; i < 3; i++) {
        cr_expect_leq(abs((int)color_channel(found, i) - expected[i]), tolerance,
                      "expected %d, %d, %d, found %08x", red, green, blue, found);
    }
}

static void expect_first(Buffer file, int red, int green, int blue, int tolerance) {
    Image *image = decode(file);
    expect_near(image->pixels[0], red, green, blue, tolerance);
    image_release(image);
}

static Buffer save_profile(cmsHPROFILE profile) {
    char bytes[8192];
    cmsUInt32Number size = 0;
    cr_assert(cmsSaveProfileToMem(profile, NULL, &size) && size <= sizeof bytes);
    cr_assert(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    Buffer saved = {0};
    buffer_add(&saved, bytes, size);
    return saved;
}

// Adobe RGB's primaries, or grey, with a gamma of 1.8.
static Buffer wide_profile(bool is_grey) {
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.8);
    cmsCIExyY white = {0.3127, 0.3290, 1};
    cmsCIExyYTRIPLE corners = {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    cmsHPROFILE profile =
        is_grey ? cmsCreateGrayProfile(&white, curve)
                : cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return save_profile(profile);
}

typedef struct Chunk {
    const char *type;
    const void *data;
    size_t size;
} Chunk;

#define CHUNK(type, text) \
    { type, text, sizeof(text) - 1 }

// A row of SKY and GREY, after the chunks up to the one without a type.
static Buffer write_png(const Chunk *chunks) {
    Buffer file = {0};
    png_add_header(&file, &(PngHeader){.kind = PNG_RGBA, .width = 2, .height = 1});
    for (; chunks->type; chunks++) {
        png_add_chunk(&file, chunks->type, chunks->data, chunks->size);
    }
    uint8_t row[9] = {0}, packed[64];
    memcpy(row + 1, (Color[]){SKY, GREY}, 8);
    uLongf size = sizeof packed;
    cr_assert_eq(compress(packed, &size, row, sizeof row), Z_OK);
    png_add_chunk(&file, "IDAT", packed, size);
    png_add_chunk(&file, "IEND", "", 0);
    return file;
}

static Buffer write_png_with(Buffer profile) {
    uint8_t data[8192] = "a";
    uLongf size = sizeof data - 3;
    cr_assert_eq(compress(data + 3, &size, (const Bytef *)profile.bytes, profile.size), Z_OK);
    buffer_free(&profile);
    return write_png((Chunk[]){{"iCCP", data, size + 3}, {0}});
}

Test(color, a_pngs_chunks_count_as_they_do_in_a_browser) {
    const Chunk linear = CHUNK("gAMA", "\0\1\x86\xA0"), usual = CHUNK("gAMA", "\0\0\xB1\x8F");
    const Chunk srgb = CHUNK("sRGB", "\0"), display_p3 = CHUNK("cICP", "\x0C\x0D\0\1");
    const Chunk wide = CHUNK("cHRM", "\0\0\x87\x0A\0\0\x8C\x0A\0\1\x09\xA0\0\0\x7D\0"
                                     "\0\0\x67\x84\0\1\x0D\x88\0\0\x3A\x98\0\0\x17\x70");
    expect_first(write_png((Chunk[]){linear, {0}}), 137, 208, 233, 0);
    expect_first(write_png((Chunk[]){linear, wide, {0}}), 101, 210, 236, 1);
    expect_first(write_png((Chunk[]){linear, display_p3, {0}}), 0, 163, 212, 1);
    expect_first(write_png((Chunk[]){linear, srgb, {0}}), 64, 160, 207, 0);
    expect_first(write_png((Chunk[]){usual, {0}}), 64, 160, 207, 0);
    expect_first(write_png((Chunk[]){wide, {0}}), 64, 160, 207, 0);
    expect_first(write_png((Chunk[]){linear, {"cHRM", (char[32]){0}, 32}, {0}}), 64, 160, 207, 0);
}

Test(color, a_profile_counts_unless_it_is_broken_or_for_other_samples) {
    expect_first(write_png_with(wide_profile(false)), 0, 176, 218, 1);
    expect_first(write_png_with(wide_profile(true)), 64, 160, 207, 0);
    Buffer cut = wide_profile(false);
    cut.size /= 2;
    expect_first(write_png_with(cut), 64, 160, 207, 0);
}

static bool convert(Buffer profile, Samples samples, Image *image) {
    Error err = {0};
    bool converted = icc_convert(profile.bytes, profile.size, samples, image, NULL, &err);
    buffer_free(&profile);
    return converted;
}

Test(color, srgbs_own_profile_changes_no_byte) {
    Image *image = image_create(4096, 1);
    for (int i = 0; i < 4096; i++) {
        image->pixels[i] = i * 0x9E3779B1U;
    }
    cr_assert(convert(save_profile(cmsCreate_sRGBProfile()), SAMPLES_RGBA, image));
    for (int i = 0; i < 4096; i++) {
        cr_assert_eq(image->pixels[i], i * 0x9E3779B1U);
    }
    image_release(image);
}

Test(color, a_grey_profile_converts_grey_and_keeps_alpha) {
    Image *image = image_create(1, 1);
    image->pixels[0] = color_rgba(64, 64, 64, 7);
    cr_assert(convert(wide_profile(true), SAMPLES_GREY, image));
    cr_expect_eq(image->pixels[0], color_rgba(81, 81, 81, 7));
    image_release(image);
}

// A printer whose only ink is its black, which takes L* from 100 to 20.
static Buffer press_profile(double version) {
    uint16_t table[16][3];
    for (int i = 0; i < 16; i++) {
        (version < 4 ? cmsFloat2LabEncodedV2
                     : cmsFloat2LabEncoded)(table[i], &(cmsCIELab){i % 2 ? 20 : 100, 0, 0});
    }
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, version);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsPipeline *steps = cmsPipelineAlloc(NULL, 4, 3);
    cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, 4, NULL));
    cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocCLut16bit(NULL, 2, 4, 3, table[0]));
    cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));
    cr_assert(cmsWriteTag(profile, cmsSigAToB0Tag, steps));
    cmsPipelineFree(steps);
    return save_profile(profile);
}

Test(color, inks_go_through_their_profiles_table_without_black_point_compensation) {
    Image *image = image_create(2, 1);
    image->pixels[0] = color_rgba(0, 255, 255, 255);
    image->pixels[1] = color_rgba(255, 255, 255, 0);
    cr_assert(convert(press_profile(4.3), SAMPLES_CMYK, image));
    cr_expect_eq(image->pixels[0], COLOR_WHITE);
    cr_expect_eq(image->pixels[1], color_rgba(48, 48, 48, 255));
    image_release(image);
}

Test(color, lab_in_a_table_of_version_2_has_chromiums_scale) {
    Image *image = image_create(1, 1);
    image->pixels[0] = COLOR_WHITE;
    cr_assert(convert(press_profile(2.4), SAMPLES_CMYK, image));
    expect_near(image->pixels[0], 252, 253, 254, 1);
    image_release(image);
}

static Buffer write_jpeg_with(Buffer profile, J_COLOR_SPACE space, Color samples) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = info.image_height = 1;
    info.input_components = space == JCS_GRAYSCALE ? 1 : 4;
    info.in_color_space = space;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, 100, TRUE);
    jpeg_start_compress(&info, TRUE);
    jpeg_write_icc_profile(&info, (const JOCTET *)profile.bytes, profile.size);
    jpeg_write_scanlines(&info, &(JSAMPROW){(JSAMPROW)&samples}, 1);
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    Buffer file = {0};
    buffer_add(&file, bytes, size);
    free(bytes);
    buffer_free(&profile);
    return file;
}

Test(color, a_jpegs_profile_counts_if_it_is_for_its_samples) {
    expect_first(write_jpeg_with(wide_profile(false), JCS_EXT_RGBX, SKY), 0, 176, 218, 1);
    expect_first(write_jpeg_with(wide_profile(true), JCS_GRAYSCALE, GREY), 81, 81, 81, 0);
    expect_first(write_jpeg_with(press_profile(4.3), JCS_CMYK, SKY), 255, 255, 255, 0);
    expect_first(write_jpeg_with(wide_profile(false), JCS_CMYK, SKY), 64, 160, 207, 0);
}

Test(color, a_webps_profile_counts) {
    uint8_t *plain = NULL;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)&(Color){SKY}, 1, 1, 4, &plain);
    Buffer file = {0}, profile = wide_profile(false);
    buffer_add(&file, "RIFF....WEBPVP8X\x0A\0\0\0\x20\0\0\0\0\0\0\0\0\0ICCP", 34);
    buffer_add(&file, &(uint32_t){profile.size}, 4);
    buffer_add(&file, profile.bytes, profile.size);
    buffer_add(&file, plain + 12, size - 12);
    memcpy(file.bytes + 4, &(uint32_t){file.size - 8}, 4);
    WebPFree(plain);
    buffer_free(&profile);
    expect_first(file, 0, 176, 218, 1);
}

Test(color, a_full_budget_is_not_taken_for_a_broken_profile) {
    Buffer file = write_png_with(wide_profile(false));
    bool spared = false;
    for (long count = 0; !spared; count++) {
        Error err = {0};
        mem_fail_after(count);
        Image *image = image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err);
        spared = mem_fail_after(-1);
        cr_assert(spared ? image != NULL : err.code == ERROR_MEMORY, "%s", err.message);
        image_release(image);
    }
    buffer_free(&file);
}

Test(orientation, a_png_stands_as_its_exif_says) {
    const Chunk left = CHUNK("eXIf", "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\x08\0\0");
    Image *image = decode(write_png((Chunk[]){left, {0}}));
    cr_assert(image->width == 1 && image->height == 2);
    cr_expect(image->pixels[0] == GREY && image->pixels[1] == SKY);
    image_release(image);
}

// 16 x 8 pixels of GREY, but for a top left quarter of `corner`. Destroys `image`.
static Buffer write_avif(avifImage *image, Color corner) {
    Color pixels[8][16];
    for (int i = 0; i < 128; i++) {
        pixels[i / 16][i % 16] = i < 64 && i % 16 < 8 ? corner : GREY;
    }
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = 8, rgb.pixels = (uint8_t *)pixels, rgb.rowBytes = sizeof pixels[0];
    cr_assert_eq(avifImageRGBToYUV(image, &rgb), AVIF_RESULT_OK);
    avifEncoder *encoder = avifEncoderCreate();
    encoder->codecChoice = AVIF_CODEC_CHOICE_AOM;
    encoder->speed = 6;
    encoder->minQuantizer = encoder->maxQuantizer = AVIF_QUANTIZER_LOSSLESS;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    avifRWData written = {0};
    cr_assert_eq(avifEncoderWrite(encoder, image, &written), AVIF_RESULT_OK);
    Buffer file = {0};
    buffer_add(&file, written.data, written.size);
    avifRWDataFree(&written);
    avifEncoderDestroy(encoder);
    avifImageDestroy(image);
    return file;
}

Test(avif, each_depth_range_subsampling_and_matrix_gives_the_colour_back) {
    const int matrices[] = {6, 1, 9, 8, 7};
    for (int i = 0; i < 15; i++) {
        avifImage *image = avifImageCreate(16, 8, 8 + i / 5 * 2, AVIF_PIXEL_FORMAT_YUV444 + i % 3);
        image->matrixCoefficients = matrices[i % 5];
        image->yuvRange = i % 2 || matrices[i % 5] == 8 ? AVIF_RANGE_FULL : AVIF_RANGE_LIMITED;
        expect_first(write_avif(image, SKY), 64, 160, 207, 2);
    }
}

Test(avif, alpha_is_read_whether_or_not_it_is_premultiplied) {
    for (int premultiplied = 0; premultiplied < 2; premultiplied++) {
        avifImage *image = avifImageCreate(16, 8, 10, AVIF_PIXEL_FORMAT_YUV444);
        image->alphaPremultiplied = premultiplied;
        Image *decoded = decode(write_avif(image, color_rgba(64, 160, 208, 128)));
        expect_near(decoded->pixels[0], 32, 80, 104, 1);
        cr_expect_eq(color_channel(decoded->pixels[0], 3), 128);
        image_release(decoded);
    }
}

Test(avif, its_code_points_or_its_profile_give_its_colours) {
    const int cases[][5] = {{12, 13, 0, 163, 212}, {1, 1, 64, 160, 207}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        avifImage *image = avifImageCreate(16, 8, 10, AVIF_PIXEL_FORMAT_YUV444);
        image->colorPrimaries = cases[i][0];
        image->transferCharacteristics = cases[i][1];
        expect_first(write_avif(image, SKY), cases[i][2], cases[i][3], cases[i][4], 3);
    }
    avifImage *hdr = avifImageCreate(16, 8, 10, AVIF_PIXEL_FORMAT_YUV444);
    hdr->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084;
    expect_first(write_avif(hdr, color_rgba(160, 160, 160, 255)), 213, 213, 213, 1);
    avifImage *image = avifImageCreate(16, 8, 10, AVIF_PIXEL_FORMAT_YUV444);
    Buffer profile = wide_profile(false);
    avifImageSetProfileICC(image, (const uint8_t *)profile.bytes, profile.size);
    buffer_free(&profile);
    expect_first(write_avif(image, SKY), 0, 176, 218, 1);
}

Test(avif, it_is_turned_anticlockwise_and_then_mirrored) {
    // Where the top left corner goes, counted by rows; the mirror exchanges top and bottom.
    const int corners[2][4] = {{0, 2, 3, 1}, {2, 0, 1, 3}};
    for (int i = 0; i < 8; i++) {
        avifImage *image = avifImageCreate(16, 8, 8, AVIF_PIXEL_FORMAT_YUV400);
        image->transformFlags = AVIF_TRANSFORM_IROT | (i < 4 ? 0 : AVIF_TRANSFORM_IMIR);
        image->irot.angle = i % 4;
        Image *decoded = decode(write_avif(image, COLOR_WHITE));
        int corner = corners[i / 4][i % 4], width = decoded->width;
        cr_assert_eq(width, i % 2 ? 8 : 16);
        cr_expect_eq(decoded->pixels[corner % 2 * (width - 1) + corner / 2 * (128 - width)],
                     COLOR_WHITE, "case %d", i);
        image_release(decoded);
    }
}

Test(avif, it_is_refused_wherever_it_is_cut) {
    Buffer file = write_avif(avifImageCreate(16, 8, 8, AVIF_PIXEL_FORMAT_YUV420), SKY);
    for (size_t size = 12; size < file.size; size++) {
        Error err = {0};
        cr_assert_null(image_decode(file.bytes, size, &LIMITS_DEFAULT, &err), "%zu", size);
        cr_assert(strstr(err.message, "AVIF file"), "%s", err.message);
    }
    buffer_free(&file);
}
