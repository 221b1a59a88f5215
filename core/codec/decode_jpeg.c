#include "core/codec/decode_format.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
// After jpeglib.h, whose configuration numbers the messages.
#include <jerror.h>

// Each scan of a progressive file visits every block, however few bytes it has. Encoders write
// about ten.
enum { SCANS_MAX = 200 };

enum { MARKER_EXIF = JPEG_APP0 + 1, MARKER_ICC = JPEG_APP0 + 2 };

typedef struct Jpeg {
    struct jpeg_decompress_struct info; // First, so that callbacks can find the rest.
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Decoding *decoding;
} Jpeg;

static void on_error(j_common_ptr info) {
    Jpeg *jpeg = (Jpeg *)info;
    if (info->err->msg_code == JWRN_JPEG_EOF) {
        decoding_cut_off(jpeg->decoding);
    } else {
        char message[JMSG_LENGTH_MAX];
        info->err->format_message(info, message);
        decoding_damaged(jpeg->decoding, message);
    }
    longjmp(jpeg->escape, 1);
}

// After these warnings libjpeg would make up the missing pixels.
static void on_message(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
        on_error(info);
    }
}

static void on_progress(j_common_ptr info) {
    Jpeg *jpeg = (Jpeg *)info;
    Decoding *decoding = jpeg->decoding;
    if (jpeg->info.input_scan_number > SCANS_MAX) {
        decoding_damaged(decoding, "it has too many scans");
    }
    if (decoding->err->code || !halt_check(decoding->desc->halt, decoding->err)) {
        longjmp(jpeg->escape, 1);
    }
}

static ExifOrientation orientation_of(const struct jpeg_decompress_struct *info) {
    enum { HEADER = 6 };
    for (jpeg_saved_marker_ptr marker = info->marker_list; marker; marker = marker->next) {
        if (marker->marker == MARKER_EXIF && marker->data_length >= HEADER &&
            memcmp(marker->data, "Exif", 5) == 0) {
            return orientation_from_exif(marker->data + HEADER, marker->data_length - HEADER);
        }
    }
    return (ExifOrientation){0};
}

// CMYK files store each ink inverted, as Photoshop began doing.
static Color from_inks(Color inks) {
    unsigned black = color_channel(inks, 3);
    return color_multiply(inks, color_rgba(black, black, black, 0)) | COLOR_BLACK;
}

// As in Chromium, black is mixed into the other three inks even where a profile follows.
static bool convert_colors(Jpeg *jpeg, Samples samples) {
    Image *image = jpeg->decoding->image;
    for (size_t i = 0; samples == SAMPLES_CMYK && i < (size_t)image->width * image->height; i++) {
        image->pixels[i] = from_inks(image->pixels[i]);
    }
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&jpeg->info, &profile, &size)) {
        decoding_apply_profile(jpeg->decoding, profile, size, samples);
        free(profile);
    }
    return !jpeg->decoding->err->code;
}

// A preview's last column and row reach past the picture. A flip makes them the first.
static void place_preview(const struct jpeg_decompress_struct *info, ExifOrientation orientation,
                          Preview *preview) {
    int right = (int)(info->output_width * info->scale_denom - info->image_width);
    int bottom = (int)(info->output_height * info->scale_denom - info->image_height);
    preview->lead_x = orientation.flip_x ? (orientation.transpose ? bottom : right) : 0;
    preview->lead_y = orientation.flip_y ? (orientation.transpose ? right : bottom) : 0;
}

static bool read_pixels(Jpeg *jpeg) {
    struct jpeg_decompress_struct *info = &jpeg->info;
    Decoding *decoding = jpeg->decoding;
    if (setjmp(jpeg->escape)) {
        return false;
    }
    jpeg_create_decompress(info);
    info->progress = &jpeg->progress;
    jpeg_mem_src(info, decoding->bytes, decoding->size);
    jpeg_save_markers(info, MARKER_EXIF, 0xFFFF);
    jpeg_save_markers(info, MARKER_ICC, 0xFFFF);
    jpeg_read_header(info, TRUE);

    ExifOrientation orientation = decoding->orientation = orientation_of(info);
    size_t width = info->image_width, height = info->image_height;
    size_t coefficients = jpeg_has_multiple_scans(info) ? width * height * info->num_components : 0;
    if (!decoding_sized(decoding, width, height) ||
        !decoding_reserve(decoding, width * sizeof(Color) + coefficients * sizeof(JCOEF))) {
        return false;
    }
    bool inks = info->jpeg_color_space == JCS_CMYK || info->jpeg_color_space == JCS_YCCK;
    info->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    info->dct_method = JDCT_ISLOW; // The one whose results are the same on every CPU.
    info->scale_num = 1;
    info->scale_denom = decoding->preview.factor ? (unsigned)decoding->preview.factor : 1;
    jpeg_start_decompress(info);
    place_preview(info, orientation, &decoding->preview);
    Image *image = decoding->image;
    bool is_upright = !orientation.transpose && !orientation.flip_x && !orientation.flip_y;
    for (int y = 0; y < (int)info->output_height; y++) {
        JSAMPROW row =
            is_upright ? (void *)(image->pixels + (size_t)y * image->width) : decoding->scratch;
        jpeg_read_scanlines(info, &row, 1);
        if (!is_upright) {
            orientation_place_row(orientation, image, y, decoding->scratch);
        }
    }
    bool is_grey = info->jpeg_color_space == JCS_GRAYSCALE;
    return convert_colors(jpeg, inks ? SAMPLES_CMYK : is_grey ? SAMPLES_GREY : SAMPLES_RGBA);
}

bool decode_jpeg(Decoding *decoding) {
    Jpeg jpeg = {.decoding = decoding, .progress = {.progress_monitor = on_progress}};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = on_error;
    jpeg.errors.emit_message = on_message;
    bool decoded = read_pixels(&jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return decoded;
}
