#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/system/embedded.h"
#include "core/text/fonts/face.h"

extern const EmbeddedFile BUILT_IN_FONTS[];

// How many of its characters are tried before a font is taken to have only SVG pictures.
enum { SVG_TRIES = 256 };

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

static bool has_bitmaps(FT_Face face) {
    return FT_HAS_COLOR(face) && FT_HAS_FIXED_SIZES(face);
}

static bool reader_check(const GlyphReader *reader, FT_Error failure, Error *err) {
    if (reader->freetype.starved) {
        return error_no_memory(err);
    }
    return !failure ||
           error_set(err, ERROR_FILE, "the font is damaged (FreeType error %d)", failure);
}

static bool reader_open(Font *font, const uint8_t *bytes, size_t size, Error *err) {
    GlyphReader *reader = font->reader;
    pthread_mutex_init(&reader->lock, NULL);
    if (!freetype_start(&reader->freetype, err)) {
        return false;
    }
    FT_Error failure =
        FT_New_Memory_Face(reader->freetype.library, bytes, (FT_Long)size, 0, &reader->face);
    if (!failure && has_bitmaps(reader->face)) {
        failure = select_largest_strike(reader->face);
    }
    return reader_check(reader, failure, err);
}

static bool shaper_open(Font *font, const uint8_t *bytes, size_t size, Error *err) {
    hb_blob_t *blob =
        hb_blob_create((const char *)bytes, (unsigned)size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    font->shaper = hb_font_create(face);
    font->units = hb_face_get_upem(face);
    font->has_layers = hb_ot_color_has_layers(face);
    font->has_svg = hb_ot_color_has_svg(face);
    bool has_glyphs = hb_face_get_glyph_count(face) > 0;
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return has_glyphs || error_set(err, ERROR_FILE, "the font is damaged: it has no glyphs");
}

static bool choose_regular(Font *font, Error *err) {
    font_describe_styles(font);
    return reader_check(font->reader, font_select_instance(font, FONT_UNSTYLED), err);
}

// Whether a glyph has an outline, layers or a bitmap.
static bool has_ink(const Font *font, uint32_t id) {
    FT_Face face = font->reader->face;
    return has_bitmaps(face) ||
           hb_ot_color_glyph_get_layers(hb_font_get_face(font->shaper), id, 0, NULL, NULL) > 0 ||
           (FT_IS_SCALABLE(face) && FT_Load_Glyph(face, id, FT_LOAD_NO_SCALE) == 0 &&
            face->glyph->outline.n_points > 2);
}

static bool has_only_svg(const Font *font) {
    FT_Face face = font->reader->face;
    FT_UInt id = 0;
    FT_ULong code = FT_Get_First_Char(face, &id);
    for (int i = 0; id && i < SVG_TRIES; i++, code = FT_Get_Next_Char(face, code, &id)) {
        if (has_ink(font, id)) {
            return false;
        }
    }
    return true;
}

static bool check_glyphs(const Font *font, Error *err) {
    FT_Face face = font->reader->face;
    if (font->has_svg && has_only_svg(font)) {
        return reader_check(font->reader, 0, err) &&
               error_set(
                   err, ERROR_FILE,
                   "the font's glyphs are only SVG pictures, which are not supported; " SVG_ADVICE);
    }
    return has_bitmaps(face) || FT_IS_SCALABLE(face) ||
           error_set(err, ERROR_FILE, "the font has neither outlines nor colour bitmaps");
}

static void measure(Font *font) {
    hb_font_extents_t extents = {0};
    hb_font_get_h_extents(font->shaper, &extents);
    font->ascent = maths_clamp(extents.ascender / font->units, 0.5, 4);
    font->descent = maths_clamp(-extents.descender / font->units, 0, 4);
    font->has_colors = font->has_layers || has_bitmaps(font->reader->face);
    font->is_emoji = FT_HAS_COLOR(font->reader->face) && !font_has(font, 'a');
}

// `bytes` belong to `file`, or else to the program.
static Font *open_bytes(Blob *file, const uint8_t *bytes, size_t size, Error *err) {
    if (!font_file_check(bytes, size, err)) {
        return NULL;
    }
    Font *font = MEM_NEW(Font);
    if (!font || !(font->reader = MEM_NEW(GlyphReader))) {
        mem_free(font);
        error_no_memory(err);
        return NULL;
    }
    font->file = file ? blob_retain(file) : NULL;
    font->key = hash_bytes(bytes, size);
    if (!reader_open(font, bytes, size, err) || !shaper_open(font, bytes, size, err) ||
        !choose_regular(font, err) || !check_glyphs(font, err)) {
        font_close(font);
        return NULL;
    }
    hb_font_make_immutable(font->shaper);
    measure(font);
    return font;
}

Font *font_open(Blob *file, Error *err) {
    return open_bytes(file, file->bytes, file->size, err);
}

Font *font_open_built_in(Error *err) {
    Font *font = open_bytes(NULL, BUILT_IN_FONTS[0].bytes, BUILT_IN_FONTS[0].size, err);
    if (!font ||
        !(font->bold = open_bytes(NULL, BUILT_IN_FONTS[1].bytes, BUILT_IN_FONTS[1].size, err))) {
        font_close(font);
        return NULL;
    }
    return font;
}

void font_close(Font *font) {
    if (!font) {
        return;
    }
    font_close(font->bold);
    hb_font_destroy(font->shaper);
    if (font->reader) {
        freetype_stop(&font->reader->freetype);
        pthread_mutex_destroy(&font->reader->lock);
        mem_free(font->reader);
    }
    blob_release(font->file);
    mem_free(font);
}

double font_own_size(const Font *font) {
    return font->bitmap ? font->bitmap->size : 0;
}

uint64_t font_key(const Font *font) {
    return font->key;
}

bool font_has_svg_for(const Font *font, uint32_t glyph_id) {
    hb_blob_t *picture = hb_ot_color_glyph_reference_svg(hb_font_get_face(font->shaper), glyph_id);
    bool has_picture = hb_blob_get_length(picture) > 0;
    hb_blob_destroy(picture);
    return has_picture;
}
