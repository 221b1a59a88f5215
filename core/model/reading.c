// The checks that every reader of a Value shares, so that one mistake always gets one message.
#include "core/model/property.h"

#include "core/base/text/suggest.h"
#include "core/model/phaser_words.h"

#include <stdio.h>

bool reading_expected(Reading *reading, const Path *path, const char *expected, const Value *got) {
    return errors_add(reading->errors, got ? ERROR_VALUE : ERROR_KEY, path, "expected %s, got %s",
                      expected, value_show(got).text);
}

bool reading_unknown(Reading *reading, ErrorCode code, const Path *path, const char *what,
                     const char *name, const char *nearest) {
    Value wrong = value_string(name), known = value_string(nearest ? nearest : "");
    return errors_add(reading->errors, code, path, "unknown %s %s%s%s", what,
                      value_show(&wrong).text, nearest ? "; the nearest is " : "",
                      nearest ? value_show(&known).text : "");
}

bool reading_intern(Reading *reading, const void *bytes, size_t size, double *out) {
    *out = atoms_add(reading->atoms, bytes, size);
    return *out != 0 || errors_no_memory(reading->errors);
}

bool reading_intern_buffer(Reading *reading, Buffer *bytes, bool ok, double *out) {
    ok = ok && (bytes->failed ? errors_no_memory(reading->errors)
                              : reading_intern(reading, bytes->bytes, bytes->size, out));
    buffer_free(bytes);
    return ok;
}

bool reading_is_among(const char *const *names, const char *name) {
    while (*names && ((*names)[0] != name[0] || strcmp(*names, name) != 0)) {
        names++;
    }
    return *names;
}

bool reading_is_free_key(const char *key) {
    return key[0] == '$' && (strcmp(key, "$comment") == 0 || strcmp(key, "$schema") == 0);
}

bool reading_is_entry(const Member *member) {
    return member->value.type != VALUE_NULL && !reading_is_free_key(member->key);
}

bool reading_map(Reading *reading, const Value *map, const Path *path) {
    enum { FEW = 24 };
    if (!value_is(map, VALUE_MAP)) {
        return reading_expected(reading, path, "an object", map);
    }
    Atoms seen = {0};
    bool ok = true;
    for (uint32_t i = 0; i < map->count && !errors_are_full(reading->errors); i++) {
        const Member *member = &map->members[i];
        Atom end = atoms_end(&seen),
             key = map->count > FEW ? atoms_add_string(&seen, member->key) : 1;
        bool is_repeat =
            map->count > FEW ? key != end : value_find(map, member->key) != &member->value;
        if (!key) {
            ok = errors_no_memory(reading->errors);
        } else if (is_repeat && !reading_is_free_key(member->key)) {
            Value name = value_string(member->key);
            ok = errors_add(reading->errors, ERROR_KEY, PATH_KEY(path, member->key),
                            "the key %s is repeated", value_show(&name).text);
        }
    }
    atoms_free(&seen);
    return ok;
}

static bool refuse_key(Reading *reading, const Path *path, const char *const *known) {
    Suggestion suggestion = {.wrong = path->key};
    for (; *known; known++) {
        const char *advice = phaser_advice(path->key, *known);
        if (advice) {
            return phaser_refuse(reading, ERROR_KEY, path, "key", path->key, advice);
        }
        suggestion_offer(&suggestion, *known);
    }
    return reading_unknown(reading, ERROR_KEY, path, "key", path->key, suggestion.best);
}

bool reading_keys(Reading *reading, const Value *map, const Path *path, const char *const *known) {
    bool ok = reading_map(reading, map, path);
    for (uint32_t i = 0; value_is(map, VALUE_MAP) && i < map->count; i++) {
        const char *key = map->members[i].key;
        if (!reading_is_among(known, key) && !reading_is_free_key(key)) {
            ok = !errors_are_full(reading->errors) &&
                 refuse_key(reading, PATH_KEY(path, key), known);
        }
    }
    return ok;
}

bool reading_choice(Reading *reading, const Value *value, const Path *path,
                    const char *const *choices, double *out) {
    for (int i = 0; value_is(value, VALUE_STRING) && choices[i]; i++) {
        if (strcasecmp(choices[i], value->string) == 0) {
            *out = i;
            return true;
        }
    }
    char expected[256] = "one of";
    for (int i = 0; choices[i]; i++) {
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s \"%s\"", i ? "," : "", choices[i]);
    }
    return reading_expected(reading, path, expected, value);
}

static bool read_in_range(Reading *reading, const Value *value, const Path *path, bool whole,
                          double min, double max, double *out) {
    if (value_is(value, VALUE_NUMBER) && value->number >= min && value->number <= max &&
        (!whole || value->number == floor(value->number))) {
        *out = value->number;
        return true;
    }
    // A bound that only keeps the arithmetic exact is named only if the value broke it.
    bool is_too_high = value_is(value, VALUE_NUMBER) && value->number > max;
    max = max >= 1e15 && min > -1e15 && !is_too_high ? INFINITY : max;
    char expected[96];
    const char *noun = whole ? "a whole number" : "a number";
    if (min > -1e300 && max < 1e300) {
        snprintf(expected, sizeof expected, "%s from %.16g to %.16g", noun, min, max);
    } else if (min > -1e300 || max < 1e300) {
        snprintf(expected, sizeof expected, "%s of at %s %.16g", noun,
                 min > -1e300 ? "least" : "most", min > -1e300 ? min : max);
    } else {
        snprintf(expected, sizeof expected, "%s", noun);
    }
    return reading_expected(reading, path, expected, value);
}

bool reading_number(Reading *reading, const Value *value, const Path *path, double min, double max,
                    double *out) {
    return read_in_range(reading, value, path, false, min, max, out);
}

bool reading_whole(Reading *reading, const Value *value, const Path *path, double min, double max,
                   double *out) {
    return read_in_range(reading, value, path, true, min, max, out);
}
