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

bool frame_init(FrameJob *frame, const RenderDesc *desc, Reuse *reuse) {
    const Layout *layout = draw_list_layout(desc->list);
    *frame = (FrameJob){.list = desc->list,
                        .encoding = desc->encoding,
                        .halt = desc->halt,
                        .reuse = reuse,
                        .width = layout->width,
                        .height = layout->height,
                        .opaque = raster_is_opaque(desc->list)};
    pthread_mutex_init(&frame->palette_lock, NULL);
    int rows = frame->band_rows = band_rows(layout);
    size_t bands = (size_t)(frame->height + rows - 1) / rows, textures;
    draw_list_generated(desc->list, &textures);
    frame->bands = mem_zeroed(bands, sizeof(FrameBand));
    frame->textures = mem_zeroed(textures, sizeof(FrameTexture));
    if (!frame->bands || !frame->textures || !frame_layers_init(&frame->layers, desc->list)) {
        return false;
    }
    frame->texture_count = textures;
    for (int top = 0; top < frame->height; top += rows) {
        int left = frame->height - top;
        frame->bands[frame->band_count++].rows =
            (Band){.top = top, .height = left < rows ? left : rows};
    }
    return true;
}

void frame_free(FrameJob *frame) {
    for (size_t i = 0; i < frame->band_count; i++) {
        blob_release(frame->bands[i].colors);
        blob_release(frame->bands[i].indices);
        blob_release(frame->bands[i].encoded);
    }
    for (size_t i = 0; i < frame->texture_count; i++) {
        generator_free(&frame->textures[i].generator);
        blob_release(frame->textures[i].shared);
    }
    mem_free(frame->bands);
    mem_free(frame->textures);
    frame_layers_free(&frame->layers);
    png_best_destroy(frame->best);
    rope_free(&frame->file);
    pthread_mutex_destroy(&frame->palette_lock);
}

bool worker_scratch_find_needs(WorkerScratch *scratch, const FrameJob *frame,
                               const FrameBand *band) {
    scratch->needs.count = 0;
    if (!band->info.generated) {
        return true;
    }
    if (!array_splice(&scratch->needs.any, sizeof(IntRect), 0, 0, frame->texture_count)) {
        return false;
    }
    raster_add_needs(frame->list, band->rows, scratch->needs.items);
    return true;
}

void worker_scratch_end_band(WorkerScratch *scratch) {
    ARRAY_EACH(blob, &scratch->held) {
        blob_release(*blob);
    }
    scratch->held.count = scratch->needs.count = scratch->texels.count = 0;
    scratch->cursor.texture = scratch->cursor.piece = 0;
    scratch->cursor.drawn_rows = 0;
}

void worker_scratch_destroy(WorkerScratch *scratch) {
    raster_destroy(scratch->raster);
    png_coder_destroy(scratch->coder);
    scratch_free(&scratch->pixels);
    scratch_free(&scratch->indices);
    ARRAY_FREE(&scratch->needs);
    ARRAY_FREE(&scratch->texels);
    ARRAY_FREE(&scratch->held);
    mem_free(scratch);
}
