// The kinds of property that are text, or the name of something else.
#include "core/model/document.h"

static bool read_text(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    (void)property;
    Error err;
    if (value->type != VALUE_STRING) {
        return reading_expected(reading, path, "a string", value);
    }
    if (!LIMIT_CHECK(&reading->document->engine->limits, text_bytes, value->count, &err)) {
        return errors_push_at(reading->errors, path, &err);
    }
    *out = 0;
    return value->count == 0 || reading_intern(reading, value->string, value->count, out);
}

static bool show_text(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property;
    *out = value_string(atoms_string(showing->atoms, (Atom)value));
    return true;
}

const Kind KIND_TEXT = {"text", STORE_ATOM, MIX_NEVER, read_text, show_text};

static bool read_name(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    if (value->type != VALUE_STRING || value->count == 0) {
        return reading_expected(reading, path, "a name", value);
    }
    return read_text(property, value, path, reading, out);
}

static bool show_name(const Property *property, double value, const Showing *showing, Value *out) {
    *out = (Value){.type = VALUE_NULL};
    return value == 0 || show_text(property, value, showing, out);
}

const Kind KIND_NAME = {"name", STORE_ATOM, MIX_NEVER, read_name, NULL};
const Kind KIND_PLAYER = {"name", STORE_ATOM, MIX_NEVER, read_name, show_name};

static bool read_keys(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    enum { KEYS_MAX = 16 };
    if (value->type == VALUE_STRING) {
        return read_name(property, value, path, reading, out);
    }
    if (value->type != VALUE_LIST || value->count == 0 || value->count > KEYS_MAX) {
        return reading_expected(reading, path, "a key's name, or a list of 1 to 16", value);
    }
    Buffer names = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < value->count; i++) {
        const Value *name = &value->items[i];
        ok = read_name(property, name, PATH_INDEX(path, i), reading, out);
        if (ok) {
            buffer_add(&names, name->string, name->count);
            buffer_add(&names, "", i + 1 < value->count);
        }
    }
    return reading_intern_buffer(reading, &names, ok, out);
}

const Kind KIND_KEYS = {"keys", STORE_ATOM, MIX_NEVER, read_keys, NULL};

static Symbol symbol_of(const Reading *reading, Atom name) {
    return reading->symbol ? reading->symbol(reading, name)
                           : document_named(reading->document, name)->symbol;
}

static bool refuse_name(Reading *reading, const Value *name, const Path *path, const char *what,
                        Namespace space) {
    return !errors_are_full(reading->errors) &&
           reading_unknown(reading, ERROR_REFERENCE, path, what, name->string,
                           document_nearest(reading->document, space, name->string));
}

static bool read_id(const Property *property, const Value *value, const Path *path,
                    Reading *reading, double *out) {
    if (!read_name(property, value, path, reading, out)) {
        return false;
    }
    Symbol symbol = symbol_of(reading, (Atom)*out);
    if (symbol.is_group && !symbol.is_id) {
        return reading_expected(reading, path, "an object's id, not a group", value);
    }
    return symbol.is_id || refuse_name(reading, value, path, "id", NAMES_TARGET);
}

const Kind KIND_ID = {"id", STORE_ATOM, MIX_NEVER, read_id, NULL};

static bool names_generated_texture(const Reading *reading, Atom name) {
    const Engine *engine = reading->document->engine;
    Symbol symbol = symbol_of(reading, name);
    for (uint32_t i = 0; symbol.is_id && i < engine->type_count; i++) {
        if ((symbol.types >> i & 1) && engine->types[i]->generator) {
            return true;
        }
    }
    return false;
}

static bool looks_like_a_file(const char *name) {
    const char *dot = strrchr(name, '.');
    return strpbrk(name, "/\\") ||
           (dot && strlen(dot) >= strlen(".png") && strlen(dot) <= strlen(".aseprite"));
}

static bool read_texture(const Property *property, const Value *value, const Path *path,
                         Reading *reading, double *out) {
    if (!read_name(property, value, path, reading, out)) {
        return false;
    }
    const Asset *asset = document_named(reading->document, (Atom)*out)->asset;
    if (asset && asset_is_unread(asset)) {
        reading->errors->reported++; // The asset itself has been reported.
        return false;
    }
    if (asset ? asset->sheet != NULL : names_generated_texture(reading, (Atom)*out)) {
        return true;
    }
    if (asset || symbol_of(reading, (Atom)*out).is_id) {
        return reading_expected(
            reading, path, "an image, a sprite sheet, an atlas or a generated texture's id", value);
    }
    if (looks_like_a_file(value->string)) {
        return errors_add(reading->errors, ERROR_REFERENCE, path,
                          "unknown texture %s: a texture is an asset's name, not a file's. Write "
                          "\"assets\": {\"NAME\": %s}, and \"texture\": \"NAME\"",
                          value_show(value).text, value_show(value).text);
    }
    return refuse_name(reading, value, path, "texture", NAMES_PICTURE);
}

const Kind KIND_TEXTURE = {"texture", STORE_ATOM, MIX_NEVER, read_texture, show_name};

// An atlas that could not be read has been reported already, and might have had any tag.
static bool may_lack_tags(const Document *document) {
    ARRAY_EACH(asset, &document->assets->list) {
        if (asset_is_unread(asset)) {
            return true;
        }
    }
    return false;
}

// A tag that cannot be played has become no animation.
static bool refuse_animation(Reading *reading, const Value *name, const Path *path) {
    ARRAY_EACH(asset, &reading->document->assets->list) {
        const Tag *tag = asset->sheet ? sheet_find_tag(asset->sheet, name->string) : NULL;
        if (tag && tag->fault) {
            return errors_add(reading->errors, ERROR_FILE, path, "atlas \"%s\": tag %s: %s",
                              asset->name, value_show(name).text, tag->fault);
        }
    }
    return refuse_name(reading, name, path, "animation", NAMES_ANIMATION);
}

static bool read_animation(const Property *property, const Value *value, const Path *path,
                           Reading *reading, double *out) {
    return read_name(property, value, path, reading, out) &&
           (document_named(reading->document, (Atom)*out)->animation ||
            (!may_lack_tags(reading->document) && refuse_animation(reading, value, path)));
}

const Kind KIND_ANIMATION = {"animation", STORE_ATOM, MIX_NEVER, read_animation, show_name};

static bool read_scene(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    return read_name(property, value, path, reading, out) &&
           (document_named(reading->document, (Atom)*out)->scene ||
            refuse_name(reading, value, path, "scene", NAMES_SCENE));
}

const Kind KIND_SCENE = {"scene", STORE_ATOM, MIX_NEVER, read_scene, NULL};

bool kind_is_names(const Kind *kind) {
    return kind == &KIND_NAME || kind == &KIND_KEYS || kind == &KIND_ID || kind == &KIND_TEXTURE ||
           kind == &KIND_SCENE || kind == &KIND_PLAYER;
}
