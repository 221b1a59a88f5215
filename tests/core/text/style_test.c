// Weights, italics, letter spacing, and texts that are cut or shrunk to fit.
#include "core/text/fonts/glyph.h"
#include "tests/core/text/fonts.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(style, .init = fonts_set_up, .fini = fonts_tear_down);

#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVu"
#define BOLD ((FontStyle){.weight = WEIGHT_BOLD})
#define ITALIC ((FontStyle){WEIGHT_NORMAL, true})

// What became of a text of one glyph.
typedef struct Chosen {
    const Font *font;
    double advance, left, right; // In ems.
} Chosen;

static Chosen choose(const char *text, FontStyle style) {
    Error err;
    TextDesc desc = describe(text, (TextDesc){.font_size = 1});
    font_stack_set_style(&desc.fonts, style);
    TextBlock *block = text_block_get(cache, &desc);
    const PlacedGlyph *placed = block->glyphs.items;
    Chosen chosen = {font_stack_at(&desc.fonts, placed->font), block->lines.items[0].width, 9, -9};
    Glyph *glyph = glyph_get(cache, chosen.font, placed->id, (GlyphStyle){16, 0, style}, &err);
    ARRAY_EACH(point, &glyph->layers.items[0].outline.points) {
        chosen.left = fmin(chosen.left, point->x);
        chosen.right = fmax(chosen.right, point->x);
    }
    cached_release(&glyph->cached);
    cached_release(&block->cached);
    return chosen;
}

static double stem_of(FontStyle style) {
    Chosen chosen = choose("l", style);
    return chosen.right - chosen.left;
}

Test(style, the_built_in_bold_is_dejavu_sans_bold) {
    Chosen built_in = choose("W", BOLD);
    cr_expect_eq(choose("W", (FontStyle){.weight = 500}).font, stack.fallbacks[0]);
    add_family(read_font(DEJAVU "Sans-Bold.ttf"));
    Chosen file = choose("W", FONT_UNSTYLED);
    cr_expect(built_in.advance == file.advance && built_in.right == file.right);
}

Test(style, the_nearest_face_is_taken_and_without_a_style_the_first) {
    add_family(read_font(DEJAVU "Serif-Bold.ttf"));
    add_family(read_font("/usr/share/fonts/truetype/inter-vf/Inter-italic.var.ttf"));
    add_family(read_font(DEJAVU "Serif.ttf"));
    const struct {
        FontStyle style;
        int face;
    } cases[] = {{{0, false}, 0},   {{100, false}, 2}, {{400, false}, 2}, {{500, false}, 2},
                 {{501, false}, 0}, {{900, false}, 0}, {{400, true}, 1},  {{700, true}, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(choose("a", cases[i].style).font, stack.family[cases[i].face], "case %zu", i);
    }
}

Test(style, a_bold_among_the_fallbacks_is_taken_for_bold_alone) {
    add_fallback(read_font(DEJAVU "SansMono.ttf"));
    add_fallback(read_font(DEJAVU "SansMono-Bold.ttf"));
    cr_expect_eq(choose("⍝", BOLD).font, stack.fallbacks[2]);
    cr_expect_eq(choose("⍝", ITALIC).font, stack.fallbacks[1]);
}

Test(style, a_variable_font_takes_each_weight_in_any_order) {
    add_family(read_font(VARIABLE_FONT));
    double black = stem_of((FontStyle){.weight = 900}), regular = stem_of(FONT_UNSTYLED);
    cr_expect(stem_of((FontStyle){.weight = 100}) < regular && regular < stem_of(BOLD) &&
              stem_of(BOLD) < black);
    cr_expect_eq(stem_of((FontStyle){.weight = 400}), regular);
    cr_expect_gt(choose("m", BOLD).advance, choose("m", FONT_UNSTYLED).advance);
}

Test(style, what_a_family_lacks_is_imitated) {
    add_family(copy_of_built_in());
    double stem = stem_of(FONT_UNSTYLED), height = 1556.0 / 2048;
    cr_expect_float_eq(stem_of(BOLD), stem + 1.0 / 24, 1e-3);
    cr_expect_float_eq(stem_of(ITALIC), stem + height / 4, 1e-9);
}

static double width_of(const char *text, double letter_spacing) {
    return set(text, (TextDesc){.letter_spacing = letter_spacing})->lines.items[0].width;
}

Test(style, letter_spacing_follows_each_cluster_and_parts_no_joined_letters) {
    cr_expect_float_eq(width_of("x\u0301\u0323 b", 5), width_of("x\u0301\u0323 b", 0) + 15, 1e-9);
    cr_expect_eq(set("fi", (TextDesc){0})->glyphs.count, 1);
    cr_expect_eq(set("fi", (TextDesc){.letter_spacing = 1})->glyphs.count, 2);
    cr_expect_eq(width_of("محمد", 5), width_of("محمد", 0));
}

static bool is_cut(const TextBlock *block) {
    bool found = false;
    ARRAY_EACH(glyph, &block->glyphs) {
        found |= glyph->code == 0x2026;
    }
    return found;
}

Test(style, the_last_allowed_line_ends_in_an_ellipsis_only_if_something_is_lost) {
    const TextBlock *block = set("a\nb\nc", (TextDesc){.max_lines = 2});
    cr_expect(block->lines.count == 2 && block->lines.items[1].width == width_of("b…", 0));
    cr_expect_eq(set("\nb", (TextDesc){.max_lines = 1})->lines.items[0].width, width_of("…", 0));
    cr_expect_not(is_cut(set("a\nb \n\n", (TextDesc){.max_lines = 2})));

    double room = width_of("one two", 0);
    block = set("one two one two one", (TextDesc){.wrap_width = room, .max_lines = 2});
    cr_expect(block->lines.count == 2 && is_cut(block) && block->lines.items[1].width <= room);
    cr_expect_not(is_cut(set("one two one two", (TextDesc){.wrap_width = room, .max_lines = 2})));
}

Test(style, a_text_shrinks_to_the_largest_whole_size_that_is_uncut) {
    const char *text = "Grace Brewster Murray Hopper";
    for (int room = 40; room < 500; room += 23) {
        const TextDesc limits[] = {{.max_width = room, .padding = {3, 0}, .letter_spacing = 1},
                                   {.wrap_width = room, .max_lines = 2}};
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            TextDesc want = limits[i], asked = limits[i];
            for (want.font_size = 30; want.font_size > 8 && is_cut(set(text, want));) {
                want.font_size--;
            }
            asked.font_size = 30;
            asked.min_font_size = 8;
            const TextBlock *got = set(text, asked), *plain = set(text, want);
            cr_expect_eq(got->font_size, want.font_size, "in %d pixels", room);
            cr_expect(got->size.width == plain->size.width && got->size.width <= room &&
                      got->size.height == plain->size.height && is_cut(got) == is_cut(plain));
        }
    }
}
