// Reads the fields of a file that another program wrote. Such files are read leniently: unknown
// keys are ignored, and numbers and flags may be written as text.
//
// Failure is sticky: read freely, then ask node_ok. After a failure every read gives its fallback,
// so values are always within the range that was asked for.
#pragma once

#include "core/base/values/value.h"

// The member in which a map made from an XML element has its line. No attribute can be called this.
#define NODE_LINE "#line"
// As the fallback of a number: it has to be there.
#define NODE_REQUIRED (-1e300)

typedef struct Node {
    const Value *value; // NULL if it is absent.
    Error *err;         // Its code is ERROR_NONE until something fails.
    const struct Node *parent;
    const char *key; // NULL for an item of a list.
    uint32_t index;
} Node;

static inline bool node_ok(const Node *node) {
    return node->err->code == ERROR_NONE;
}

// Of its items or members; 0 if it is absent, or anything has failed.
uint32_t node_count(const Node *node);
Node node_at(const Node *node, uint32_t index); // An item or a member.
Node node_member(const Node *node, const char *key);
// The same, but a member that is there must be of that type.
Node node_list(const Node *node, const char *key);
Node node_map(const Node *node, const char *key);
bool node_expect(const Node *node, ValueType type); // It must be there, and of that type.

// These read the member `key`, or with a NULL `key` the node itself.
double node_number(const Node *node, const char *key, double fallback, double min, double max);
int64_t node_whole(const Node *node, const char *key, double fallback, double min, double max);
bool node_flag(const Node *node, const char *key, bool fallback);
const char *node_string(const Node *node, const char *key, const char *fallback);
// An index into `choices`, which ends with NULL; 0 if it is absent or empty.
unsigned node_choice(const Node *node, const char *key, const char *const *choices);

// These return false. The message begins with the place: a line, or a JSON pointer.
bool node_fail(const Node *node, const char *format, ...) PRINTF_LIKE(2);
bool node_expected(const Node *node, const char *expected);
// Puts the place before a failure that something else has left in `err`.
bool node_place_failure(const Node *node);
bool node_no_memory(const Node *node);
