// Finds out whether the picture fits a palette. A PNG has one palette for all its bands, so none
// can be encoded until each has been looked at, or one has shown that there are too many colours.
//
// The palette is sorted, so the file does not depend on which thread came first.
#include "core/base/hash.h"
#include "core/render/frame.h"

// Up to this size a band's indices are kept for the next stage. A larger picture is drawn again,
// which costs less than deflating three times the bytes; but its textures would cost more.
enum { KEPT_PIXELS = 1 << 22 };

uint64_t palette_scan_key(const FrameBand *band) {
    return hash_mix(band->info.key, PRODUCT_COLORS);
}

static bool is_small(const FrameJob *frame) {
    return (int64_t)frame->width * frame->height <= KEPT_PIXELS;
}

static size_t palette_scan_begin(FrameJob *frame) {
    if (frame->is_truecolor) {
        return 0;
    }
    if (frame->sole) {
        frame->palette.count = frame->sole->palette_count;
        memcpy(frame->palette.colors, frame->sole->palette, frame->palette.count * sizeof(Pixel));
        return 0;
    }
    bool is_truecolor = frame->encoding.format != PICTURE_PNG;
    frame->is_flat = !is_truecolor && indexing_prepare(&frame->indexing, frame->list);
    if (frame->is_flat) {
        frame->palette = frame->indexing.palette;
        return 0;
    }
    for (size_t i = 0; i < frame->band_count && !is_small(frame); i++) {
        is_truecolor |= frame->bands[i].smooth;
    }
    frame->is_truecolor = is_truecolor;
    return is_truecolor ? 0 : frame->band_count;
}

// An empty list stands for too many.
static void add_colors(FrameJob *frame, const Blob *colors) {
    pthread_mutex_lock(&frame->palette_lock);
    if (!colors->size || !palette_merge(&frame->palette, (const Pixel *)colors->bytes,
                                        colors->size / sizeof(Pixel))) {
        frame->is_truecolor = true;
    }
    pthread_mutex_unlock(&frame->palette_lock);
}

static bool count_colors(FrameJob *frame, WorkerScratch *scratch, FrameBand *band,
                         const Pixel *pixels) {
    size_t size = band_pixels(frame, band);
    uint8_t *indices;
    if (is_small(frame)) {
        band->indices = blob_create(size);
        indices = band->indices ? band->indices->bytes : NULL;
    } else {
        indices = scratch_reserve(&scratch->indices, size);
    }
    if (!indices) {
        return false;
    }
    ColorSet own;
    if (!palette_index(&own, pixels, (size_t)frame->width, (size_t)band->rows.height, indices)) {
        own.count = 0;
        blob_release(band->indices);
        band->indices = NULL;
    }
    band->colors = blob_copy(own.colors, own.count * sizeof(Pixel));
    if (!band->colors) {
        return false;
    }
    reuse_put(frame->reuse, palette_scan_key(band), band->colors, 0, ADMIT_AS_NEWCOMER);
    add_colors(frame, band->colors);
    return true;
}

static Progress palette_scan_step(FrameJob *frame, WorkerScratch *scratch, size_t unit,
                                  Error *err) {
    // From the middle on: that is where a picture is likeliest to show that it has too many
    // colours.
    FrameBand *band = &frame->bands[(unit + frame->band_count / 2) % frame->band_count];
    if (!scratch->cursor.has_begun) {
        if (frame->is_truecolor) {
            return PROGRESS_DONE;
        }
        if ((band->colors = reuse_get(frame->reuse, palette_scan_key(band), NULL))) {
            add_colors(frame, band->colors);
            return PROGRESS_DONE;
        }
    }
    Pixel *pixels;
    Progress painted = paint_pixels(frame, scratch, band, &pixels, err);
    if (painted != PROGRESS_DONE) {
        return painted;
    }
    int64_t start = clock_ns();
    bool ok = frame->is_truecolor || count_colors(frame, scratch, band, pixels);
    scratch->encode_ns += clock_ns() - start;
    if (!ok) {
        return progress_no_memory(err);
    }
    bool may_encode = frame->is_truecolor && !frame->encoding.best;
    return may_encode ? encode_truecolor(frame, scratch, band, pixels, err) : PROGRESS_DONE;
}

const Stage STAGE_PALETTE_SCAN = {.begin = palette_scan_begin, .step = palette_scan_step};
