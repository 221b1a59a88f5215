// Custom properties become plain values: a map from name to number, flag, text, list or map.
#include "api/tiled/reader.h"

#include <float.h>

static Value copy_text(Loader *loader, const Node *node, const char *text) {
    const char *copy = loader_string(loader, node, text);
    return copy ? value_string(copy) : (Value){0};
}

static Value read_value(Loader *loader, const Node *property);

static bool is_typed(const Value *item) {
    return value_is(value_get(item, "type"), VALUE_STRING) && value_get(item, "value");
}

// Untyped JSON, as Tiled writes the members of a class, and all properties before 1.2. The items
// of a list keep their types even there.
static Value copy_value(Loader *loader, const Node *node) {
    if (!node->value) {
        return (Value){0};
    }
    Value copy = *node->value;
    if (copy.type == VALUE_STRING) {
        return copy_text(loader, node, copy.string);
    }
    if (copy.type == VALUE_LIST) {
        copy.items = loader_alloc(loader, node, copy.count, sizeof(Value));
    } else if (copy.type == VALUE_MAP) {
        copy.members = loader_alloc(loader, node, copy.count, sizeof(Member));
    }
    for (uint32_t i = 0; i < node_count(node); i++) {
        Node inner = node_at(node, i);
        if (inner.key) {
            copy.members[i] =
                (Member){loader_string(loader, node, inner.key), copy_value(loader, &inner)};
        } else {
            copy.items[i] = (is_typed(inner.value) ? read_value : copy_value)(loader, &inner);
        }
    }
    return node_ok(node) ? copy : (Value){0};
}

// Each item is like a property without a name. In XML an empty list has no `value`.
static Value read_list(Loader *loader, const Node *property) {
    Node items = node_list(property, "value");
    Value list = {.type = VALUE_LIST};
    list.items = loader_alloc(loader, property, node_count(&items), sizeof(Value));
    for (uint32_t i = 0; list.items && i < node_count(&items); i++) {
        Node item = node_at(&items, i);
        list.items[list.count++] =
            item.value->type == VALUE_MAP ? read_value(loader, &item) : copy_value(loader, &item);
    }
    return node_ok(property) ? list : (Value){0};
}

static Value read_value(Loader *loader, const Node *property) {
    const char *type = node_string(property, "type", "");
    // In XML, text of several lines is the element's content.
    Node value = node_member(property, value_get(property->value, "value") ? "value" : "text");
    if (strcmp(type, "bool") == 0) {
        return value_bool(node_flag(&value, NULL, false));
    }
    if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0) {
        return value_number(node_number(&value, NULL, 0, -DBL_MAX, DBL_MAX));
    }
    if (strcmp(type, "list") == 0) {
        return read_list(loader, property);
    }
    if (strcmp(type, "class") == 0 && !value_is(value.value, VALUE_MAP)) {
        Node members = node_member(property, "properties");
        return members.value ? tiled_read_properties(loader, &members) : (Value){.type = VALUE_MAP};
    }
    return copy_value(loader, &value);
}

Value tiled_read_properties(Loader *loader, const Node *node) {
    if (!node->value || node->value->type == VALUE_MAP) {
        return copy_value(loader, node);
    }
    node_expect(node, VALUE_LIST);
    Value map = {.type = VALUE_MAP};
    map.members = loader_alloc(loader, node, node_count(node), sizeof(Member));
    for (uint32_t i = 0; map.members && i < node_count(node); i++) {
        Node property = node_at(node, i);
        Node name = node_member(&property, "name");
        node_expect(&name, VALUE_STRING);
        const char *key = loader_string(loader, node, node_string(&name, NULL, ""));
        map.members[map.count++] = (Member){key, read_value(loader, &property)};
        if (key && !node_ok(node)) {
            error_prefix(node->err, "property \"%s\": ", key);
        }
    }
    return node_ok(node) ? map : (Value){0};
}
