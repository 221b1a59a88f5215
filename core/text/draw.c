#include "core/text/draw.h"

#include "core/base/maths.h"
#include "core/draw/group.h"
#include "core/draw/rounded.h"
#include "core/text/fonts/face.h"
#include "core/text/layout/cluster.h"
#include "core/text/stencils.h"

#include <math.h>

// How far from its pen a glyph may have ink, in ems. The widest are Arabic's phrase ligatures.
enum { REACH_ACROSS = 12, REACH_UP_AND_DOWN = 4 };

enum { GATHERED_MAX = 1 << 16, GLYPHS_PER_POLL = 64 };

typedef struct Painter {
    TextCache *cache;
    const TextDesc *desc;
    const TextInk *ink;
    const Paint *paint;
    DrawList *list;
    Rect near_view; // In the text's box: a glyph whose pen is outside it cannot be seen.
    double detail;  // Canvas pixels in a unit of the box.
    GlyphStyle style;
    bool has_strike; // Whether the glyphs are small enough for stencils.
    Strike strike;
    Affine to_phases; // From the text's box to fractions of the canvas's pixels.
    StampRun *stamps; // Waiting to be drawn.
} Painter;

// Adds a glyph's outline to what is waiting to be drawn.
static void gather(const Painter *painter, const Outline *outline, Point pen) {
    Outline *out = painter->ink->scratch;
    if (outline->points.count == 0) {
        return;
    }
    uint32_t first = out->points.count;
    Point *points = ARRAY_EXTEND(&out->points, outline->points.count);
    Contour *contours = ARRAY_EXTEND(&out->contours, outline->contours.count);
    if (!points || !contours) {
        out->failed = true;
        return;
    }
    double size = painter->desc->font_size;
    ARRAY_EACH(point, &outline->points) {
        *points++ = (Point){pen.x + point->x * size, pen.y + point->y * size};
    }
    ARRAY_EACH(contour, &outline->contours) {
        *contours++ = (Contour){first + contour->end, true};
    }
}

// What a glyph with colours of its own is multiplied by, apart from any gradient.
static Color fill_color(const Painter *painter) {
    return painter->ink->fill.gradient ? COLOR_WHITE : painter->ink->fill.color;
}

static void flush(const Painter *painter, const Ink *ink) {
    Outline *gathered = painter->ink->scratch;
    if (gathered->points.count > 0 || gathered->failed) {
        draw_inked(painter->list, painter->paint, gathered, ink);
        outline_clear(gathered);
    }
    if (painter->stamps->count > 0) {
        draw_stamp_run(painter->list, painter->paint, painter->stamps, ink->color);
    }
}

static void draw_bitmap(const Painter *painter, const Glyph *glyph, Point pen) {
    double size = painter->desc->font_size;
    Paint paint = *painter->paint;
    paint.alpha *= color_channel(fill_color(painter), 3) / 255.0;
    paint.nearest = false;
    Quad quad = {
        .image = glyph->image,
        .source = {0, 0, glyph->image->width, glyph->image->height},
        .box = {pen.x + glyph->box.x * size, pen.y + glyph->box.y * size, glyph->box.width * size,
                glyph->box.height * size},
    };
    draw_list_keep(painter->list, glyph->image);
    draw_quad(painter->list, &paint, &quad);
}

static void draw_bitmap_char(const Painter *painter, const Font *font, uint32_t id, Point pen) {
    double scale = painter->desc->font_size / font->units;
    Affine place = {scale, 0, -font_slant(font, painter->style.font) * scale, scale, pen.x, pen.y};
    Paint paint = *painter->paint;
    paint.transform = affine_multiply(&paint.transform, &place);
    paint.tint = color_multiply(paint.tint, fill_color(painter));
    Quad quads[GLYPH_QUADS_MAX];
    for (int i = 0, count = bitmap_font_quads(font->bitmap, id, quads); i < count; i++) {
        draw_quad(painter->list, &paint, &quads[i]);
    }
}

static void add_fill(const Painter *painter, const Glyph *glyph, Point pen) {
    if (glyph->image) {
        draw_bitmap(painter, glyph, pen);
    }
    ARRAY_EACH(layer, &glyph->layers) {
        if (layer->has_color) {
            flush(painter, &painter->ink->fill);
        }
        gather(painter, &layer->outline, pen);
        if (layer->has_color) {
            flush(painter, &(Ink){.color = color_multiply(layer->color,
                                                          fill_color(painter) | ~COLOR_BLACK)});
        }
    }
}

static void add_edge(const Painter *painter, const Glyph *glyph, Point pen) {
    gather(painter, &glyph->edge, pen);
}

// The stroke of every glyph, or the fill.
typedef struct Coat {
    void (*add)(const Painter *painter, const Glyph *glyph, Point pen); // NULL for no outlines.
    const Ink *ink;
    bool has_bitmap_chars;
} Coat;

