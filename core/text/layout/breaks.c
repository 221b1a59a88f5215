// libunibreak finds the breaks, but Debian 12's follows Unicode 6.2 and later ones do not. So it
// is shown one character for each cluster, of a kind on which all its versions agree, and the rules
// that Unicode has added since are applied here.
#include "core/text/layout/breaks.h"

#include "core/base/memory.h"

#include <linebreak.h>
#include <pthread.h>

// A character of each of these classes of Unicode's, in every version.
enum {
    LETTER = 'a',
    DIGIT = '0',
    IDEOGRAPH = 0x4E00,
    OPENING = '(',
    CLOSING = '}',
    QUOTE = '"',
    EXCLAMATION = '!',
    PREFIX = '$',
    POSTFIX = '%',
    BREAK_AFTER = '|',
    BREAK_BEFORE = 0xB4,
    ELLIPSIS = 0x2026,
    WORD_JOINER = 0x2060,
    NOTHING = 0, // Goes with the character before it.
};

enum { ZERO_WIDTH_SPACE = 0x200B };

typedef struct StandIn {
    uint32_t first, last, code;
} StandIn;

// In order. Besides what has changed or is new: a soft hyphen is never drawn, so it is no place to
// break; the first letter of a Hangul syllable stands for all of it; and Debian 12's library aborts
// on U+FFFF and on a flag's letters.
static const StandIn STAND_INS[] = {
    {0x00, 0x1F, NOTHING},        {0x7F, 0x9F, NOTHING},         {0xAD, 0xAD, WORD_JOINER},
    {0x5D0, 0x5F2, LETTER},       {0x600, 0x605, DIGIT},         {0x61C, 0x61C, NOTHING},
    {0x61D, 0x61D, EXCLAMATION},  {0x6DD, 0x6DD, DIGIT},         {0x7FE, 0x7FF, PREFIX},
    {0x890, 0x891, DIGIT},        {0x8E2, 0x8E2, DIGIT},         {0xC77, 0xC77, BREAK_BEFORE},
    {0xC84, 0xC84, BREAK_BEFORE}, {0x1100, 0x115F, IDEOGRAPH},   {0x1B00, 0x1B4F, LETTER},
    {0x1B5C, 0x1B5C, LETTER},     {0x1B61, 0x1B7C, LETTER},      {0x1B7D, 0x1B7E, BREAK_AFTER},
    {0x1BC0, 0x1BFF, LETTER},     {0x200C, 0x200F, NOTHING},     {0x2024, 0x2025, ELLIPSIS},
    {0x202A, 0x202E, NOTHING},    {0x2057, 0x2057, POSTFIX},     {0x2066, 0x206F, NOTHING},
    {0x20BB, 0x20BB, POSTFIX},    {0x20BC, 0x20BD, PREFIX},      {0x20BE, 0x20BE, POSTFIX},
    {0x20BF, 0x20BF, PREFIX},     {0x20C0, 0x20C0, POSTFIX},     {0x20C1, 0x20CF, PREFIX},
    {0x22EF, 0x22EF, ELLIPSIS},   {0x2308, 0x2308, OPENING},     {0x2309, 0x2309, CLOSING},
    {0x230A, 0x230A, OPENING},    {0x230B, 0x230B, CLOSING},     {0x275F, 0x2760, QUOTE},
    {0x2764, 0x2764, IDEOGRAPH},  {0x2E3C, 0x2E5D, BREAK_AFTER}, {0x3000, 0x3000, BREAK_AFTER},
    {0x3035, 0x3035, NOTHING},    {0x31EF, 0x31EF, IDEOGRAPH},   {0xA8FC, 0xA8FC, BREAK_BEFORE},
    {0xA960, 0xA97F, IDEOGRAPH},  {0xA980, 0xA9C6, LETTER},      {0xA9CA, 0xA9CF, LETTER},
    {0xA9DE, 0xA9DF, LETTER},     {0xAA00, 0xAA4F, LETTER},      {0xAA5C, 0xAA5C, LETTER},
    {0xFB1D, 0xFB4F, LETTER},     {0xFD3E, 0xFD3E, CLOSING},     {0xFD3F, 0xFD3F, OPENING},
    {0xFE19, 0xFE19, ELLIPSIS},   {0xFF66, 0xFF66, IDEOGRAPH},   {0xFF71, 0xFF9D, IDEOGRAPH},
    {0xFFA0, 0xFFDC, IDEOGRAPH},  {0xFFF9, 0xFFFB, NOTHING},     {0xFFFC, 0xFFFC, IDEOGRAPH},
    {0xFFFF, 0xFFFF, IDEOGRAPH},  {0x10000, 0x16FFF, LETTER},    {0x17000, 0x1B2FF, IDEOGRAPH},
    {0x1B300, 0x1EFFF, LETTER},   {0x1F000, 0x1FAFF, IDEOGRAPH}, {0x1FC00, 0x3FFFF, IDEOGRAPH},
    {0xE0000, 0xE01EF, NOTHING},
};

