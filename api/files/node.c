#include "api/files/node.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define SPACE " \t\r\n"

uint32_t node_count(const Node *node) {
    bool holds = value_is(node->value, VALUE_LIST) || value_is(node->value, VALUE_MAP);
    return holds && node_ok(node) ? node->value->count : 0;
}

Node node_at(const Node *node, uint32_t index) {
    if (node->value->type == VALUE_MAP) {
        const Member *member = &node->value->members[index];
        return (Node){&member->value, node->err, node, member->key, index};
    }
    return (Node){&node->value->items[index], node->err, node, NULL, index};
}

Node node_member(const Node *node, const char *key) {
    return key ? (Node){value_get(node->value, key), node->err, node, key, 0} : *node;
}

bool node_expect(const Node *node, ValueType type) {
    const char *name = type == VALUE_LIST ? "a list" : type == VALUE_MAP ? "an object" : "text";
    return value_is(node->value, type) || node_expected(node, name);
}

static Node member_of_type(const Node *node, const char *key, ValueType type) {
    Node member = node_member(node, key);
    if (member.value && !node_expect(&member, type)) {
        member.value = NULL;
    }
    return member;
}

Node node_list(const Node *node, const char *key) {
    return member_of_type(node, key, VALUE_LIST);
}

Node node_map(const Node *node, const char *key) {
    return member_of_type(node, key, VALUE_MAP);
}

const char *node_string(const Node *node, const char *key, const char *fallback) {
    Node member = member_of_type(node, key, VALUE_STRING);
    return member.value && node_ok(node) ? member.value->string : fallback;
}

// NaN if it is no number.
static double as_number(const Value *value) {
    if (value_is(value, VALUE_NUMBER)) {
        return value->number;
    }
    if (!value_is(value, VALUE_STRING) ||
        value->string[strspn(value->string, "0123456789+-.eE" SPACE)]) {
        return NAN;
    }
    char *end = NULL;
    double number = strtod(value->string, &end);
    return end > value->string && !end[strspn(end, SPACE)] ? number : NAN;
}

static double read_number(const Node *node, double fallback, double min, double max, bool whole) {
    bool required = fallback == NODE_REQUIRED;
    if (node_ok(node) && (node->value || required)) {
        double number = as_number(node->value);
        if (number >= min && number <= max && (!whole || number == floor(number))) {
            return number;
        }
        char expected[96];
        snprintf(expected, sizeof expected, "a %snumber from %.11g to %.11g", whole ? "whole " : "",
                 min, max);
        node_expected(node, expected);
    }
    return required ? min : fallback;
}

double node_number(const Node *node, const char *key, double fallback, double min, double max) {
    Node member = node_member(node, key);
    return read_number(&member, fallback, min, max, false);
}

int64_t node_whole(const Node *node, const char *key, double fallback, double min, double max) {
    Node member = node_member(node, key);
    return (int64_t)read_number(&member, fallback, min, max, true);
}

bool node_flag(const Node *node, const char *key, bool fallback) {
    Node member = node_member(node, key);
    const Value *value = member.value;
    if (!value || value->type == VALUE_BOOL) {
        return value ? value->flag : fallback;
    }
    const char *word = value->type == VALUE_STRING ? value->string : "";
    double number = as_number(value);
    if (number == 1 || strcasecmp(word, "true") == 0) {
        return true;
    }
    if (number != 0 && strcasecmp(word, "false") != 0) {
        node_expected(&member, "true or false");
    }
    return false;
}

unsigned node_choice(const Node *node, const char *key, const char *const *choices) {
    const char *word = node_string(node, key, "");
    for (unsigned i = 0; choices[i]; i++) {
        if (!*word || strcasecmp(word, choices[i]) == 0) {
            return i;
        }
    }
    char expected[160] = "one of";
    for (unsigned i = 0; choices[i]; i++) {
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s %s", i ? "," : "", choices[i]);
    }
    Node member = node_member(node, key);
    node_expected(&member, expected);
    return 0;
}

bool node_place_failure(const Node *node) {
    Error *err = node->err;
    for (const Node *element = node; element; element = element->parent) {
        const Value *line = value_get(element->value, NODE_LINE);
        if (value_is(line, VALUE_NUMBER)) {
            bool is_attribute = element != node && node->key;
            error_prefix(err, "line %.0f%s%s: ", line->number, is_attribute ? ", " : "",
                         is_attribute ? node->key : "");
            err->file.line = (int)line->number;
            return false;
        }
    }
    if (node->parent) {
        error_prefix(err, ": ");
    }
    for (; node->parent; node = node->parent) {
        if (node->key) {
            error_prefix(err, "/%s", node->key);
        } else {
            error_prefix(err, "/%u", node->index);
        }
    }
    return false;
}

bool node_fail(const Node *node, const char *format, ...) {
    if (!node_ok(node)) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    error_vset(node->err, ERROR_FILE, format, arguments);
    va_end(arguments);
    return node_place_failure(node);
}

bool node_expected(const Node *node, const char *expected) {
    return node_fail(node, "expected %s, found %s", expected,
                     node->value ? value_show(node->value).text : "nothing");
}

bool node_no_memory(const Node *node) {
    return node_ok(node) && error_no_memory(node->err);
}
