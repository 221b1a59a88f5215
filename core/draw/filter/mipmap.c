#include "core/draw/filter/mipmap.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/draw/filter/deferred.h"
#include "core/draw/filter/footprint.h"

#include <pthread.h>
#include <string.h>

static const double TEXELS_PER_PIXEL = 1.5;
// A level's box is this much of a pixel, since sampling the level spreads it a little more.
static const double BOX_PER_PIXEL = 0.9;

// The step of the level that serves `step`.
static double nearest_rung(double step) {
    if (step <= STEP_FULLY_FILTERED) {
        return ceil(step * 16) / 16;
    }
    int exponent;
    double fraction = frexp(maths_min(step, 0x1p30), &exponent);
    return ldexp(floor(fraction * 8 + 0.5) / 8, exponent);
}

Reduction reduction_for(int count, int period, double step, bool is_aligned) {
    int whole = period ? period : count;
    if (!step_needs_filter(step)) {
        return (Reduction){count, period, whole, 1};
    }
    // Where each pixel holds a whole number of texels, the level is the very pixels.
    int texels = (int)(maths_min(step, whole) + 0.5);
    if (is_aligned && fabs(step - texels) < 0x1p-20 && whole % texels == 0) {
        return (Reduction){count, period, whole / texels, (float)texels};
    }
    double rung = nearest_rung(step);
    int size = rung < STEP_FULLY_FILTERED ? whole : (int)ceil(whole * TEXELS_PER_PIXEL / rung);
    double width = maths_min(filter_width(rung, rung * BOX_PER_PIXEL), whole);
    return (Reduction){count, period, size, (float)width};
}

// Making a level

// How many texels the level has. A pattern's gap is left out, as it is of the frame.
static int reduced_count(Reduction reduction) {
    if (!reduction_lead(reduction)) {
        return reduction.size;
    }
    int inked = (int)ceil((double)reduction.count * reduction.size / reduction.period);
    return maths_min_int(maths_min_int(inked + 2, reduction.size), INT16_MAX);
}

// The texels that a level is made from: the frame's own, or those of its image's preview.
typedef struct Origin {
    const Pixel *pixels;
    int stride, width, height;
    int factor, lead_x, lead_y; // As in a Preview.
} Origin;

// Whether the level has no more texels along this axis than the preview, and covers all of it.
static bool preview_serves(const Preview *preview, Reduction reduction, int length) {
    return reduction.count == length && !reduction.period &&
           reduction.size * preview->factor <= length + preview->factor - 1;
}

// False when memory runs out. The choice depends on `desc` alone, not on what has been decoded.
static bool find_origin(const Image *image, const LevelDesc *desc, Origin *origin) {
    const Preview *preview = deferred_preview(image);
    if (preview && preview_serves(preview, desc->u, image->width) &&
        preview_serves(preview, desc->v, image->height)) {
        const Image *small = preview->image;
        *origin = (Origin){small->pixels,   small->width,    small->width,   small->height,
                           preview->factor, preview->lead_x, preview->lead_y};
        return true;
    }
    if (!deferred_fill(image)) {
        return false;
    }
    *origin = (Origin){image->pixels + (size_t)desc->y * image->width + desc->x, image->width,
                       desc->u.count, desc->v.count, .factor = 1};
    return true;
}

// Among `count` texels, each of which stands for `factor` of the frame's, after `lead` spare ones.
static Footprint footprint_of(Reduction reduction, int texel, int count, int factor, int lead) {
    double whole = reduction.period ? reduction.period : reduction.count;
    double centre = (texel - reduction_lead(reduction) + 0.5) * whole / reduction.size;
    return footprint_around((centre + lead) / factor, (double)reduction.width / factor, count,
                            reduction.period);
}

typedef int32_t Sums __attribute__((vector_size(16)));
typedef float Channels __attribute__((vector_size(16)));

// A product fits 16 bits, and a whole number of blocks needs no loop for the rest. That lets
// compilers make this good vector code on any CPU.
static void add_row(int32_t *restrict sums, const uint8_t *restrict channels, size_t count,
                    uint16_t weight) {
    size_t blocks_end = count & ~(size_t)15;
    for (size_t i = 0; i < blocks_end; i++) {
        sums[i] += (uint16_t)(channels[i] * weight);
    }
    for (size_t i = blocks_end; i < count; i++) {
        sums[i] += (uint16_t)(channels[i] * weight);
    }
}

static void sum_down(int32_t *sums, const Origin *origin, Footprint down) {
    size_t channels = (size_t)origin->width * sizeof(Pixel);
    memset(sums, 0, channels * sizeof *sums);
    for (const Stretch *part = down.inked; part != down.inked + 2; part++) {
        for (int y = part->from / TEXEL_ONE; y * TEXEL_ONE < part->to; y++) {
            const Pixel *row = origin->pixels + (size_t)y * origin->stride;
            add_row(sums, (const uint8_t *)row, channels, (uint16_t)stretch_share(*part, y, 1));
        }
    }
}

// What a column of the level takes from one column of its origin.
typedef struct Share {
    int column;
    float weight;
} Share;

// The same for every row of a level.
typedef struct Across {
    ARRAY(Share) shares;
    struct AcrossColumn {
        uint32_t end; // Of its shares.
        float length;
    } * columns;
} Across;

