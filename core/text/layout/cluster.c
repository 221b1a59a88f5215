#include "core/text/layout/cluster.h"

#include "core/text/fonts/face.h"

enum {
    CLUSTER_MAX = 32, // Unicode's stream-safe text has no more; it bounds the shaper's work.
    JOINER = 0x200D,
    AS_TEXT = 0xFE0E,
    AS_EMOJI = 0xFE0F,
};

typedef struct Range {
    uint32_t first, last;
} Range;

// Joiners, variation selectors and tags: they steer shaping, and need no glyph.
static const Range STEERING[] = {
    {0x200C, 0x200D}, {0xFE00, 0xFE0F}, {0xE0020, 0xE007F}, {0xE0100, 0xE01EF}, {0}};
// Besides marks: the vowels and finals of Hangul, the voicing of half-width kana, and skin tones.
static const Range EXTENDING[] = {
    {0x1160, 0x11FF}, {0xD7B0, 0xD7FF}, {0xFF9E, 0xFF9F}, {0x1F3FB, 0x1F3FF}, {0}};
// Letters and symbols that are blank: Hangul's fillers, Braille's space, and two placeholders.
static const Range BLANK[] = {{0x115F, 0x1160},
                              {0x2800, 0x2800},
                              {0x3164, 0x3164},
                              {0xFFA0, 0xFFA0},
                              {0xFFFC, 0xFFFC},
                              {0x1D159, 0x1D159},
                              {0}};
static const Range FLAG_LETTERS[] = {{0x1F1E6, 0x1F1FF}, {0}};
// What Unicode shows as emoji without being asked to; beyond the first plane, whole blocks.
static const Range EMOJI[] = {
    {0x231A, 0x231B}, {0x23E9, 0x23EC}, {0x23F0, 0x23F0}, {0x23F3, 0x23F3},   {0x25FD, 0x25FE},
    {0x2614, 0x2615}, {0x2648, 0x2653}, {0x267F, 0x267F}, {0x2693, 0x2693},   {0x26A1, 0x26A1},
    {0x26AA, 0x26AB}, {0x26BD, 0x26BE}, {0x26C4, 0x26C5}, {0x26CE, 0x26CE},   {0x26D4, 0x26D4},
    {0x26EA, 0x26EA}, {0x26F2, 0x26F3}, {0x26F5, 0x26F5}, {0x26FA, 0x26FA},   {0x26FD, 0x26FD},
    {0x2705, 0x2705}, {0x270A, 0x270B}, {0x2728, 0x2728}, {0x274C, 0x274C},   {0x274E, 0x274E},
    {0x2753, 0x2755}, {0x2757, 0x2757}, {0x2795, 0x2797}, {0x27B0, 0x27B0},   {0x27BF, 0x27BF},
    {0x2B1B, 0x2B1C}, {0x2B50, 0x2B50}, {0x2B55, 0x2B55}, {0x1F000, 0x1FAFF}, {0}};

// `ranges` ascend, and end with zeroes.
static bool is_in(const Range *ranges, uint32_t code) {
    for (; ranges->last && ranges->first <= code; ranges++) {
        if (code <= ranges->last) {
            return true;
        }
    }
    return false;
}

static bool extends(uint32_t previous, uint32_t code) {
    hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || is_in(STEERING, code) ||
           is_in(EXTENDING, code) ||
           (previous == JOINER &&
            (category == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL || is_in(EMOJI, code)));
}

uint32_t cluster_length(const uint32_t *codes, uint32_t count) {
    bool is_flag = count > 1 && is_in(FLAG_LETTERS, codes[0]) && is_in(FLAG_LETTERS, codes[1]);
    uint32_t length = is_flag ? 2 : 1;
    while (length < count && length < CLUSTER_MAX && extends(codes[length - 1], codes[length])) {
        length++;
    }
    return length;
}

bool cluster_is_visible(uint32_t code) {
    switch (hb_unicode_general_category(hb_unicode_funcs_get_default(), code)) {
    case HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR:
    case HB_UNICODE_GENERAL_CATEGORY_CONTROL:
    case HB_UNICODE_GENERAL_CATEGORY_FORMAT:
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK:
        return false;
    default:
        return !is_in(BLANK, code);
    }
}

static bool is_emoji(const uint32_t *codes, uint32_t length) {
    bool emoji = false;
    for (uint32_t i = 0; i < length; i++) {
        emoji = codes[i] != AS_TEXT && (emoji || codes[i] == AS_EMOJI || is_in(EMOJI, codes[i]));
    }
    return emoji;
}

// Whether a font has every part of a cluster, or the one character that they compose.
static bool has_whole(const Font *font, const uint32_t *codes, uint32_t length) {
    bool has_parts = true, composes = length > 1;
    hb_codepoint_t composed = codes[0];
    for (uint32_t i = 0; i < length; i++) {
        has_parts = has_parts && (is_in(STEERING, codes[i]) || font_has(font, codes[i]));
        composes = composes && (i == 0 || hb_unicode_compose(hb_unicode_funcs_get_default(),
                                                             composed, codes[i], &composed));
    }
    return has_parts || (composes && font_has(font, composed));
}

uint32_t cluster_font(const uint32_t *codes, uint32_t length, const FontStack *fonts) {
    enum { NOTHING, BASE_ONLY, WHOLE, WHOLE_AND_FITTING };
    // Text fonts have plain smileys, and emoji fonts have digits and spaces: neither is wanted
    // while a font of the other sort can serve.
    bool emoji = is_emoji(codes, length);
    uint32_t best = 0;
    int best_rank = NOTHING;
    for (uint32_t i = 0; i < font_stack_count(fonts); i++) {
        // A family is in the order of its style already, and the fallbacks are not.
        bool may_be_nearer = fonts->style.weight && best > fonts->family_count;
        if (best_rank == WHOLE_AND_FITTING && !may_be_nearer) {
            break;
        }
        const Font *font = font_stack_at(fonts, i);
        int rank = NOTHING;
        if (has_whole(font, codes, length)) {
            rank = font->is_emoji == emoji ? WHOLE_AND_FITTING : WHOLE;
        } else if (font_has(font, codes[0])) {
            rank = BASE_ONLY;
        }
        if (rank > best_rank || (rank == best_rank && may_be_nearer &&
                                 font_distance(font, fonts->style) <
                                     font_distance(font_stack_at(fonts, best), fonts->style))) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}
