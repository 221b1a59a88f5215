#include "core/render/generator.h"

#include "core/base/maths.h"
#include "core/base/memory.h"

enum {
    PALETTE_CAPACITY = 4096,
    DEFAULT_COST_NS = 20,
    PIECE_NS = 1000000,
    // A vector kernel is no quicker for fewer pixels, so a piece may take longer to have as many.
    PIECE_PIXELS_LEAST = 64,
    PIECE_NS_MOST = 13000000,
    PIECE_PIXELS_MOST = 1 << 16,
    PIECE_COLUMNS = 256,
};

// Returns whether they were all opaque.
static bool premultiply(Color *colors, size_t count) {
    Color all = COLOR_WHITE;
    for (size_t i = 0; i < count; i++) {
        all &= colors[i];
    }
    bool opaque = color_channel(all, 3) == 255;
    for (size_t i = 0; !opaque && i < count; i++) {
        colors[i] = color_premultiply(colors[i]);
    }
    return opaque;
}

bool generator_init(Generator *generator, const Generated *generated) {
    const FlipbookTexture *texture = generated->texture;
    double cost = texture->cost ? maths_max(texture->cost(&generated->params), 1) : DEFAULT_COST_NS;
    double pixels = maths_max(PIECE_NS / cost, maths_min(PIECE_NS_MOST / cost, PIECE_PIXELS_LEAST));
    *generator = (Generator){.generated = generated,
                             .cost_ns = cost,
                             .piece_pixels = (int)maths_clamp(pixels, 1, PIECE_PIXELS_MOST)};
    if (!texture->palette || !texture->index) {
        return true;
    }
    Color colors[PALETTE_CAPACITY];
    size_t count = texture->palette(&generated->params, colors, PALETTE_CAPACITY);
    if (count == 0 || count > PALETTE_CAPACITY) {
        return true;
    }
    generator->has_opaque_palette = premultiply(colors, count);
    generator->palette_count = count;
    generator->palette = mem_copy(colors, count * sizeof *colors);
    return generator->palette != NULL;
}

void generator_free(Generator *generator) {
    mem_free(generator->palette);
}

// Pieces are tiles of one size, row after row.
typedef struct Tiling {
    int width, height;
    size_t across, down;
} Tiling;

static Tiling tiling_of(const Generator *generator, IntRect area) {
    int width = maths_min_int(maths_min_int(area.width, PIECE_COLUMNS), generator->piece_pixels);
    int height = generator->piece_pixels / width;
    return (Tiling){width, height, (size_t)(area.width + width - 1) / width,
                    (size_t)(area.height + height - 1) / height};
}

size_t generator_pieces(const Generator *generator, IntRect area) {
    Tiling tiling = tiling_of(generator, area);
    return tiling.across * tiling.down;
}

// `offset` is where it starts in the pixels of `area`.
static FlipbookArea piece_of(const Generator *generator, IntRect area, size_t piece,
                             size_t *offset) {
    Tiling tiling = tiling_of(generator, area);
    int x = (int)(piece % tiling.across) * tiling.width,
        y = (int)(piece / tiling.across) * tiling.height;
    int width = maths_min_int(tiling.width, area.width - x);
    *offset = (size_t)y * area.width + x;
    return (FlipbookArea){area.x + x, area.y + y, width,
                          maths_min_int(tiling.height, area.height - y), (size_t)width};
}

// A plugin's slip must not become a read out of bounds. Signed, as every CPU has that minimum.
static uint16_t checked(uint16_t index, size_t count) {
    int16_t value = (int16_t)(index & INT16_MAX), last = (int16_t)(count - 1);
    return (uint16_t)(value < last ? value : last);
}

// Four at a time, which the compiler makes one store.
static void look_up(Pixel *restrict out, const uint16_t *indices, size_t count,
                    const Pixel *restrict palette) {
    size_t x = 0;
    for (; x + 4 <= count; x += 4) {
        for (size_t i = x; i < x + 4; i++) {
            out[i] = palette[indices[i]];
        }
    }
    for (; x < count; x++) {
        out[x] = palette[indices[x]];
    }
}

bool generator_fill(const Generator *generator, IntRect area, size_t piece, Pixel *out) {
    const Generated *generated = generator->generated;
    size_t offset;
    FlipbookArea part = piece_of(generator, area, piece, &offset);
    out += offset;
    if (!generator->palette) {
        part.stride = (size_t)area.width;
        generated->texture->fill(&generated->params, &part, out);
        bool opaque = true;
        for (int y = 0; y < part.height; y++, out += area.width) {
            opaque &= premultiply(out, (size_t)part.width);
        }
        return opaque;
    }
    uint16_t indices[PIECE_PIXELS_MOST], *row = indices;
    generated->texture->index(&generated->params, &part, indices);
    const Pixel *palette = generator->palette;
    size_t count = generator->palette_count, width = (size_t)part.width;
    for (int y = 0; y < part.height; y++, row += width, out += area.width) {
        for (size_t x = 0; x < width; x++) {
            row[x] = checked(row[x], count); // On its own, this loop becomes vectors.
        }
        look_up(out, row, width, palette);
    }
    return generator->has_opaque_palette;
}

void generator_index(const Generator *generator, IntRect area, size_t piece, uint8_t *out) {
    size_t offset;
    FlipbookArea part = piece_of(generator, area, piece, &offset);
    uint16_t indices[PIECE_PIXELS_MOST], *row = indices;
    generator->generated->texture->index(&generator->generated->params, &part, indices);
    size_t count = generator->palette_count, width = (size_t)part.width;
    out += offset;
    for (int y = 0; y < part.height; y++, row += width, out += area.width) {
        for (size_t x = 0; x < width; x++) {
            out[x] = (uint8_t)checked(row[x], count);
        }
    }
}
