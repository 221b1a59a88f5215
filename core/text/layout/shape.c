#include "core/text/layout/shape.h"

#include "core/text/fonts/face.h"

// HarfBuzz's time can grow with the square of a run, so a long one is cut at the next word, or
// failing that at the next cluster.
enum { RUN_LONG = 256, RUN_TOO_LONG = 512 };

static bool ends_run(const Character *first, const Character *next, uint32_t length) {
    return next->font != first->font || next->script != first->script ||
           next->level != first->level || (length >= RUN_LONG && next->begins_word) ||
           (length >= RUN_TOO_LONG && next->begins_cluster);
}

static bool find_runs(Shaper *shaper, const Paragraph *paragraph, uint32_t from, uint32_t to) {
    const Character *characters = paragraph->characters.items;
    shaper->runs.count = 0;
    for (uint32_t end = from; from < to; from = end) {
        do {
            end++;
        } while (end < to && !ends_run(&characters[from], &characters[end], end - from));
        if (!ARRAY_PUSH(&shaper->runs, (TextRun){from, end, characters[from].level})) {
            return false;
        }
    }
    return true;
}

static void reverse_runs(TextRun *first, TextRun *last) {
    for (; first < last; first++, last--) {
        TextRun swapped = *first;
        *first = *last;
        *last = swapped;
    }
}

// Rule L2 of Unicode's bidirectional algorithm.
static void order_visually(TextRun *runs, uint32_t count) {
    uint8_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        highest = runs[i].level > highest ? runs[i].level : highest;
    }
    for (uint8_t level = highest; level > 0; level--) {
        for (uint32_t from = 0, end = 0; from < count; from = ++end) {
            while (end < count && runs[end].level >= level) {
                end++;
            }
            if (end > from) {
                reverse_runs(&runs[from], &runs[end - 1]);
            }
        }
    }
}

// Valid until the next run is shaped.
typedef struct Shaped {
    const hb_glyph_info_t *glyphs; // Each `cluster` is an index into the run's line.
    const hb_glyph_position_t *positions;
    unsigned count;
    double scale;          // Pixels in a font unit.
    const Character *line; // Its first character.
    double spacing;        // Pixels added to each cluster.
} Shaped;

// Letters that are joined take no letter spacing, as CSS has it.
static bool is_cursive(hb_script_t script) {
    return script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_NKO ||
           script == HB_SCRIPT_MONGOLIAN || script == HB_SCRIPT_MANDAIC ||
           script == HB_SCRIPT_PHAGS_PA || script == HB_SCRIPT_HANIFI_ROHINGYA;
}

static bool use_font(Shaper *shaper, const Font *font) {
    if (shaper->font != font) {
        hb_font_destroy(shaper->instance);
        shaper->font = font;
        shaper->instance = font_shaper(font, shaper->desc->fonts.style);
    }
    return shaper->instance != NULL;
}

// `line` is the context, which decides how letters at the run's ends are joined.
static bool shape_run(Shaper *shaper, const Paragraph *paragraph, TextRun line, TextRun run,
                      Shaped *out) {
    static const hb_feature_t NO_LIGATURES[] = {
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    const Character *first = &paragraph->characters.items[run.from];
    const Font *font = font_stack_at(&shaper->desc->fonts, first->font);
    if (!use_font(shaper, font)) {
        return false;
    }
    shaper->buffer = shaper->buffer ? shaper->buffer : hb_buffer_create();
    hb_buffer_t *buffer = shaper->buffer;

    // The language stays unset: HarfBuzz's guess would come from the machine's locale.
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_set_cluster_level(buffer, HB_BUFFER_CLUSTER_LEVEL_MONOTONE_CHARACTERS);
    hb_buffer_set_script(buffer, first->script);
    hb_buffer_set_direction(buffer, run.level & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_add_utf32(buffer, paragraph->codes.items + line.from, (int)(line.to - line.from),
                        run.from - line.from, (int)(run.to - run.from));
    out->line = &paragraph->characters.items[line.from];
    out->spacing = is_cursive(first->script) ? 0 : shaper->desc->letter_spacing;
    hb_shape(shaper->instance, buffer, NO_LIGATURES,
             out->spacing != 0 ? COUNT_OF(NO_LIGATURES) : 0);

    out->glyphs = hb_buffer_get_glyph_infos(buffer, &out->count);
    out->positions = hb_buffer_get_glyph_positions(buffer, NULL);
    out->scale = shaper->desc->font_size / font->units;
    return hb_buffer_allocation_successful(buffer);
}

static uint32_t cluster_of(const Shaped *shaped, unsigned index) {
    uint32_t at = shaped->glyphs[index].cluster;
    while (at > 0 && !shaped->line[at].begins_cluster) {
        at--;
    }
    return at;
}

// Spacing follows the rightmost glyph of a cluster, so that accents stay on their letters.
static double advance_of(const Shaper *shaper, const Shaped *shaped, unsigned index) {
    double advance = shaped->glyphs[index].codepoint == 0
                         ? MISSING_GLYPH_ADVANCE * shaper->desc->font_size
                         : shaped->positions[index].x_advance * shaped->scale;
    bool is_spaced =
        shaped->spacing != 0 &&
        (index + 1 == shaped->count || cluster_of(shaped, index) != cluster_of(shaped, index + 1));
    return is_spaced ? advance + shaped->spacing : advance;
}

bool shaper_measure(Shaper *shaper, Paragraph *paragraph) {
    TextRun line = {.to = paragraph->codes.count};
    if (!find_runs(shaper, paragraph, line.from, line.to)) {
        return false;
    }
    ARRAY_EACH(run, &shaper->runs) {
        Shaped shaped;
        if (!shape_run(shaper, paragraph, line, *run, &shaped)) {
            return false;
        }
        for (unsigned i = 0; i < shaped.count; i++) {
            paragraph->characters.items[shaped.glyphs[i].cluster].advance +=
                advance_of(shaper, &shaped, i);
        }
    }
    return true;
}

bool shaper_place(Shaper *shaper, const Paragraph *paragraph, uint32_t from, uint32_t to,
                  TextBlock *block, double *width) {
    *width = 0;
    if (!find_runs(shaper, paragraph, from, to)) {
        return false;
    }
    order_visually(shaper->runs.items, shaper->runs.count);
    ARRAY_EACH(run, &shaper->runs) {
        Shaped shaped;
        if (!shape_run(shaper, paragraph, (TextRun){.from = from, .to = to}, *run, &shaped)) {
            return false;
        }
        for (unsigned i = 0; i < shaped.count; i++) {
            PlacedGlyph glyph = {.id = shaped.glyphs[i].codepoint,
                                 .font = paragraph->characters.items[run->from].font,
                                 .code = paragraph->codes.items[from + shaped.glyphs[i].cluster],
                                 .pen.x = *width};
            if (glyph.id == 0) {
                missing_note(&block->missing, glyph.code);
            } else {
                glyph.pen.x += shaped.positions[i].x_offset * shaped.scale;
                glyph.pen.y -= shaped.positions[i].y_offset * shaped.scale;
            }
            if (!ARRAY_PUSH(&block->glyphs, glyph)) {
                return false;
            }
            *width += advance_of(shaper, &shaped, i);
        }
    }
    return true;
}

void shaper_free(Shaper *shaper) {
    hb_buffer_destroy(shaper->buffer);
    hb_font_destroy(shaper->instance);
    ARRAY_FREE(&shaper->runs);
}
