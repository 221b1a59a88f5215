// A packed value is a tag byte and what the tag calls for. Counts and whole numbers are base-128
// varints, other numbers little-endian doubles, and a string or key is a count and its bytes.
#include "core/base/values/value.h"

#include "core/base/text/utf8.h"

#include <endian.h>
#include <math.h>

enum { NULL_TAG, FALSE_TAG, TRUE_TAG, WHOLE_TAG, DOUBLE_TAG, STRING_TAG, LIST_TAG, MAP_TAG };
enum { DEPTH_MAX = 512 };

static void pack_count(uint32_t count, Buffer *out) {
    for (; count >= 128; count >>= 7) {
        buffer_add_char(out, (char)(count | 128));
    }
    buffer_add_char(out, (char)count);
}

static void pack_text(const char *text, Buffer *out) {
    size_t size = strlen(text);
    pack_count((uint32_t)size, out);
    buffer_add(out, text, size);
}

static void pack_number(double number, Buffer *out) {
    if (number >= 0 && number <= UINT32_MAX && !signbit(number) && number == floor(number)) {
        buffer_add_char(out, WHOLE_TAG);
        pack_count((uint32_t)number, out);
        return;
    }
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits = htole64(bits);
    buffer_add_char(out, DOUBLE_TAG);
    buffer_add(out, &bits, sizeof bits);
}

void value_pack(const Value *value, Buffer *out) {
    switch (value->type) {
    case VALUE_NULL:
        buffer_add_char(out, NULL_TAG);
        break;
    case VALUE_BOOL:
        buffer_add_char(out, value->flag ? TRUE_TAG : FALSE_TAG);
        break;
    case VALUE_NUMBER:
        pack_number(value->number, out);
        break;
    case VALUE_STRING:
        buffer_add_char(out, STRING_TAG);
        pack_text(value->string, out);
        break;
    case VALUE_LIST:
        buffer_add_char(out, LIST_TAG);
        pack_count(value->count, out);
        for (uint32_t i = 0; i < value->count; i++) {
            value_pack(&value->items[i], out);
        }
        break;
    case VALUE_MAP:
        buffer_add_char(out, MAP_TAG);
        pack_count(value->count, out);
        for (uint32_t i = 0; i < value->count; i++) {
            pack_text(value->members[i].key, out);
            value_pack(&value->members[i].value, out);
        }
        break;
    case VALUE_PACKED:
        buffer_add(out, value->packed, value->count);
        break;
    }
}

typedef struct Unpacker {
    const uint8_t *at, *end;
    Arena *arena;
    bool is_shallow;
} Unpacker;

static bool unpack_whole(Unpacker *in, uint32_t *whole) {
    *whole = 0;
    for (int shift = 0; shift < 32 && in->at < in->end; shift += 7) {
        uint32_t byte = *in->at++;
        *whole |= (byte & 127) << shift;
        if (byte < 128) {
            return true;
        }
    }
    return false;
}

// Whatever is counted takes at least a byte, which bounds what a false count can allocate.
static bool unpack_count(Unpacker *in, uint32_t *count) {
    return unpack_whole(in, count) && *count <= (size_t)(in->end - in->at);
}

static const char *unpack_text(Unpacker *in, uint32_t *size) {
    if (!unpack_count(in, size)) {
        return NULL;
    }
    const char *text = (const char *)in->at;
    in->at += *size;
    bool clean = !memchr(text, 0, *size) && utf8_valid_size(text, *size) == *size;
    return clean ? arena_string(in->arena, text, *size) : NULL;
}

static bool unpack_double(Unpacker *in, double *number) {
    uint64_t bits;
    if ((size_t)(in->end - in->at) < sizeof bits) {
        return false;
    }
    memcpy(&bits, in->at, sizeof bits);
    in->at += sizeof bits;
    bits = le64toh(bits);
    memcpy(number, &bits, sizeof bits);
    return isfinite(*number);
}

static bool skip_text(Unpacker *in) {
    uint32_t size;
    return unpack_count(in, &size) && (in->at += size);
}

// Passes one value, and returns how many levels of lists and maps it has; or -1 if it is malformed.
static int skip(Unpacker *in, int depth) {
    uint8_t tag = in->at < in->end && depth <= DEPTH_MAX ? *in->at++ : UINT8_MAX;
    uint32_t count;
    if (tag < LIST_TAG) {
        bool ok = tag == WHOLE_TAG    ? unpack_whole(in, &count)
                  : tag == DOUBLE_TAG ? unpack_double(in, &(double){0})
                                      : tag != STRING_TAG || skip_text(in);
        return ok ? 0 : -1;
    }
    if (tag > MAP_TAG || !unpack_count(in, &count)) {
        return -1;
    }
    int deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        int levels = tag == LIST_TAG || skip_text(in) ? skip(in, depth + 1) : -1;
        if (levels < 0) {
            return -1;
        }
        deepest = levels > deepest ? levels : deepest;
    }
    return deepest + 1;
}

static bool unpack(Unpacker *in, int depth, Value *out) {
    if (in->at == in->end || depth > DEPTH_MAX) {
        return false;
    }
    if (in->is_shallow && depth && *in->at >= LIST_TAG) {
        const uint8_t *start = in->at;
        bool is_whole = skip(in, depth) > 0;
        *out = (Value){VALUE_PACKED, (uint32_t)(in->at - start), .packed = start};
        return is_whole;
    }
    uint8_t tag = *in->at++;
    uint32_t count = 0;
    bool ok = true;
    if (tag == NULL_TAG) {
        *out = (Value){.type = VALUE_NULL};
    } else if (tag == FALSE_TAG || tag == TRUE_TAG) {
        *out = value_bool(tag == TRUE_TAG);
    } else if (tag == WHOLE_TAG) {
        ok = unpack_whole(in, &count);
        *out = value_number(count);
    } else if (tag == DOUBLE_TAG) {
        *out = value_number(0);
        ok = unpack_double(in, &out->number);
    } else if (tag == STRING_TAG) {
        *out = (Value){.type = VALUE_STRING};
        ok = (out->string = unpack_text(in, &out->count)) != NULL;
    } else if (tag == LIST_TAG && unpack_count(in, &count)) {
        *out = (Value){VALUE_LIST, count, .items = ARENA_NEW(in->arena, Value, count)};
        ok = out->items != NULL;
        for (uint32_t i = 0; ok && i < count; i++) {
            ok = unpack(in, depth + 1, &out->items[i]);
        }
    } else if (tag == MAP_TAG && unpack_count(in, &count)) {
        *out = (Value){VALUE_MAP, count, .members = ARENA_NEW(in->arena, Member, count)};
        ok = out->members != NULL;
        for (uint32_t i = 0, size; ok && i < count; i++) {
            Member *member = &out->members[i];
            ok = (member->key = unpack_text(in, &size)) && unpack(in, depth + 1, &member->value);
        }
    } else {
        ok = false;
    }
    return ok;
}

bool value_unpack(const void *bytes, size_t size, Arena *arena, Value *out) {
    if (!size) {
        return false;
    }
    Unpacker in = {bytes, (const uint8_t *)bytes + size, arena, false};
    return unpack(&in, 0, out) && in.at == in.end;
}

bool value_unpack_level(Value *value, Arena *arena) {
    Unpacker in = {value->packed, value->packed + value->count, arena, true};
    return unpack(&in, 0, value) && in.at == in.end;
}

int value_packed_depth(const Value *value) {
    return skip(&(Unpacker){.at = value->packed, .end = value->packed + value->count}, 0);
}
