// Applies a delta, a JSON Merge Patch (RFC 7386), to the text of a state. Values are copied as they
// were written, since cJSON would not print numbers exactly.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum { DEPTH_MAX = 1000 };

typedef struct Slice {
    const char *at, *end;
} Slice;

typedef struct Change {
    Slice key, value; // The key has its quotes.
    bool is_applied;
} Change;

static size_t size_of(Slice slice) {
    return (size_t)(slice.end - slice.at);
}

static bool equals(Slice slice, const char *text) {
    return size_of(slice) == strlen(text) && memcmp(slice.at, text, size_of(slice)) == 0;
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// Moves past `c` if that is next, after any space.
static bool skip(Slice *text, char c) {
    while (text->at < text->end && is_space(*text->at)) {
        text->at++;
    }
    bool found = text->at < text->end && *text->at == c;
    text->at += found;
    return found;
}

// Takes a key or a value: all before the next punctuation that is in no string or bracket.
static Slice take_token(Slice *text) {
    skip(text, ' ');
    Slice token = {text->at, text->at};
    bool in_string = false;
    for (size_t depth = 0; text->at < text->end; text->at++) {
        char c = *text->at;
        if (in_string) {
            in_string = c != '"';
            text->at += c == '\\' && text->at + 1 < text->end;
        } else if (depth == 0 && (c == ',' || c == ':' || c == '}' || c == ']' || is_space(c))) {
            break;
        } else {
            in_string = c == '"';
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        }
    }
    token.end = text->at;
    return token;
}

// Takes the next member of an object whose opening brace has been skipped.
static bool take_member(Slice *members, Change *member) {
    skip(members, ',');
    *member = (Change){.key = take_token(members)};
    if (!skip(members, ':')) {
        return false;
    }
    member->value = take_token(members);
    return true;
}

static int compare_keys(const void *left, const void *right) {
    Slice a = (*(const Change *const *)left)->key, b = (*(const Change *const *)right)->key;
    size_t size_a = size_of(a), size_b = size_of(b);
    return size_a != size_b ? (size_a > size_b) - (size_a < size_b) : memcmp(a.at, b.at, size_a);
}

static void add_key(FbText *out, Slice key) {
    if (!out->failed && out->bytes[out->size - 1] != '{') {
        fb_text_add_string(out, ",");
    }
    fb_text_add(out, key.at, size_of(key));
    fb_text_add_string(out, ":");
}

static bool merge(Slice before, Slice patch, int depth, FbText *out);

static bool apply(Change *change, Slice before, int depth, FbText *out) {
    change->is_applied = true;
    if (equals(change->value, "null") || (depth == 0 && equals(change->key, "\"delta\""))) {
        return true;
    }
    add_key(out, change->key);
    return merge(before, change->value, depth + 1, out);
}

// Writes the members of `before` in their order, and then those that the changes add.
static bool merge_members(Slice before, Change *changes, Change **sorted, size_t count, int depth,
                          FbText *out) {
    bool ok = true, is_object = skip(&before, '{');
    for (Change old; ok && is_object && take_member(&before, &old);) {
        const Change *wanted = &old;
        Change **change = (Change **)bsearch((const void *)&wanted, (const void *)sorted, count,
                                             sizeof(Change *), compare_keys);
        if (change) {
            ok = (*change)->is_applied || apply(*change, old.value, depth, out);
        } else if (depth > 0 || !equals(old.key, "\"rewoundTo\"")) {
            add_key(out, old.key);
            Slice value = old.value;
            if (depth == 0 && equals(old.key, "\"events\"")) {
                fb_text_add_string(out, "[]");
            } else {
                fb_text_add(out, value.at, size_of(value));
            }
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = changes[i].is_applied ||
             apply(&changes[i], (Slice){before.end, before.end}, depth, out);
    }
    return ok;
}

static bool merge(Slice before, Slice patch, int depth, FbText *out) {
    Slice members = patch;
    if (!skip(&members, '{')) {
        fb_text_add(out, patch.at, size_of(patch));
        return true;
    }
    size_t count = 0;
    Change change;
    for (Slice rest = members; take_member(&rest, &change);) {
        count++;
    }
    Change *changes = calloc(count + 1, sizeof(Change));
    Change **sorted = (Change **)calloc(count + 1, sizeof(Change *));
    bool ok = depth < DEPTH_MAX;
    if (ok && changes && sorted) {
        for (size_t i = 0; i < count; i++) {
            take_member(&members, sorted[i] = &changes[i]);
        }
        qsort((void *)sorted, count, sizeof(Change *), compare_keys);
        fb_text_add_string(out, "{");
        ok = skip(&members, '}') && merge_members(before, changes, sorted, count, depth, out);
        fb_text_add_string(out, "}");
    } else {
        out->failed |= ok;
    }
    free(changes);
    free((void *)sorted);
    return ok;
}

static bool is_delta(Slice record) {
    bool is_object = skip(&record, '{');
    for (Change member; is_object && take_member(&record, &member);) {
        if (equals(member.key, "\"delta\"")) {
            return equals(member.value, "true");
        }
    }
    return false;
}

bool fb_delta_apply(FbText *state, const char *bytes, size_t size) {
    const Slice record = {bytes, bytes + size};
    FbText next = {0};
    bool ok = true;
    if (is_delta(record)) {
        ok = state->size &&
             merge((Slice){state->bytes, state->bytes + state->size}, record, 0, &next);
    } else {
        fb_text_add(&next, bytes, size);
    }
    free(state->bytes);
    next.size = ok && !next.failed ? next.size : 0;
    *state = next;
    return ok;
}
