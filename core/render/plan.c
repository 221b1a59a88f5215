// The stages before any band is drawn: what the bands show, and the textures that they share.
#include "core/render/frame.h"

enum {
    SHARED_PIXELS = 1 << 18, // A texture up to this size is shared, so that threads can split it.
    SMOOTH_SHARE = 32,       // A band is smooth with a generated texel for so many of its pixels.
};

static double pixels_in(IntRect area) {
    return (double)area.width * area.height;
}

static IntRect enclose(IntRect a, IntRect b) {
    if (!a.width || !b.width) {
        return a.width ? a : b;
    }
    int left = a.x < b.x ? a.x : b.x, top = a.y < b.y ? a.y : b.y;
    int right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (IntRect){left, top, right - left, bottom - top};
}

static size_t survey_begin(Frame *frame) {
    (void)frame;
    return 1;
}

static Progress survey_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    (void)unit;
    Strip *strip = &frame->strips[desk->cursor.strip++];
    strip->survey = raster_survey(frame->list, strip->band);
    if (!desk_find_needs(desk, frame, strip)) {
        return progress_no_memory(err);
    }
    double texels = 0;
    ARRAY_EACH(need, &desk->needs) {
        texels += pixels_in(*need);
    }
    strip->smooth = texels * SMOOTH_SHARE >= (double)strip_pixels(frame, strip);
    bool is_new = desk->needs.count && !encode_looks_familiar(frame, strip);
    for (size_t i = 0; i < desk->needs.count; i++) {
        Texture *texture = &frame->textures[i];
        texture->seen = enclose(texture->seen, desk->needs.items[i]);
        texture->asked_pixels += is_new ? pixels_in(desk->needs.items[i]) : 0;
    }
    return desk->cursor.strip < frame->strip_count ? PROGRESS_MORE : PROGRESS_DONE;
}

const Stage STAGE_SURVEY = {survey_begin, survey_step};

static bool is_whole_picture(const Frame *frame, size_t texture) {
    for (size_t i = 0; i < frame->strip_count; i++) {
        if (frame->strips[i].survey.sole != texture + 1) {
            return false;
        }
    }
    return true;
}

// A large texture is made band by band, and so never held whole, unless the bands would make much
// of it again and again: as when it is turned, or repeated.
static bool is_worth_sharing(const Texture *texture) {
    double pixels = pixels_in(texture->seen);
    return texture->asked_pixels > (pixels <= SHARED_PIXELS ? 0 : 1.5 * pixels);
}

static size_t prepare_begin(Frame *frame) {
    return frame->texture_count;
}

static Progress prepare_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    (void)desk;
    Texture *texture = &frame->textures[unit];
    Generator *generator = &texture->generator;
    size_t count;
    if (!texture->seen.width) {
        return PROGRESS_DONE;
    }
    if (!generator_init(generator, &draw_list_generated(frame->list, &count)[unit])) {
        return progress_no_memory(err);
    }
    if (frame->encoding.format == PICTURE_PNG && generator->has_opaque_palette &&
        generator->palette_count <= PALETTE_MOST && is_whole_picture(frame, unit)) {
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

const Stage STAGE_PREPARE = {prepare_begin, prepare_step};

static size_t generate_begin(Frame *frame) {
    size_t pieces = 0;
    for (size_t i = 0; i < frame->texture_count; i++) {
        frame->textures[i].first_piece = pieces;
        pieces += frame->textures[i].pieces;
    }
    return pieces;
}

// The last texture that starts at or before the unit.
static Texture *owner_of(const Frame *frame, size_t unit) {
    size_t low = 0, high = frame->texture_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(frame->textures[middle].first_piece <= unit ? &low : &high) = middle;
    }
    return &frame->textures[low];
}

static Progress generate_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    (void)desk, (void)err;
    Texture *texture = owner_of(frame, unit);
    if (!generator_fill(&texture->generator, texture->seen, unit - texture->first_piece,
                        (Pixel *)texture->shared->bytes)) {
        texture->is_translucent = true;
    }
    if (--texture->pieces_left == 0) {
        texels_remember(frame, texture, texture->seen, texture->shared, !texture->is_translucent);
    }
    return PROGRESS_DONE;
}

const Stage STAGE_GENERATE = {generate_begin, generate_step};
