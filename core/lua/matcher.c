#include "core/lua/matcher.h"

#include "core/lua/internal.h"

enum { DEPTH_MAX = 200, SET_BYTES_PER_STEP = 4 };

// What one character must be: a literal, `.`, a class such as %a, or a set in brackets.
typedef struct Item {
    const char *start, *end;
} Item;

static bool is_between(uint8_t c, uint8_t first, uint8_t last) {
    return c >= first && c <= last;
}

// Whether `c` matches a % followed by `name`. The classes are ASCII's in any locale.
static bool is_in_class(uint8_t c, uint8_t name) {
    bool is_letter = is_between(c | 0x20, 'a', 'z'), is_digit = is_between(c, '0', '9');
    bool is_capital = is_between(name, 'A', 'Z'), is_in;
    switch (is_capital ? name | 0x20 : name) {
    case 'a':
        is_in = is_letter;
        break;
    case 'c':
        is_in = c < ' ' || c == 0x7F;
        break;
    case 'd':
        is_in = is_digit;
        break;
    case 'g':
        is_in = is_between(c, '!', '~');
        break;
    case 'l':
        is_in = is_between(c, 'a', 'z');
        break;
    case 'p':
        is_in = is_between(c, '!', '~') && !is_letter && !is_digit;
        break;
    case 's':
        is_in = c == ' ' || is_between(c, '\t', '\r');
        break;
    case 'u':
        is_in = is_between(c, 'A', 'Z');
        break;
    case 'w':
        is_in = is_letter || is_digit;
        break;
    case 'x':
        is_in = is_digit || is_between(c | 0x20, 'a', 'f');
        break;
    case 'z':
        is_in = c == 0;
        break;
    default:
        return c == name;
    }
    return is_in != is_capital;
}

static bool is_in_set(uint8_t c, Item set) {
    bool is_negated = set.start[1] == '^', is_in = false;
    const uint8_t *at = (const uint8_t *)set.start + 1 + is_negated;
    for (const uint8_t *close = (const uint8_t *)set.end - 1; at < close && !is_in;) {
        if (at[0] == '%') {
            is_in = is_in_class(c, at[1]);
            at += 2;
        } else if (at[1] == '-' && at + 2 < close) {
            is_in = is_between(c, at[0], at[2]);
            at += 3;
        } else {
            is_in = c == *at++;
        }
    }
    return is_in != is_negated;
}

static Item read_item(const Matcher *matcher, const char *start) {
    const char *at = start + 1, *end = matcher->pattern_end;
    if (*start == '%' && at++ == end) {
        fault_raise(matcher->lua, "malformed pattern (ends with '%%')");
    }
    if (*start == '[') {
        at += at < end && *at == '^';
        const char *first = at; // A ] in the first place stands for itself.
        while (at < end && (*at != ']' || at == first)) {
            at += *at == '%' ? 2 : 1;
        }
        meter_spend(matcher->lua, (at - start) / SET_BYTES_PER_STEP);
        if (at++ >= end) {
            fault_raise(matcher->lua, "malformed pattern (missing ']')");
        }
    }
    return (Item){start, at};
}

static bool item_matches(const Matcher *matcher, Item item, const char *at) {
    meter_spend(matcher->lua, 1 + (item.end - item.start) / SET_BYTES_PER_STEP);
    if (at == matcher->subject_end) {
        return false;
    }
    switch (*item.start) {
    case '.':
        return true;
    case '%':
        return is_in_class((uint8_t)*at, (uint8_t)item.start[1]);
    case '[':
        return is_in_set((uint8_t)*at, item);
    default:
        return *at == *item.start;
    }
}