static bool plan_across(Across *across, const Origin *origin, Reduction reduction, int width) {
    bool ok = (across->columns = mem_alloc((size_t)width * sizeof *across->columns));
    for (int i = 0; ok && i < width; i++) {
        Footprint footprint =
            footprint_of(reduction, i, origin->width, origin->factor, origin->lead_x);
        for (const Stretch *part = footprint.inked; part != footprint.inked + 2; part++) {
            for (int x = part->from / TEXEL_ONE; ok && x * TEXEL_ONE < part->to; x++) {
                Share share = {x, (float)stretch_share(*part, x, 1)};
                ok = ARRAY_PUSH(&across->shares, share);
            }
        }
        across->columns[i].end = across->shares.count;
        across->columns[i].length = (float)footprint.length;
    }
    return ok;
}

static Pixel pixel_of(Channels mean) {
    typedef uint64_t Pairs __attribute__((vector_size(16)));
    Pairs pairs = (Pairs) __builtin_convertvector(mean + 0.5F, Sums);
    pairs |= pairs >> 24;
    return (Pixel)(pairs[0] | pairs[1] << 16);
}

// `height` is that of the footprint which made the sums.
static void average_across(Pixel *restrict out, int width, const int32_t *sums,
                           const Across *across, int height) {
    const Share *shares = across->shares.items;
    for (uint32_t x = 0, at = 0; x < (uint32_t)width; x++) {
        Channels total = {0};
        for (; at < across->columns[x].end; at++) {
            Sums column;
            memcpy(&column, sums + (size_t)shares[at].column * 4, sizeof column);
            total += __builtin_convertvector(column, Channels) * shares[at].weight;
        }
        out[x] = pixel_of(total / (across->columns[x].length * (float)height));
    }
}

static Image *make_level(const Image *image, const LevelDesc *desc) {
    Origin origin;
    if (!find_origin(image, desc, &origin)) {
        return NULL;
    }
    Image *level = image_create(reduced_count(desc->u), reduced_count(desc->v));
    int32_t *sums = mem_alloc((size_t)origin.width * sizeof(Sums));
    Across across = {0};
    if (level && sums && plan_across(&across, &origin, desc->u, level->width)) {
        for (int y = 0; y < level->height; y++) {
            Footprint down = footprint_of(desc->v, y, origin.height, origin.factor, origin.lead_y);
            sum_down(sums, &origin, down);
            average_across(level->pixels + (size_t)y * level->width, level->width, sums, &across,
                           down.length);
        }
        level->key = mipmap_key(image, desc);
        level->opaque =
            image_opaque_rows(level, (IntRect){0, 0, level->width, level->height}) == level->height;
    } else {
        image_release(level);
        level = NULL;
    }
    ARRAY_FREE(&across.shares);
    mem_free(across.columns);
    mem_free(sums);
    return level;
}

// Remembering levels

enum {
    LEVEL_OVERHEAD = 256,   // Bytes, besides its pixels.
    LEAST_BYTES = 64 << 10, // Allowed to the levels of even the smallest image.
    // The levels for every scale that is the same along both axes take about five times the image.
    // With room for fewer, a frame that shows it at many sizes would make them all again.
    ALLOWED_COPIES = 6,
};

typedef struct Kept {
    LruEntry entry; // First, so that it can be cast to its Kept.
    Image *level;
} Kept;

// Guards every image's `mipmap`. A draw list asks once for each level, and none is made under it.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t pixels_of(const Image *image) {
    return (size_t)image->width * (size_t)image->height;
}

uint64_t mipmap_key(const Image *image, const LevelDesc *desc) {
    return hash_mix(image->key, hash_bytes(desc, sizeof *desc));
}

static void shrink_to(Lru *mipmap, size_t bytes) {
    for (Kept *oldest; (oldest = (Kept *)lru_evict(mipmap, bytes));) {
        image_release(oldest->level);
        mem_free(oldest);
    }
}

void mipmap_free(Image *image) {
    shrink_to(&image->mipmap, 0);
    lru_free(&image->mipmap);
}

// Does nothing if memory is short, or another thread has made the level meanwhile.
static void remember(Image *image, Image *level) {
    LruEntry entry = {{{level->key}}, .bytes = pixels_of(level) * sizeof(Pixel) + LEVEL_OVERHEAD};
    Kept *kept =
        lru_peek(&image->mipmap, entry.key) || !lru_reserve(&image->mipmap) ? NULL : MEM_NEW(Kept);
    if (kept) {
        *kept = (Kept){entry, image_retain(level)};
        lru_add(&image->mipmap, &kept->entry);
        shrink_to(&image->mipmap, ALLOWED_COPIES * pixels_of(image) * sizeof(Pixel) + LEAST_BYTES);
    }
}

Image *mipmap_level(const Image *image, const LevelDesc *desc) {
    LruKey key = {{mipmap_key(image, desc)}};
    pthread_mutex_lock(&lock);
    const Kept *kept = (Kept *)lru_find(&((Image *)image)->mipmap, key);
    Image *level = kept ? image_retain(kept->level) : NULL;
    pthread_mutex_unlock(&lock);
    if (level || !(level = make_level(image, desc))) {
        return level;
    }
    pthread_mutex_lock(&lock);
    remember((Image *)image, level);
    pthread_mutex_unlock(&lock);
    return level;
}
