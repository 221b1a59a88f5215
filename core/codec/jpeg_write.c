// Each band is compressed as a picture of its own, with the standard Huffman tables. Its entropy-
// coded data is then just what the whole picture has between two restart markers.
#include "core/codec/jpeg_write.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

enum { MARKER_FRAME = 0xC0, MARKER_SCAN = 0xDA, ROOM = 1 << 14, FULL_CHROMA_QUALITY = 90 };

typedef struct Writer {
    struct jpeg_compress_struct jpeg; // First, so that callbacks can find the rest.
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    Buffer out;
} Writer;

static void on_error(j_common_ptr jpeg) {
    longjmp(((Writer *)jpeg)->escape, 1);
}

static void on_begin(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = (JOCTET *)buffer_room(&((Writer *)jpeg)->out, ROOM);
    jpeg->dest->free_in_buffer = ROOM;
    if (!jpeg->dest->next_output_byte) {
        on_error((j_common_ptr)jpeg);
    }
}

static boolean on_full(j_compress_ptr jpeg) {
    ((Writer *)jpeg)->out.size += ROOM;
    on_begin(jpeg);
    return TRUE;
}

static void on_end(j_compress_ptr jpeg) {
    ((Writer *)jpeg)->out.size += ROOM - jpeg->dest->free_in_buffer;
}

static bool is_last(const JpegBand *band) {
    return band->top + band->rows >= band->height;
}

static void configure(struct jpeg_compress_struct *jpeg, const JpegBand *band) {
    jpeg->image_width = (JDIMENSION)band->width;
    jpeg->image_height = (JDIMENSION)(is_last(band) ? band->height - band->top : band->rows);
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, band->quality, TRUE);
    int sampling = band->quality >= FULL_CHROMA_QUALITY ? 1 : 2;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = sampling;
    jpeg->restart_in_rows = band->rows / (DCTSIZE * sampling);
}

static bool compress(Writer *writer, const JpegBand *band) {
    struct jpeg_compress_struct *jpeg = &writer->jpeg;
    if (setjmp(writer->escape)) {
        return false;
    }
    jpeg_create_compress(jpeg);
    jpeg->dest = &writer->destination;
    configure(jpeg, band);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)(band->pixels + (size_t)jpeg->next_scanline * band->width);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

static uint8_t *next_segment(uint8_t *segment) {
    return segment + 2 + (segment[2] << 8 | segment[3]);
}

static uint8_t *find_segment(uint8_t *file, int marker) {
    uint8_t *segment = file + 2;
    while (segment[1] != marker) {
        segment = next_segment(segment);
    }
    return segment;
}

// The first band keeps its headers, which then speak for the whole picture, and the last its end.
static Blob *cut(const JpegBand *band, uint8_t *file, size_t size) {
    uint8_t *start = file, *end = file + size - (is_last(band) ? 0 : 2);
    if (band->top == 0) {
        uint8_t *frame = find_segment(file, MARKER_FRAME);
        frame[5] = (uint8_t)(band->height >> 8);
        frame[6] = (uint8_t)band->height;
    } else {
        start = next_segment(find_segment(file, MARKER_SCAN)) - 2;
        start[0] = 0xFF;
        start[1] = (uint8_t)(JPEG_RST0 + (band->top / band->rows - 1) % 8);
    }
    return blob_copy(start, (size_t)(end - start));
}

Blob *jpeg_band(const JpegBand *band) {
    Writer writer = {
        .destination = {.init_destination = on_begin,
                        .empty_output_buffer = on_full,
                        .term_destination = on_end},
    };
    writer.jpeg.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = on_error;
    Blob *piece =
        compress(&writer, band) ? cut(band, (uint8_t *)writer.out.bytes, writer.out.size) : NULL;
    jpeg_destroy_compress(&writer.jpeg);
    buffer_free(&writer.out);
    return piece;
}
