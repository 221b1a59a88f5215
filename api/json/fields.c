#include "api/json/fields.h"

#include "core/base/text/suggest.h"

#include <math.h>

static bool is_whole(const Value *value) {
    return value_is(value, VALUE_NUMBER) && fabs(value->number) <= 0x1p53 &&
           value->number == floor(value->number);
}

static void check_member(const Value *body, const Path *parent, const Member *member,
                         const char *const *known, Errors *errors) {
    const Path *path = PATH_KEY(parent, member->key);
    Suggestion nearest = {.wrong = member->key};
    for (; *known; known++) {
        if (strcmp(*known, member->key) == 0) {
            if (value_find(body, member->key) != &member->value) {
                errors_add(errors, ERROR_KEY, path, "\"%s\" is given twice", *known);
            }
            return;
        }
        suggestion_offer(&nearest, *known);
    }
    errors_add(errors, ERROR_KEY, path, "unknown key %s%s", value_show_text(member->key).text,
               suggestion_hint(&nearest, "\"", "\"").text);
}

bool fields_check(const Value *body, const Path *path, const char *const *known, Errors *errors) {
    if (body->type != VALUE_MAP) {
        return errors_add(errors, ERROR_VALUE, path, "expected an object, got %s",
                          value_show(body).text);
    }
    size_t before = errors->reported;
    for (uint32_t i = 0; i < body->count && errors->reported < ERRORS_MAX; i++) {
        const char *key = body->members[i].key;
        if (strcmp(key, "$comment") != 0 && strcmp(key, "$schema") != 0) {
            check_member(body, path, &body->members[i], known, errors);
        }
    }
    return errors->reported == before;
}

bool fields_refuse(const Value *body, const char *key, const char *expected, Errors *errors) {
    return errors_add(errors, ERROR_VALUE, PATH_KEY(NULL, key), "expected %s, got %s", expected,
                      value_show(value_find(body, key)).text);
}

bool fields_whole(const Value *body, const Path *path, const char *key, int64_t least, int64_t *out,
                  Errors *errors) {
    const Value *member = value_get(body, key);
    if (member && (!is_whole(member) || member->number < (double)least)) {
        return errors_add(errors, ERROR_VALUE, PATH_KEY(path, key),
                          "expected a whole number from %lld to 2^53, got %s", (long long)least,
                          value_show(member).text);
    }
    *out = member ? (int64_t)member->number : *out;
    return true;
}

int64_t value_to_whole(const Value *value) {
    return is_whole(value) ? (int64_t)value->number : 0;
}

int64_t field_number(const Value *map, const char *key) {
    return value_to_whole(value_get(map, key));
}

const char *field_text(const Value *map, const char *key) {
    const Value *member = value_get(map, key);
    return value_is(member, VALUE_STRING) ? member->string : "";
}

Value field_list(const Value *map, const char *key) {
    const Value *member = value_get(map, key);
    return value_is(member, VALUE_LIST) ? *member : (Value){.type = VALUE_LIST};
}

Blob *fields_pack(const Value *tree) {
    Buffer packed = {0};
    value_pack(tree, &packed);
    return blob_from_buffer(&packed);
}

bool fields_unpack(const Blob *packed, Arena *arena, Value *out, Error *err) {
    return value_unpack(packed->bytes, packed->size, arena, out) ||
           error_set(
               err, ERROR_MEMORY,
               "a stored part of the session cannot be read: memory is full, or it is damaged");
}
