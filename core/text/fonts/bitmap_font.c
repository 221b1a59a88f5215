// HarfBuzz shapes a bitmap font like any other, through callbacks. Glyph n is character n - 1, and
// the one after the last is the ellipsis made of full stops.
#include "core/text/fonts/bitmap_font.h"

#include "core/base/memory.h"
#include "core/text/fonts/face.h"

enum { ELLIPSIS = 0x2026 };

static const BitmapChar *find_char(const BitmapFont *bitmap, uint32_t code) {
    uint32_t at = 0;
    LOWER_BOUND(at, bitmap->char_count, i, bitmap->chars[i].code < code);
    return at < bitmap->char_count && bitmap->chars[at].code == code ? &bitmap->chars[at] : NULL;
}

// The character that a glyph shows, and how many times over. NULL for glyph 0.
static const BitmapChar *char_of(const BitmapFont *bitmap, uint32_t id, int *times) {
    *times = id > bitmap->char_count ? GLYPH_QUADS_MAX : 1;
    return id > bitmap->char_count ? find_char(bitmap, '.') : id ? &bitmap->chars[id - 1] : NULL;
}

static hb_bool_t get_glyph(hb_font_t *shaper, void *data, hb_codepoint_t code, hb_codepoint_t *id,
                           void *user) {
    (void)shaper, (void)user;
    const BitmapFont *bitmap = data;
    const BitmapChar *found = find_char(bitmap, code);
    *id = found ? (uint32_t)(found - bitmap->chars) + 1 : 0;
    if (!found && code == ELLIPSIS && find_char(bitmap, '.')) {
        *id = bitmap->char_count + 1;
    }
    return *id != 0;
}

static hb_position_t get_advance(hb_font_t *shaper, void *data, hb_codepoint_t id, void *user) {
    (void)shaper, (void)user;
    int times = 0;
    const BitmapChar *shown = char_of(data, id, &times);
    return shown ? shown->advance * times : 0;
}

static hb_position_t get_kerning(hb_font_t *shaper, void *data, hb_codepoint_t first_id,
                                 hb_codepoint_t second_id, void *user) {
    (void)shaper, (void)user;
    const BitmapFont *bitmap = data;
    int times = 0;
    const BitmapChar *first = char_of(bitmap, first_id, &times);
    const BitmapChar *second = char_of(bitmap, second_id, &times);
    if (!first || !second) {
        return 0;
    }
    const KerningPair *pairs = bitmap->pairs;
    uint32_t at = 0;
    LOWER_BOUND(at, bitmap->pair_count, i,
                pairs[i].first < first->code ||
                    (pairs[i].first == first->code && pairs[i].second < second->code));
    bool is_listed = at < bitmap->pair_count && pairs[at].first == first->code &&
                     pairs[at].second == second->code;
    return is_listed ? pairs[at].amount : 0;
}

// NULL when memory runs out.
static hb_font_t *create_shaper(const BitmapFont *bitmap) {
    hb_font_funcs_t *funcs = hb_font_funcs_create();
    hb_font_funcs_set_nominal_glyph_func(funcs, get_glyph, NULL, NULL);
    hb_font_funcs_set_glyph_h_advance_func(funcs, get_advance, NULL, NULL);
    hb_font_funcs_set_glyph_h_kerning_func(funcs, get_kerning, NULL, NULL);
    hb_face_t *face = hb_face_create(hb_blob_get_empty(), 0);
    hb_font_t *shaper = hb_font_create(face);
    hb_font_set_funcs(shaper, funcs, (void *)bitmap, NULL);
    hb_font_set_scale(shaper, bitmap->size, bitmap->size);
    hb_font_make_immutable(shaper);
    bool ok = funcs != hb_font_funcs_get_empty() && face != hb_face_get_empty() &&
              shaper != hb_font_get_empty();
    hb_face_destroy(face);
    hb_font_funcs_destroy(funcs);
    if (!ok) {
        hb_font_destroy(shaper);
    }
    return ok ? shaper : NULL;
}

Font *font_open_bitmap(const BitmapFont *bitmap, Error *err) {
    Font *font = MEM_NEW(Font);
    hb_font_t *shaper = font ? create_shaper(bitmap) : NULL;
    if (!shaper) {
        mem_free(font);
        error_no_memory(err);
        return NULL;
    }
    *font = (Font){.key = bitmap->key,
                   .shaper = shaper,
                   .bitmap = bitmap,
                   .units = bitmap->size,
                   .lightest = WEIGHT_NORMAL,
                   .heaviest = WEIGHT_NORMAL,
                   .has_upright = true,
                   .has_colors = true};
    return font;
}

int bitmap_font_quads(const BitmapFont *bitmap, uint32_t id, Quad quads[GLYPH_QUADS_MAX]) {
    int times = 0;
    const BitmapChar *shown = char_of(bitmap, id, &times);
    if (!shown || !shown->quad.image) {
        return 0;
    }
    for (int i = 0; i < times; i++) {
        quads[i] = shown->quad;
        quads[i].box.x += i * shown->advance;
    }
    return times;
}
