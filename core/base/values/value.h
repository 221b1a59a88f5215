// A neutral tree of values. The engine reads these, and `api` makes them from JSON and XML.
// A tree lives in an arena, and is not changed once it is shared.
#pragma once

#include "core/base/arena.h"
#include "core/base/buffer.h"

#include <stdint.h>

typedef enum ValueType {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER, // Always finite.
    VALUE_STRING, // UTF-8 without NULs.
    VALUE_LIST,
    VALUE_MAP,
    VALUE_PACKED, // A list or map that is still packed. Only the functions at the end know it.
} ValueType;

typedef struct Value {
    ValueType type;
    uint32_t count; // Of items, members, or bytes.
    union {
        bool flag;
        double number;
        const char *string;
        const uint8_t *packed;
        struct Value *items;
        struct Member *members; // In the order written.
    };
} Value;

typedef struct Member {
    const char *key;
    Value value;
} Member;

static inline Value value_bool(bool flag) {
    return (Value){.type = VALUE_BOOL, .flag = flag};
}

static inline Value value_number(double number) {
    return (Value){.type = VALUE_NUMBER, .number = number};
}

// Borrows `text`.
static inline Value value_string(const char *text) {
    return (Value){.type = VALUE_STRING, .count = (uint32_t)strlen(text), .string = text};
}

static inline bool value_is(const Value *value, ValueType type) {
    return value && value->type == type;
}

// These visit by pointer. NULL, or a value of another type, has nothing to visit.
// NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name being declared.
#define VALUE_EACH_ITEM(each, list) VALUE_EACH(Value, each, list, VALUE_LIST, items)
#define VALUE_EACH_MEMBER(each, map) VALUE_EACH(Member, each, map, VALUE_MAP, members)
#define VALUE_EACH(Type, each, value, type, array)                   \
    for (Type *each = value_is(value, type) ? (value)->array : NULL, \
              *each##_end = each ? each + (value)->count : NULL;     \
         each != each##_end; each++)
// NOLINTEND(bugprone-macro-parentheses)

// The member of that name, null or not. NULL if there is none, or `map` is NULL or no map.
Value *value_find(const Value *map, const char *key);
// Like value_find, but a null counts as absent: in a document it means the default.
const Value *value_get(const Value *map, const char *key);

// The text of that member. NULL if there is none, or it is no string.
static inline const char *value_get_text(const Value *map, const char *key) {
    const Value *value = value_get(map, key);
    return value_is(value, VALUE_STRING) ? value->string : NULL;
}

// Adds a member to a map that was allocated with room for it. `key` is borrowed.
static inline void value_add(Value *map, const char *key, Value member) {
    map->members[map->count++] = (Member){key, member};
}

// These grow a map or list in `arena`, and return false when memory runs out. `key` is borrowed.
// Each copies the members it has: to build a long one, allocate it whole.
bool value_put(Value *map, const char *key, Value member, Arena *arena); // Adds or replaces.
bool value_append(Value *list, Value item, Arena *arena);

// Removes a member in place, if it is there.
void value_remove(Value *map, const char *key);
bool value_copy(const Value *value, Arena *arena, Value *out); // All of it, strings too.

bool value_equal(const Value *a, const Value *b);

// For messages: `"left"`, `12.5`, `a list`. Long text is cut short.
typedef struct Shown {
    char text[72];
} Shown;
Shown value_show(const Value *value);

static inline Shown value_show_text(const char *text) {
    Value value = value_string(text);
    return value_show(&value);
}

// A compact encoding without pointers. It is stored in snapshots, so it never changes.
void value_pack(const Value *value, Buffer *out);
// Copies what it reads into `arena`. False if the bytes are malformed or memory runs out.
bool value_unpack(const void *bytes, size_t size, Arena *arena, Value *out);
// The same for the outermost level alone, in place, of a VALUE_PACKED that may be any value. The
// lists and maps within stay packed, in the same bytes.
bool value_unpack_level(Value *value, Arena *arena);
int value_packed_depth(const Value *value); // 1 for a list of scalars.
