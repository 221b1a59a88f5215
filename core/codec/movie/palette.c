// k-means over a histogram, with some of the centres held still.
#include "core/codec/movie/palette.h"

#include "core/base/maths.h"
#include "core/base/memory.h"

#include <stdlib.h>

enum {
    FIT_MAX = 224, // What one fit may add or keep, so that the next has room for new colours.
    ROUNDS = 4,
    BINS_MAX = 1 << 15, // Enough for any picture at 5 bits a channel.
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
};

// Pixels, summed.
typedef struct Mass {
    int64_t count, sums[3];
} Mass;

// The pixels of one colour, or of several that differ only in their lowest bits.
typedef struct Bin {
    Color key, color;
    Mass mass;
    int64_t unchanged; // How many of them the previous frame has too.
    int32_t distance;  // To the nearest entry.
} Bin;

typedef struct Entry {
    Color color;
    bool is_held;
    Mass mass; // Of what is nearest to it.
} Entry;

struct Palette {
    Entry entries[PALETTE_MAX]; // In order of green whenever they are searched.
    int count;
    ARRAY(Bin) bins;
    uint16_t slots[SLOTS]; // A hash table of bins, counted from 1.
    struct {
        Color color, nearest;
    } answers[SLOTS];
};

Palette *palette_create(void) {
    return MEM_NEW(Palette);
}

void palette_destroy(Palette *palette) {
    if (palette) {
        ARRAY_FREE(&palette->bins);
        mem_free(palette);
    }
}

static uint32_t slot_of(Color color) {
    return (color * 0x9E3779B1U) >> (32 - SLOT_BITS);
}

static Color mass_centre(const Mass *mass) {
    Color color = COLOR_BLACK;
    for (int i = 0; i < 3; i++) {
        color |= (Color)((mass->sums[i] + mass->count / 2) / mass->count) << (8 * i);
    }
    return color;
}

// NULL if there is no room for another.
static Bin *bin_for(Palette *palette, Color key) {
    uint32_t slot = slot_of(key);
    for (; palette->slots[slot]; slot = (slot + 1) % SLOTS) {
        Bin *bin = &palette->bins.items[palette->slots[slot] - 1];
        if (bin->key == key) {
            return bin;
        }
    }
    if (palette->bins.count == BINS_MAX) {
        return NULL;
    }
    palette->bins.items[palette->bins.count++] = (Bin){.key = key};
    palette->slots[slot] = (uint16_t)palette->bins.count;
    return &palette->bins.items[palette->bins.count - 1];
}

// False if the bins run out.
static bool count_row(Palette *palette, const Color *row, const Color *old, int width, Color mask) {
    for (int x = 0; x < width; x++) {
        Color color = palette_flatten(row[x]);
        if (color == COLOR_CLEAR) {
            continue;
        }
        Bin *bin = bin_for(palette, color & mask);
        if (!bin) {
            return false;
        }
        bin->mass.count++;
        bin->unchanged += old && old[x] == row[x];
        for (int i = 0; i < 3; i++) {
            bin->mass.sums[i] += color_channel(color, i);
        }
    }
    return true;
}

// Starts again with a bit less of each channel whenever the bins run out.
static bool count_colors(Palette *palette, const Still *still, const Still *previous,
                         const Halt *halt, Error *err) {
    Color mask = COLOR_WHITE;
    for (uint32_t y = 0; y < still->rows.count;) {
        if (y == 0) {
            palette->bins.count = 0;
            memset(palette->slots, 0, sizeof palette->slots);
        }
        const Color *old = previous ? previous->rows.items[y] : NULL;
        if (count_row(palette, still->rows.items[y], old, still->width, mask)) {
            y++;
        } else {
            mask = (mask << 1) & 0xFEFEFEFEU;
            y = 0;
        }
        if (!halt_check(halt, err)) {
            return false;
        }
    }
    ARRAY_EACH(bin, &palette->bins) {
        bin->color = mass_centre(&bin->mass);
    }
    return true;
}

// Both orders are total, since qsort may put equal items either way round.
static int by_green(const void *a, const void *b) {
    const Entry *x = a, *y = b;
    int order = (int)color_channel(x->color, 1) - (int)color_channel(y->color, 1);
    order = order ? order : COMPARE(x->color, y->color);
    return order ? order : x->is_held - y->is_held;
}

static int heaviest_first(const void *a, const void *b) {
    int64_t x = ((const Entry *)a)->mass.count, y = ((const Entry *)b)->mass.count;
    return x != y ? COMPARE(y, x) : by_green(a, b);
}

static void sort_entries(Palette *palette, int (*order)(const void *, const void *)) {
    qsort(palette->entries, (size_t)palette->count, sizeof(Entry), order);
}

// Searches outward from the same green, until green alone is further than the best so far.
static Entry *nearest_entry(Palette *palette, Color color) {
    const Color green = 0xFF00;
    uint32_t start = 0;
    LOWER_BOUND(start, (uint32_t)maths_max_int(palette->count - 1, 0), i,
                (palette->entries[i].color & green) < (color & green));
    Entry *best = &palette->entries[start];
    int32_t least = palette_distance(best->color, color);
    for (int step = -1; step <= 1; step += 2) {
        for (int i = (int)start + step; i >= 0 && i < palette->count; i += step) {
            Entry *entry = &palette->entries[i];
            if (palette_distance(entry->color & green, color & green) >= least) {
                break;
            }
            int32_t distance = palette_distance(entry->color, color);
            best = distance < least ? entry : best;
            least = distance < least ? distance : least;
        }
    }
    return best;
}

