#include "core/render/generator.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"

#include <string.h>

enum {
    PALETTE_CAPACITY = 4096,
    DEFAULT_COST_NS = 20,
    PIECE_NS = 1000000,
    // A vector kernel is no quicker for fewer pixels, so a piece may take longer to have as many.
    PIECE_PIXELS_LEAST = 64,
    PIECE_NS_MOST = 13000000,
    PIECE_PIXELS_MOST = 1 << 16,
    PIECE_COLUMNS = 256,
    PIECE_BYTES_MOST = PIECE_PIXELS_MOST * sizeof(uint16_t),
    DEAR_PIXEL_NS = 1000, // Measures that may take this long are kept the first time.
};

// A piece's indices, or its measures.
typedef union PieceRoom {
    uint16_t indices[PIECE_PIXELS_MOST];
    uint32_t words[PIECE_BYTES_MOST / sizeof(uint32_t)];
} PieceRoom;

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

static bool begin_stages(Generator *generator, IntRect seen) {
    StagedJob *job = generator->job = generator->stages->begin(&generator->generated->params);
    if (!job) {
        return false;
    }
    generator->piece_pixels =
        maths_min_int(generator->piece_pixels, (int)(PIECE_BYTES_MOST / job->pixel_bytes));
    generator->keeps_measures = reuse_is_worth_keeping(
        generator->reuse, job->measures_key, (size_t)seen.width * seen.height * job->pixel_bytes);
    return true;
}

bool generator_init(Generator *generator, const Generated *generated, IntRect seen, Reuse *reuse) {
    const FlipbookTexture *texture = generated->texture;
    double cost = texture->cost ? maths_max(texture->cost(&generated->params), 1) : DEFAULT_COST_NS;
    double pixels = maths_max(PIECE_NS / cost, maths_min(PIECE_NS_MOST / cost, PIECE_PIXELS_LEAST));
    *generator = (Generator){.generated = generated,
                             .cost_ns = cost,
                             .piece_pixels = (int)maths_clamp(pixels, 1, PIECE_PIXELS_MOST),
                             .stages = texture_stages(texture),
                             .reuse = reuse};
    if (generator->stages && !begin_stages(generator, seen)) {
        return false;
    }
    if (!texture->palette || !(texture->index || generator->stages)) {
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

Progress generator_prepare(Generator *generator) {
    StagedJob *job = generator->job;
    if (!job || !job->basis_key) {
        return PROGRESS_DONE;
    }
    if (!(generator->basis = reuse_get(generator->reuse, job->basis_key, NULL))) {
        Progress progress = generator->stages->extend_basis(job, &generator->partial_basis);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        if (!(generator->basis = blob_from_buffer(&generator->partial_basis))) {
            return PROGRESS_FAILED;
        }
        reuse_put(generator->reuse, job->basis_key, generator->basis, 0, ADMIT_AS_REGULAR);
    }
    generator->stages->use_basis(job, generator->basis);
    return PROGRESS_DONE;
}

void generator_free(Generator *generator) {
    mem_free(generator->job);
    buffer_free(&generator->partial_basis);
    blob_release(generator->basis);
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

// Takes the measures from an earlier frame if it can.
static void measure(const Generator *generator, const FlipbookArea *part, PieceRoom *room) {
    const StagedJob *job = generator->job;
    if (!generator->keeps_measures && generator->cost_ns < DEAR_PIXEL_NS) {
        generator->stages->measure(job, part, room);
        return;
    }
    IntRect area = {part->x, part->y, part->width, part->height};
    uint64_t key = hash_mix(job->measures_key, hash_bytes(&area, sizeof area));
    size_t size = (size_t)area.width * area.height * job->pixel_bytes;
    Blob *kept = reuse_get(generator->reuse, key, NULL);
    if (kept) {
        memcpy(room, kept->bytes, size);
    } else {
        generator->stages->measure(job, part, room);
        if ((kept = blob_copy(room, size))) {
            reuse_put(generator->reuse, key, kept, 0,
                      generator->keeps_measures ? ADMIT_AS_REGULAR : ADMIT_AS_NEWCOMER);
        }
    }
    blob_release(kept);
}

static void make_indices(const Generator *generator, const FlipbookArea *part, PieceRoom *room) {
    if (generator->stages) {
        measure(generator, part, room);
    } else {
        generator->generated->texture->index(&generator->generated->params, part, room->indices);
    }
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
    PieceRoom room;
    out += offset;
    if (!generator->palette) {
        part.stride = (size_t)area.width;
        if (generator->stages) {
            measure(generator, &part, &room);
            generator->stages->shade(generator->job, &part, &room, out);
        } else {
            generated->texture->fill(&generated->params, &part, out);
        }
        bool opaque = true;
        for (int y = 0; y < part.height; y++, out += area.width) {
            opaque &= premultiply(out, (size_t)part.width);
        }
        return opaque;
    }
    make_indices(generator, &part, &room);
    uint16_t *row = room.indices;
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
    PieceRoom room;
    make_indices(generator, &part, &room);
    const uint16_t *row = room.indices;
    size_t count = generator->palette_count, width = (size_t)part.width;
    out += offset;
    for (int y = 0; y < part.height; y++, row += width, out += area.width) {
        for (size_t x = 0; x < width; x++) {
            out[x] = (uint8_t)checked(row[x], count);
        }
    }
}
