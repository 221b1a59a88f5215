// Draws Tiled's text objects. Unlike a `text` object, one of these is aligned in a box and cut off
// at its edges, and may be underlined or struck out.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/draw/group.h"
#include "core/objects/tilemap/tilemap.h"
#include "core/text/fonts/glyph.h"
#include "core/text/layout/block.h"

// In ems.
#define RULE_THICKNESS 0.05
#define UNDERLINE_DEPTH 0.07
#define STRIKEOUT_HEIGHT 0.31

enum { GLYPHS_PER_POLL = 64 };

typedef struct Label {
    const Brush *brush;
    const MapText *text;
    Size box;
    Paint paint; // From the box.
    Color ink;   // Opaque: the text's own alpha is in the paint.
    TextDesc desc;
    GlyphStyle style;
} Label;

// Adds a side of a contour, with what lies outside the box pressed onto its edges, which leaves the
// inside filled as it was. The side is first divided wherever it crosses the line of an edge.
static void add_side(Outline *out, Size box, Point from, Point to) {
    const double limits[] = {0, box.width, 0, box.height};
    for (double done = 0; done < 1;) {
        double next = 1;
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            double start = i < 2 ? from.x : from.y, end = i < 2 ? to.x : to.y;
            double share =
                (start < limits[i]) != (end < limits[i]) ? (limits[i] - start) / (end - start) : 1;
            next = share > done ? maths_min(next, share) : next;
        }
        outline_line(out, (Point){maths_clamp(from.x + (to.x - from.x) * next, 0, box.width),
                                  maths_clamp(from.y + (to.y - from.y) * next, 0, box.height)});
        done = next;
    }
}

static void draw_clipped(const Label *label, const Outline *shape, const Affine *to_box,
                         Color color) {
    Canvas *canvas = label->brush->canvas;
    Outline *out = canvas->shape;
    uint32_t first = 0;
    outline_clear(out);
    ARRAY_EACH(contour, &shape->contours) {
        Point from = affine_apply(to_box, shape->points.items[contour->end - 1]);
        outline_move(out, (Point){maths_clamp(from.x, 0, label->box.width),
                                  maths_clamp(from.y, 0, label->box.height)});
        for (; first < contour->end; first++) {
            Point to = affine_apply(to_box, shape->points.items[first]);
            add_side(out, label->box, from, to);
            from = to;
        }
        outline_close(out);
    }
    out->failed |= shape->failed;
    if (out->points.count || out->failed) {
        draw_outline(canvas->list, &label->paint, out, color);
    }
}

// A colour bitmap, such as an emoji, is shown whole if its centre is in the box.
static void draw_bitmap(const Label *label, const Glyph *glyph, const Affine *to_box) {
    Rect box = affine_bounds(to_box, glyph->box);
    Point centre = {box.x + box.width / 2, box.y + box.height / 2};
    if (centre.x >= 0 && centre.y >= 0 && centre.x <= label->box.width &&
        centre.y <= label->box.height) {
        Image *image = glyph->image;
        Quad quad = {.image = image, .source = {0, 0, image->width, image->height}, .box = box};
        draw_list_keep(label->brush->canvas->list, image);
        draw_quad(label->brush->canvas->list, &label->paint, &quad);
    }
}

static bool draw_glyph(const Label *label, const PlacedGlyph *placed, Point start) {
    const Brush *brush = label->brush;
    const MapText *text = label->text;
    Glyph *glyph = glyph_get(brush->level->document->engine->texts,
                             font_stack_at(&label->desc.fonts, placed->font), placed->id,
                             label->style, brush->err);
    if (!glyph) {
        return false;
    }
    Affine to_box = {.a = text->font_size,
                     .d = text->font_size,
                     .e = start.x + placed->pen.x,
                     .f = start.y + placed->pen.y};
    if (glyph->image) {
        draw_bitmap(label, glyph, &to_box);
    }
    ARRAY_EACH(layer, &glyph->layers) {
        draw_clipped(label, &layer->outline, &to_box, layer->has_color ? layer->color : label->ink);
    }
    cached_release(&glyph->cached);
    return true;
}

// A line of whole pixels, `depth` ems below the baseline.
static void draw_rule(const Label *label, Point start, double width, double depth) {
    Outline *rule = label->brush->canvas->edge;
    double size = label->text->font_size;
    outline_clear(rule);
    outline_rectangle(rule,
                      (Rect){start.x, floor(start.y + depth * size + 0.5), width,
                             maths_max(floor(RULE_THICKNESS * size + 0.5), 1)},
                      0);
    draw_clipped(label, rule, &AFFINE_IDENTITY, label->ink);
}

