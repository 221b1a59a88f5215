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

static bool is_best(const FrameJob *frame) {
    return frame->encoding.format == PICTURE_PNG && frame->encoding.best;
}

static PngKind kind_of(const FrameJob *frame) {
    return !frame->is_truecolor ? PNG_INDEXED : frame->opaque ? PNG_RGB : PNG_RGBA;
}

static PngRows rows_of(const FrameJob *frame, const FrameBand *band, const void *pixels) {
    const BandInfo *info = &band->info;
    bool has_content = info->left < info->right;
    return (PngRows){.kind = kind_of(frame),
                     .pixels = pixels,
                     .width = frame->width,
                     .height = band->rows.height,
                     .stride = (size_t)frame->width,
                     .smooth = band->smooth,
                     .left_margin = has_content ? info->left : 0,
                     .right_margin = has_content ? frame->width - info->right : frame->width};
}

// `colors` receives the palette.
static PngHeader header_of(const FrameJob *frame, Color colors[COLOR_SET_MOST]) {
    memcpy(colors, frame->palette.colors, frame->palette.count * sizeof(Color));
    unpremultiply(colors, frame->palette.count);
    return (PngHeader){kind_of(frame), frame->width, frame->height, colors,
                       (int)frame->palette.count};
}

// Covers all that shapes the band's bytes. `palette_key` is 0 for true colour.
static uint64_t bytes_key(const FrameJob *frame, const FrameBand *band, uint64_t palette_key) {
    bool is_jpeg = frame->encoding.format == PICTURE_JPEG;
    uint64_t facts[] = {
        is_jpeg                                 ? PRODUCT_JPEG
        : frame->encoding.format == PICTURE_PNG ? PRODUCT_PNG
                                                : PRODUCT_RGBA,
        band->info.key,
        palette_key,
        frame->opaque,
        band->smooth,
        is_jpeg ? frame->encoding.quality : 0,
        is_jpeg ? frame->height : 0,
        is_jpeg ? frame->band_rows : 0,
        is_jpeg ? band->rows.top : 0,
    };
    return hash_bytes(facts, sizeof facts);
}

bool encode_looks_familiar(const FrameJob *frame, const FrameBand *band) {
    return !is_best(frame) && (reuse_has(frame->reuse, bytes_key(frame, band, 0)) ||
                               (frame->encoding.format == PICTURE_PNG &&
                                reuse_has(frame->reuse, palette_scan_key(band))));
}

static bool recall(const FrameJob *frame, FrameBand *band) {
    uint64_t note = 0;
    band->encoded = reuse_get(frame->reuse, bytes_key(frame, band, frame->palette_key), &note);
    band->sum = (PngSum){(uint32_t)note, (uint32_t)(note >> 32)};
    band->is_reused = band->encoded != NULL;
    return band->is_reused;
}

static bool is_known_truecolor(const FrameJob *frame) {
    bool is_truecolor = frame->encoding.format != PICTURE_PNG;
    for (size_t i = 0; i < frame->band_count && !is_truecolor; i++) {
        Blob *colors = reuse_get(frame->reuse, palette_scan_key(&frame->bands[i]), NULL);
        is_truecolor = colors && !colors->size;
        blob_release(colors);
    }
    return is_truecolor;
}

void encode_recall_early(FrameJob *frame) {
    frame->is_truecolor = !is_best(frame) && is_known_truecolor(frame);
    for (size_t i = 0; i < frame->band_count && frame->is_truecolor; i++) {
        recall(frame, &frame->bands[i]);
    }
}

static Blob *encode_rows(const FrameJob *frame, WorkerScratch *scratch, FrameBand *band,
                         const void *pixels) {
    if (frame->encoding.format == PICTURE_RGBA) {
        return blob_copy(pixels, band_pixels(frame, band) * sizeof(Color));
    }
    if (frame->encoding.format == PICTURE_JPEG) {
        int quality = frame->encoding.quality ? frame->encoding.quality : JPEG_DEFAULT_QUALITY;
        return jpeg_band(&(JpegBand){frame->width, frame->height, quality, band->rows.top,
                                     frame->band_rows, pixels});
    }
    if (!scratch->coder && !(scratch->coder = png_coder_create())) {
        return NULL;
    }
    PngRows rows = rows_of(frame, band, pixels);
    return png_band(scratch->coder, &rows, &band->sum);
}

static Progress encode(FrameJob *frame, WorkerScratch *scratch, FrameBand *band, const void *pixels,
                       Error *err) {
    int64_t start = clock_ns();
    band->encoded = encode_rows(frame, scratch, band, pixels);
    scratch->encode_ns += clock_ns() - start;
    if (!band->encoded) {
        return progress_no_memory(err);
    }
    reuse_put(frame->reuse, bytes_key(frame, band, frame->palette_key), band->encoded,
              (uint64_t)band->sum.size << 32 | band->sum.adler, ADMIT_AS_NEWCOMER);
    return PROGRESS_DONE;
}

// JPEG has no alpha, and premultiplied pixels are what shows over black.
static void straighten(const FrameJob *frame, const FrameBand *band, Pixel *pixels) {
    if (!frame->opaque && frame->encoding.format != PICTURE_JPEG) {
        unpremultiply(pixels, band_pixels(frame, band));
    }
}

Progress encode_truecolor(FrameJob *frame, WorkerScratch *scratch, FrameBand *band, Pixel *pixels,
                          Error *err) {
    if (recall(frame, band)) {
        return PROGRESS_DONE;
    }
    straighten(frame, band, pixels);
    return encode(frame, scratch, band, pixels, err);
}

