// Two states of a world mostly have the same keys in the same order, so both texts are read side by
// side, once. Only where an object's keys differ are its remaining members indexed.
#include "api/json/merge_patch.h"

#include "api/json/scan.h"
#include "api/json/write.h"
#include "core/base/array.h"

// One member: `"key":` lies from `key` to `value`.
typedef struct MemberText {
    const char *key, *value, *end;
    bool is_matched;
} MemberText;

typedef ARRAY(MemberText) MemberTexts;

static bool has_member(const JsonMembers *text) {
    return text->begin < text->end && *text->begin != '}';
}

static void skip_comma(JsonMembers *text) {
    text->begin += text->begin < text->end && *text->begin == ',';
}

static bool is_same(const char *a, const char *a_end, const char *b, const char *b_end) {
    return a_end - a == b_end - b && memcmp(a, b, (size_t)(a_end - a)) == 0;
}

static void add_member(Buffer *out, const char *begin, const char *end) {
    json_write_comma(out);
    buffer_add(out, begin, (size_t)(end - begin));
}

static void patch_members(Buffer *out, JsonMembers *before, JsonMembers *after);

// Both texts are at the value of the member whose key begins at `key`, and are moved behind it.
static void patch_value(Buffer *out, const char *key, JsonMembers *before, JsonMembers *after) {
    const char *old = before->begin, *new = after->begin;
    if (*old != '{' || *new != '{') {
        after->begin = json_skip_value(new, after->end);
        before->begin = json_skip_value(old, before->end);
        if (!is_same(old, before->begin, new, after->begin)) {
            add_member(out, key, after->begin);
        }
        return;
    }
    size_t untouched = out->size;
    add_member(out, key, new + 1);
    size_t empty = out->size;
    before->begin++, after->begin++;
    patch_members(out, before, after);
    before->begin++, after->begin++;
    if (out->size == empty) {
        out->size = untouched;
    } else {
        json_end_object(out);
    }
}

static MemberText take_member(JsonMembers *text) {
    MemberText member = {.key = text->begin, .value = json_skip_string(text->begin) + 1};
    member.end = text->begin = json_skip_value(member.value, text->end);
    skip_comma(text);
    return member;
}

static int compare_keys(const void *left, const void *right) {
    const MemberText *a = left, *b = right;
    ptrdiff_t a_size = a->value - a->key, b_size = b->value - b->key;
    return a_size != b_size ? COMPARE(a_size, b_size) : memcmp(a->key, b->key, (size_t)a_size);
}

static void patch_unordered(Buffer *out, JsonMembers *before, JsonMembers *after) {
    MemberTexts olds = {0};
    while (has_member(before)) {
        MemberText old = take_member(before);
        out->failed |= !ARRAY_PUSH(&olds, old);
    }
    ARRAY_SORT(&olds, compare_keys);
    while (has_member(after)) {
        MemberText new = take_member(after);
        uint32_t at = 0;
        LOWER_BOUND(at, olds.count, i, compare_keys(&olds.items[i], &new) < 0)
        if (at == olds.count || compare_keys(&olds.items[at], &new) != 0) {
            add_member(out, new.key, new.end);
            continue;
        }
        MemberText *old = &olds.items[at];
        old->is_matched = true;
        if (!is_same(old->value, old->end, new.value, new.end)) {
            patch_value(out, new.key, &(JsonMembers){old->value, old->end},
                        &(JsonMembers){new.value, new.end});
        }
    }
    ARRAY_EACH(old, &olds) {
        if (!old->is_matched) {
            add_member(out, old->key, old->value);
            buffer_add_string(out, "null");
        }
    }
    ARRAY_FREE(&olds);
}

// Leaves both texts at their object's closing brace, or their end.
static void patch_members(Buffer *out, JsonMembers *before, JsonMembers *after) {
    while (has_member(before) && has_member(after)) {
        const char *key = after->begin;
        size_t size = (size_t)(json_skip_string(key) + 1 - key);
        if (size > (size_t)(before->end - before->begin) || memcmp(key, before->begin, size) != 0) {
            break;
        }
        before->begin += size, after->begin += size;
        patch_value(out, key, before, after);
        skip_comma(before);
        skip_comma(after);
    }
    if (has_member(before) || has_member(after)) {
        patch_unordered(out, before, after);
    }
}

void json_write_merge_patch(Buffer *out, JsonMembers before, JsonMembers after) {
    patch_members(out, &before, &after);
}