// %bxy, where `pair` points at the x.
static const char *match_balanced(const Matcher *matcher, const char *at, const char *pair) {
    if (matcher->pattern_end - pair < 2) {
        fault_raise(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    }
    if (at == matcher->subject_end || *at != pair[0]) {
        return NULL;
    }
    size_t open = 1;
    for (at++; open && at < matcher->subject_end; at++) {
        meter_spend(matcher->lua, 1);
        open = *at == pair[1] ? open - 1 : open + (*at == pair[0]);
    }
    return open ? NULL : at;
}

// %f[set], where `*pattern` points at the set, and is moved past it.
static bool is_frontier(const Matcher *matcher, const char *at, const char **pattern) {
    if (*pattern == matcher->pattern_end || **pattern != '[') {
        fault_raise(matcher->lua, "missing '[' after '%%f' in pattern");
    }
    Item set = read_item(matcher, *pattern);
    *pattern = set.end;
    return !is_in_set(at == matcher->subject ? 0 : (uint8_t)at[-1], set) &&
           is_in_set(at == matcher->subject_end ? 0 : (uint8_t)*at, set);
}

// %1 to %9.
static const char *match_again(const Matcher *matcher, const char *at, int number) {
    if (number < 1 || number > matcher->capture_count || !matcher->captures[number - 1].end) {
        fault_raise(matcher->lua, "invalid capture index %%%d in pattern", number);
    }
    const Capture *capture = &matcher->captures[number - 1];
    ptrdiff_t size = capture->end - capture->start;
    if (capture->is_position || size > matcher->subject_end - at) {
        return NULL;
    }
    meter_spend(matcher->lua, size / 64);
    return memcmp(at, capture->start, (size_t)size) == 0 ? at + size : NULL;
}

static const char *match(Matcher *matcher, const char *at, const char *pattern);

// For each choice that may have to be taken back.
static const char *attempt(Matcher *matcher, const char *at, const char *pattern) {
    if (++matcher->depth > DEPTH_MAX) {
        fault_raise(matcher->lua, "pattern too complex");
    }
    const char *end = match(matcher, at, pattern);
    matcher->depth--;
    return end;
}

static const char *open_capture(Matcher *matcher, const char *at, const char *rest) {
    if (matcher->capture_count == CAPTURES_MAX) {
        fault_raise(matcher->lua, "too many captures");
    }
    bool is_position = rest < matcher->pattern_end && *rest == ')';
    matcher->captures[matcher->capture_count++] =
        (Capture){at, is_position ? at : NULL, is_position};
    const char *end = attempt(matcher, at, rest + is_position);
    matcher->capture_count -= !end;
    return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *rest) {
    for (int i = matcher->capture_count - 1; i >= 0; i--) {
        if (!matcher->captures[i].end) {
            matcher->captures[i].end = at;
            const char *end = attempt(matcher, at, rest);
            matcher->captures[i].end = end ? at : NULL;
            return end;
        }
    }
    fault_raise(matcher->lua, "invalid pattern capture");
}

// An item that matches at `at`, and is followed by one of * + - ?.
static const char *match_repeated(Matcher *matcher, const char *at, Item item) {
    char repeat = *item.end;
    const char *rest = item.end + 1, *end;
    if (repeat == '-') {
        while (!(end = attempt(matcher, at, rest)) && item_matches(matcher, item, at)) {
            at++;
        }
        return end;
    }
    const char *shortest = at + (repeat == '+'), *longest = at + 1;
    while (repeat != '?' && item_matches(matcher, item, longest)) {
        longest++;
    }
    while (!(end = attempt(matcher, longest, rest)) && longest > shortest) {
        longest--;
    }
    return end;
}

static const char *match(Matcher *matcher, const char *at, const char *pattern) {
    const char *end = matcher->pattern_end;
    while (at && pattern < end) {
        meter_spend(matcher->lua, 1);
        int escape = *pattern == '%' && pattern + 1 < end ? (uint8_t)pattern[1] : 0;
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(matcher, at, pattern + 1);
        }
        if (*pattern == '$' && pattern + 1 == end) {
            return at == matcher->subject_end ? at : NULL;
        }
        if (escape == 'b') {
            at = match_balanced(matcher, at, pattern + 2);
            pattern += 4;
        } else if (escape == 'f') {
            pattern += 2;
            at = is_frontier(matcher, at, &pattern) ? at : NULL;
        } else if (escape >= '0' && escape <= '9') {
            at = match_again(matcher, at, escape - '0');
            pattern += 2;
        } else {
            Item item = read_item(matcher, pattern);
            int repeat = item.end < end ? (uint8_t)*item.end : 0;
            bool is_optional = repeat == '*' || repeat == '-' || repeat == '?';
            bool matches = item_matches(matcher, item, at);
            if (matches && (is_optional || repeat == '+')) {
                return match_repeated(matcher, at, item);
            }
            at = matches || is_optional ? at + matches : NULL;
            pattern = item.end + is_optional;
        }
    }
    return at;
}

const char *matcher_try(Matcher *matcher, const char *start) {
    matcher->depth = matcher->capture_count = 0;
    meter_spend(matcher->lua, 1);
    return match(matcher, start, matcher->pattern);
}
