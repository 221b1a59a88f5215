#include "core/physics/broad.h"

#include "core/physics/prefetch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define END UINT32_MAX

enum {
    FEW = 12,       // With no more entries or searches than this, a table does not pay.
    MOST_WRAPS = 4, // A layer that wraps round the table more often is hashed instead.
    FIT_IN_CACHE = 4096,
    LEAST_EXPONENT = -8,
    GRADES = 16, // Of size on each axis, each four times the last.
};

// Cells are numbered from far up and left, so that truncating a position rounds it down. What lies
// further out shares the outermost cells.
#define CELL_BIAS 0x1p44

typedef struct BroadLayer {
    double largest[AXIS_COUNT], per_pixel[AXIS_COUNT];
    Box extent;                  // Of its entries' top left corners, when it was built.
    uint64_t stride[AXIS_COUNT]; // From a cell's key to its neighbours'.
    uint32_t first, count;
} BroadLayer;

// About log2 of the box's size, counted from LEAST_EXPONENT.
static int size_exponent(const Box *box, int axis) {
    double size = maths_clamp(box_size(box, axis), 0x1p-8, 0x1p23);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> 52) - 1023 - LEAST_EXPONENT;
}

void searches_expect(Searches *searches, const Box *like) {
    searches->count++;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        searches->exponent_sum[axis] += size_exponent(like, axis);
    }
}

bool broad_clear(Broad *broad, size_t room) {
    broad->entries.count = 0;
    broad->layers.count = 0;
    return room <= broad->entries.capacity || ARRAY_RESERVE(&broad->entries, room);
}

uint32_t broad_add(Broad *broad, const Box *box, uint32_t id) {
    assert(broad->entries.count < broad->entries.capacity);
    BroadEntry *entry = &broad->entries.items[broad->entries.count];
    entry->box = *box;
    entry->id = id;
    return broad->entries.count++;
}

static int64_t line_at(const BroadLayer *layer, int axis, double position) {
    return (int64_t)maths_clamp(position * layer->per_pixel[axis] + CELL_BIAS, 0, 2 * CELL_BIAS);
}

// Cells near each other never have the same key. Its top bits are the bucket.
static uint64_t cell_key(const BroadLayer *layer, int64_t column, int64_t row) {
    return (uint64_t)column * layer->stride[AXIS_X] + (uint64_t)row * layer->stride[AXIS_Y] +
           layer->first * 0x9E3779B97F4A7C15U;
}

static uint64_t cell_of(const Broad *broad, const BroadEntry *entry) {
    const BroadLayer *layer = &broad->layers.items[entry->layer];
    return cell_key(layer, line_at(layer, AXIS_X, entry->box.min[AXIS_X]),
                    line_at(layer, AXIS_Y, entry->box.min[AXIS_Y]));
}

static void link_entry(Broad *broad, uint32_t index, uint64_t cell) {
    BroadEntry *entry = &broad->entries.items[index];
    uint32_t *head = &broad->buckets.items[cell >> broad->shift];
    entry->cell = cell;
    entry->next = *head;
    broad->entries.items[*head == END ? index : *head].previous = index;
    entry->previous = END;
    *head = index;
}

static void unlink_entry(Broad *broad, const BroadEntry *entry) {
    if (entry->next != END) {
        broad->entries.items[entry->next].previous = entry->previous;
    }
    if (entry->previous != END) {
        broad->entries.items[entry->previous].next = entry->next;
    } else {
        broad->buckets.items[entry->cell >> broad->shift] = entry->next;
    }
}

static bool sort_into_layers(Broad *broad) {
    uint16_t layer_after[GRADES][GRADES] = {0}; // One more than its index.
    for (uint32_t i = 0; i < broad->entries.count; i++) {
        BroadEntry *entry = &broad->entries.items[i];
        uint16_t *after = &layer_after[size_exponent(&entry->box, AXIS_X) / 2]
                                      [size_exponent(&entry->box, AXIS_Y) / 2];
        if (!*after) {
            if (!ARRAY_PUSH(&broad->layers, (BroadLayer){.first = END, .extent = entry->box})) {
                return false;
            }
            *after = (uint16_t)broad->layers.count;
        }
        entry->layer = *after - 1U;
        BroadLayer *layer = &broad->layers.items[entry->layer];
        entry->next_in_layer = layer->first;
        layer->first = i;
        layer->count++;
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            layer->largest[axis] = maths_max(layer->largest[axis], box_size(&entry->box, axis));
            layer->extent.min[axis] = maths_min(layer->extent.min[axis], entry->box.min[axis]);
            layer->extent.max[axis] = maths_max(layer->extent.max[axis], entry->box.min[axis]);
        }
    }
    return true;
}

static void lay_out(const Broad *broad, const Searches *searches, BroadLayer *layer) {
    double lines[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        // With cells of this size, a usual search looks into two on each axis.
        double usual =
            ldexp(1, (int)(searches->exponent_sum[axis] / searches->count) + LEAST_EXPONENT);
        layer->per_pixel[axis] =
            1 / (layer->largest[axis] + maths_max(layer->largest[axis], usual));
        lines[axis] = box_size(&layer->extent, axis) * layer->per_pixel[axis] + 2;
    }
    if (lines[AXIS_X] * lines[AXIS_Y] <= MOST_WRAPS * ldexp(1, 64 - broad->shift)) {
        // Row after row, so that neighbours share a line of cache and few cells share a bucket. The
        // low bits tell apart those that do.
        layer->stride[AXIS_X] = ((uint64_t)1 << broad->shift) + 1;
        layer->stride[AXIS_Y] = (((uint64_t)lines[AXIS_X] | 1) << broad->shift) + (1 << 20);
    } else {
        layer->stride[AXIS_X] = 0xC13FA9A902A6328FU;
        layer->stride[AXIS_Y] = 0x91E10DA5C79E7B1DU;
    }
}

