#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/text/glyph.h"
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
    expect_refusal(blob_copy("<html>", 6), "not a TTF or OTF");
    expect_refusal(blob_copy("wOF2....", 8), "WOFF");
    expect_refusal(coloured_font(1), "COLRv1");

    Blob *file = copy_of_built_in();
    const size_t sizes[] = {4, 100, file->size / 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect_refusal(blob_copy(file->bytes, sizes[i]), "ends early");
    }
    table_record(file, "head")[3] = 'e';
    expect_refusal(file, "damaged");
}

Test(font, a_damaged_glyph_is_an_error) {
    size_t size;
    Blob *file = copy_of_built_in();
    uint8_t *outlines = table_bytes(file, "glyf", &size);
    memset(outlines, 0x7F, size);
    add_family(file);
    Error err = {0};
    cr_expect_null(glyph_get(cache, stack.family[0], glyph_of("A"), (GlyphStyle){16, 0}, &err));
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
        Glyph *glyph = glyph_get(own, font, block->glyphs.items[i].id, (GlyphStyle){16, 0.1}, err);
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
    for (long count = 0; !was_spared; count++) {
        Error err = {0};
        mem_fail_after(count);
        bool ok = use_font(file, "A é\nאב 漢 wwww", &err);
        was_spared = mem_fail_after(-1);
        cr_assert(was_spared ? ok : !ok && err.code == ERROR_MEMORY, "%ld: %s", count, err.message);
        cr_assert_eq(mem_used(), before, "%ld", count);
    }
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
