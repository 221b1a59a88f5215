// Makes a band's pixels: first what it needs of generated textures, then the drawing.
#include "core/base/hash.h"
#include "core/render/frame.h"

enum { DRAW_STEP_NS = 2000000, CHEAP_TEXEL_NS = 20 };

static uint64_t texels_key(const Texture *texture, IntRect area) {
    uint64_t key = hash_mix(texture->generator.generated->key, PRODUCT_TEXELS);
    return hash_mix(key, hash_bytes(&area, sizeof area));
}

Blob *texels_recall(Frame *frame, const Texture *texture, IntRect area, bool *opaque) {
    uint64_t note = true;
    Blob *texels = reuse_get(frame->reuse, texels_key(texture, area), &note);
    *opaque = note;
    return texels;
}

void texels_remember(Frame *frame, const Texture *texture, IntRect area, Blob *texels,
                     bool opaque) {
    bool is_cheap = texture->generator.cost_ns <= CHEAP_TEXEL_NS;
    (is_cheap ? reuse_put_if_repeated : reuse_put)(frame->reuse, texels_key(texture, area), texels,
                                                   opaque);
}

// Takes the caller's reference, also on failure.
static bool hold(Desk *desk, Blob *blob) {
    if (!blob || !ARRAY_PUSH(&desk->held, blob)) {
        blob_release(blob);
        return false;
    }
    return true;
}

// One step toward the texels of the cursor's texture.
static Progress supply(Frame *frame, Desk *desk, Error *err) {
    Cursor *cursor = &desk->cursor;
    const Texture *texture = &frame->textures[cursor->texture];
    IntRect need = desk->needs.items[cursor->texture];
    Texels *texels = &desk->texels.items[cursor->texture];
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
        if (!hold(desk, blob)) {
            return progress_no_memory(err);
        }
        *texels = (Texels){(Pixel *)blob->bytes, need, opaque};
        if (known) {
            return PROGRESS_DONE;
        }
    }
    Blob *blob = desk->held.items[desk->held.count - 1];
    texels->opaque &=
        generator_fill(&texture->generator, need, cursor->piece++, (Pixel *)blob->bytes);
    if (cursor->piece == generator_pieces(&texture->generator, need)) {
        texels_remember(frame, texture, need, blob, texels->opaque);
        cursor->piece = 0;
        cursor->texture++;
    }
    return PROGRESS_MORE;
}

static Progress supply_all(Frame *frame, Desk *desk, const Strip *strip, Error *err) {
    if (!desk->texels.count && !(desk_find_needs(desk, frame, strip) &&
                                 ARRAY_EXTEND(&desk->texels, frame->texture_count))) {
        return progress_no_memory(err);
    }
    for (; desk->cursor.texture < frame->texture_count; desk->cursor.texture++) {
        Progress progress = supply(frame, desk, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
    }
    return PROGRESS_DONE;
}

// A dear band is drawn a few rows at a time.
static Band next_rows(const Strip *strip, int drawn) {
    int rows = strip->band.height, left = rows - drawn;
    for (double ns = strip->survey.cost_ns; ns > DRAW_STEP_NS && rows > 1; ns /= 2) {
        rows = (rows + 1) / 2;
    }
    return (Band){strip->band.top + drawn, rows < left ? rows : left};
}

// `band` is NULL if memory ran out.
static Progress draw_more(Frame *frame, Desk *desk, const Strip *strip, void *band, Error *err) {
    if (!band || !(desk->raster || (desk->raster = raster_create()))) {
        return progress_no_memory(err);
    }
    int *drawn = &desk->cursor.drawn_rows;
    RasterDesc desc = {
        .list = frame->list,
        .band = next_rows(strip, *drawn),
        .generated = desk->texels.items,
        .pixels =
            (char *)band + (size_t)*drawn * frame->width * (frame->is_flat ? 1 : sizeof(Pixel)),
        .stride = (size_t)frame->width,
        .halt = frame->halt,
        .indexing = frame->is_flat ? &frame->indexing : NULL,
    };
    if (!raster_draw(desk->raster, &desc, err)) {
        return PROGRESS_FAILED;
    }
    *drawn += desc.band.height;
    if (*drawn < strip->band.height) {
        return PROGRESS_MORE;
    }
    desk_end_band(desk);
    return PROGRESS_DONE;
}

Progress paint_pixels(Frame *frame, Desk *desk, const Strip *strip, Pixel **pixels, Error *err) {
    Progress supplied =
        strip->survey.generated ? supply_all(frame, desk, strip, err) : PROGRESS_DONE;
    if (supplied != PROGRESS_DONE) {
        return supplied;
    }
    *pixels = scratch_reserve(&desk->pixels, strip_pixels(frame, strip) * sizeof(Pixel));
    return draw_more(frame, desk, strip, *pixels, err);
}

Progress paint_flat(Frame *frame, Desk *desk, const Strip *strip, uint8_t **indices, Error *err) {
    *indices = scratch_reserve(&desk->indices, strip_pixels(frame, strip));
    return draw_more(frame, desk, strip, *indices, err);
}

Progress paint_sole(Frame *frame, Desk *desk, const Strip *strip, uint8_t **indices, Error *err) {
    *indices = scratch_reserve(&desk->indices, strip_pixels(frame, strip));
    if (!*indices) {
        return progress_no_memory(err);
    }
    generator_index(frame->sole, strip->survey.sole_area, desk->cursor.piece++, *indices);
    if (desk->cursor.piece < generator_pieces(frame->sole, strip->survey.sole_area)) {
        return PROGRESS_MORE;
    }
    desk_end_band(desk);
    return PROGRESS_DONE;
}
