#include "core/text/fonts/glyph.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/text/fonts/face.h"

#include FT_OUTLINE_H
#include <math.h>

enum { LAYERS_MAX = 256, TEXT_COLOR_INDEX = 0xFFFF };

enum { EMBOLDENING = 24 }; // An imitated bold is thicker by an em divided by this.

// Follows FreeType around an outline.
typedef struct Pen {
    Outline *outline;
    double scale, slant;
} Pen;

static Point pen_point(const Pen *pen, const FT_Vector *at) {
    return (Point){((double)at->x + (double)at->y * pen->slant) * pen->scale,
                   (double)-at->y * pen->scale};
}

static int pen_move(const FT_Vector *to, void *user) {
    Pen *pen = user;
    outline_close(pen->outline);
    outline_move(pen->outline, pen_point(pen, to));
    return 0;
}

static int pen_line(const FT_Vector *to, void *user) {
    Pen *pen = user;
    outline_line(pen->outline, pen_point(pen, to));
    return 0;
}

static int pen_quadratic(const FT_Vector *control, const FT_Vector *to, void *user) {
    Pen *pen = user;
    outline_quadratic(pen->outline, pen_point(pen, control), pen_point(pen, to));
    return 0;
}

static int pen_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                     void *user) {
    Pen *pen = user;
    outline_cubic(pen->outline, pen_point(pen, first), pen_point(pen, second), pen_point(pen, to));
    return 0;
}

static void reverse_contours(Outline *outline) {
    Point *points = outline->points.items;
    uint32_t start = 0;
    ARRAY_EACH(contour, &outline->contours) {
        for (uint32_t low = start, high = contour->end; low + 1 < high; low++, high--) {
            Point swapped = points[low];
            points[low] = points[high - 1];
            points[high - 1] = swapped;
        }
        start = contour->end;
    }
}

static FT_Error read_outline(const Font *font, uint32_t id, FontStyle style, Outline *outline) {
    // In half units, so that the points which TrueType implies between two others are exact.
    static const FT_Outline_Funcs FUNCS = {pen_move, pen_line, pen_quadratic, pen_cubic, 1, 0};
    FT_Face face = font->reader->face;
    FT_Error failure = FT_Load_Glyph(face, id, FT_LOAD_NO_SCALE | FT_LOAD_NO_AUTOHINT);
    if (failure) {
        return failure;
    }
    FT_Outline *source = &face->glyph->outline;
    if (font_imitates_bold(font, style)) {
        // An outline without area cannot be thickened, and stays as it is.
        (void)FT_Outline_Embolden(source, (FT_Pos)font->units / EMBOLDENING);
    }
    Pen pen = {outline, 0.5 / font->units, font_slant(font, style)};
    failure = FT_Outline_Decompose(source, &FUNCS, &pen);
    outline_close(outline);
    // Glyphs are filled together, and would cancel out where two of opposite winding overlap.
    if (FT_Outline_Get_Orientation(source) == FT_ORIENTATION_POSTSCRIPT && !outline->failed) {
        reverse_contours(outline);
    }
    return failure;
}

static void add_ring(Outline *outline, double from_x, double to_x, double top, double bottom) {
    outline_move(outline, (Point){from_x, top});
    outline_line(outline, (Point){to_x, top});
    outline_line(outline, (Point){to_x, bottom});
    outline_line(outline, (Point){from_x, bottom});
    outline_close(outline);
}

static void add_missing_box(Outline *outline) {
    const double wall = 0.0625;
    add_ring(outline, wall, MISSING_GLYPH_ADVANCE - wall, -0.75, 0);
    add_ring(outline, MISSING_GLYPH_ADVANCE - 2 * wall, 2 * wall, -0.75 + wall, -wall);
}

