#include "core/base/maths.h"
#include "core/codec/color/space.h"
#include "core/codec/color/yuv.h"
#include "core/codec/decode_format.h"

// A tile of a grid may overhang a small picture.
enum { TILE_PIXELS = 1024 * 1024, COPIES_OF_PLANES = 2 };

static bool check(Decoding *decoding, avifResult result) {
    return result == AVIF_RESULT_OK ||
           (result == AVIF_RESULT_TRUNCATED_DATA ? decoding_cut_off(decoding)
            : result == AVIF_RESULT_OUT_OF_MEMORY
                ? error_no_memory(decoding->err)
                : decoding_damaged(decoding, avifResultToString(result)));
}

// Quarter turns anticlockwise, and then a mirror.
static ExifOrientation orientation_of(const avifImage *image) {
    int turns = image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle % 4 : 0;
    ExifOrientation orientation = {turns % 2, turns >= 2, turns == 1 || turns == 2};
    if (image->transformFlags & AVIF_TRANSFORM_IMIR) {
#if AVIF_VERSION_MAJOR < 1
        bool is_sideways = image->imir.mode;
#else
        bool is_sideways = image->imir.axis;
#endif
        orientation.flip_x ^= is_sideways;
        orientation.flip_y ^= !is_sideways;
    }
    return orientation;
}

// As in Chromium, a crop counts only if it keeps the top left corner.
static avifCropRect shown_part(const avifImage *image) {
    avifCropRect crop;
    avifDiagnostics unheard;
    bool is_cropped =
        (image->transformFlags & AVIF_TRANSFORM_CLAP) &&
        avifCropRectConvertCleanApertureBox(&crop, &image->clap, image->width, image->height,
                                            image->yuvFormat, &unheard) &&
        crop.x == 0 && crop.y == 0;
    return is_cropped ? crop : (avifCropRect){0, 0, image->width, image->height};
}

static bool convert_colors(Decoding *decoding, const avifImage *image) {
    Samples samples = image->yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? SAMPLES_GREY : SAMPLES_RGBA;
    if (image->icc.size) {
        decoding_apply_profile(decoding, image->icc.data, image->icc.size, samples);
        return !decoding->err->code;
    }
    ColorSpace space;
    color_space_set_srgb(&space);
    const Primaries *primaries = primaries_numbered(image->colorPrimaries);
    if (primaries) {
        color_space_set_primaries(&space, primaries);
    }
    // Browsers show video's curve as sRGB's here.
    if (!transfer_is_video(image->transferCharacteristics)) {
        color_space_set_transfer(&space, image->transferCharacteristics);
    }
    return color_space_convert(&space, decoding->image, decoding->desc->halt, decoding->err);
}

static bool read_first_frame(Decoding *decoding, avifDecoder *decoder) {
    decoder->ignoreExif = decoder->ignoreXMP = true;
    decoder->strictFlags = AVIF_STRICT_DISABLED; // Early versions of libheif wrote such files.
    if (!check(decoding, avifDecoderSetIOMemory(decoder, decoding->bytes, decoding->size)) ||
        !check(decoding, avifDecoderParse(decoder))) {
        return false;
    }
    const avifImage *image = decoder->image;
    avifCropRect shown = shown_part(image);
    decoding->orientation = orientation_of(image);
    size_t pixels = (size_t)image->width * image->height;
    size_t plane_bytes = pixels * 4 * (image->depth > 8 ? 2 : 1);
    if (!limit_check_image(decoding->desc->limits, image->width, image->height, decoding->err) ||
        !decoding_sized(decoding, shown.width, shown.height) ||
        !decoding_reserve(decoding, plane_bytes * COPIES_OF_PLANES)) {
        return false;
    }
    // The coded frames have sizes of their own, which the container need not be honest about.
    decoder->imageSizeLimit =
        (uint32_t)maths_min(decoder->imageSizeLimit, (double)(2 * pixels + TILE_PIXELS));
    if (!check(decoding, avifDecoderNextImage(decoder))) {
        return false;
    }
    Yuv yuv;
    if (image->width < shown.width || image->height < shown.height) {
        return decoding_damaged(decoding, "its pixels do not fill its size");
    }
    if (!yuv_init(&yuv, image)) {
        return decoding_damaged(decoding, "its colours are in a rare form; save it again as YCbCr");
    }
    for (int y = 0; y < (int)shown.height; y++) {
        if (!halt_check(decoding->desc->halt, decoding->err)) {
            return false;
        }
        yuv_row(&yuv, y, (int)shown.width, decoding->scratch);
        orientation_place_row(decoding->orientation, decoding->image, y, decoding->scratch);
    }
    return convert_colors(decoding, image);
}

bool decode_avif(Decoding *decoding) {
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder) {
        return error_no_memory(decoding->err);
    }
    bool decoded = read_first_frame(decoding, decoder);
    avifDecoderDestroy(decoder);
    return decoded;
}
