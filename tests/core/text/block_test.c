#include "core/base/hash.h"
#include "core/base/text/utf8.h"
#include "core/text/layout/paragraph.h"
#include "tests/core/text/fonts.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

TestSuite(block, .init = fonts_set_up, .fini = fonts_tear_down);

#define PLAIN ((TextDesc){0})

static double width_of(const char *text) {
    return set(text, PLAIN)->lines.items[0].width;
}

// `expected` lists the line's characters from left to right.
static void expect_line(const TextBlock *block, uint32_t index, const char *expected) {
    cr_assert_lt(index, block->lines.count, "no line for %s", expected);
    const TextLine *line = &block->lines.items[index];
    uint32_t glyph = line->first;
    for (size_t at = 0, size = strlen(expected); at < size; glyph++) {
        char character[5] = "";
        size_t from = at;
        utf8_next(expected, size, &at);
        memcpy(character, expected + from, at - from);
        cr_assert_lt(glyph, line->end, "the line ends before %s in %s", character, expected);
        cr_expect_eq(block->glyphs.items[glyph].id, glyph_of(character), "%s in %s", character,
                     expected);
    }
    cr_expect_eq(glyph, line->end, "there is more after %s", expected);
}

Test(block, the_built_in_font_covers_latin_greek_and_cyrillic) {
    cr_expect_eq(set("Zażółć ğş ß ệ Ελλάδα Україна", PLAIN)->missing.count, 0);
}

Test(block, every_kind_of_line_end_starts_one_line) {
    const TextBlock *block = set("a\nb\r\nc\rd\u2028\te\n", PLAIN);
    const char *lines[] = {"a", "b", "c", "d", " e", ""};
    cr_assert_eq(block->lines.count, COUNT_OF(lines));
    for (uint32_t i = 0; i < COUNT_OF(lines); i++) {
        expect_line(block, i, lines[i]);
    }
}

Test(block, the_box_holds_the_longest_line_with_its_spacing_and_stroke) {
    double line = set("", PLAIN)->size.height;
    Size size = set("a\nwide\nb", (TextDesc){.line_spacing = 5, .stroke_thickness = 4})->size;
    cr_expect(line >= 20 && line < 26);
    cr_expect_eq(size.height, 3 * (line + 4) + 2 * 5);
    cr_expect_eq(size.width, ceil(width_of("wide") + 4));
}

Test(block, pairs_are_kerned) {
    cr_expect_lt(width_of("AV"), width_of("A") + width_of("V"));
}

Test(block, start_and_end_follow_each_paragraphs_direction) {
    const char *text = "a long line\ni\n\u05D0";
    const TextLine *start = set(text, (TextDesc){.align = ALIGN_START})->lines.items;
    cr_expect_eq(start[1].start.x, 0);
    cr_expect_eq(start[2].start.x, start[0].width - start[2].width);
    const TextLine *end = set(text, (TextDesc){.align = ALIGN_END})->lines.items;
    cr_expect_eq(end[1].start.x, end[0].width - end[1].width);
    cr_expect_eq(end[2].start.x, 0);
}

Test(block, short_lines_are_aligned_within_the_longest) {
    double spare = width_of("wide") - width_of("i");
    cr_expect_eq(set("wide\ni", PLAIN)->lines.items[1].start.x, 0);
    cr_expect_eq(set("wide\ni", (TextDesc){.align = ALIGN_CENTER})->lines.items[1].start.x,
                 spare / 2);
    cr_expect_eq(set("wide\ni", (TextDesc){.align = ALIGN_RIGHT})->lines.items[1].start.x, spare);
}

Test(block, lines_wrap_between_words_and_drop_the_spaces_there) {
    const TextBlock *block =
        set("one two   well-known", (TextDesc){.wrap_width = width_of("one two")});
    expect_line(block, 0, "one two");
    expect_line(block, 1, "well-");
    expect_line(block, 2, "known");
}

Test(block, a_word_wider_than_the_line_is_split_between_clusters) {
    const TextBlock *block = set("ae\u0301 b", (TextDesc){.wrap_width = 1});
    cr_expect_eq(block->lines.count, 3);
    expect_line(block, 1, "é");
}

Test(block, a_line_over_max_width_ends_in_an_ellipsis) {
    TextDesc desc = {.max_width = ceil(width_of("long w…"))};
    const TextBlock *block = set("long words\nshort\nshort         \nlong 漢字漢", desc);
    expect_line(block, 0, "long w…");
    expect_line(block, 1, "short");
    expect_line(block, 2, "short");
    expect_line(set("long words", (TextDesc){.max_width = 3}), 0, "");
    cr_expect_eq(set("long words 漢", desc)->missing.count, 0, "what is cut off is not missed");
}