static FT_Error read_layers(const Font *font, uint32_t id, GlyphStyle style, Glyph *glyph) {
    hb_face_t *face = hb_font_get_face(font->shaper);
    hb_ot_color_layer_t parts[LAYERS_MAX];
    unsigned count = LAYERS_MAX;
    if (id == 0 || hb_ot_color_glyph_get_layers(face, id, 0, &count, parts) == 0) {
        parts[0] = (hb_ot_color_layer_t){id, TEXT_COLOR_INDEX};
        count = 1;
    }
    FT_Error failure = 0;
    for (unsigned i = 0; i < count && !failure; i++) {
        GlyphLayer layer = {.outline.detail = style.detail};
        hb_color_t color = 0;
        unsigned found = 1;
        hb_ot_color_palette_get_colors(face, 0, parts[i].color_index, &found, &color);
        layer.has_color = found == 1 && parts[i].color_index != TEXT_COLOR_INDEX;
        layer.color = color_rgba(hb_color_get_red(color), hb_color_get_green(color),
                                 hb_color_get_blue(color), hb_color_get_alpha(color));
        if (!ARRAY_PUSH(&glyph->layers, layer)) {
            return FT_Err_Out_Of_Memory;
        }
        Outline *outline = &glyph->layers.items[i].outline;
        if (id == 0) {
            add_missing_box(outline);
        } else if (FT_IS_SCALABLE(font->reader->face)) {
            failure = read_outline(font, parts[i].glyph, style.font, outline);
        }
        failure = outline->failed ? FT_Err_Out_Of_Memory : failure;
    }
    return failure;
}

// How much of source pixel `from` lies in reduced pixel `to`, in 1 / `to_size` of a source pixel.
static int64_t overlap(int64_t from, int64_t from_size, int64_t to, int64_t to_size) {
    int64_t start = from * to_size > to * from_size ? from * to_size : to * from_size;
    int64_t end =
        (from + 1) * to_size < (to + 1) * from_size ? (from + 1) * to_size : (to + 1) * from_size;
    return end - start;
}

// The average of the part of a premultiplied BGRA bitmap that pixel (x, y) of `image` covers.
static Pixel average_under(const FT_Bitmap *bitmap, const Image *image, int64_t x, int64_t y) {
    int64_t width = bitmap->width, height = bitmap->rows, sums[4] = {0};
    for (int64_t v = y * height / image->height; v * image->height < (y + 1) * height; v++) {
        for (int64_t u = x * width / image->width; u * image->width < (x + 1) * width; u++) {
            int64_t weight =
                overlap(u, width, x, image->width) * overlap(v, height, y, image->height);
            for (int i = 0; i < 4; i++) {
                sums[i] += weight * bitmap->buffer[v * bitmap->pitch + u * 4 + i];
            }
        }
    }
    for (int i = 0; i < 4; i++) {
        sums[i] = (sums[i] + width * height / 2) / (width * height);
    }
    return color_rgba((unsigned)sums[2], (unsigned)sums[1], (unsigned)sums[0], (unsigned)sums[3]);
}

// Takes the colour bitmap that FreeType has loaded, reduced by area so that it does not sparkle.
static FT_Error take_bitmap(FT_Face face, double detail, Glyph *glyph) {
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    double em = maths_max(face->size->metrics.y_ppem, 1), share = maths_min(detail / em, 1);
    Image *image = image_create((int)ceil(bitmap->width * share), (int)ceil(bitmap->rows * share));
    if (!image) {
        return FT_Err_Out_Of_Memory;
    }
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            image->pixels[(size_t)y * image->width + x] = average_under(bitmap, image, x, y);
        }
    }
    glyph->image = image;
    glyph->box = (Rect){face->glyph->bitmap_left / em, -face->glyph->bitmap_top / em,
                        bitmap->width / em, bitmap->rows / em};
    return image_seal(image) ? 0 : FT_Err_Out_Of_Memory;
}

