#include "core/base/embedded.h"
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/text/face.h"

#include FT_MODULE_H
#include <hb-ot.h>

extern const EmbeddedFile BUILT_IN_FONTS[];

enum { TAG_SIZE = 4, DIRECTORY_SIZE = 12, RECORD_SIZE = 16 };

static bool begins_with(const void *bytes, size_t size, const char *tag) {
    return size >= TAG_SIZE && memcmp(bytes, tag, TAG_SIZE) == 0;
}

static bool is_web_font(const void *bytes, size_t size) {
    return begins_with(bytes, size, "wOFF") || begins_with(bytes, size, "wOF2");
}

bool font_is_known_format(const void *bytes, size_t size) {
    return begins_with(bytes, size, "\0\1\0\0") || begins_with(bytes, size, "OTTO") ||
           begins_with(bytes, size, "true") || begins_with(bytes, size, "ttcf") ||
           is_web_font(bytes, size);
}

// The big-endian number of `width` bytes at `at`. What lies past the end reads as zeroes.
static uint64_t number_at(const uint8_t *bytes, size_t size, uint64_t at, int width) {
    uint64_t number = 0;
    for (uint64_t i = at; i < at + (uint64_t)width; i++) {
        number = number << 8 | (i < size ? bytes[i] : 0);
    }
    return number;
}

// Refuses what both libraries would open, only to draw nothing from it.
static bool check_tables(const uint8_t *bytes, size_t size, Error *err) {
    if (is_web_font(bytes, size)) {
        return error_set(err, ERROR_FILE, "this is a WOFF font; use its TTF or OTF form");
    }
    if (!font_is_known_format(bytes, size)) {
        return error_set(err, ERROR_FILE, "this is not a TTF or OTF font");
    }
    uint64_t directory = begins_with(bytes, size, "ttcf") ? number_at(bytes, size, 12, 4) : 0;
    uint64_t count = number_at(bytes, size, directory + 4, 2);
    bool whole = directory + DIRECTORY_SIZE + count * RECORD_SIZE <= size;
    for (uint64_t i = 0; whole && i < count; i++) {
        uint64_t record = directory + DIRECTORY_SIZE + i * RECORD_SIZE;
        uint64_t table = number_at(bytes, size, record + 8, 4);
        whole = table + number_at(bytes, size, record + 12, 4) <= size;
        if (whole && begins_with(bytes + record, RECORD_SIZE, "COLR") &&
            number_at(bytes, size, table, 2) > 0 && number_at(bytes, size, table + 2, 2) == 0) {
            return error_set(err, ERROR_FILE,
                             "the font's colours are COLRv1 gradients, which are not supported; "
                             "use its CBDT, sbix or COLRv0 form");
        }
    }
    return whole || error_set(err, ERROR_FILE, "the font file ends early");
}

static void *freetype_resize(FT_Memory memory, long old_size, long size, void *block) {
    (void)old_size;
    void *resized = block ? mem_resize(block, (size_t)size) : mem_alloc((size_t)size);
    ((GlyphReader *)memory->user)->starved |= !resized;
    return resized;
}

static void *freetype_alloc(FT_Memory memory, long size) {
    return freetype_resize(memory, 0, size, NULL);
}

static void freetype_free(FT_Memory memory, void *block) {
    (void)memory;
    mem_free(block);
}

// Colour bitmaps are always read at their largest, and reduced by us.
static FT_Error select_largest_strike(FT_Face face) {
    int largest = 0;
    for (int i = 1; i < face->num_fixed_sizes; i++) {
        if (face->available_sizes[i].y_ppem > face->available_sizes[largest].y_ppem) {
            largest = i;
        }
    }
    return FT_Select_Size(face, largest);
}

static bool reader_open(GlyphReader *reader, const uint8_t *bytes, size_t size, Error *err) {
    pthread_mutex_init(&reader->lock, NULL);
    reader->memory = (struct FT_MemoryRec_){reader, freetype_alloc, freetype_free, freetype_resize};
    if (FT_New_Library(&reader->memory, &reader->library)) {
        return error_no_memory(err);
    }
    FT_Add_Default_Modules(reader->library);
    if (reader->starved) {
        return error_no_memory(err);
    }
    FT_Error failure = FT_New_Memory_Face(reader->library, bytes, (FT_Long)size, 0, &reader->face);
    bool has_bitmaps = !failure && FT_HAS_COLOR(reader->face) && FT_HAS_FIXED_SIZES(reader->face);
    if (has_bitmaps) {
        failure = select_largest_strike(reader->face);
    }
    if (reader->starved) {
        return error_no_memory(err);
    }
    if (failure) {
        return error_set(err, ERROR_FILE, "the font is damaged (FreeType error %d)", failure);
    }
    return has_bitmaps || FT_IS_SCALABLE(reader->face) ||
           error_set(err, ERROR_FILE, "the font has neither outlines nor colour bitmaps");
}

static bool shaper_open(Font *font, const uint8_t *bytes, size_t size, Error *err) {
    hb_blob_t *blob =
        hb_blob_create((const char *)bytes, (unsigned)size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    font->shaper = hb_font_create(face);
    font->units = hb_face_get_upem(face);
    bool has_glyphs = hb_face_get_glyph_count(face) > 0;
    font->has_layers = hb_ot_color_has_layers(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    hb_font_make_immutable(font->shaper);

    hb_font_extents_t extents = {0};
    hb_font_get_h_extents(font->shaper, &extents);
    font->ascent = maths_clamp(extents.ascender / font->units, 0.5, 4);
    font->descent = maths_clamp(-extents.descender / font->units, 0, 4);
    font->is_emoji = FT_HAS_COLOR(font->reader->face) && !font_has(font, 'a');
    return has_glyphs || error_set(err, ERROR_FILE, "the font is damaged: it has no glyphs");
}

// Borrows `bytes`.
static Font *open_bytes(const uint8_t *bytes, size_t size, Error *err) {
    if (!check_tables(bytes, size, err)) {
        return NULL;
    }
    Font *font = MEM_NEW(Font);
    if (!font || !(font->reader = MEM_NEW(GlyphReader))) {
        mem_free(font);
        error_no_memory(err);
        return NULL;
    }
    font->key = hash_bytes(bytes, size);
    if (!reader_open(font->reader, bytes, size, err) || !shaper_open(font, bytes, size, err)) {
        font_close(font);
        return NULL;
    }
    return font;
}

Font *font_open(Blob *file, Error *err) {
    Font *font = open_bytes(file->bytes, file->size, err);
    if (font) {
        font->file = blob_retain(file);
    }
    return font;
}

Font *font_open_built_in(Error *err) {
    return open_bytes(BUILT_IN_FONTS[0].bytes, BUILT_IN_FONTS[0].size, err);
}

void font_close(Font *font) {
    if (!font) {
        return;
    }
    hb_font_destroy(font->shaper);
    FT_Done_Library(font->reader->library);
    pthread_mutex_destroy(&font->reader->lock);
    mem_free(font->reader);
    blob_release(font->file);
    mem_free(font);
}

uint64_t font_key(const Font *font) {
    return font->key;
}
