// The stages that turn bands into bytes, and put the file together.
#include "core/base/hash.h"
#include "core/codec/jpeg_write.h"
#include "core/render/frame.h"

static void unpremultiply(Pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        unsigned alpha = color_channel(pixels[i], 3);
        if (alpha == 0 || alpha == 255) {
            continue;
        }
        Color color = alpha << 24;
        for (int channel = 0; channel < 3; channel++) {
            unsigned value = (color_channel(pixels[i], channel) * 255 + alpha / 2) / alpha;
            color |= (value < 255 ? value : 255) << (8 * channel);
        }
        pixels[i] = color;
    }
}

static bool is_best(const Frame *frame) {
    return frame->encoding.format == PICTURE_PNG && frame->encoding.best;
}

static PngKind kind_of(const Frame *frame) {
    return !frame->is_truecolor ? PNG_INDEXED : frame->opaque ? PNG_RGB : PNG_RGBA;
}

static PngRows rows_of(const Frame *frame, const Strip *strip, const void *pixels) {
    const BandSurvey *survey = &strip->survey;
    bool has_content = survey->left < survey->right;
    return (PngRows){.kind = kind_of(frame),
                     .pixels = pixels,
                     .width = frame->width,
                     .height = strip->band.height,
                     .stride = (size_t)frame->width,
                     .smooth = strip->smooth,
                     .left_margin = has_content ? survey->left : 0,
                     .right_margin = has_content ? frame->width - survey->right : frame->width};
}

// `colors` receives the palette.
static PngHeader header_of(const Frame *frame, Color colors[PALETTE_MOST]) {
    memcpy(colors, frame->palette.colors, frame->palette.count * sizeof(Color));
    unpremultiply(colors, frame->palette.count);
    return (PngHeader){kind_of(frame), frame->width, frame->height, colors,
                       (int)frame->palette.count};
}

// Covers all that shapes the strip's bytes. `palette_key` is 0 for true colour.
static uint64_t bytes_key(const Frame *frame, const Strip *strip, uint64_t palette_key) {
    bool is_jpeg = frame->encoding.format == PICTURE_JPEG;
    uint64_t facts[] = {
        is_jpeg                                 ? PRODUCT_JPEG
        : frame->encoding.format == PICTURE_PNG ? PRODUCT_PNG
                                                : PRODUCT_RGBA,
        strip->survey.key,
        palette_key,
        frame->opaque,
        strip->smooth,
        is_jpeg ? frame->encoding.quality : 0,
        is_jpeg ? frame->height : 0,
        is_jpeg ? frame->band_rows : 0,
        is_jpeg ? strip->band.top : 0,
    };
    return hash_bytes(facts, sizeof facts);
}

bool encode_looks_familiar(const Frame *frame, const Strip *strip) {
    return !is_best(frame) &&
           (reuse_has(frame->reuse, bytes_key(frame, strip, 0)) ||
            (frame->encoding.format == PICTURE_PNG && reuse_has(frame->reuse, census_key(strip))));
}

static bool recall(const Frame *frame, Strip *strip) {
    uint64_t note = 0;
    strip->encoded = reuse_get(frame->reuse, bytes_key(frame, strip, frame->palette_key), &note);
    strip->sum = (PngSum){(uint32_t)note, (uint32_t)(note >> 32)};
    return strip->encoded != NULL;
}

static Blob *encode_rows(const Frame *frame, Desk *desk, Strip *strip, const void *pixels) {
    if (frame->encoding.format == PICTURE_RGBA) {
        return blob_copy(pixels, strip_pixels(frame, strip) * sizeof(Color));
    }
    if (frame->encoding.format == PICTURE_JPEG) {
        int quality = frame->encoding.quality ? frame->encoding.quality : JPEG_DEFAULT_QUALITY;
        return jpeg_band(&(JpegBand){frame->width, frame->height, quality, strip->band.top,
                                     frame->band_rows, pixels});
    }
    if (!desk->coder && !(desk->coder = png_coder_create())) {
        return NULL;
    }
    PngRows rows = rows_of(frame, strip, pixels);
    return png_band(desk->coder, &rows, &strip->sum);
}

static Progress encode(Frame *frame, Desk *desk, Strip *strip, const void *pixels, Error *err) {
    int64_t start = clock_ns();
    strip->encoded = encode_rows(frame, desk, strip, pixels);
    desk->encode_ns += clock_ns() - start;
    if (!strip->encoded) {
        return progress_no_memory(err);
    }
    reuse_put(frame->reuse, bytes_key(frame, strip, frame->palette_key), strip->encoded,
              (uint64_t)strip->sum.size << 32 | strip->sum.adler);
    return PROGRESS_DONE;
}

// JPEG has no alpha, and premultiplied pixels are what shows over black.
static void straighten(const Frame *frame, const Strip *strip, Pixel *pixels) {
    if (!frame->opaque && frame->encoding.format != PICTURE_JPEG) {
        unpremultiply(pixels, strip_pixels(frame, strip));
    }
}

Progress encode_truecolor(Frame *frame, Desk *desk, Strip *strip, Pixel *pixels, Error *err) {
    if (recall(frame, strip)) {
        return PROGRESS_DONE;
    }
    straighten(frame, strip, pixels);
    return encode(frame, desk, strip, pixels, err);
}