static Progress obtain_colors(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                              Pixel **pixels, Error *err) {
    if (band->indices) {
        *pixels = scratch_reserve(&scratch->pixels, band->indices->size * sizeof(Pixel));
        if (!*pixels) {
            return progress_no_memory(err);
        }
        const Pixel *colors = (const Pixel *)band->colors->bytes;
        const uint8_t *indices = band->indices->bytes;
        for (Pixel *pixel = *pixels, *end = pixel + band->indices->size; pixel < end; pixel++) {
            *pixel = colors[*indices++];
        }
    } else {
        Progress painted = paint_pixels(frame, scratch, band, pixels, err);
        if (painted != PROGRESS_DONE) {
            return painted;
        }
    }
    straighten(frame, band, *pixels);
    return PROGRESS_DONE;
}

static Progress obtain_indices(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                               uint8_t **indices, Error *err) {
    size_t size = band_pixels(frame, band);
    if (band->indices) {
        *indices = band->indices->bytes;
        palette_remap(&frame->palette, (const Pixel *)band->colors->bytes,
                      band->colors->size / sizeof(Pixel), *indices, size);
        return PROGRESS_DONE;
    }
    if (!(*indices = scratch_reserve(&scratch->indices, size))) {
        return progress_no_memory(err);
    }
    if (frame->sole) {
        return paint_sole(frame, scratch, band, *indices);
    }
    if (frame->is_flat) {
        return paint_band(frame, scratch, band, *indices, frame->width, err);
    }
    Pixel *pixels;
    Progress painted = paint_pixels(frame, scratch, band, &pixels, err);
    if (painted != PROGRESS_DONE) {
        return painted;
    }
    ColorSet own;
    palette_index(&own, pixels, (size_t)frame->width, (size_t)band->rows.height, *indices);
    palette_remap(&frame->palette, own.colors, own.count, *indices, size);
    return PROGRESS_DONE;
}

// The band as its file holds it: indices into the frame's palette, or colours.
static Progress obtain(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                       const void **rows, Error *err) {
    Pixel *colors = NULL;
    uint8_t *indices = NULL;
    Progress progress = frame->is_truecolor ? obtain_colors(frame, scratch, band, &colors, err)
                                            : obtain_indices(frame, scratch, band, &indices, err);
    *rows = colors ? (void *)colors : indices;
    return progress;
}

static size_t encode_begin(FrameJob *frame) {
    if (!frame->is_truecolor) {
        // A texture's own palette may hold a colour twice, so equal pixels need not be equal
        // indices.
        uint64_t colors = hash_bytes(frame->palette.colors, frame->palette.count * sizeof(Pixel));
        frame->palette_key = hash_mix(colors, frame->sole ? 1 : 2 * frame->is_flat);
    }
    return is_best(frame) ? 0 : frame->band_count;
}

static Progress encode_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    FrameBand *band = &frame->bands[unit];
    if (!scratch->cursor.has_begun && (band->encoded || recall(frame, band))) {
        return PROGRESS_DONE;
    }
    const void *rows;
    Progress obtained = obtain(frame, scratch, band, &rows, err);
    return obtained == PROGRESS_DONE ? encode(frame, scratch, band, rows, err) : obtained;
}

const Stage STAGE_ENCODE = {.begin = encode_begin, .step = encode_step};

// libpng takes the rows in order. A row is a step.
static Progress best_step(FrameJob *frame, WorkerScratch *scratch, Error *err) {
    UnitCursor *cursor = &scratch->cursor;
    const FrameBand *band = &frame->bands[cursor->band];
    if (!frame->best) {
        Color colors[COLOR_SET_MOST];
        PngHeader header = header_of(frame, colors);
        return (frame->best = png_best_create(&header)) ? PROGRESS_MORE : progress_no_memory(err);
    }
    if (cursor->written_rows == 0) {
        const void *pixels;
        Progress obtained = obtain(frame, scratch, band, &pixels, err);
        if (obtained != PROGRESS_DONE) {
            return obtained;
        }
        PngRows rows = rows_of(frame, band, pixels);
        cursor->has_repeats = png_has_repeats(&rows);
        cursor->row = pixels;
    }
    int64_t start = clock_ns();
    bool ok = png_best_add_row(frame->best, cursor->row, cursor->has_repeats);
    scratch->encode_ns += clock_ns() - start;
    cursor->row += frame->width * (frame->is_truecolor ? sizeof(Color) : 1);
    if (++cursor->written_rows == band->rows.height) {
        cursor->written_rows = 0;
        cursor->band++;
    }
    if (ok && cursor->band < frame->band_count) {
        return PROGRESS_MORE;
    }
    return ok && png_best_finish(frame->best, &frame->file) ? PROGRESS_DONE
                                                            : progress_no_memory(err);
}

static Progress assemble_step(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err) {
    (void)unit;
    if (is_best(frame)) {
        return best_step(frame, scratch, err);
    }
    bool is_png = frame->encoding.format == PICTURE_PNG;
    Color colors[COLOR_SET_MOST];
    PngHeader header = header_of(frame, colors);
    bool ok = ARRAY_RESERVE(&frame->file.pieces, frame->band_count + 2) &&
              (!is_png || rope_append(&frame->file, png_head(&header)));
    uint32_t adler = 1;
    for (size_t i = 0; ok && i < frame->band_count; i++) {
        ok = rope_append(&frame->file, blob_retain(frame->bands[i].encoded));
        adler = png_adler_add(adler, frame->bands[i].sum);
    }
    ok = ok && (!is_png || rope_append(&frame->file, png_tail(adler)));
    return ok ? PROGRESS_DONE : progress_no_memory(err);
}

const Stage STAGE_ASSEMBLE = {.step = assemble_step};