// A glyph without ink is an error if it is an SVG picture, and else earns a warning, unless it is
// meant to be blank. Fonts for code put blank glyphs before their ligatures, so in a font of
// letters only a character's own glyph counts.
static bool report_blank(const Painter *painter, const Font *font, const PlacedGlyph *placed,
                         Error *err) {
    if (!cluster_is_visible(placed->code)) {
        return true;
    }
    if (font_has_svg_for(font, placed->id)) {
        return error_set(
            err, ERROR_FILE,
            "a font's glyph for U+%04X is only an SVG picture, which is not supported; " SVG_ADVICE,
            placed->code);
    }
    hb_codepoint_t own = 0;
    if (font->is_emoji ||
        (hb_font_get_nominal_glyph(font->shaper, placed->code, &own) && own == placed->id)) {
        draw_list_note_missing(painter->list, placed->code);
    }
    return true;
}

// Stamps a glyph if it has a stencil, and then sets `*is_done`.
static bool add_stamp(const Painter *painter, Coat coat, const Font *font,
                      const PlacedGlyph *placed, Point pen, bool *is_done, Error *err) {
    // The offset makes a place positive, so that a cast rounds it down.
    enum { OFFSET = 1 << 26, PHASE = STENCIL_PHASES - 1 };
    Point at = affine_apply(&painter->to_phases, pen);
    if (!(fabs(at.x) < OFFSET && fabs(at.y) < OFFSET)) {
        return true;
    }
    int x = (int)(at.x + (OFFSET + 0.5)) - OFFSET, y = (int)(at.y + (OFFSET + 0.5)) - OFFSET;
    StencilDesc desc = {font, placed->id, x & PHASE, y & PHASE, coat.add == add_edge};
    const Stencil *stencil = NULL;
    if (!strike_find(&painter->strike, &desc, painter->cache, painter->list, &stencil, err)) {
        return false;
    }
    if (stencil && stencil->pitch) {
        stamp_run_add(painter->list, painter->stamps, stencil, x >> STENCIL_PHASE_BITS,
                      y >> STENCIL_PHASE_BITS);
    }
    // A glyph that should not be blank is looked into.
    *is_done =
        stencil && (stencil->pitch || placed->code == ' ' || !cluster_is_visible(placed->code));
    return true;
}

static bool add_glyph(const Painter *painter, Coat coat, const PlacedGlyph *placed, Point start,
                      Error *err) {
    const Rect *near = &painter->near_view;
    Point pen = {start.x + placed->pen.x, start.y + placed->pen.y};
    if (pen.x < near->x || pen.x > near->x + near->width || pen.y < near->y ||
        pen.y > near->y + near->height) {
        return true;
    }
    const Font *font = font_stack_at(&painter->desc->fonts, placed->font);
    bool is_bitmap_char = font->bitmap && placed->id;
    if (is_bitmap_char && coat.has_bitmap_chars) {
        draw_bitmap_char(painter, font, placed->id, pen);
    }
    if (is_bitmap_char || !coat.add) {
        return true;
    }
    bool is_done = false;
    if (painter->has_strike && !coat.ink->gradient && !font->has_colors &&
        !add_stamp(painter, coat, font, placed, pen, &is_done, err)) {
        return false;
    }
    if (is_done) {
        return true;
    }
    Glyph *glyph = glyph_get(painter->cache, font, placed->id, painter->style, err);
    if (!glyph) {
        return false;
    }
    bool ok = glyph->has_ink || report_blank(painter, font, placed, err);
    coat.add(painter, glyph, pen);
    cached_release(&glyph->cached);
    if (painter->ink->scratch->points.count > GATHERED_MAX) {
        flush(painter, coat.ink);
    }
    return ok;
}

// One op a line, so that a band of the picture looks only at the lines that cross it.
static bool draw_coat(const Painter *painter, const TextBlock *block, Coat coat, Error *err) {
    outline_clear(painter->ink->scratch);
    ARRAY_EACH(line, &block->lines) {
        for (uint32_t i = line->first; i < line->end; i++) {
            if (!add_glyph(painter, coat, &block->glyphs.items[i], line->start, err) ||
                ((i + 1) % GLYPHS_PER_POLL == 0 && !halt_check(painter->ink->halt, err))) {
                return false;
            }
        }
        flush(painter, coat.ink);
    }
    return true;
}

static bool has_background(const Painter *painter) {
    return painter->ink->background.gradient ||
           color_channel(painter->ink->background.color, 3) > 0;
}

static void draw_background(const Painter *painter) {
    const TextInk *ink = painter->ink;
    RoundedBox box = {ink->background.box, ink->corner_radius, .fill = ink->background.color};
    if (ink->corner_radius > 0 && !ink->background.gradient &&
        draw_rounded(painter->list, painter->paint, &box)) {
        return;
    }
    outline_clear(ink->scratch);
    ink->scratch->detail = painter->detail;
    outline_rectangle(ink->scratch, ink->background.box, ink->corner_radius);
    flush(painter, &ink->background);
}

// The paint for the members of a group that `paint` will fade and blend as one.
static Paint unfaded(const Paint *paint) {
    return (Paint){paint->transform, COLOR_WHITE, .alpha = 1, .nearest = paint->nearest};
}

