// The one way out for JSON: straight into a buffer.
#pragma once

#include "core/base/values/value.h"

// The fewest digits that read back exactly; `null` if it is not finite.
void json_write_number(Buffer *out, double number);
// Quoted and escaped. Malformed UTF-8 becomes U+FFFD.
void json_write_string(Buffer *out, const char *text);
void json_write_value(Buffer *out, const Value *value);

enum { JSON_DECIMALS_MAX = 15 };

// Zero is how json_write_value writes.
typedef struct JsonStyle {
    bool is_rounded; // Numbers have at most so many `decimals`.
    uint8_t decimals;
    // Members that are null are left out, as a merge patch cannot hold them. Lists keep theirs.
    bool omits_nulls;
} JsonStyle;

void json_write_styled(Buffer *out, const Value *value, JsonStyle style);

// An object or a list is begun, filled and ended. The writer puts in the commas.
static inline void json_begin_object(Buffer *out) {
    buffer_add_char(out, '{');
}

static inline void json_end_object(Buffer *out) {
    buffer_add_char(out, '}');
}

static inline void json_begin_list(Buffer *out) {
    buffer_add_char(out, '[');
}

static inline void json_end_list(Buffer *out) {
    buffer_add_char(out, ']');
}

// Comes before each item of a list.
static inline void json_write_comma(Buffer *out) {
    if (out->size && out->bytes[out->size - 1] != '{' && out->bytes[out->size - 1] != '[') {
        buffer_add_char(out, ',');
    }
}

void json_write_key(Buffer *out, const char *key); // Comes before each member of an object.

// A key with its value.
void json_member_number(Buffer *out, const char *key, double number);
void json_member_string(Buffer *out, const char *key, const char *text);
void json_member_bool(Buffer *out, const char *key, bool flag);
void json_member_value(Buffer *out, const char *key, const Value *value);
// The text is cut at 255 bytes.
void json_member_format(Buffer *out, const char *key, const char *format, ...) PRINTF_LIKE(3);
// These begin an object or a list that is a member, or an object that is an item.
void json_member_object(Buffer *out, const char *key);
void json_member_list(Buffer *out, const char *key);
void json_item_object(Buffer *out);
// Begins an object for each key, each inside the one before.
#define JSON_MEMBER_OBJECTS(out, ...) \
    json_member_objects(out, (const char *const[]){__VA_ARGS__, NULL})
void json_member_objects(Buffer *out, const char *const *keys);

static inline void json_end_objects(Buffer *out, int count) {
    while (count--) {
        json_end_object(out);
    }
}

void json_end_line(Buffer *out); // Ends the outermost object, and its line.

void json_item_string(Buffer *out, const char *text);
void json_member_strings(Buffer *out, const char *key, const char *const *texts); // Up to a NULL.
// The members of an object, at least one, that this writer has finished elsewhere.
void json_write_members_of(Buffer *out, const void *object, size_t size);
// Members or items that were written to a buffer of their own, with nothing begun there.
void json_write_members(Buffer *out, const Buffer *members);
