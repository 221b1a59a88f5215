#include "api/problem/problem.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/text/fonts/glyph.h"
#include "tests/core/text/fonts.h"

#include <criterion/criterion.h>

TestSuite(font, .init = fonts_set_up, .fini = fonts_tear_down);

// Takes the reference.
static void expect_refusal(Blob *file, const char *words) {
    Error err = {0};
    cr_expect_null(font_open(file, &err));
    cr_expect(err.code == ERROR_FILE && strstr(err.message, words), "%s", err.message);
    blob_release(file);
}

Test(font, a_file_that_cannot_be_drawn_from_is_refused_with_the_reason) {
    expect_refusal(blob_copy("<html>", 6), "not a TTF, OTF");
    expect_refusal(blob_copy("<svg><font><font-face/>", 23), "SVG font");
    expect_refusal(blob_copy((char[36]){36, [34] = 'L', 'P'}, 36), "EOT");
    expect_refusal(coloured_font(1), "COLRv1");

    Blob *file = copy_of_built_in();
    const size_t sizes[] = {4, 100, file->size / 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect_refusal(blob_copy(file->bytes, sizes[i]), "ends early");
    }
    table_record(file, "head")[3] = 'e';
    expect_refusal(file, "damaged");
}

Test(font, a_font_that_was_sent_as_text_is_refused) {
    Blob *file = copy_of_built_in();
    Buffer spoilt = {0};
    for (size_t i = 0; i < file->size; i++) {
        buffer_add(&spoilt, "\r", file->bytes[i] == '\n');
        buffer_add(&spoilt, &file->bytes[i], 1);
    }
    blob_release(file);
    expect_refusal(blob_from_buffer(&spoilt), "line ends");
}

Test(font, a_font_whose_glyphs_are_only_svg_is_refused_by_name) {
    size_t size;
    Blob *empty = svg_font(), *absent = svg_font();
    uint8_t *offsets = table_bytes(empty, "loca", &size);
    memset(offsets, 0, size);
    expect_refusal(empty, "only SVG");
    table_record(absent, "glyf")[3] = 'g';
    expect_refusal(absent, "only SVG");
}

// How far to the right the outline of a character reaches, and its advance.
static Point styled_extent_of(const Font *font, FontStyle style, const char *character) {
    Error err;
    TextDesc desc = describe(character, (TextDesc){0});
    desc.fonts = (FontStack){.family = {font}, .family_count = 1, .style = style};
    TextBlock *block = text_block_get(cache, &desc);
    Glyph *glyph =
        glyph_get(cache, font, block->glyphs.items[0].id, (GlyphStyle){16, 0, style}, &err);
    cr_assert(glyph, "%s", err.message);
    Point extent = {0, block->lines.items[0].width};
    ARRAY_EACH(point, &glyph->layers.items[0].outline.points) {
        extent.x = point->x > extent.x ? point->x : extent.x;
    }
    cached_release(&glyph->cached);
    cached_release(&block->cached);
    return extent;
}

static Point extent_of(const Font *font, const char *character) {
    return styled_extent_of(font, FONT_UNSTYLED, character);
}

Test(font, a_variable_font_opens_at_weight_400_whatever_its_default) {
    add_family(read_font(VARIABLE_FONT));
    // The same outlines, with the first axis renumbered: the regular is 100, and the black 400.
    size_t size;
    Blob *file = read_font(VARIABLE_FONT);
    uint8_t *table = table_bytes(file, "fvar", &size);
    const uint8_t axis[] = {'w', 'g', 'h', 't', 0, 50, 0, 0, 0, 100, 0, 0, 1, 144, 0, 0};
    uint8_t *weight = memmem(table, size, "wght", 4);
    memcpy(weight, axis, sizeof axis);
    add_family(file);

    Point want = styled_extent_of(stack.family[0], (FontStyle){.weight = 1000}, "l");
    Point regular = extent_of(stack.family[0], "l");
    Point got = extent_of(stack.family[1], "l");
    cr_expect(want.x > regular.x && want.y > regular.y);
    cr_expect(got.x == want.x && got.y == want.y);
}

// Its posts are 40 units thick at its default weight of 100, and 280 at 700. Its advances are 500.
Test(font, variable_postscript_outlines_keep_advances_that_do_not_vary) {
    Error err;
    Blob *file = read_font(PROJECT_DIR "/tests/fuzz/corpus/font/posts-cff2.woff2");
    add_family(font_file_unpack(file, &LIMITS_DEFAULT, 0, &err));
    Point extent = extent_of(stack.family[0], "H");
    cr_expect_float_eq(extent.x, 0.05 + 0.16, 1e-9);
    cr_expect_float_eq(extent.y, 0.5 * 20, 1e-9);
    blob_release(file);
}

static const char *const WEB_FONTS[] = {WOFF_FONT, WOFF2_FONT};

Test(font, a_web_font_has_the_glyphs_of_its_plain_form) {
    for (size_t i = 0; i < COUNT_OF(WEB_FONTS); i++) {
        Error err;
        Blob *file = read_font(WEB_FONTS[i]),
             *plain = font_file_unpack(file, &LIMITS_DEFAULT, 0, &err);
        cr_assert(plain, "%s", err.message);
        add_family(plain);
        Point got = extent_of(stack.family[i], "ß"), want = extent_of(stack.fallbacks[0], "ß");
        cr_expect(got.x == want.x && got.y == want.y);
        blob_release(file);
    }
}

static void expect_not_unpacked(Blob *file, const Limits *limits, size_t spent, ErrorCode code,
                                const char *words) {
    Error err = {0};
    cr_expect_null(font_file_unpack(file, limits, spent, &err));
    cr_expect(err.code == code && strstr(problem_detail(&err).text, words), "%s", err.message);
}

