#include "core/base/maths.h"
#include "core/base/text/suggest.h"
#include "core/model/ink.h"
#include "core/objects/types.h"
#include "core/sim/world/scene.h"
#include "core/text/draw.h"

#include <stdlib.h>
#include <strings.h>

typedef struct Text {
    Atom text;
    Atom family; // Names of font assets, each followed by a NUL.
    uint32_t align;
    bool has_own_size;                // See set_font_size.
    double color, stroke, background; // As KIND_INK has them.
    double weight, style;             // NO_VALUE unless they are given.
    double font_size, wrap_width, max_width, line_spacing, stroke_thickness;
    double letter_spacing, max_lines, min_font_size, padding_x, padding_y, corner_radius;
} Text;

static const Asset *find_asset(const Document *document, const char *name) {
    return document_named(document, atoms_find_string(&document->atoms, name))->asset;
}

static bool read_font_name(const Value *value, const Path *path, Reading *reading, Buffer *names) {
    if (value->type != VALUE_STRING) {
        return reading_expected(reading, path, "the name of a font asset", value);
    }
    // An asset that could not be read has been reported already.
    const Asset *asset = find_asset(reading->document, value->string);
    if (asset && !asset->sheet && !asset->map) {
        buffer_add(names, value->string, value->count + 1);
        return true;
    }
    Suggestion nearest = {.wrong = value->string};
    ARRAY_EACH(known, &reading->document->assets->list) {
        if (known->font) {
            suggestion_offer(&nearest, known->name);
        }
    }
    if (nearest.best) {
        return errors_add(reading->errors, ERROR_REFERENCE, path,
                          "no font asset is named %s; the nearest is \"%s\"",
                          value_show(value).text, nearest.best);
    }
    return errors_add(reading->errors, ERROR_REFERENCE, path,
                      "no font asset is named %s; add its file to \"assets\", or leave out "
                      "\"fontFamily\" for the built-in sans",
                      value_show(value).text);
}

static bool read_family(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    (void)property;
    Buffer names = {0};
    bool ok = true;
    if (value->type != VALUE_LIST) {
        ok = read_font_name(value, path, reading, &names);
    } else if (value->count == 0 || value->count > FONT_FAMILY_MAX) {
        ok = errors_add(reading->errors, ERROR_VALUE, path, "expected 1 to %d fonts, got %u",
                        FONT_FAMILY_MAX, value->count);
    } else {
        for (uint32_t i = 0; i < value->count; i++) {
            ok &= read_font_name(&value->items[i], PATH_INDEX(path, i), reading, &names);
        }
    }
    return reading_intern_buffer(reading, &names, ok, out);
}

// A name, a list of several, or null.
static bool show_family(const Property *property, double value, const Showing *showing,
                        Value *out) {
    (void)property;
    size_t size;
    const char *names = atoms_bytes(showing->atoms, (Atom)value, &size);
    Value list = {.type = VALUE_LIST};
    for (size_t at = 0; at < size; at += strlen(names + at) + 1) {
        if (!value_append(&list, value_string(names + at), showing->scratch)) {
            return false;
        }
    }
    *out = list.count > 1 ? list : list.count ? list.items[0] : (Value){.type = VALUE_NULL};
    return true;
}

static const Kind KIND_FAMILY = {"fontFamily", STORE_ATOM, MIX_NEVER, read_family, show_family};

static bool read_weight(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    if (value->type == VALUE_NUMBER) {
        return kind_read_number(property, value, path, reading, out);
    }
    const char *word = value->type == VALUE_STRING ? value->string : "";
    if (*word && !word[strspn(word, "0123456789")]) {
        Value number = value_number(strtod(word, NULL));
        return kind_read_number(property, &number, path, reading, out);
    }
    *out = strcasecmp(word, "bold") == 0 ? WEIGHT_BOLD : WEIGHT_NORMAL;
    return *out == WEIGHT_BOLD || strcasecmp(word, "normal") == 0 ||
           reading_expected(reading, path, "a number from 1 to 1000, \"normal\" or \"bold\"",
                            value);
}

static const Kind KIND_WEIGHT = {"fontWeight", STORE_DOUBLE, MIX_NUMBER, read_weight,
                                 kind_show_number};

