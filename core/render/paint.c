// Makes a band's pixels: first what it needs of generated textures, then the drawing.
#include "core/base/hash.h"
#include "core/render/frame.h"

enum { DRAW_STEP_NS = 2000000, CHEAP_TEXEL_NS = 20 };

static uint64_t texels_key(const FrameTexture *texture, IntRect area) {
    uint64_t key = hash_mix(texture->generator.generated->key, PRODUCT_TEXELS);
    return hash_mix(key, hash_bytes(&area, sizeof area));
}

Blob *texels_recall(FrameJob *frame, const FrameTexture *texture, IntRect area, bool *opaque) {
    uint64_t note = true;
    Blob *texels = reuse_get(frame->reuse, texels_key(texture, area), &note);
    *opaque = note;
    return texels;
}

void texels_remember(FrameJob *frame, const FrameTexture *texture, IntRect area, Blob *texels,
                     bool opaque) {
    bool is_cheap = texture->generator.cost_ns <= CHEAP_TEXEL_NS;
    reuse_put(frame->reuse, texels_key(texture, area), texels, opaque,
              is_cheap ? ADMIT_IF_REPEATED : ADMIT_AS_NEWCOMER);
}

// Takes the caller's reference, also on failure.
static bool hold(WorkerScratch *scratch, Blob *blob) {
    if (!blob || !ARRAY_PUSH(&scratch->held, blob)) {
        blob_release(blob);
        return false;
    }
    return true;
}

// One step toward the texels of the cursor's texture.
static Progress supply(FrameJob *frame, WorkerScratch *scratch, Error *err) {
    UnitCursor *cursor = &scratch->cursor;
    const FrameTexture *texture = &frame->textures[cursor->texture];
    IntRect need = scratch->needs.items[cursor->texture];
    Texels *texels = &scratch->texels.items[cursor->texture];
    if (!need.width) {
        *texels = (Texels){0};
        return PROGRESS_DONE;
    }
    if (texture->shared) {
        *texels =
            (Texels){(Pixel *)texture->shared->bytes, texture->seen, !texture->is_translucent};
        return PROGRESS_DONE;
    }
    if (cursor->piece == 0) {
        bool opaque;
        Blob *known = texels_recall(frame, texture, need, &opaque);
        Blob *blob = known ? known : blob_create((size_t)need.width * need.height * sizeof(Pixel));
        if (!hold(scratch, blob)) {
            return progress_no_memory(err);
        }
        *texels = (Texels){(Pixel *)blob->bytes, need, opaque};
        if (known) {
            return PROGRESS_DONE;
        }
    }
    Blob *blob = scratch->held.items[scratch->held.count - 1];
    texels->opaque &=
        generator_fill(&texture->generator, need, cursor->piece++, (Pixel *)blob->bytes);
    if (cursor->piece == generator_pieces(&texture->generator, need)) {
        texels_remember(frame, texture, need, blob, texels->opaque);
        cursor->piece = 0;
        cursor->texture++;
    }
    return PROGRESS_MORE;
}

static Progress supply_all(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                           Error *err) {
    if (!band->info.generated) {
        return PROGRESS_DONE;
    }
    if (!scratch->texels.count && !(worker_scratch_find_needs(scratch, frame, band) &&
                                    ARRAY_EXTEND(&scratch->texels, frame->texture_count))) {
        return progress_no_memory(err);
    }
    for (; scratch->cursor.texture < frame->texture_count; scratch->cursor.texture++) {
        Progress progress = supply(frame, scratch, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
    }
    return PROGRESS_DONE;
}

// A band that is slow to draw is drawn a few rows at a time.
static Band next_rows(const FrameBand *band, int drawn) {
    int rows = band->rows.height, left = rows - drawn;
    for (double ns = band->info.cost_ns; ns > DRAW_STEP_NS && rows > 1; ns /= 2) {
        rows = (rows + 1) / 2;
    }
    return (Band){band->rows.top + drawn, rows < left ? rows : left, band->rows.layer};
}

Progress paint_band(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band, void *out,
                    int width, Error *err) {
    Progress supplied = supply_all(frame, scratch, band, err);
    if (supplied != PROGRESS_DONE) {
        return supplied;
    }
    if (!scratch->raster && !(scratch->raster = raster_create())) {
        return progress_no_memory(err);
    }
    int *drawn = &scratch->cursor.drawn_rows;
    RasterDesc desc = {
        .list = frame->list,
        .band = next_rows(band, *drawn),
        .generated = scratch->texels.items,
        .pixels = (char *)out + (size_t)*drawn * width * (frame->is_flat ? 1 : sizeof(Pixel)),
        .stride = (size_t)width,
        .halt = frame->halt,
        .indexing = frame->is_flat ? &frame->indexing : NULL,
        .layers = frame->layers.pixels,
    };
    if (!raster_draw(scratch->raster, &desc, err)) {
        return PROGRESS_FAILED;
    }
    *drawn += desc.band.height;
    if (*drawn < band->rows.height) {
        return PROGRESS_MORE;
    }
    worker_scratch_end_band(scratch);
    return PROGRESS_DONE;
}

Progress paint_pixels(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                      Pixel **pixels, Error *err) {
    *pixels = scratch_reserve(&scratch->pixels, band_pixels(frame, band) * sizeof(Pixel));
    return *pixels ? paint_band(frame, scratch, band, *pixels, frame->width, err)
                   : progress_no_memory(err);
}

Progress paint_sole(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band, uint8_t *out) {
    generator_index(frame->sole, band->info.sole_area, scratch->cursor.piece++, out);
    if (scratch->cursor.piece < generator_pieces(frame->sole, band->info.sole_area)) {
        return PROGRESS_MORE;
    }
    worker_scratch_end_band(scratch);
    return PROGRESS_DONE;
}