static hb_unicode_general_category_t category_of(uint32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

static utf32_t stand_in(uint32_t code) {
    if (code >= ' ' && code <= '~') {
        return code;
    }
    switch (category_of(code)) {
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
        return NOTHING;
    case HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER:
        return code >= 0xFF10 && code <= 0xFF19 ? IDEOGRAPH : DIGIT;
    case HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION:
        return OPENING;
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(STAND_INS) && STAND_INS[i].first <= code; i++) {
        if (code <= STAND_INS[i].last) {
            return STAND_INS[i].code;
        }
    }
    return category_of(code) == HB_UNICODE_GENERAL_CATEGORY_UNASSIGNED ? LETTER : code;
}

static bool may_break_between(utf32_t before, utf32_t after) {
    char breaks[2];
    set_linebreaks_utf32((utf32_t[]){before, after}, 2, NULL, breaks);
    return breaks[0] == LINEBREAK_ALLOWBREAK;
}

// The library does not tell a character's class, so these two ask how it behaves.
static bool is_alphanumeric(utf32_t code) {
    return !may_break_between(code, LETTER) && may_break_between(code, IDEOGRAPH) &&
           may_break_between(IDEOGRAPH, code);
}

// A sign such as "$", "+" or "%" holds on to a digit, and to an ideograph on one side alone.
static bool is_number_sign(utf32_t code) {
    return code != OPENING && !may_break_between(code, DIGIT) && !may_break_between(DIGIT, code) &&
           may_break_between(code, IDEOGRAPH) != may_break_between(IDEOGRAPH, code);
}

static bool is_hebrew(const Paragraph *paragraph, uint32_t index) {
    uint32_t code = paragraph->codes.items[index];
    return (code >= 0x5D0 && code <= 0x5F2) || (code >= 0xFB1D && code <= 0xFB4F);
}

static bool is_hyphen(utf32_t code) {
    return code == '-' || code == 0x5BE || code == 0x2010 || code == 0x2012 || code == 0x2013;
}

// The clusters of a paragraph as the library sees them.
typedef struct Shown {
    uint32_t count;
    utf32_t *codes;
    uint32_t *starts; // In the paragraph.
    char *breaks;     // After each.
} Shown;

// Rules LB21a, LB21b, LB22 and LB24, for a break that the library allows before `at`.
static bool is_held(const Paragraph *paragraph, const Shown *shown, uint32_t at) {
    utf32_t before = shown->codes[at - 1], after = shown->codes[at];
    if (before == ' ' || before == ZERO_WIDTH_SPACE) {
        return false;
    }
    return (at > 1 && is_hyphen(before) && is_hebrew(paragraph, shown->starts[at - 2])) ||
           (before == '/' && is_hebrew(paragraph, shown->starts[at])) || after == ELLIPSIS ||
           (is_alphanumeric(before) && is_number_sign(after));
}

static void show_clusters(const Paragraph *paragraph, Shown *shown) {
    for (uint32_t i = 0; i < paragraph->codes.count; i++) {
        if (!paragraph->characters.items[i].begins_cluster) {
            continue;
        }
        utf32_t code = stand_in(paragraph->codes.items[i]);
        utf32_t before = shown->count ? shown->codes[shown->count - 1] : ' ';
        if (code != NOTHING || before == ' ' || before == ZERO_WIDTH_SPACE) {
            // Only some versions let a line end after a space that begins the paragraph.
            shown->codes[shown->count] = code == NOTHING || (i == 0 && code == ' ') ? LETTER : code;
            shown->starts[shown->count++] = i;
        }
    }
}

bool breaks_find(Paragraph *paragraph) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_linebreak);

    uint32_t room = paragraph->codes.count;
    Shown shown = {.codes = mem_zeroed(room, sizeof(utf32_t) + sizeof(uint32_t) + sizeof(char))};
    if (!shown.codes) {
        return false;
    }
    shown.starts = shown.codes + room;
    shown.breaks = (char *)(shown.starts + room);
    show_clusters(paragraph, &shown);
    set_linebreaks_utf32(shown.codes, shown.count, NULL, shown.breaks);
    for (uint32_t i = 1; i < shown.count; i++) {
        paragraph->characters.items[shown.starts[i]].begins_word =
            shown.breaks[i - 1] == LINEBREAK_ALLOWBREAK && !is_held(paragraph, &shown, i);
    }
    mem_free(shown.codes);
    return true;
}
