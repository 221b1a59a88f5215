// The kinds of property that stand for themselves: numbers, flags, colours and lists.
#include "core/model/document.h"

#include "core/base/memory.h"
#include "core/draw/gradient/gradient.h"
#include "core/model/data.h"

bool kind_read_number(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    const Limits *limits = &reading->document->engine->limits;
    Error err;
    if (property->limit && value->type == VALUE_NUMBER &&
        !limit_check(limits, limit_find(property->limit), value->number, &err)) {
        return errors_push_at(reading->errors, path, &err);
    }
    double min, max;
    property_range(property, limits, &min, &max);
    return property->kind == &KIND_WHOLE ? reading_whole(reading, value, path, min, max, out)
                                         : reading_number(reading, value, path, min, max, out);
}

bool kind_show_number(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property, (void)showing;
    *out = isfinite(value) ? value_number(value) : (Value){.type = VALUE_NULL};
    return true;
}

const Kind KIND_NUMBER = {"number", STORE_DOUBLE, MIX_NUMBER, kind_read_number, kind_show_number};
const Kind KIND_WHOLE = {"whole", STORE_DOUBLE, MIX_NUMBER, kind_read_number, kind_show_number};

static bool read_bool(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    (void)property;
    *out = value->type == VALUE_BOOL && value->flag;
    return value->type == VALUE_BOOL || reading_expected(reading, path, "true or false", value);
}

static bool show_bool(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property, (void)showing;
    *out = value_bool(value != 0);
    return true;
}

const Kind KIND_BOOL = {"bool", STORE_BOOL, MIX_NEVER, read_bool, show_bool};

static bool read_choice(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    return reading_choice(reading, value, path, property->choices, out);
}

const Kind KIND_CHOICE = {"choice", STORE_UINT32, MIX_NEVER, read_choice, NULL};

static bool read_color(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    (void)property;
    Color color;
    if (value->type == VALUE_NUMBER && value->number >= 0 && value->number <= 0xFFFFFF &&
        value->number == floor(value->number)) {
        color = color_from_rgb((uint32_t)value->number);
    } else if (value->type == VALUE_STRING && gradient_is_meant(value->string)) {
        return errors_add(reading->errors, ERROR_VALUE, path,
                          "expected one colour: a gradient cannot be tweened or tested, and only "
                          "shapes, texts and backgrounds can have one");
    } else if (value->type != VALUE_STRING || !color_parse(value->string, &color)) {
        return reading_expected(
            reading, path, "a colour such as \"#rrggbb\", \"rgb(0, 128, 255)\" or \"teal\"", value);
    }
    *out = color;
    return true;
}

static bool show_color(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property;
    if (isnan(value)) {
        *out = (Value){.type = VALUE_NULL};
        return true;
    }
    ColorText color = color_format((Color)value);
    *out = value_string(color.text);
    out->string = arena_string(showing->scratch, color.text, out->count);
    return out->string != NULL;
}

const Kind KIND_COLOR = {"color", STORE_UINT32, MIX_COLOR, read_color, show_color};
const Kind KIND_OPTIONAL_COLOR = {"color", STORE_DOUBLE, MIX_COLOR, read_color, show_color};

typedef bool ItemReader(const Value *item, const Path *path, Reading *reading, void *out);

// Reads a list that is not empty into an atom of items.
static bool read_items(const Value *list, const Path *path, Reading *reading, const char *expected,
                       ItemReader *read_item, size_t item_size, double *out) {
    if (list->type != VALUE_LIST || list->count == 0) {
        return reading_expected(reading, path, expected, list);
    }
    char *items = mem_zeroed(list->count, item_size);
    bool ok = items || errors_no_memory(reading->errors);
    for (uint32_t i = 0; items && i < list->count; i++) {
        ok &= read_item(&list->items[i], PATH_INDEX(path, i), reading, items + i * item_size);
    }
    ok = ok && reading_intern(reading, items, list->count * item_size, out);
    mem_free(items);
    return ok;
}

typedef bool ItemShower(const void *item, const Showing *showing, Value *out);

// Shows an atom of items as a list, or as null if it has none.
static bool show_items(Atom atom, const Showing *showing, ItemShower *show_item, size_t item_size,
                       Value *out) {
    size_t size;
    const char *items = atoms_bytes(showing->atoms, atom, &size);
    uint32_t count = (uint32_t)(size / item_size);
    *out = (Value){count ? VALUE_LIST : VALUE_NULL, count,
                   .items = ARENA_NEW(showing->scratch, Value, count)};
    bool ok = out->items != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = show_item(items + i * item_size, showing, &out->items[i]);
    }
    return ok;
}

static bool read_swatch(const Value *item, const Path *path, Reading *reading, void *out) {
    double color = 0;
    bool ok = read_color(NULL, item, path, reading, &color);
    *(Color *)out = (Color)color;
    return ok;
}

static bool read_palette(const Property *property, const Value *value, const Path *path,
                         Reading *reading, double *out) {
    (void)property;
    return read_items(value, path, reading, "a list of colours", read_swatch, sizeof(Color), out);
}

static bool show_swatch(const void *item, const Showing *showing, Value *out) {
    return show_color(NULL, *(const Color *)item, showing, out);
}

static bool show_palette(const Property *property, double value, const Showing *showing,
                         Value *out) {
    (void)property;
    return show_items((Atom)value, showing, show_swatch, sizeof(Color), out);
}

const Kind KIND_PALETTE = {"palette", STORE_ATOM, MIX_NEVER, read_palette, show_palette};

static bool read_point(const Value *item, const Path *path, Reading *reading, void *out) {
    Point *point = out;
    if (item->type != VALUE_LIST || item->count != 2) {
        return reading_expected(reading, path, "a point as [x, y]", item);
    }
    return reading_number(reading, &item->items[0], PATH_INDEX(path, 0), -INFINITY, INFINITY,
                          &point->x) &&
           reading_number(reading, &item->items[1], PATH_INDEX(path, 1), -INFINITY, INFINITY,
                          &point->y);
}

static bool read_points(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    (void)property;
    return read_items(value, path, reading, "a list of points", read_point, sizeof(Point), out);
}

static bool show_point(const void *item, const Showing *showing, Value *out) {
    const Point *point = item;
    Value pair[] = {value_number(point->x), value_number(point->y)};
    *out = (Value){VALUE_LIST, 2, .items = arena_copy(showing->scratch, pair, sizeof pair)};
    return out->items != NULL;
}

static bool show_points(const Property *property, double value, const Showing *showing,
                        Value *out) {
    (void)property;
    return show_items((Atom)value, showing, show_point, sizeof(Point), out);
}

const Kind KIND_POINTS = {"points", STORE_ATOM, MIX_NEVER, read_points, show_points};

static bool read_data(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    (void)property, (void)path;
    *out = data_intern(reading->atoms, value);
    return *out != 0 || errors_no_memory(reading->errors);
}

static bool show_data(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property;
    return data_open(showing->atoms, (Atom)value, showing->scratch, out);
}

const Kind KIND_DATA = {"data", STORE_ATOM, MIX_NEVER, read_data, show_data};

const Kind KIND_UINT32 = {.name = "uint32", .storage = STORE_UINT32};
const Kind KIND_INT64 = {.name = "int64", .storage = STORE_INT64};
const Kind KIND_ATOM = {.name = "atom", .storage = STORE_ATOM};
const Kind KIND_OBJECT = {.name = "object", .storage = STORE_OBJECT};
const Kind KIND_PROPERTY = {.name = "property", .storage = STORE_PROPERTY};