// The letters of a bitmap font are multiplied by a gradient together, as a group.
static bool draw_graded_bitmap_chars(const Painter *painter, const TextBlock *block, Error *err) {
    const Ink *ink = &painter->ink->fill;
    Paint paint = unfaded(painter->paint);
    Painter plain = *painter;
    plain.paint = &paint;
    DrawGroup group = draw_group_begin(painter->list, &(GroupDesc){.has_objects = true});
    bool ok = draw_coat(&plain, block, (Coat){NULL, ink, true}, err);
    draw_group_modulate(painter->list, &group, &paint, ink);
    draw_group_end(painter->list, group, painter->paint);
    return ok;
}

// The stroke lies under the fill, as in Phaser, so that it never eats into thin letters.
static bool draw_coats(const Painter *painter, const TextBlock *block, Error *err) {
    if (has_background(painter)) {
        draw_background(painter);
    }
    if (painter->desc->font_size <= 0) {
        return true;
    }
    const TextInk *ink = painter->ink;
    return (painter->desc->stroke_thickness == 0 ||
            draw_coat(painter, block, (Coat){add_edge, &ink->stroke, false}, err)) &&
           draw_coat(painter, block, (Coat){add_fill, &ink->fill, !ink->fill.gradient}, err) &&
           (!ink->fill.gradient || draw_graded_bitmap_chars(painter, block, err));
}

// Whether one coat or layer would show through another, if each were faded or blended by itself.
static bool needs_group(const Painter *painter, const TextBlock *block) {
    const Paint *paint = painter->paint;
    if (paint->alpha >= 1 && paint->tint >= COLOR_BLACK && paint->blend == BLEND_NORMAL) {
        return false;
    }
    bool overlaps = painter->desc->stroke_thickness > 0 || has_background(painter);
    for (uint32_t i = 0; i < block->glyphs.count && !overlaps; i++) {
        overlaps = font_stack_at(&painter->desc->fonts, block->glyphs.items[i].font)->has_layers;
    }
    return overlaps;
}

static bool draw_grouped(const Painter *painter, const TextBlock *block, Error *err) {
    Paint paint = unfaded(painter->paint);
    Painter plain = *painter;
    plain.paint = &paint;
    DrawGroup group = draw_group_begin(painter->list, &(GroupDesc){0});
    bool ok = draw_coats(&plain, block, err);
    draw_group_end(painter->list, group, painter->paint);
    return ok;
}

// Fills in what follows from the transform. False if nothing of the text could be seen.
static bool painter_aim(Painter *painter) {
    const Affine *m = &painter->paint->transform;
    const TextDesc *desc = painter->desc;
    Affine inverse;
    if (!affine_invert(m, &inverse)) {
        return false;
    }
    Rect view = affine_bounds(&inverse, draw_list_seen(painter->list));
    double across = REACH_ACROSS * desc->font_size + desc->stroke_thickness;
    double down = REACH_UP_AND_DOWN * desc->font_size + desc->stroke_thickness;
    painter->near_view =
        (Rect){view.x - across, view.y - down, view.width + 2 * across, view.height + 2 * down};

    double scale = sqrt(maths_max(m->a * m->a + m->b * m->b, m->c * m->c + m->d * m->d));
    painter->detail = scale * painter->ink->detail;
    if (desc->font_size <= 0) {
        return true;
    }
    painter->style = (GlyphStyle){desc->font_size * scale * painter->ink->detail,
                                  desc->stroke_thickness / desc->font_size, desc->fonts.style};

    Affine to_canvas = affine_multiply(&draw_list_layout(painter->list)->to_canvas, m);
    Affine em = affine_multiply(&to_canvas, &(Affine){.a = desc->font_size, .d = desc->font_size});
    painter->has_strike = strike_begin(&painter->strike, &em, painter->style);
    painter->to_phases =
        affine_multiply(&(Affine){.a = STENCIL_PHASES, .d = STENCIL_PHASES}, &to_canvas);
    return true;
}

static bool draw_block(Painter *painter, const TextBlock *block, Error *err) {
    if (!painter_aim(painter)) {
        return true;
    }
    for (uint32_t i = 0; i < block->missing.count; i++) {
        draw_list_note_missing(painter->list, block->missing.code_points[i]);
    }
    return needs_group(painter, block) ? draw_grouped(painter, block, err)
                                       : draw_coats(painter, block, err);
}

bool text_draw(TextCache *cache, const TextDesc *desc, const TextInk *ink, const Paint *paint,
               DrawList *list, Error *err) {
    TextBlock *block = text_block_get(cache, desc);
    if (!block) {
        return error_no_memory(err);
    }
    TextDesc fitted = *desc;
    fitted.font_size = block->font_size;
    TextInk boxed = *ink;
    boxed.fill.box = boxed.stroke.box = boxed.background.box =
        (Rect){0, 0, block->size.width, block->size.height};
    Painter painter = {cache, &fitted, &boxed, paint, list, .stamps = &(StampRun){0}};
    bool ok = draw_block(&painter, block, err);
    cached_release(&block->cached);
    return ok;
}