Test(block, right_to_left_names_read_the_right_way) {
    expect_line(set("Hi אבג!", PLAIN), 0, "Hi גבא!");
    expect_line(set("to \u2068אב!\u2069 ok", PLAIN), 0, "to !בא ok");
    expect_line(set("\u2068אב\u2069 won!", PLAIN), 0, "בא won!");
    expect_line(set("אב (12) ok!", PLAIN), 0, "!ok (12) בא");
    expect_line(set("אבגדהוזחט", (TextDesc){.max_width = ceil(width_of("אב…"))}), 0, "…בא");
}

Test(block, wrapped_right_to_left_lines_come_in_reading_order) {
    const TextBlock *block = set("אב גד הו", (TextDesc){.wrap_width = width_of("אב גד")});
    expect_line(block, 0, "דג בא");
    expect_line(block, 1, "וה");
}

Test(block, arabic_letters_join) {
    expect_line(set("بيت", PLAIN), 0, "\uFE96\uFEF4\uFE91");
}

Test(block, missing_characters_are_noted_once_each_and_invisible_ones_never) {
    const TextBlock *block = set("漢a字漢\u200B\u00AD\uFE0F\u2066", PLAIN);
    cr_assert_eq(block->missing.count, 2);
    cr_expect(block->missing.code_points[0] == 0x6F22 && block->missing.code_points[1] == 0x5B57);
    cr_expect_eq(block->glyphs.count, 4);
}

Test(block, japanese_wraps_without_spaces_but_not_before_a_full_stop) {
    add_fallback(read_font(CJK_FONT));
    const TextBlock *block = set("日本語。한국어", (TextDesc){.wrap_width = 3 * 20});
    cr_expect_eq(block->missing.count, 0);
    expect_line(block, 0, "日本");
    expect_line(block, 1, "語。한");
}

Test(block, each_cluster_takes_the_first_font_that_has_all_of_it) {
    add_family(read_font(CJK_FONT));
    const TextBlock *block = set("aאa\u0335\u1112\u1161\u11AB", PLAIN);
    const uint32_t fonts[] = {0, 1, 1, 1, 0};
    cr_assert_eq(block->glyphs.count, COUNT_OF(fonts));
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        cr_expect_eq(block->glyphs.items[i].font, fonts[i], "glyph %zu", i);
    }
}

Test(block, emoji_are_single_glyphs_of_the_emoji_font_wherever_it_stands) {
    add_fallback(read_font(EMOJI_FONT));
    const char *emoji[] = {"😀", "👍🏽", "👨\u200D👩\u200D👧", "🇯🇵", "❤\uFE0F", "1\uFE0F\u20E3",
                           "⚡"};
    for (size_t i = 0; i < COUNT_OF(emoji); i++) {
        const TextBlock *block = set(emoji[i], PLAIN);
        cr_expect(block->glyphs.count == 1 && block->glyphs.items[0].font == 1, "%s", emoji[i]);
    }
    cr_expect_eq(set("😀\uFE0E", PLAIN)->glyphs.items[0].font, 0);
}

Test(block, digits_and_spaces_do_not_come_from_an_emoji_font) {
    add_family(read_font(EMOJI_FONT));
    ARRAY_EACH(glyph, &set("1 #©", PLAIN)->glyphs) {
        cr_expect_eq(glyph->font, 1);
    }
}

Test(block, any_text_stays_within_its_max_width) {
    const char *pieces[] = {"a",      "W", " ",  "\n", "-",      "א",      "ب",      "(",    ")",
                            "\u0301", "1", "漢", "😀",  "\u200D", "\u202E", "\u2067", "\xFF", "ffi"};
    Rng rng = {.seed = 1};
    for (int round = 0; round < 1000; round++) {
        Buffer text = {0};
        for (uint32_t count = rng_below(&rng, 40); count > 0; count--) {
            buffer_add_string(&text, pieces[rng_below(&rng, COUNT_OF(pieces))]);
        }
        TextDesc desc = {.wrap_width = rng_below(&rng, 2) * rng_below(&rng, 200),
                         .max_width = 4 + rng_unit(&rng) * 150,
                         .stroke_thickness = rng_below(&rng, 4)};
        cr_assert_leq(set(buffer_string(&text), desc)->size.width, desc.max_width, "%s",
                      text.bytes);
        buffer_free(&text);
    }
}