static Progress obtain_colors(Frame *frame, Desk *desk, const Strip *strip, Pixel **pixels,
                              Error *err) {
    if (strip->indices) {
        *pixels = scratch_reserve(&desk->pixels, strip->indices->size * sizeof(Pixel));
        if (!*pixels) {
            return progress_no_memory(err);
        }
        const Pixel *colors = (const Pixel *)strip->colors->bytes;
        const uint8_t *indices = strip->indices->bytes;
        for (Pixel *pixel = *pixels, *end = pixel + strip->indices->size; pixel < end; pixel++) {
            *pixel = colors[*indices++];
        }
    } else {
        Progress painted = paint_pixels(frame, desk, strip, pixels, err);
        if (painted != PROGRESS_DONE) {
            return painted;
        }
    }
    straighten(frame, strip, *pixels);
    return PROGRESS_DONE;
}

static Progress obtain_indices(Frame *frame, Desk *desk, const Strip *strip, uint8_t **indices,
                               Error *err) {
    size_t size = strip_pixels(frame, strip);
    if (frame->sole) {
        return paint_sole(frame, desk, strip, indices, err);
    }
    if (frame->is_flat) {
        return paint_flat(frame, desk, strip, indices, err);
    }
    if (strip->indices) {
        *indices = strip->indices->bytes;
        palette_remap(&frame->palette, (const Pixel *)strip->colors->bytes,
                      strip->colors->size / sizeof(Pixel), *indices, size);
        return PROGRESS_DONE;
    }
    Pixel *pixels;
    Progress painted = paint_pixels(frame, desk, strip, &pixels, err);
    if (painted != PROGRESS_DONE) {
        return painted;
    }
    if (!(*indices = scratch_reserve(&desk->indices, size))) {
        return progress_no_memory(err);
    }
    Palette own;
    palette_index(&own, pixels, (size_t)frame->width, (size_t)strip->band.height, *indices);
    palette_remap(&frame->palette, own.colors, own.count, *indices, size);
    return PROGRESS_DONE;
}

// The strip as its file holds it: indices into the frame's palette, or colours.
static Progress obtain(Frame *frame, Desk *desk, const Strip *strip, const void **rows,
                       Error *err) {
    Pixel *colors = NULL;
    uint8_t *indices = NULL;
    Progress progress = frame->is_truecolor ? obtain_colors(frame, desk, strip, &colors, err)
                                            : obtain_indices(frame, desk, strip, &indices, err);
    *rows = colors ? (void *)colors : indices;
    return progress;
}

static size_t encode_begin(Frame *frame) {
    if (!frame->is_truecolor) {
        // A texture's own palette may hold a colour twice, so equal pixels need not be equal
        // indices.
        uint64_t colors = hash_bytes(frame->palette.colors, frame->palette.count * sizeof(Pixel));
        frame->palette_key = hash_mix(colors, frame->sole ? 1 : 2 * frame->is_flat);
    }
    return is_best(frame) ? 0 : frame->strip_count;
}

static Progress encode_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    Strip *strip = &frame->strips[unit];
    if (!desk->cursor.has_begun && (strip->encoded || recall(frame, strip))) {
        return PROGRESS_DONE;
    }
    const void *rows;
    Progress obtained = obtain(frame, desk, strip, &rows, err);
    return obtained == PROGRESS_DONE ? encode(frame, desk, strip, rows, err) : obtained;
}

const Stage STAGE_ENCODE = {encode_begin, encode_step};

static size_t best_begin(Frame *frame) {
    return is_best(frame);
}

// libpng takes the rows in order, so this stage is one unit. A row is a step.
static Progress best_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    (void)unit;
    Cursor *cursor = &desk->cursor;
    const Strip *strip = &frame->strips[cursor->strip];
    if (!frame->best) {
        Color colors[PALETTE_MOST];
        PngHeader header = header_of(frame, colors);
        return (frame->best = png_best_create(&header)) ? PROGRESS_MORE : progress_no_memory(err);
    }
    if (cursor->written_rows == 0) {
        const void *pixels;
        Progress obtained = obtain(frame, desk, strip, &pixels, err);
        if (obtained != PROGRESS_DONE) {
            return obtained;
        }
        PngRows rows = rows_of(frame, strip, pixels);
        cursor->has_repeats = png_has_repeats(&rows);
        cursor->row = pixels;
    }
    int64_t start = clock_ns();
    bool ok = png_best_add_row(frame->best, cursor->row, cursor->has_repeats);
    desk->encode_ns += clock_ns() - start;
    cursor->row += frame->width * (frame->is_truecolor ? sizeof(Color) : 1);
    if (++cursor->written_rows == strip->band.height) {
        cursor->written_rows = 0;
        cursor->strip++;
    }
    if (ok && cursor->strip < frame->strip_count) {
        return PROGRESS_MORE;
    }
    return ok && png_best_finish(frame->best, &frame->file) ? PROGRESS_DONE
                                                            : progress_no_memory(err);
}

const Stage STAGE_BEST = {best_begin, best_step};

static size_t assemble_begin(Frame *frame) {
    return !is_best(frame);
}

static Progress assemble_step(Frame *frame, Desk *desk, size_t unit, Error *err) {
    (void)desk, (void)unit;
    bool is_png = frame->encoding.format == PICTURE_PNG;
    Color colors[PALETTE_MOST];
    PngHeader header = header_of(frame, colors);
    bool ok = ARRAY_RESERVE(&frame->file.pieces, frame->strip_count + 2) &&
              (!is_png || rope_append(&frame->file, png_head(&header)));
    uint32_t adler = 1;
    for (size_t i = 0; ok && i < frame->strip_count; i++) {
        ok = rope_append(&frame->file, blob_retain(frame->strips[i].encoded));
        adler = png_adler_add(adler, frame->strips[i].sum);
    }
    ok = ok && (!is_png || rope_append(&frame->file, png_tail(adler)));
    return ok ? PROGRESS_DONE : progress_no_memory(err);
}

const Stage STAGE_ASSEMBLE = {assemble_begin, assemble_step};