enum { STYLE_NORMAL, STYLE_ITALIC };
static const char *const STYLES[] = {[STYLE_NORMAL] = "normal", [STYLE_ITALIC] = "italic", NULL};

static bool read_style(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    (void)property;
    if (value->type == VALUE_STRING && strcasestr(value->string, "bold")) { // As in Phaser.
        return errors_add(
            reading->errors, ERROR_VALUE, path,
            "a style is \"normal\" or \"italic\"; for bold, use \"fontWeight\": \"bold\"");
    }
    return reading_choice(reading, value, path, STYLES, out);
}

static bool show_style(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property, (void)showing;
    *out = value_string(STYLES[value == STYLE_ITALIC]);
    return true;
}

static const Kind KIND_STYLE = {"fontStyle", STORE_DOUBLE, MIX_NEVER, read_style, show_style};

// A number, under a name by which the schema also allows {x, y}.
static const Kind KIND_PADDING = {"padding", STORE_DOUBLE, MIX_NUMBER, kind_read_number, NULL};

static double get_weight(Self self) {
    const Text *text = self_own(self);
    return isnan(text->weight) ? WEIGHT_NORMAL : text->weight;
}

static FontStack fonts_of(Self self) {
    const Document *document = self.scene->world->document;
    FontStack fonts = {.fallbacks = document->engine->fonts.items,
                       .fallback_count = document->engine->fonts.count};
    size_t size = 0;
    const char *names =
        atoms_bytes(&self.scene->world->atoms, ((Text *)self_own(self))->family, &size);
    for (size_t at = 0; at < size && fonts.family_count < FONT_FAMILY_MAX;
         at += strlen(names + at) + 1) {
        const Asset *asset = find_asset(document, names + at);
        if (asset && asset->font) {
            fonts.family[fonts.family_count++] = asset->font;
        }
    }
    const Text *text = self_own(self);
    if (!isnan(text->weight) || !isnan(text->style)) {
        uint32_t weight = (uint32_t)(maths_clamp(get_weight(self), 1, 1000) + 0.5);
        font_stack_set_style(&fonts, (FontStyle){weight, text->style == STYLE_ITALIC});
    }
    return fonts;
}

enum { DEFAULT_SIZE = 16 };

// A bitmap font has a size of its own, which holds unless the text gives one.
static double size_in(const Text *text, const FontStack *fonts) {
    double own = font_own_size(font_stack_at(fonts, 0));
    return own > 0 && text->font_size == DEFAULT_SIZE && !text->has_own_size ? own
                                                                             : text->font_size;
}

static double get_font_size(Self self) {
    FontStack fonts = fonts_of(self);
    return size_in(self_own(self), &fonts);
}

// A size that is given but equals the default is noted only in a document with a bitmap font, so
// that it leaves the hash of any other alone.
static bool set_font_size(Self self, double value, Error *err) {
    (void)err;
    Text *text = self_own(self);
    const Assets *assets = self.scene->world->document->assets;
    text->font_size = isnan(value) ? DEFAULT_SIZE : value;
    text->has_own_size = false;
    for (uint32_t i = 0; value == DEFAULT_SIZE && i < assets->list.count; i++) {
        const Font *font = assets->list.items[i].font;
        text->has_own_size |= font && font_own_size(font) > 0;
    }
    return true;
}

static const char *const ALIGNS[] = {
    [ALIGN_LEFT] = "left",   [ALIGN_CENTER] = "center", [ALIGN_RIGHT] = "right",
    [ALIGN_START] = "start", [ALIGN_END] = "end",       NULL};

