#include "core/base/text/suggest.h"
#include "core/objects/types.h"
#include "core/sim/world/scene.h"
#include "core/text/draw.h"

typedef struct Text {
    Atom text;
    Atom family; // Names of font assets, each followed by a NUL.
    Color color, stroke;
    uint32_t align;
    double font_size, wrap_width, max_width, line_spacing, stroke_thickness;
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
    if (ok) {
        ok = names.failed ? errors_no_memory(reading->errors)
                          : reading_intern(reading, names.bytes, names.size, out);
    }
    buffer_free(&names);
    return ok;
}

static const Kind KIND_FAMILY = {.name = "fontFamily", .storage = STORE_ATOM, .read = read_family};

static const char *const ALIGNS[] = {
    [ALIGN_LEFT] = "left", [ALIGN_CENTER] = "center", [ALIGN_RIGHT] = "right", NULL};

static const Property TEXT_PROPERTIES[] = {
    {FIELD(Text, text, "text", KIND_TEXT)},
    {FIELD(Text, family, "fontFamily", KIND_FAMILY)},
    {FIELD(Text, font_size, "fontSize", KIND_NUMBER), .initial = 16, .max = 16384},
    {FIELD(Text, color, "color", KIND_COLOR), .initial = COLOR_WHITE},
    {FIELD(Text, align, "align", KIND_CHOICE), .choices = ALIGNS},
    {FIELD(Text, wrap_width, "wordWrapWidth", KIND_NUMBER), .max = 1e9},
    {FIELD(Text, max_width, "maxWidth", KIND_NUMBER), .max = 1e9},
    {FIELD(Text, line_spacing, "lineSpacing", KIND_NUMBER), .min = -16384, .max = 16384},
    {FIELD(Text, stroke, "stroke", KIND_COLOR), .initial = COLOR_WHITE},
    {FIELD(Text, stroke_thickness, "strokeThickness", KIND_NUMBER), .max = 1024},
    {0},
};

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
    return fonts;
}

static TextDesc describe(Self self) {
    const Text *text = self_own(self);
    TextDesc desc = {
        .hash = atoms_hash(&self.scene->world->atoms, text->text),
        .fonts = fonts_of(self),
        .font_size = text->font_size,
        .wrap_width = text->wrap_width,
        .max_width = text->max_width,
        .line_spacing = text->line_spacing,
        .stroke_thickness = text->stroke_thickness,
        .align = (TextAlign)text->align,
    };
    desc.text = atoms_bytes(&self.scene->world->atoms, text->text, &desc.size);
    return desc;
}

static TextCache *cache_of(Self self) {
    return self.scene->world->document->engine->texts;
}

static Size text_measure(Self self) {
    TextDesc desc = describe(self);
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
    TextInk ink = {text->color, text->stroke, canvas->detail, canvas->shape, canvas->halt};
    return text_draw(cache_of(self), &desc, &ink, paint, canvas->list, err);
}

const ObjectType TEXT_TYPE = {
    .name = "text",
    .own = {sizeof(Text), TEXT_PROPERTIES},
    .measure = text_measure,
    .draw = text_paint,
};
