#include "core/text/stencils.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/text/fonts/face.h"

#include <math.h>

// In canvas pixels, with the stroke. Above this an outline costs little more than its pixels do.
enum { STENCIL_EM_MAX = 112 };

typedef struct CachedStencil {
    Cached cached;
    Stencil *stencil;
} CachedStencil;

// To 1/64 of a pixel, so that texts whose transforms differ only by rounding share stencils.
static double rounded(double pixels) {
    return floor(pixels * 64 + 0.5) / 64;
}

bool strike_begin(Strike *strike, const Affine *to_pixels, GlyphStyle style) {
    Affine m = {rounded(to_pixels->a), rounded(to_pixels->b), rounded(to_pixels->c),
                .d = rounded(to_pixels->d)};
    style.detail = sqrt(maths_max(m.a * m.a + m.b * m.b, m.c * m.c + m.d * m.d));
    *strike =
        (Strike){m, style, hash_mix(hash_bytes(&m, sizeof m), hash_bytes(&style, sizeof style))};
    return style.detail >= 1 && style.detail * (1 + style.stroke) <= STENCIL_EM_MAX;
}

static void cached_stencil_destroy(Cached *cached) {
    stencil_release(((CachedStencil *)cached)->stencil);
    mem_free(cached);
}

static CachedStencil *make(const Strike *strike, const StencilDesc *desc, uint64_t key,
                           TextCache *cache, Error *err) {
    Glyph *glyph = glyph_get(cache, desc->font, desc->id, strike->style, err);
    if (!glyph) {
        return NULL;
    }
    Affine to_pixels = strike->to_pixels;
    to_pixels.e = (double)desc->phase_x / STENCIL_PHASES;
    to_pixels.f = (double)desc->phase_y / STENCIL_PHASES;
    Stencil *stencil = stencil_create(
        desc->is_edge ? &glyph->edge : &glyph->layers.items[0].outline, &to_pixels, key);
    cached_release(&glyph->cached);
    CachedStencil *made = stencil ? MEM_NEW(CachedStencil) : NULL;
    if (!made) {
        stencil_release(stencil);
        error_no_memory(err);
        return NULL;
    }
    made->stencil = stencil;
    made->cached =
        (Cached){.entry = {.key = {{key}}, .bytes = sizeof *made + stencil_bytes(stencil)},
                 .references = 1,
                 .destroy = cached_stencil_destroy};
    text_cache_add(cache, &made->cached);
    return made;
}

bool strike_find(const Strike *strike, const StencilDesc *desc, TextCache *cache, DrawList *list,
                 const Stencil **out, Error *err) {
    uint64_t variant = desc->phase_x | desc->phase_y << 8 | desc->is_edge << 16;
    uint64_t key = hash_mix(strike->key + desc->font->key, variant << 32 | desc->id);
    const Stencil *stencil = draw_list_find_stencil(list, key);
    if (!stencil && draw_list_has_room_for_stencil(list)) {
        CachedStencil *found = (CachedStencil *)text_cache_find(cache, key);
        found = found ? found : make(strike, desc, key, cache, err);
        if (!found) {
            return false;
        }
        stencil = found->stencil;
        bool is_kept = draw_list_keep_stencil(list, found->stencil);
        cached_release(&found->cached);
        if (!is_kept) {
            return error_no_memory(err);
        }
    }
    *out = stencil && !stencil->is_oversized ? stencil : NULL;
    return true;
}
