#include "core/render/frame.h"

// Bands of 64 rows cost under 1% in size. Lower ones keep a very wide band's work short and in the
// cache; JPEG needs a multiple of 16.
enum { BAND_ROWS = 64, BAND_ROWS_LEAST = 16, BAND_PIXELS_MOST = 1 << 18 };

static int band_rows(const Layout *layout) {
    // A reduced output draws more pixels than it has.
    double drawn = (double)layout->canvas.width * layout->canvas.height / layout->height;
    double width = drawn > layout->width ? drawn : layout->width;
    int rows = BAND_ROWS;
    while (rows > BAND_ROWS_LEAST && rows * width > BAND_PIXELS_MOST) {
        rows /= 2;
    }
    return rows;
}

bool frame_init(Frame *frame, const RenderDesc *desc, Reuse *reuse) {
    const Layout *layout = draw_list_layout(desc->list);
    *frame = (Frame){.list = desc->list,
                     .encoding = desc->encoding,
                     .halt = desc->halt,
                     .reuse = reuse,
                     .width = layout->width,
                     .height = layout->height,
                     .opaque = raster_is_opaque(desc->list)};
    pthread_mutex_init(&frame->palette_lock, NULL);
    int rows = frame->band_rows = band_rows(layout);
    size_t strips = (size_t)(frame->height + rows - 1) / rows, textures;
    draw_list_generated(desc->list, &textures);
    frame->strips = mem_zeroed(strips, sizeof(Strip));
    frame->textures = mem_zeroed(textures, sizeof(Texture));
    if (!frame->strips || !frame->textures) {
        return false;
    }
    frame->texture_count = textures;
    for (int top = 0; top < frame->height; top += rows) {
        int left = frame->height - top;
        frame->strips[frame->strip_count++].band = (Band){top, left < rows ? left : rows};
    }
    return true;
}

void frame_free(Frame *frame) {
    for (size_t i = 0; i < frame->strip_count; i++) {
        blob_release(frame->strips[i].colors);
        blob_release(frame->strips[i].indices);
        blob_release(frame->strips[i].encoded);
    }
    for (size_t i = 0; i < frame->texture_count; i++) {
        generator_free(&frame->textures[i].generator);
        blob_release(frame->textures[i].shared);
    }
    mem_free(frame->strips);
    mem_free(frame->textures);
    png_best_destroy(frame->best);
    rope_free(&frame->file);
    pthread_mutex_destroy(&frame->palette_lock);
}

bool desk_find_needs(Desk *desk, const Frame *frame, const Strip *strip) {
    desk->needs.count = 0;
    if (!strip->survey.generated) {
        return true;
    }
    if (!ARRAY_EXTEND(&desk->needs, frame->texture_count)) {
        return false;
    }
    memset(desk->needs.items, 0, frame->texture_count * sizeof(IntRect));
    raster_add_needs(frame->list, strip->band, desk->needs.items);
    return true;
}

void desk_end_band(Desk *desk) {
    ARRAY_EACH(blob, &desk->held) {
        blob_release(*blob);
    }
    desk->held.count = desk->needs.count = desk->texels.count = 0;
    desk->cursor.texture = desk->cursor.piece = 0;
    desk->cursor.drawn_rows = 0;
}

void desk_destroy(Desk *desk) {
    raster_destroy(desk->raster);
    png_coder_destroy(desk->coder);
    scratch_free(&desk->pixels);
    scratch_free(&desk->indices);
    ARRAY_FREE(&desk->needs);
    ARRAY_FREE(&desk->texels);
    ARRAY_FREE(&desk->held);
    mem_free(desk);
}