static void forget_masses(Palette *palette) {
    for (int i = 0; i < palette->count; i++) {
        palette->entries[i].mass = (Mass){0};
    }
}

static void hold_what_still_shows(Palette *palette) {
    forget_masses(palette);
    ARRAY_EACH(bin, &palette->bins) {
        if (bin->unchanged > 0 && palette->count > 0) {
            nearest_entry(palette, bin->color)->mass.count += bin->unchanged;
        }
    }
    sort_entries(palette, heaviest_first);
    int held = 0;
    while (held < palette->count && held < FIT_MAX && palette->entries[held].mass.count > 0) {
        palette->entries[held++].is_held = true;
    }
    palette->count = held;
    sort_entries(palette, by_green);
}

// Adds an entry wherever the most is lost, until there is no room or nothing to gain.
static void seed(Palette *palette) {
    int most = palette->count + FIT_MAX < PALETTE_MAX ? palette->count + FIT_MAX : PALETTE_MAX;
    ARRAY_EACH(bin, &palette->bins) {
        bin->distance =
            palette->count == 0
                ? INT32_MAX
                : palette_distance(nearest_entry(palette, bin->color)->color, bin->color);
    }
    const Entry *newest = NULL;
    while (palette->count < most) {
        const Bin *worst = NULL;
        int64_t worst_loss = 0;
        ARRAY_EACH(bin, &palette->bins) {
            int32_t distance = newest ? palette_distance(newest->color, bin->color) : INT32_MAX;
            bin->distance = distance < bin->distance ? distance : bin->distance;
            if (bin->distance * bin->mass.count > worst_loss) {
                worst_loss = bin->distance * bin->mass.count;
                worst = bin;
            }
        }
        if (!worst) {
            break;
        }
        palette->entries[palette->count] = (Entry){.color = worst->color};
        newest = &palette->entries[palette->count++];
    }
    sort_entries(palette, by_green);
}

static void move_to_centres(Palette *palette) {
    forget_masses(palette);
    ARRAY_EACH(bin, &palette->bins) {
        Mass *mass = &nearest_entry(palette, bin->color)->mass;
        mass->count += bin->mass.count;
        for (int i = 0; i < 3; i++) {
            mass->sums[i] += bin->mass.sums[i];
        }
    }
    for (int i = 0; i < palette->count; i++) {
        Entry *entry = &palette->entries[i];
        if (!entry->is_held && entry->mass.count > 0) {
            entry->color = mass_centre(&entry->mass);
        }
    }
    sort_entries(palette, by_green);
}

bool palette_fit(Palette *palette, const Still *still, const Still *previous, const Halt *halt,
                 Error *err) {
    if (!ARRAY_RESERVE(&palette->bins, BINS_MAX)) {
        return error_no_memory(err);
    }
    if (!count_colors(palette, still, previous, halt, err)) {
        return false;
    }
    hold_what_still_shows(palette);
    seed(palette);
    for (int round = 0; round < ROUNDS; round++) {
        move_to_centres(palette);
    }
    memset(palette->answers, 0, sizeof palette->answers);
    return true;
}

Color palette_nearest(Palette *palette, Color color) {
    uint32_t slot = slot_of(color);
    if (palette->answers[slot].color != color) {
        palette->answers[slot].color = color;
        palette->answers[slot].nearest = nearest_entry(palette, color)->color;
    }
    return palette->answers[slot].nearest;
}

// The entry of the 8 x 8 Bayer matrix, from 0 to 63.
static int32_t bayer(int x, int y) {
    int32_t entry = 0;
    for (int bit = 0; bit < 3; bit++) {
        entry = entry << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    }
    return entry;
}

// The colour that is `times` as far from `from` as `to` is, in the same direction.
static Color extrapolate(Color from, Color to, int times) {
    Color result = COLOR_BLACK;
    for (int channel = 0; channel < 3; channel++) {
        int start = (int)color_channel(from, channel);
        int level = start + ((int)color_channel(to, channel) - start) * times;
        result |= (Color)(level < 0 ? 0 : level > 255 ? 255 : level) << (8 * channel);
    }
    return result;
}

Color palette_dither(Palette *palette, Color color, int x, int y) {
    Color nearest = palette_nearest(palette, color), beyond = nearest;
    for (int times = 2; times <= 16 && beyond == nearest && nearest != color; times *= 2) {
        beyond = palette_nearest(palette, extrapolate(nearest, color, times));
    }
    // By the law of cosines, `color` lies `along / (2 * span)` of the way to `beyond`.
    int32_t span = palette_distance(nearest, beyond);
    int32_t along = span + palette_distance(nearest, color) - palette_distance(beyond, color);
    return 64 * along > (2 * bayer(x, y) + 1) * span ? beyond : nearest;
}