static FT_Error read_glyph(const Font *font, uint32_t id, GlyphStyle style, Glyph *glyph) {
    FT_Face face = font->reader->face;
    // A font of bitmaps may have none for a space, so a glyph that does not load is no error.
    bool has_bitmap = id != 0 && FT_HAS_COLOR(face) && FT_HAS_FIXED_SIZES(face) &&
                      FT_Load_Glyph(face, id, FT_LOAD_COLOR | FT_LOAD_NO_HINTING) == 0 &&
                      face->glyph->format == FT_GLYPH_FORMAT_BITMAP &&
                      face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA &&
                      face->glyph->bitmap.width > 0 && face->glyph->bitmap.rows > 0;
    return has_bitmap ? take_bitmap(face, style.detail, glyph)
                      : read_layers(font, id, style, glyph);
}

static size_t outline_weight(const Outline *outline) {
    return outline->points.capacity * sizeof(Point) + outline->contours.capacity * sizeof(Contour);
}

static size_t glyph_weight(const Glyph *glyph) {
    size_t bytes =
        sizeof *glyph + outline_weight(&glyph->edge) + glyph->layers.capacity * sizeof(GlyphLayer);
    ARRAY_EACH(layer, &glyph->layers) {
        bytes += outline_weight(&layer->outline);
    }
    const Image *image = glyph->image;
    return bytes + (image ? (size_t)image->width * image->height * sizeof(Pixel) : 0);
}

static void glyph_destroy(Cached *cached) {
    Glyph *glyph = (Glyph *)cached;
    ARRAY_EACH(layer, &glyph->layers) {
        outline_free(&layer->outline);
    }
    ARRAY_FREE(&glyph->layers);
    outline_free(&glyph->edge);
    image_release(glyph->image);
    mem_free(glyph);
}

static bool glyph_build(const Font *font, uint32_t id, GlyphStyle style, Glyph *glyph, Error *err) {
    GlyphReader *reader = font->reader;
    FT_Error failure = 0;
    bool starved = false;
    if (reader) {
        pthread_mutex_lock(&reader->lock);
        reader->freetype.starved = false;
        failure = font_select_instance(font, style.font);
        failure = failure ? failure : read_glyph(font, id, style, glyph);
        starved = reader->freetype.starved;
        pthread_mutex_unlock(&reader->lock);
    } else {
        failure = read_layers(font, 0, style, glyph);
    }
    starved |= failure == FT_Err_Out_Of_Memory;
    if (failure && !starved) {
        return error_set(err, ERROR_FILE, "glyph %u of a font is damaged (FreeType error %d)", id,
                         failure);
    }
    glyph->edge.detail = style.detail;
    glyph->has_ink = glyph->image != NULL;
    ARRAY_EACH(layer, &glyph->layers) {
        glyph->has_ink |= layer->outline.points.count > 2;
        if (style.stroke > 0) {
            outline_stroke(&layer->outline, style.stroke, JOIN_ROUND, CAP_BUTT, &glyph->edge);
        }
    }
    return (!starved && !glyph->edge.failed) || error_no_memory(err);
}

// Rounds up to one of eight steps an octave, so that a text that is being scaled reuses glyphs.
static double stepped_detail(double detail) {
    int exponent = 0;
    double mantissa = frexp(maths_clamp(detail, 0x1p-64, 0x1p16), &exponent);
    return ldexp(ceil(mantissa * 16) / 16, exponent);
}

Glyph *glyph_get(TextCache *cache, const Font *font, uint32_t id, GlyphStyle style, Error *err) {
    style.detail = stepped_detail(style.detail);
    uint64_t key = hash_mix(hash_mix(font->key, id), hash_bytes(&style, sizeof style));
    Glyph *glyph = (Glyph *)text_cache_find(cache, key);
    if (glyph) {
        return glyph;
    }
    glyph = MEM_NEW(Glyph);
    if (!glyph) {
        error_no_memory(err);
        return NULL;
    }
    glyph->cached = (Cached){.entry.key = {{key}}, .references = 1, .destroy = glyph_destroy};
    if (!glyph_build(font, id, style, glyph, err)) {
        cached_release(&glyph->cached);
        return NULL;
    }
    glyph->cached.entry.bytes = glyph_weight(glyph);
    text_cache_add(cache, &glyph->cached);
    return glyph;
}
