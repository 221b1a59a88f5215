// Reads `rates` and `bind`.
#include "api/document/changes.h"

// What one entry says, for each row that its name turns out to mean.
typedef struct Entry {
    Array *specs;
    size_t spec_size;
    Use use;
    union {
        Selector selector; // Each kind of spec begins with it.
        RateSpec rate;
        BindSpec bind;
    };
} Entry;

typedef bool EntryReader(Reader *reader, const Value *value, const Path *path, Entry *entry);

static bool read_rate(Reader *reader, const Value *value, const Path *path, Entry *entry) {
    return reading_number(&reader->reading, value, path, -INFINITY, INFINITY,
                          &entry->rate.per_second);
}

static bool read_bind(Reader *reader, const Value *value, const Path *path, Entry *entry) {
    static const char *const KEYS[] = {"from", "range", "player", NULL};
    static const char *const SOURCES[] = {"pointer.x", "pointer.y", NULL};
    Reading *reading = &reader->reading;
    BindSpec *bind = &entry->bind;
    if (value->type == VALUE_STRING || value->type == VALUE_LIST) {
        entry->use = USE_EXPRESSION;
        return chunk_read(reader, value, path, true, &bind->code);
    }
    bool ok = reading_keys(reading, value, path, KEYS);
    if (value->type != VALUE_MAP) {
        return false;
    }
    double source = 0;
    bind->player = ATOM_DEFAULT;
    ok &= member_atom(reader, value, path, "player", &KIND_NAME, &bind->player);
    ok &=
        reading_choice(reading, value_get(value, "from"), PATH_KEY(path, "from"), SOURCES, &source);
    bind->vertical = source != 0;
    const Value *range = value_get(value, "range");
    const Path *place = PATH_KEY(path, "range");
    if (!value_is(range, VALUE_LIST) || range->count != 2) {
        return reading_expected(reading, place, "two numbers as [a, b]", range);
    }
    return reading_number(reading, &range->items[0], PATH_INDEX(place, 0), -INFINITY, INFINITY,
                          &bind->low) &&
           reading_number(reading, &range->items[1], PATH_INDEX(place, 1), -INFINITY, INFINITY,
                          &bind->high) &&
           ok;
}

static bool add_spec(Reader *reader, const Selector *selector, const void *user) {
    Entry entry = *(const Entry *)user;
    void *spec = array_extend(entry.specs, entry.spec_size, 1);
    entry.selector = *selector;
    return spec ? memcpy(spec, &entry.selector, entry.spec_size) != NULL
                : errors_no_memory(reader->reading.errors);
}

static bool read_entries(Reader *reader, const Subjects *subjects, const Layers *layers,
                         const char *key, EntryReader *read, size_t spec_size, void *items,
                         uint32_t *count) {
    Path path;
    const Value *map = layers_get(layers, key, &path);
    if (!map) {
        return true;
    }
    Subjects plain = {subjects->type, subjects->known, NULL};
    Array specs = {0};
    bool ok = reading_map(&reader->reading, map, &path);
    READER_EACH_ENTRY(member, reader, map) {
        const Path *place = PATH_KEY(&path, member->key);
        Entry entry = {.specs = &specs, .spec_size = spec_size, .use = USE_RATE_OR_BIND};
        ok &= read(reader, &member->value, place, &entry);
        ok &= selection_read(reader, &plain, member->key, place, entry.use, add_spec, &entry);
    }
    ok &= reader_keep(reader, &specs, spec_size, items, count);
    array_free(&specs);
    return ok;
}

bool rates_and_binds_read(Reader *reader, const Subjects *subjects, const Layers *layers,
                          Changes *out) {
    bool ok = read_entries(reader, subjects, layers, "rates", read_rate, sizeof(RateSpec),
                           &out->rates.items, &out->rates.count);
    ok &= read_entries(reader, subjects, layers, "bind", read_bind, sizeof(BindSpec),
                       &out->binds.items, &out->binds.count);
    out->replaces_rates = out->rates.count || value_find(layers->maps[0], "rates");
    out->replaces_binds = out->binds.count || value_find(layers->maps[0], "bind");
    return ok;
}
