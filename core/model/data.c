#include "core/model/data.h"

#include "core/model/specs.h"

Atom data_intern(Atoms *atoms, const Value *value) {
    Buffer packed = {0};
    value_pack(value, &packed);
    Atom atom = packed.failed ? 0 : atoms_add(atoms, packed.bytes, packed.size);
    buffer_free(&packed);
    return atom;
}

bool data_open(const Atoms *atoms, Atom data, Arena *scratch, Value *out) {
    size_t size;
    const void *bytes = atoms_bytes(atoms, data, &size);
    *out = (Value){.type = VALUE_NULL};
    return !data || value_unpack(bytes, size, scratch, out);
}

bool data_is_null(const Atoms *atoms, Atom data) {
    size_t size;
    const void *bytes = atoms_bytes(atoms, data, &size);
    Value value = {.type = VALUE_NULL};
    // What is packed in one byte needs no arena.
    return !data ||
           (size == 1 && value_unpack(bytes, size, NULL, &value) && value.type == VALUE_NULL);
}

// The object that the part of `name` before its first dot names, if there is one.
static Value *nested_map(const Value *data, const char *name) {
    size_t length = strcspn(name, ".");
    for (uint32_t i = 0; name[length] && data->type == VALUE_MAP && i < data->count; i++) {
        Member *member = &data->members[i];
        if (member->value.type == VALUE_MAP && strncmp(member->key, name, length) == 0 &&
            !member->key[length]) {
            return &member->value;
        }
    }
    return NULL;
}

const Value *data_member(const Value *data, const char *name) {
    const Value *member = value_find(data, name), *nested = member ? NULL : nested_map(data, name);
    return nested ? data_member(nested, strchr(name, '.') + 1) : member;
}

bool data_set_member(Value *data, const char *name, Value member, Arena *scratch) {
    const Value *present = value_get(data, name);
    Value *nested = present ? NULL : nested_map(data, name);
    if (nested) {
        return data_set_member(nested, strchr(name, '.') + 1, member, scratch);
    }
    if (member.type == VALUE_NULL) {
        if (data->type == VALUE_MAP) {
            value_remove(data, name);
        }
        return true;
    }
    Operator op;
    double operand;
    if (member.type == VALUE_STRING && (!present || present->type == VALUE_NUMBER) &&
        operator_parse(member.string, &op, &operand)) {
        member = value_number(operator_apply(op, present ? present->number : 0, operand));
        if (!isfinite(member.number)) {
            return true;
        }
    }
    if (data->type != VALUE_MAP) {
        *data = (Value){.type = VALUE_MAP};
    }
    return value_put(data, name, member, scratch);
}