static const Property TEXT_PROPERTIES[] = {
    {FIELD(Text, text, "text", KIND_TEXT)},
    {FIELD(Text, family, "fontFamily", KIND_FAMILY), .flags = PROPERTY_UNLISTED},
    {FIELD(Text, font_size, "fontSize", KIND_NUMBER), .initial = DEFAULT_SIZE, .max = 16384,
     .flags = PROPERTY_CLEARABLE, .get = get_font_size, .set = set_font_size},
    {FIELD(Text, color, "color", KIND_INK), .initial = COLOR_WHITE},
    {FIELD(Text, align, "align", KIND_CHOICE), .choices = ALIGNS},
    {FIELD(Text, wrap_width, "wordWrapWidth", KIND_NUMBER), .max = 1e9},
    {FIELD(Text, max_width, "maxWidth", KIND_NUMBER), .max = 1e9},
    {FIELD(Text, line_spacing, "lineSpacing", KIND_NUMBER), .min = -16384, .max = 16384},
    {FIELD(Text, stroke, "stroke", KIND_INK), .initial = COLOR_WHITE},
    {FIELD(Text, stroke_thickness, "strokeThickness", KIND_NUMBER), .max = 1024},
    {FIELD(Text, has_own_size, "ownFontSize", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {FIELD(Text, weight, "fontWeight", KIND_WEIGHT), .initial = NO_VALUE, .min = 1, .max = 1000,
     .get = get_weight},
    {FIELD(Text, style, "fontStyle", KIND_STYLE), .initial = NO_VALUE},
    {FIELD(Text, letter_spacing, "letterSpacing", KIND_NUMBER), .min = -16384, .max = 16384},
    {FIELD(Text, max_lines, "maxLines", KIND_WHOLE), .max = 1e9},
    {FIELD(Text, min_font_size, "minFontSize", KIND_NUMBER), .max = 16384},
    {FIELD(Text, background, "backgroundColor", KIND_INK), .initial = COLOR_CLEAR},
    {.name = "padding",
     .kind = &KIND_PADDING,
     .flags = PROPERTY_DERIVED | PROPERTY_UNLISTED,
     .parts = {"padding.x", "padding.y"}},
    {FIELD(Text, padding_x, "padding.x", KIND_NUMBER), .max = 16384},
    {FIELD(Text, padding_y, "padding.y", KIND_NUMBER), .max = 16384},
    {FIELD(Text, corner_radius, "cornerRadius", KIND_NUMBER), .max = 1e9},
    {0},
};

static TextDesc describe(Self self) {
    const Text *text = self_own(self);
    TextDesc desc = {
        .hash = atoms_hash(&self.scene->world->atoms, text->text),
        .fonts = fonts_of(self),
        .min_font_size = text->min_font_size,
        .max_lines = text->max_lines,
        .letter_spacing = text->letter_spacing,
        .padding = {text->padding_x, text->padding_y},
        .wrap_width = text->wrap_width,
        .max_width = text->max_width,
        .line_spacing = text->line_spacing,
        .stroke_thickness = text->stroke_thickness,
        .align = (TextAlign)text->align,
    };
    desc.font_size = size_in(text, &desc.fonts);
    desc.text = atoms_bytes(&self.scene->world->atoms, text->text, &desc.size);
    return desc;
}

static TextCache *cache_of(Self self) {
    return self.scene->world->document->engine->texts;
}

static Size text_measure(Self self) {
    enum { LAYOUT_STEPS = 100, BYTE_STEPS = 12, FITTING_LAYOUTS = 5 };
    TextDesc desc = describe(self);
    size_t layouts = desc.min_font_size > 0 ? FITTING_LAYOUTS : 1;
    world_count_steps(self.scene->world, layouts * (LAYOUT_STEPS + BYTE_STEPS * desc.size));
    TextBlock *block = text_block_get(cache_of(self), &desc);
    if (!block) {
        self.scene->world->out_of_memory = true;
        return (Size){0};
    }
    Size size = block->size;
    cached_release(&block->cached);
    return size;
}

static bool text_paint(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    const Text *text = self_own(self);
    TextDesc desc = describe(self);
    const Atoms *atoms = &self.scene->world->atoms;
    TextInk ink = {
        .fill = ink_of(atoms, text->color, (Rect){0}),
        .stroke = ink_of(atoms, text->stroke, (Rect){0}),
        .background = ink_of(atoms, text->background, (Rect){0}),
        .corner_radius = text->corner_radius,
        .detail = canvas->detail,
        .scratch = canvas->shape,
        .halt = canvas->halt,
    };
    return text_draw(cache_of(self), &desc, &ink, paint, canvas->list, err);
}

const ObjectType TEXT_TYPE = {
    .name = "text",
    .own = {sizeof(Text), TEXT_PROPERTIES},
    .measure = text_measure,
    .draw = text_paint,
};
