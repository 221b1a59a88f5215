#include "core/codec/png/best.h"

#include "core/base/memory.h"
#include "core/codec/png/chunks.h"

#include <png.h>

enum { PIECE_BYTES = 1 << 16 };

struct PngBest {
    png_structp png;
    png_infop info;
    bool has_rows;
    Buffer piece;
    Rope file;
};

static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static png_voidp on_alloc(png_structp png, png_alloc_size_t size) {
    (void)png;
    return mem_alloc(size);
}

static void on_free(png_structp png, png_voidp block) {
    (void)png;
    mem_free(block);
}

static void on_flush(png_structp png) {
    PngBest *writer = png_get_io_ptr(png);
    if ((writer->piece.size || writer->piece.failed) &&
        !rope_append(&writer->file, blob_from_buffer(&writer->piece))) {
        png_error(png, "no memory");
    }
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    PngBest *writer = png_get_io_ptr(png);
    buffer_add(&writer->piece, bytes, size);
    if (writer->piece.size >= PIECE_BYTES) {
        on_flush(png);
    }
}

static void set_palette(PngBest *writer, const PngHeader *header) {
    png_color colors[256] = {{0}};
    png_byte alphas[256];
    int translucent = 0;
    for (int i = 0; i < header->palette_count; i++) {
        memcpy(&colors[i], &header->palette[i], sizeof colors[i]);
        alphas[i] = (png_byte)color_channel(header->palette[i], 3);
        translucent = alphas[i] < 255 ? i + 1 : translucent;
    }
    png_set_PLTE(writer->png, writer->info, colors, header->palette_count);
    if (translucent) {
        png_set_tRNS(writer->png, writer->info, alphas, translucent, NULL);
    }
}

static bool begin(PngBest *writer, const PngHeader *header) {
    png_structp png = writer->png;
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_write_fn(png, writer, on_write, on_flush);
    png_set_compression_level(png, PNG_BEST_LEVEL);
    png_set_compression_strategy(png, 0); // zlib's default: libpng's gives up short matches.
    png_set_compression_buffer_size(png, PIECE_BYTES);
    png_set_IHDR(png, writer->info, header->width, header->height, 8, png_color_type(header->kind),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (header->kind == PNG_INDEXED) {
        set_palette(writer, header);
    }
    png_write_info(png, writer->info);
    if (header->kind == PNG_RGB) {
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    return true;
}

PngBest *png_best_create(const PngHeader *header) {
    PngBest *writer = MEM_NEW(PngBest);
    if (!writer) {
        return NULL;
    }
    writer->png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning, NULL,
                                            on_alloc, on_free);
    writer->info = png_create_info_struct(writer->png);
    if (!writer->info || !begin(writer, header)) {
        png_best_destroy(writer);
        return NULL;
    }
    return writer;
}

void png_best_destroy(PngBest *writer) {
    if (writer) {
        png_destroy_write_struct(&writer->png, &writer->info);
        buffer_free(&writer->piece);
        rope_free(&writer->file);
        mem_free(writer);
    }
}

bool png_best_add_row(PngBest *writer, const void *row, bool has_repeats) {
    if (setjmp(png_jmpbuf(writer->png))) {
        return false;
    }
    // libpng can later use only the filters that were allowed for the first row.
    png_set_filter(writer->png, 0,
                   has_repeats && writer->has_rows ? PNG_FILTER_NONE : PNG_ALL_FILTERS);
    png_write_row(writer->png, row);
    writer->has_rows = true;
    return true;
}

bool png_best_finish(PngBest *writer, Rope *out) {
    if (setjmp(png_jmpbuf(writer->png))) {
        return false;
    }
    png_write_end(writer->png, NULL);
    on_flush(writer->png);
    *out = writer->file;
    writer->file = (Rope){0};
    return true;
}