static bool draw_line(const Label *label, const TextBlock *block, const TextLine *line) {
    const MapText *text = label->text;
    double width = line->width, reach = 2 * text->font_size;
    double height = block->size.height + label->desc.line_spacing;
    Point start = {(label->box.width - width) * text->align.x,
                   floor((label->box.height - height) * text->align.y + 0.5) + line->start.y};
    if (start.y < -reach || start.y > label->box.height + reach) {
        return true;
    }
    for (uint32_t i = line->first; i < line->end; i++) {
        const PlacedGlyph *placed = &block->glyphs.items[i];
        if ((i % GLYPHS_PER_POLL == 0 &&
             !halt_check(label->brush->canvas->halt, label->brush->err)) ||
            !draw_glyph(label, placed, start)) {
            return false;
        }
    }
    if (text->underline) {
        draw_rule(label, start, width, UNDERLINE_DEPTH);
    }
    if (text->strikeout) {
        draw_rule(label, start, width, -STRIKEOUT_HEIGHT);
    }
    return true;
}

// A font asset whose name is the text's family comes before the fonts that every text has. Tiled
// knows no bitmap fonts.
static FontStack fonts_for(const Document *document, const MapText *text) {
    const Asset *asset =
        document_named(document, atoms_find_string(&document->atoms, text->family))->asset;
    const Font *own = asset && asset->font && font_own_size(asset->font) == 0 ? asset->font : NULL;
    FontStack fonts = {.family = {own},
                       .family_count = own != NULL,
                       .fallbacks = document->engine->fonts.items,
                       .fallback_count = document->engine->fonts.count};
    if (text->bold || text->italic) {
        font_stack_set_style(&fonts,
                             (FontStyle){text->bold ? WEIGHT_BOLD : WEIGHT_NORMAL, text->italic});
    }
    return fonts;
}

static Label label_of(const Brush *brush, const MapObject *object, Affine place) {
    const MapText *text = object->text;
    Label label = {brush, text, object->size, .paint = brush->paint};
    place.e += brush->layer->offset.x;
    place.f += brush->layer->offset.y;
    label.paint.transform = affine_multiply(&brush->paint.transform, &place);
    label.paint.alpha *= object->opacity;
    label.paint.alpha *= color_channel(text->color, 3) / 255.0;
    label.paint.tint = brush->tint; // As in Tiled, a layer tints only its pictures.
    label.paint.nearest = false;
    label.ink = text->color | COLOR_BLACK;
    label.desc = (TextDesc){
        .text = text->text,
        .size = text->size,
        .hash = text->hash,
        .fonts = fonts_for(brush->level->document, text),
        .font_size = text->font_size,
        .wrap_width = text->wraps ? object->size.width : 0,
    };
    const Affine *m = &label.paint.transform;
    double scale = sqrt(maths_max(m->a * m->a + m->b * m->b, m->c * m->c + m->d * m->d));
    label.style = (GlyphStyle){text->font_size * scale * brush->canvas->detail,
                               .font = label.desc.fonts.style};
    return label;
}

// Phaser rounds up a font's ascent and its descent, and Tiled their sum. A line of a huge font
// tells that sum. False when memory runs out.
static bool space_lines(TextCache *cache, TextDesc *desc) {
    enum { HUGE_SIZE = 1 << 16 };
    double heights[2];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        TextDesc empty = {.text = "",
                          .hash = hash_bytes("", 0),
                          .fonts = desc->fonts,
                          .font_size = i ? HUGE_SIZE : desc->font_size};
        TextBlock *block = text_block_get(cache, &empty);
        if (!block) {
            return false;
        }
        heights[i] = block->size.height;
        cached_release(&block->cached);
    }
    desc->line_spacing = ceil((heights[1] - 2) / HUGE_SIZE * desc->font_size) - heights[0];
    return true;
}

// Rules overlap the letters, so a text that is not opaque fades as one thing.
static bool draw_block(Label label, const TextBlock *block) {
    DrawList *list = label.brush->canvas->list;
    Paint whole = label.paint;
    bool is_group = whole.alpha < 1 || whole.tint < COLOR_BLACK || whole.blend != BLEND_NORMAL;
    DrawGroup group = is_group ? draw_group_begin(list, &(GroupDesc){0}) : (DrawGroup){0};
    if (is_group) {
        label.paint = (Paint){.transform = whole.transform, .tint = COLOR_WHITE, .alpha = 1};
    }
    bool ok = true;
    ARRAY_EACH(line, &block->lines) {
        ok = ok && draw_line(&label, block, line);
    }
    if (is_group) {
        draw_group_end(list, group, &whole);
    }
    return ok;
}

bool brush_draw_text(const Brush *brush, const MapObject *object) {
    Affine place = map_object_transform(brush->level->map, object);
    Rect box = affine_bounds(&place, (Rect){0, 0, object->size.width, object->size.height});
    Rect seen = brush->visible;
    if (!(object->size.width > 0 && object->size.height > 0) || box.x > seen.x + seen.width ||
        box.y > seen.y + seen.height || box.x + box.width < seen.x || box.y + box.height < seen.y) {
        return true;
    }
    Label label = label_of(brush, object, place);
    TextCache *cache = brush->level->document->engine->texts;
    TextBlock *block = space_lines(cache, &label.desc) ? text_block_get(cache, &label.desc) : NULL;
    if (!block) {
        return error_no_memory(brush->err);
    }
    for (uint32_t i = 0; i < block->missing.count; i++) {
        draw_list_note_missing(brush->canvas->list, block->missing.code_points[i]);
    }
    bool ok = draw_block(label, block);
    cached_release(&block->cached);
    return ok;
}