bool broad_build(Broad *broad, const Searches *searches) {
    if (broad->entries.count <= FEW || searches->count <= FEW) {
        return true;
    }
    int bits = 34 - __builtin_clz(broad->entries.count); // Four to eight buckets an entry.
    if (!sort_into_layers(broad) || !ARRAY_RESERVE(&broad->buckets, (size_t)1 << bits)) {
        return false;
    }
    broad->shift = 64 - bits;
    memset(broad->buckets.items, 0xFF, sizeof(uint32_t) << bits);
    ARRAY_EACH(layer, &broad->layers) {
        lay_out(broad, searches, layer);
    }
    for (uint32_t i = 0; i < broad->entries.count; i++) {
        link_entry(broad, i, cell_of(broad, &broad->entries.items[i]));
    }
    return true;
}

void broad_move(Broad *broad, uint32_t index, const Box *box) {
    BroadEntry *entry = &broad->entries.items[index];
    entry->box = *box;
    uint64_t cell = broad->layers.count ? cell_of(broad, entry) : 0;
    if (broad->layers.count && cell != entry->cell) {
        unlink_entry(broad, entry);
        link_entry(broad, index, cell);
    }
}

typedef struct Search {
    const BroadEntry *entries;
    Box region;
    uint32_t *found;
    uint32_t count;
    int64_t steps;
} Search;

// Always stores the index and counts it only on overlap, since a branch would be unpredictable.
static inline void try_entry(Search *search, uint32_t index, bool is_eligible) {
    search->found[search->count] = index;
    search->count += is_eligible & box_overlaps(&search->entries[index].box, &search->region);
    search->steps++;
}

static inline void search_layer(const Broad *broad, uint32_t index, Search *search) {
    const BroadLayer *layer = &broad->layers.items[index];
    const Box *region = &search->region;
    int64_t left = line_at(layer, AXIS_X, region->min[AXIS_X] - layer->largest[AXIS_X]);
    int64_t top = line_at(layer, AXIS_Y, region->min[AXIS_Y] - layer->largest[AXIS_Y]);
    int64_t right = line_at(layer, AXIS_X, region->max[AXIS_X]);
    int64_t bottom = line_at(layer, AXIS_Y, region->max[AXIS_Y]);
    if ((double)(right - left + 1) * (double)(bottom - top + 1) > layer->count) {
        for (uint32_t i = layer->first; i != END; i = search->entries[i].next_in_layer) {
            try_entry(search, i, true);
        }
        return;
    }
    for (int64_t row = top; row <= bottom; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint64_t cell = cell_key(layer, column, row);
            uint32_t i = broad->buckets.items[cell >> broad->shift];
            for (; i != END; i = search->entries[i].next) {
                try_entry(search, i, search->entries[i].cell == cell);
            }
            search->steps++;
        }
    }
}

void broad_search(const Broad *broad, const Box *region, Indices *found, Effort *effort) {
    found->count = 0;
    if (found->capacity <= broad->entries.count &&
        !ARRAY_RESERVE(found, (size_t)broad->entries.count + 1)) {
        effort_no_memory(effort);
        return;
    }
    Search search = {.entries = broad->entries.items, .region = *region, .found = found->items};
    for (uint32_t i = 0; i < broad->layers.count; i++) {
        search_layer(broad, i, &search);
    }
    for (uint32_t i = 0; !broad->layers.count && i < broad->entries.count; i++) {
        try_entry(&search, i, true);
    }
    found->count = effort_spend(effort, search.steps) ? search.count : 0;
}

void broad_prefetch_ahead(const Broad *broad, const Box *soon, const Box *later) {
    if (broad->layers.count != 1 || broad->entries.count < FIT_IN_CACHE) {
        return;
    }
    const BroadLayer *layer = broad->layers.items;
    uint64_t near = cell_key(layer, line_at(layer, AXIS_X, soon->max[AXIS_X]),
                             line_at(layer, AXIS_Y, soon->max[AXIS_Y]));
    uint64_t far = cell_key(layer, line_at(layer, AXIS_X, later->max[AXIS_X]),
                            line_at(layer, AXIS_Y, later->max[AXIS_Y]));
    for (uint64_t row = 0; row < 2; row++) {
        prefetch(&broad->buckets.items[(far - row * layer->stride[AXIS_Y]) >> broad->shift], 1);
        for (uint64_t column = 0; column < 2; column++) {
            uint64_t cell = near - row * layer->stride[AXIS_Y] - column * layer->stride[AXIS_X];
            uint32_t head = broad->buckets.items[cell >> broad->shift];
            prefetch(&broad->entries.items[head == END ? 0 : head], 1);
        }
    }
}

void broad_free(Broad *broad) {
    ARRAY_FREE(&broad->entries);
    ARRAY_FREE(&broad->layers);
    ARRAY_FREE(&broad->buckets);
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return COMPARE(first, second);
}

void indices_sort(uint32_t *items, size_t count) {
    // Nearly every list is a few items long or in order already, which suits insertion.
    size_t moves_left = 64 + count;
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] > item; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
        if (i - at > moves_left) {
            qsort(items, count, sizeof *items, compare_indices);
            return;
        }
        moves_left -= i - at;
    }
}
