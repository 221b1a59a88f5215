#include "core/objects/varying.h"

// A spread is read as this plus its atom. No plain value is as large.
#define SPREAD_BASE 0x1p40

static const char *const KEYS[][4] = {
    [SPREAD_RANDOM] = {"min", "max", NULL},
    [SPREAD_OVER_LIFE] = {"start", "end", "ease", NULL},
};

static bool is_color(const Property *property) {
    return property->kind->mixing == MIX_COLOR;
}

static bool read_plain(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    return (is_color(property) ? KIND_COLOR : KIND_NUMBER)
        .read(property, value, path, reading, out);
}

static bool read_end(const Property *property, const Value *map, const char *key, const Path *path,
                     Reading *reading, double *out) {
    const Value *value = value_get(map, key);
    return value ? read_plain(property, value, PATH_KEY(path, key), reading, out)
                 : errors_add(reading->errors, ERROR_KEY, path,
                              "\"%s\" is missing: expected {min, max} or {start, end, ease}", key);
}

static bool read_varying(const Property *property, const Value *value, const Path *path,
                         Reading *reading, double *out) {
    if (value->type != VALUE_MAP) {
        return read_plain(property, value, path, reading, out);
    }
    bool is_random = value_find(value, "min") || value_find(value, "max");
    Spread spread = {.mode = is_random ? SPREAD_RANDOM : SPREAD_OVER_LIFE};
    const char *const *keys = KEYS[spread.mode];
    bool ok = reading_keys(reading, value, path, keys);
    ok &= read_end(property, value, keys[0], path, reading, &spread.from);
    ok &= read_end(property, value, keys[1], path, reading, &spread.to);
    const Value *ease_given = is_random ? NULL : value_get(value, "ease");
    Ease ease = {0};
    ok &= !ease_given || ease_read(reading, ease_given, PATH_KEY(path, "ease"), &ease);
    spread.curve = ease.curve;
    spread.ease_first = ease.first;
    spread.ease_second = ease.second;
    if (!ok || !reading_intern(reading, &spread, sizeof spread, out)) {
        return false;
    }
    *out += SPREAD_BASE;
    return true;
}

Spread varying_spread(const Varying *varying, const World *world) {
    size_t size = 0;
    const Spread *spread =
        varying->spread ? atoms_bytes(&world->atoms, varying->spread, &size) : NULL;
    // A snapshot may have put any bytes here.
    if (size == sizeof *spread && spread->mode <= SPREAD_OVER_LIFE && ease_name(spread->curve) &&
        isfinite(spread->from - spread->to)) {
        return *spread;
    }
    return (Spread){.from = varying->plain, .to = varying->plain};
}

void varying_store(Varying *varying, const World *world, double value) {
    if (value >= SPREAD_BASE) {
        varying->spread = (Atom)(value - SPREAD_BASE);
        varying->plain = varying_spread(varying, world).from;
    } else {
        *varying = (Varying){.plain = value};
    }
}

static bool show_plain(const Property *property, double value, const Showing *showing, Value *out) {
    if (is_color(property)) {
        return KIND_COLOR.show(property, color_of_value(value), showing, out);
    }
    return kind_show_number(property, value, showing, out);
}

static bool show_varying(const Property *property, double value, const Showing *showing,
                         Value *out) {
    Self self = showing->self;
    Arena *scratch = showing->scratch;
    const Varying *varying = (const void *)((const char *)self_own(self) + property->offset);
    Spread spread = varying_spread(varying, self.scene->world);
    if (spread.mode == SPREAD_NONE) {
        return show_plain(property, value, showing, out);
    }
    const char *const *keys = KEYS[spread.mode];
    Value from, to;
    *out = (Value){.type = VALUE_MAP};
    return show_plain(property, spread.from, showing, &from) &&
           show_plain(property, spread.to, showing, &to) &&
           value_put(out, keys[0], from, scratch) && value_put(out, keys[1], to, scratch) &&
           (!keys[2] || value_put(out, keys[2], value_string(ease_name(spread.curve)), scratch));
}

const Kind KIND_VARYING = {
    .name = "varyingNumber",
    .storage = STORE_DOUBLE,
    .mixing = MIX_NUMBER,
    .read = read_varying,
    .show = show_varying,
};
const Kind KIND_VARYING_COLOR = {
    .name = "varyingColor",
    .storage = STORE_DOUBLE,
    .mixing = MIX_COLOR,
    .read = read_varying,
    .show = show_varying,
};
