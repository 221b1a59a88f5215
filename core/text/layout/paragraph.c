#include "core/text/layout/paragraph.h"

#include "core/base/text/utf8.h"
#include "core/text/layout/breaks.h"
#include "core/text/layout/cluster.h"
#include "core/text/layout/direction.h"

enum { REPLACEMENT = 0xFFFD, ELLIPSIS = 0x2026 };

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
    return breaks_find(paragraph) && direction_find(paragraph);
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