Test(font, a_web_font_over_the_limit_is_refused_before_it_is_inflated) {
    Limits limits = LIMITS_DEFAULT;
    limits.decoded_bytes = 1 << 20;
    for (size_t i = 0; i < COUNT_OF(WEB_FONTS); i++) {
        Blob *file = read_font(WEB_FONTS[i]);
        size_t budget = mem_budget();
        mem_set_budget(mem_used() + (200 << 10)); // No room to inflate it.
        expect_not_unpacked(file, &limits, 1 << 19, ERROR_LIMIT, "max-decoded-bytes");
        expect_not_unpacked(file, &limits, 0, ERROR_MEMORY, "");
        // Its header understates the size.
        memcpy(file->bytes + 16, (uint8_t[]){0, 0, 1, 0}, 4);
        Error err = {0};
        cr_expect_null(font_file_unpack(file, &limits, 1 << 19, &err));
        cr_expect(err.code == ERROR_LIMIT || err.code == ERROR_FILE, "%s", err.message);
        mem_set_budget(budget);
        blob_release(file);
    }
}

Test(font, a_broken_web_font_is_refused_with_the_reason) {
    for (size_t i = 0; i < COUNT_OF(WEB_FONTS); i++) {
        Blob *file = read_font(WEB_FONTS[i]), *half = blob_copy(file->bytes, file->size / 2);
        expect_not_unpacked(half, &LIMITS_DEFAULT, 0, ERROR_FILE, "ends early");
        memset(file->bytes + 1000, 0xFF, file->size - 1000);
        expect_not_unpacked(file, &LIMITS_DEFAULT, 0, ERROR_FILE, "damaged");
        blob_release(half);
        blob_release(file);
    }
}

Test(font, a_damaged_glyph_is_an_error) {
    size_t size;
    Blob *file = copy_of_built_in();
    uint8_t *outlines = table_bytes(file, "glyf", &size);
    memset(outlines, 0x7F, size);
    add_family(file);
    Error err = {0};
    cr_expect_null(
        glyph_get(cache, stack.family[0], glyph_of("A"), (GlyphStyle){.detail = 16}, &err));
    cr_expect(err.code == ERROR_FILE && strstr(err.message, "damaged"), "%s", err.message);
}

// Lays out a text and loads its glyphs, with a cache of its own. False after an error.
static bool use_font(Blob *file, const char *text, Error *err) {
    TextCache *own = text_cache_create(TEXT_CACHE_BYTES);
    Font *font = own ? font_open(file, err) : NULL;
    TextDesc desc = describe(text, (TextDesc){.wrap_width = 60, .max_width = 40});
    desc.fonts = (FontStack){.family = {font}, .family_count = 1};
    TextBlock *block = font ? text_block_get(own, &desc) : NULL;
    bool ok = block || (own && !font ? false : error_no_memory(err));
    for (uint32_t i = 0; ok && block && i < block->glyphs.count; i++) {
        Glyph *glyph =
            glyph_get(own, font, block->glyphs.items[i].id, (GlyphStyle){16, .stroke = 0.1}, err);
        if ((ok = glyph != NULL)) {
            cached_release(&glyph->cached);
        }
    }
    if (block) {
        cached_release(&block->cached);
    }
    font_close(font);
    text_cache_destroy(own);
    return ok;
}

Test(font, spoiled_tables_give_a_result_or_an_error) {
    const char *tags[] = {"head", "hhea", "maxp", "cmap", "loca", "hmtx", "GSUB", "GPOS", "glyf"};
    Rng rng = {.seed = 1};
    for (int round = 0; round < 180; round++) {
        size_t size;
        Blob *file = copy_of_built_in();
        uint8_t *table = table_bytes(file, tags[round % COUNT_OF(tags)], &size);
        for (size_t i = 0; i <= size / 64; i++) {
            table[rng_below(&rng, (uint32_t)size)] = (uint8_t)rng_next(&rng);
        }
        Error err = {0};
        cr_expect(use_font(file, "Waffle é بيت", &err) || err.code == ERROR_FILE, "%s",
                  err.message);
        blob_release(file);
    }
}

Test(font, running_out_of_memory_anywhere_is_an_error_and_leaks_nothing) {
    Blob *file = coloured_font(0);
    size_t before = mem_used();
    bool was_spared = false;
    int survived = 0;
    for (long count = 0; !was_spared; count++) {
        Error err = {0};
        mem_fail_after(count);
        bool ok = use_font(file, "A é\nאב 漢 wwww", &err);
        was_spared = mem_fail_after(-1);
        cr_assert(ok || (!was_spared && err.code == ERROR_MEMORY), "%ld: %s", count, err.message);
        cr_assert_eq(mem_used(), before, "%ld", count);
        survived += ok && !was_spared;
    }
    cr_expect_leq(survived, 1, "only the cache's table may be done without");
    blob_release(file);
}

Test(font, the_cache_keeps_what_is_in_use_and_stays_within_its_bound) {
    enum { BOUND = 64 << 10 };
    TextCache *small = text_cache_create(BOUND);
    TextDesc steady = describe("steady", (TextDesc){0});
    TextBlock *first = text_block_get(small, &steady);
    size_t before = mem_used();
    for (int size = 1; size < 2000; size++) {
        TextDesc changing = describe("changing", (TextDesc){.font_size = size});
        cached_release(&text_block_get(small, &changing)->cached);
        TextBlock *again = text_block_get(small, &steady);
        cr_assert_eq(again, first);
        cached_release(&again->cached);
    }
    cr_expect_lt(mem_used() - before, BOUND * 5 / 4);
    text_cache_destroy(small);
    cr_expect_eq(first->glyphs.count, strlen("steady"), "a reference outlives the cache");
    cached_release(&first->cached);
}
