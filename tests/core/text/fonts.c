#include "tests/core/text/fonts.h"

#include "api/files/folder.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/system/embedded.h"

#include <criterion/criterion.h>

extern const EmbeddedFile BUILT_IN_FONTS[];

TextCache *cache;
FontStack stack;
static Font *fallbacks[4];

void fonts_set_up(void) {
    Error err;
    cache = text_cache_create(TEXT_CACHE_BYTES);
    fallbacks[0] = font_open_built_in(&err);
    stack = (FontStack){.fallbacks = fallbacks, .fallback_count = 1};
}

void fonts_tear_down(void) {
    for (uint32_t i = 0; i < font_stack_count(&stack); i++) {
        font_close((Font *)font_stack_at(&stack, i));
    }
    text_cache_destroy(cache);
}

Blob *read_font(const char *path) {
    Error err;
    Blob *file = folder_read("/", true, path, &LIMITS_DEFAULT, &err);
    cr_assert(file, "%s: %s", path, err.message);
    return file;
}

static Font *open_font(Blob *file) {
    Error err;
    Font *font = font_open(file, &err);
    cr_assert(font, "%s", err.message);
    blob_release(file);
    return font;
}

void add_fallback(Blob *file) {
    fallbacks[stack.fallback_count++] = open_font(file);
}

void add_family(Blob *file) {
    stack.family[stack.family_count++] = open_font(file);
}

Blob *copy_of_built_in(void) {
    return blob_copy(BUILT_IN_FONTS[0].bytes, BUILT_IN_FONTS[0].size);
}

uint8_t *table_record(const Blob *font, const char *tag) {
    uint8_t *record = font->bytes + 12;
    while (memcmp(record, tag, 4) != 0) {
        record += 16;
    }
    return record;
}

static size_t word_at(const uint8_t *at) {
    return (size_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

uint8_t *table_bytes(const Blob *font, const char *tag, size_t *size) {
    const uint8_t *record = table_record(font, tag);
    *size = word_at(record + 12);
    return font->bytes + word_at(record + 8);
}

static void replace_table(Blob *font, const char *old, const char *tag, const uint32_t *shorts,
                          size_t count) {
    size_t size;
    uint8_t *bytes = table_bytes(font, old, &size);
    cr_assert_leq(count * 2, size);
    for (size_t i = 0; i < count; i++) {
        bytes[2 * i] = (uint8_t)(shorts[i] >> 8);
        bytes[2 * i + 1] = (uint8_t)shorts[i];
    }
    memcpy(table_record(font, old), tag, 4);
}

Blob *coloured_font(int colr_version) {
    const uint32_t colr[] = {
        colr_version,
        colr_version == 0,
        0,
        14,
        0,
        20,
        2, // Counts and offsets.
        glyph_of("A"),
        0,
        2, // The glyph, and its layers:
        glyph_of("I"),
        0,
        glyph_of("_"),
        0xFFFF,
    };
    const uint32_t cpal[] = {0, 1, 1, 1, 0, 14, 0, 0x0000, 0xFFFF}; // One colour, as BGRA.
    Blob *font = copy_of_built_in();
    replace_table(font, "FFTM", "COLR", colr, COUNT_OF(colr));
    replace_table(font, "GDEF", "CPAL", cpal, COUNT_OF(cpal));
    return font;
}

Blob *svg_font(void) {
    const uint32_t svg[] = {
        0,      0, 10,     0, 0,        // The version, and where the list is.
        1,      0, 0xFFFF, 0, 14, 0, 2, // One picture: its glyphs, its place and its size,
        0x3C3E,                         // and its text.
    };
    Blob *font = copy_of_built_in();
    replace_table(font, "MATH", "SVG ", svg, COUNT_OF(svg));
    return font;
}

void erase_outline(Blob *font, const char *character) {
    size_t size;
    size_t offset = word_at(table_bytes(font, "loca", &size) + 4 * (size_t)glyph_of(character));
    memset(table_bytes(font, "glyf", &size) + offset, 0, 2); // The number of contours.
}

TextDesc describe(const char *text, TextDesc desc) {
    desc.text = text;
    desc.size = strlen(text);
    desc.hash = hash_bytes(text, desc.size);
    desc.fonts = stack;
    desc.font_size = desc.font_size ? desc.font_size : 20;
    return desc;
}

const TextBlock *set(const char *text, TextDesc desc) {
    desc = describe(text, desc);
    TextBlock *block = text_block_get(cache, &desc);
    cr_assert(block);
    cr_assert_gt(block->cached.references, 1, "the cache keeps it for the test");
    cached_release(&block->cached);
    return block;
}

uint32_t glyph_of(const char *character) {
    const TextBlock *block = set(character, (TextDesc){0});
    cr_assert_eq(block->glyphs.count, 1, "%s", character);
    return block->glyphs.items[0].id;
}
