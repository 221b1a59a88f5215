// The stages before any band is drawn: what the bands show, and the textures that they share.
#include "core/render/frame.h"

enum {
    SHARED_PIXELS = 1 << 18, // A texture up to this size is shared, so that threads can split it.
    SMOOTH_SHARE = 32,       // A band is smooth with a generated texel for so many of its pixels.
};

static double pixels_in(IntRect area) {
    return (double)area.width * area.height;
}

bool plan_measure_band(FrameJob *frame, WorkerScratch *scratch, FrameBand *band) {
    band->info = raster_band_info(frame->list, band->rows);
    if (!worker_scratch_find_needs(scratch, frame, band)) {
        return false;
    }
    double texels = 0;
    ARRAY_EACH(need, &scratch->needs) {
        texels += pixels_in(*need);
    }
    band->smooth = texels * SMOOTH_SHARE >= (double)band_pixels(frame, band);
    bool is_new = scratch->needs.count && (band->rows.layer || !encode_looks_familiar(frame, band));
    for (size_t i = 0; i < scratch->needs.count; i++) {
        FrameTexture *texture = &frame->textures[i];
        texture->seen = int_rect_unite(texture->seen, scratch->needs.items[i]);
        texture->asked_pixels += is_new ? pixels_in(scratch->needs.items[i]) : 0;
    }
    return true;
}

static Progress measure_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    (void)unit;
    if (!plan_measure_band(frame, scratch, &frame->bands[scratch->cursor.band++])) {
        return progress_no_memory(err);
    }
    return scratch->cursor.band < frame->band_count ? PROGRESS_MORE : PROGRESS_DONE;
}

const Stage STAGE_MEASURE = {.step = measure_step};

static bool is_whole_picture(const FrameJob *frame, size_t texture) {
    for (size_t i = 0; i < frame->band_count; i++) {
        if (frame->bands[i].info.sole != texture + 1) {
            return false;
        }
    }
    return true;
}

// A large texture is made band by band, and so never held whole, unless the bands would make much
// of it again and again: as when it is turned, or repeated.
static bool is_worth_sharing(const FrameTexture *texture) {
    double pixels = pixels_in(texture->seen);
    return texture->asked_pixels > (pixels <= SHARED_PIXELS ? 0 : 1.5 * pixels);
}

static size_t prepare_begin(FrameJob *frame) {
    return frame->texture_count;
}

static Progress prepare_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    FrameTexture *texture = &frame->textures[unit];
    Generator *generator = &texture->generator;
    size_t count;
    if (!texture->seen.width) {
        return PROGRESS_DONE;
    }
    if (!scratch->cursor.has_begun &&
        !generator_init(generator, &draw_list_generated(frame->list, &count)[unit], texture->seen,
                        frame->reuse)) {
        return progress_no_memory(err);
    }
    Progress prepared = generator_prepare(generator);
    if (prepared != PROGRESS_DONE) {
        return prepared == PROGRESS_MORE ? prepared : progress_no_memory(err);
    }
    if (frame->encoding.format == PICTURE_PNG && !frame->is_truecolor &&
        generator->has_opaque_palette && generator->palette_count <= COLOR_SET_MOST &&
        is_whole_picture(frame, unit)) {
        frame->sole = generator;
    } else if (is_worth_sharing(texture)) {
        bool opaque;
        texture->shared = texels_recall(frame, texture, texture->seen, &opaque);
        texture->is_translucent = !opaque;
        if (!texture->shared) {
            texture->shared = blob_create((size_t)pixels_in(texture->seen) * sizeof(Pixel));
            texture->pieces = generator_pieces(generator, texture->seen);
            texture->pieces_left = texture->pieces;
        }
        return texture->shared ? PROGRESS_DONE : progress_no_memory(err);
    }
    return PROGRESS_DONE;
}

const Stage STAGE_PREPARE = {.begin = prepare_begin, .step = prepare_step};

static size_t generate_begin(FrameJob *frame) {
    size_t pieces = 0;
    for (size_t i = 0; i < frame->texture_count; i++) {
        frame->textures[i].first_piece = pieces;
        pieces += frame->textures[i].pieces;
    }
    return pieces;
}

// The first texture that ends after the unit.
static FrameTexture *owner_of(const FrameJob *frame, size_t unit) {
    uint32_t at = 0;
    LOWER_BOUND(at, (uint32_t)frame->texture_count, i,
                frame->textures[i].first_piece + frame->textures[i].pieces <= unit);
    return &frame->textures[at];
}

static Progress generate_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    (void)scratch, (void)err;
    FrameTexture *texture = owner_of(frame, unit);
    if (!generator_fill(&texture->generator, texture->seen, unit - texture->first_piece,
                        (Pixel *)texture->shared->bytes)) {
        texture->is_translucent = true;
    }
    if (--texture->pieces_left == 0) {
        texels_remember(frame, texture, texture->seen, texture->shared, !texture->is_translucent);
    }
    return PROGRESS_DONE;
}

const Stage STAGE_GENERATE = {.begin = generate_begin, .step = generate_step};