Test(block, a_long_right_to_left_paragraph_keeps_its_order) {
    Buffer text = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_add_string(&text, "אבג (12) ");
    }
    const TextBlock *block =
        set(buffer_string(&text), (TextDesc){.wrap_width = width_of("אבג (12)")});
    cr_assert_eq(block->lines.count, 1000);
    for (uint32_t i = 0; i < block->lines.count; i++) {
        expect_line(block, i, "(12) גבא");
    }
    buffer_free(&text);
}

Test(block, every_character_of_the_first_two_planes_can_be_laid_out) {
    for (uint32_t first = 0; first < 0x20000; first += 0x1000) {
        Buffer text = {0};
        for (uint32_t code = first; code < first + 0x1000; code++) {
            utf8_add(&text, code == 0 || (code >= 0xD800 && code < 0xE000) ? ' ' : code);
        }
        cr_expect_gt(set(buffer_string(&text), (TextDesc){.wrap_width = 400})->lines.count, 10);
        buffer_free(&text);
    }
}

Test(block, direction_marks_in_any_order_lose_no_letter) {
    const uint32_t marks[] = {0x2066, 0x2067, 0x2068, 0x2069, 0x202A, 0x202B, 0x202C, 0x202E};
    const uint32_t letters[] = {'a', 0x5D0, '1', '(', ')'};
    Rng rng = {.seed = 1};
    for (int round = 0; round < 2000; round++) {
        Buffer text = {0};
        uint32_t count = 0, kinds = 1 + rng_below(&rng, COUNT_OF(marks));
        for (uint32_t left = rng_below(&rng, round % 20 ? 30 : 1500); left > 0; left--) {
            bool is_letter = rng_below(&rng, 3) == 0;
            count += is_letter;
            utf8_add(&text, is_letter ? letters[rng_below(&rng, COUNT_OF(letters))]
                                      : marks[rng_below(&rng, kinds)]);
        }
        cr_assert_eq(set(buffer_string(&text), PLAIN)->glyphs.count, count);
        buffer_free(&text);
    }
}

Test(block, neither_an_indent_nor_a_soft_hyphen_is_a_place_to_wrap) {
    TextDesc narrow = {.wrap_width = width_of("indented") + 1};
    const TextBlock *block = set("   indented", narrow);
    cr_expect_gt(block->lines.items[0].width, width_of("   i"));
    expect_line(set("to in\u00ADdented", narrow), 1, "indented");
}

Test(block, newer_emoji_stay_whole_beside_right_to_left_letters) {
    add_fallback(read_font(EMOJI_FONT));
    const char *emoji[] = {"🥰", "👩\u200D🦰", "❤\uFE0F\u200D🩹", "🫶🏽",
                           "🧑🏿\u200D🦽"};
    for (size_t i = 0; i < COUNT_OF(emoji); i++) {
        char text[64];
        snprintf(text, sizeof text, "%s אב %s ب!", emoji[i], emoji[i]);
        const TextBlock *block = set(text, PLAIN);
        const PlacedGlyph *glyphs = block->glyphs.items;
        cr_assert_eq(block->glyphs.count, 9, "%s", text);
        cr_expect_eq(glyphs[0].id, glyph_of("!"), "%s runs from the right", text);
        cr_expect(glyphs[3].id == glyph_of(emoji[i]) && glyphs[8].id == glyphs[3].id, "%s", text);
    }
}

// `marked` has a "^" wherever a line may begin.
static void expect_breaks(const char *marked) {
    Buffer text = {0}, got = {0};
    for (const char *at = marked; *at; at++) {
        buffer_add(&text, at, *at != '^');
    }
    Paragraph paragraph = {0};
    cr_assert(paragraph_read(&paragraph, text.bytes, text.size, &(size_t){0}, &stack));
    for (uint32_t i = 0; i < paragraph.codes.count; i++) {
        buffer_add(&got, "^", paragraph.characters.items[i].begins_word);
        utf8_add(&got, paragraph.codes.items[i]);
    }
    cr_expect_str_eq(buffer_string(&got), marked, "got %s, not %s", got.bytes, marked);
    paragraph_free(&paragraph);
    buffer_free(&text);
    buffer_free(&got);
}

Test(block, lines_break_by_todays_rules_with_any_version_of_the_library) {
    expect_breaks("wait!…^what? ^…^so");
    expect_breaks("I^❤\uFE0F^you");
    expect_breaks("בית-ספר ^בֵּית־סֵפֶר ^ו/או ^א- ^well-^known");
    expect_breaks("US$5 ^max% ^a,^$5 ^100₽ ^(a)^(b)");
    expect_breaks("漢\u0301^a ^ｱ^ｲ ^a\u3000^b");
    expect_breaks("\u1112\u1161\u11AB^\u1100\u1173\u11AF");
    expect_breaks("a\u200Fb ^\u2067c\u2069 ^d\u200B^e");
}
