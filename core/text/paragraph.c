#include "core/text/paragraph.h"

#include "core/base/memory.h"
#include "core/base/utf8.h"
#include "core/text/cluster.h"

#include <fribidi.h>
#include <linebreak.h>
#include <pthread.h>

enum { REPLACEMENT = 0xFFFD, ELLIPSIS = 0x2026, IDEOGRAPH = 0x4E00 };
enum { SOFT_HYPHEN = 0xAD, WORD_JOINER = 0x2060 };

// FriBidi's time grows with the square of the brackets that it is given at once.
enum { BIDI_PIECE = 1024 };

static bool is_line_end(int32_t code) {
    return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

static bool read_codes(Paragraph *paragraph, const char *text, size_t size, size_t *at) {
    paragraph->codes.count = 0;
    while (*at < size) {
        int32_t code = utf8_next(text, size, at);
        if (is_line_end(code)) {
            *at += code == '\r' && *at < size && text[*at] == '\n';
            return true;
        }
        code = code == '\t' ? ' ' : code;
        if (!ARRAY_PUSH(&paragraph->codes, code < 0 ? REPLACEMENT : (uint32_t)code)) {
            return false;
        }
    }
    *at = size + 1;
    return true;
}

static bool is_shared_script(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ||
           script == HB_SCRIPT_UNKNOWN;
}

static void find_clusters(Paragraph *paragraph, const FontStack *fonts) {
    const uint32_t *codes = paragraph->codes.items;
    Character *characters = paragraph->characters.items;
    // Spaces, digits and punctuation go with the script before them.
    hb_script_t script = HB_SCRIPT_COMMON;
    for (uint32_t at = 0, length = 0; at < paragraph->codes.count; at += length) {
        length = cluster_length(codes + at, paragraph->codes.count - at);
        hb_script_t own = hb_unicode_script(hb_unicode_funcs_get_default(), codes[at]);
        script = is_shared_script(own) ? script : own;
        uint32_t font = cluster_font(codes + at, length, fonts);
        for (uint32_t i = 0; i < length; i++) {
            characters[at + i] =
                (Character){.script = script, .font = font, .begins_cluster = i == 0};
        }
    }
}

// Debian 12's libunibreak aborts on a flag's letters and on U+FFFF, and knows few emoji. All of
// these break as an ideograph does. A soft hyphen is never drawn, so it is no place to break.
static utf32_t for_line_breaker(uint32_t code) {
    if (code == SOFT_HYPHEN) {
        return WORD_JOINER;
    }
    return code == 0xFFFF || (code >= 0x1F000 && code <= 0x1FAFF) ? IDEOGRAPH : code;
}

static bool find_words(Paragraph *paragraph) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_linebreak);

    uint32_t count = paragraph->codes.count;
    utf32_t *codes = mem_zeroed(count, sizeof(utf32_t) + sizeof(char));
    if (!codes) {
        return false;
    }
    char *breaks = (char *)(codes + count);
    for (uint32_t i = 0; i < count; i++) {
        codes[i] = for_line_breaker(paragraph->codes.items[i]);
    }
    set_linebreaks_utf32(codes, count, NULL, breaks);
    for (uint32_t i = 1; i < count; i++) {
        Character *character = &paragraph->characters.items[i];
        character->begins_word = character->begins_cluster && breaks[i - 1] == LINEBREAK_ALLOWBREAK;
    }
    mem_free(codes);
    return true;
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

// The first piece that has a letter settles `*direction` for the rest.
static bool find_levels_in(Paragraph *paragraph, uint32_t from, int count,
                           FriBidiParType *direction) {
    FriBidiCharType types[BIDI_PIECE];
    FriBidiBracketType brackets[BIDI_PIECE];
    FriBidiLevel levels[BIDI_PIECE];
    const uint32_t *codes = paragraph->codes.items + from;
    fribidi_get_bidi_types(codes, count, types);
    if (*direction == FRIBIDI_PAR_ON) {
        *direction = fribidi_get_par_direction(types, count);
    }
    embed_isolates(types, count);
    unsigned seen = *direction;
    for (int i = 0; i < count; i++) {
        seen |= types[i];
    }
    if (!FRIBIDI_IS_RTL(seen) && !FRIBIDI_IS_ARABIC(seen)) {
        return true;
    }
    FriBidiParType resolved = *direction;
    fribidi_get_bracket_types(codes, count, types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, count, &resolved, levels)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        paragraph->characters.items[from + i].level = (uint8_t)levels[i];
    }
    return true;
}

static bool find_levels(Paragraph *paragraph) {
    FriBidiParType direction = FRIBIDI_PAR_ON;
    for (uint32_t from = 0, count = 0; from < paragraph->codes.count; from += count) {
        count = paragraph->codes.count - from;
        if (count > BIDI_PIECE) {
            // Inside a word is the safest place to cut: letters do not depend on their neighbours.
            count = BIDI_PIECE;
            const uint32_t *codes = paragraph->codes.items + from;
            while (count > BIDI_PIECE / 2 &&
                   !(FRIBIDI_IS_LETTER(fribidi_get_bidi_type(codes[count - 1])) &&
                     FRIBIDI_IS_LETTER(fribidi_get_bidi_type(codes[count])))) {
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

bool paragraph_read(Paragraph *paragraph, const char *text, size_t size, size_t *at,
                    const FontStack *fonts) {
    paragraph->characters.count = 0;
    if (!read_codes(paragraph, text, size, at)) {
        return false;
    }
    if (paragraph->codes.count == 0) {
        return true;
    }
    if (!ARRAY_EXTEND(&paragraph->characters, paragraph->codes.count)) {
        return false;
    }
    find_clusters(paragraph, fonts);
    return find_words(paragraph) && find_levels(paragraph);
}

void paragraph_put_ellipsis(Paragraph *paragraph, uint32_t index, const FontStack *fonts) {
    paragraph->codes.items[index] = ELLIPSIS;
    paragraph->characters.items[index] = (Character){
        .script = HB_SCRIPT_COMMON,
        .font = cluster_font(&paragraph->codes.items[index], 1, fonts),
        .level = paragraph->level,
        .begins_cluster = true,
    };
}

void paragraph_free(Paragraph *paragraph) {
    ARRAY_FREE(&paragraph->codes);
    ARRAY_FREE(&paragraph->characters);
}
