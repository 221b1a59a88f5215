#include "core/text/layout/direction.h"

#include <fribidi.h>

// FriBidi's time grows with the square of the brackets that it is given at once.
enum { BIDI_PIECE = 1024 };

typedef struct TypedRange {
    uint32_t first, last;
    FriBidiCharType type;
} TypedRange;

// Debian 12's FriBidi knows Unicode 10, and takes every later character for a letter. These ranges,
// in order, hold the emoji and the other symbols since then, and what Arabic has gained.
static const TypedRange NEWER[] = {
    {0x870, 0x88E, FRIBIDI_TYPE_AL},     {0x890, 0x891, FRIBIDI_TYPE_AN},
    {0x8A0, 0x8C9, FRIBIDI_TYPE_AL},     {0x20C0, 0x20CF, FRIBIDI_TYPE_ET},
    {0x2427, 0x243F, FRIBIDI_TYPE_ON},   {0x2B00, 0x2BFF, FRIBIDI_TYPE_ON},
    {0x2E00, 0x2E7F, FRIBIDI_TYPE_ON},   {0x2FF0, 0x2FFF, FRIBIDI_TYPE_ON},
    {0x31C0, 0x31EF, FRIBIDI_TYPE_ON},   {0xAB6A, 0xAB6B, FRIBIDI_TYPE_ON},
    {0xFD40, 0xFD4F, FRIBIDI_TYPE_ON},   {0xFDCF, 0xFDCF, FRIBIDI_TYPE_ON},
    {0xFDFE, 0xFDFF, FRIBIDI_TYPE_ON},   {0x1CC00, 0x1CCD5, FRIBIDI_TYPE_ON},
    {0x1CD00, 0x1CEFF, FRIBIDI_TYPE_ON}, {0x1F000, 0x1F0FF, FRIBIDI_TYPE_ON},
    {0x1F10D, 0x1F10F, FRIBIDI_TYPE_ON}, {0x1F12F, 0x1F12F, FRIBIDI_TYPE_ON},
    {0x1F16A, 0x1F16F, FRIBIDI_TYPE_ON}, {0x1F1AD, 0x1F1AD, FRIBIDI_TYPE_ON},
    {0x1F260, 0x1FBEF, FRIBIDI_TYPE_ON}, {0x1FBF0, 0x1FBF9, FRIBIDI_TYPE_EN},
    {0x1FBFA, 0x1FFFD, FRIBIDI_TYPE_ON},
};

static FriBidiCharType type_of(uint32_t code) {
    for (size_t i = 0; i < COUNT_OF(NEWER) && NEWER[i].first <= code; i++) {
        if (code <= NEWER[i].last) {
            return NEWER[i].type;
        }
    }
    bool is_mark =
        code >= 0x300 && hb_unicode_general_category(hb_unicode_funcs_get_default(), code) ==
                             HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
    return is_mark ? FRIBIDI_TYPE_NSM : fribidi_get_bidi_type(code);
}

// Debian 12's FriBidi crashes on some sequences of isolates, so it is given the embeddings that
// they succeeded. These order what they hold in the same way, but are felt by the punctuation
// beside them.
static void embed_isolates(FriBidiCharType *types, int count) {
    FriBidiCharType by_next_letter = FRIBIDI_TYPE_LRE;
    for (int i = count - 1; i >= 0; i--) {
        if (FRIBIDI_IS_LETTER(types[i])) {
            by_next_letter = FRIBIDI_IS_RTL(types[i]) ? FRIBIDI_TYPE_RLE : FRIBIDI_TYPE_LRE;
        } else if (types[i] == FRIBIDI_TYPE_FSI) {
            types[i] = by_next_letter;
        } else if (types[i] == FRIBIDI_TYPE_PDI) {
            types[i] = FRIBIDI_TYPE_PDF;
        } else if (FRIBIDI_IS_ISOLATE(types[i])) {
            types[i] = types[i] == FRIBIDI_TYPE_RLI ? FRIBIDI_TYPE_RLE : FRIBIDI_TYPE_LRE;
        }
    }
}

// That of the first letter outside any isolate. Debian 12's FriBidi looks inside them too.
static FriBidiParType first_direction(const FriBidiCharType *types, int count) {
    for (int i = 0, depth = 0; i < count; i++) {
        if (types[i] == FRIBIDI_TYPE_PDI) {
            depth -= depth > 0;
        } else if (FRIBIDI_IS_ISOLATE(types[i])) {
            depth++;
        } else if (depth == 0 && FRIBIDI_IS_LETTER(types[i])) {
            return FRIBIDI_IS_RTL(types[i]) ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
        }
    }
    return FRIBIDI_PAR_ON;
}

// The first piece that has a letter settles `*direction` for the rest.
static bool find_levels_in(Paragraph *paragraph, uint32_t from, int count,
                           FriBidiParType *direction) {
    FriBidiCharType types[BIDI_PIECE];
    FriBidiBracketType brackets[BIDI_PIECE];
    FriBidiLevel levels[BIDI_PIECE];
    const uint32_t *codes = paragraph->codes.items + from;
    for (int i = 0; i < count; i++) {
        types[i] = type_of(codes[i]);
    }
    if (*direction == FRIBIDI_PAR_ON) {
        *direction = first_direction(types, count);
    }
    embed_isolates(types, count);
    unsigned seen = *direction;
    for (int i = 0; i < count; i++) {
        seen |= types[i];
    }
    if (!FRIBIDI_IS_RTL(seen) && !FRIBIDI_IS_ARABIC(seen)) {
        return true;
    }
    FriBidiParType resolved = *direction == FRIBIDI_PAR_ON ? FRIBIDI_PAR_LTR : *direction;
    fribidi_get_bracket_types(codes, count, types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, count, &resolved, levels)) {
        return false;
    }
    // A cluster has one level, or it would be shaped in parts.
    Character *characters = paragraph->characters.items + from;
    for (int i = 0; i < count; i++) {
        characters[i].level =
            characters[i].begins_cluster ? (uint8_t)levels[i] : characters[i - 1].level;
    }
    return true;
}

bool direction_find(Paragraph *paragraph) {
    FriBidiParType direction = FRIBIDI_PAR_ON;
    for (uint32_t from = 0, count = 0; from < paragraph->codes.count; from += count) {
        count = paragraph->codes.count - from;
        if (count > BIDI_PIECE) {
            // Inside a word is the safest place to cut: letters do not depend on their neighbours.
            count = BIDI_PIECE;
            const uint32_t *codes = paragraph->codes.items + from;
            while (count > BIDI_PIECE / 2 && !(FRIBIDI_IS_LETTER(type_of(codes[count - 1])) &&
                                               FRIBIDI_IS_LETTER(type_of(codes[count])))) {
                count--;
            }
        }
        if (!find_levels_in(paragraph, from, (int)count, &direction)) {
            return false;
        }
    }
    paragraph->level = direction == FRIBIDI_PAR_RTL;
    return true;
}
