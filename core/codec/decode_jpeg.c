#include "core/codec/decode_format.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
// After jpeglib.h, whose configuration numbers the messages.
#include <jerror.h>

// Each scan of a progressive file visits every block, however few bytes it has. Encoders write
// about ten.
enum { SCANS_MAX = 200 };

typedef struct Jpeg {
    struct jpeg_decompress_struct info; // First, so that callbacks can find the rest.
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Decoding *decoding;
} Jpeg;

// How stored pixels stand upright: transposed first, then flipped.
typedef struct Turn {
    bool transpose, flip_x, flip_y;
} Turn;

// By EXIF orientation.
static const Turn TURNS[9] = {
    [2] = {.flip_x = true},
    [3] = {.flip_x = true, .flip_y = true},
    [4] = {.flip_y = true},
    [5] = {.transpose = true},
    [6] = {.transpose = true, .flip_x = true},
    [7] = {.transpose = true, .flip_x = true, .flip_y = true},
    [8] = {.transpose = true, .flip_y = true},
};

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

// An integer of `width` bytes in a TIFF structure; 0 past its end.
static size_t tiff_integer(const uint8_t *tiff, size_t size, size_t at, size_t width) {
    size_t value = 0;
    for (size_t i = 0; at + width <= size && i < width; i++) {
        value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : width - 1 - i)];
    }
    return value;
}

static Turn exif_turn(const struct jpeg_decompress_struct *info) {
    enum { HEADER = 6, ENTRY = 12, TAG_ORIENTATION = 0x112 };
    for (jpeg_saved_marker_ptr marker = info->marker_list; marker; marker = marker->next) {
        if (marker->data_length < HEADER || memcmp(marker->data, "Exif", 5) != 0) {
            continue;
        }
        const uint8_t *tiff = marker->data + HEADER;
        size_t size = marker->data_length - HEADER;
        size_t directory = tiff_integer(tiff, size, 4, 4);
        size_t end = directory + 2 + ENTRY * tiff_integer(tiff, size, directory, 2);
        for (size_t at = directory + 2; at < end && at < size; at += ENTRY) {
            if (tiff_integer(tiff, size, at, 2) == TAG_ORIENTATION) {
                size_t orientation = tiff_integer(tiff, size, at + 8, 2);
                return TURNS[orientation <= 8 ? orientation : 1];
            }
        }
    }
    return TURNS[1];
}

// CMYK files store each ink inverted, as Photoshop began doing.
static Color from_inks(Color inks) {
    unsigned black = color_channel(inks, 3);
    return color_multiply(inks, color_rgba(black, black, black, 0)) | COLOR_BLACK;
}

static void place_row(Image *image, Turn turn, int y, const Color *row, bool inks) {
    ptrdiff_t across = turn.flip_x ? -1 : 1;
    ptrdiff_t down = turn.flip_y ? -image->width : image->width;
    ptrdiff_t at = (turn.flip_x ? image->width - 1 : 0) +
                   (turn.flip_y ? (ptrdiff_t)(image->height - 1) * image->width : 0) +
                   y * (turn.transpose ? across : down);
    int count = turn.transpose ? image->height : image->width;
    for (int x = 0; x < count; x++, at += turn.transpose ? down : across) {
        image->pixels[at] = inks ? from_inks(row[x]) : row[x];
    }
}

static bool read_pixels(Jpeg *jpeg) {
    struct jpeg_decompress_struct *info = &jpeg->info;
    Decoding *decoding = jpeg->decoding;
    jpeg_create_decompress(info);
    info->progress = &jpeg->progress;
    jpeg_mem_src(info, decoding->bytes, decoding->size);
    jpeg_save_markers(info, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(info, TRUE);

    Turn turn = exif_turn(info);
    size_t width = info->image_width, height = info->image_height;
    size_t coefficients = jpeg_has_multiple_scans(info) ? width * height * info->num_components : 0;
    if (!decoding_sized(decoding, turn.transpose ? height : width,
                        turn.transpose ? width : height) ||
        !decoding_reserve(decoding, width * sizeof(Color) + coefficients * sizeof(JCOEF))) {
        return false;
    }
    bool inks = info->jpeg_color_space == JCS_CMYK || info->jpeg_color_space == JCS_YCCK;
    info->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    info->dct_method = JDCT_ISLOW; // The one whose results are the same on every CPU.
    jpeg_start_decompress(info);
    JSAMPROW row = decoding->scratch;
    for (int y = 0; y < (int)height; y++) {
        jpeg_read_scanlines(info, &row, 1);
        place_row(decoding->image, turn, y, decoding->scratch, inks);
    }
    return true;
}

static bool read_guarded(Jpeg *jpeg) {
    if (setjmp(jpeg->escape)) {
        return false;
    }
    return read_pixels(jpeg);
}

bool decode_jpeg(Decoding *decoding) {
    Jpeg jpeg = {.decoding = decoding, .progress = {.progress_monitor = on_progress}};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = on_error;
    jpeg.errors.emit_message = on_message;
    bool decoded = read_guarded(&jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return decoded;
}
