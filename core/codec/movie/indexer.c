#include "core/codec/movie/indexer.h"

#include "core/base/memory.h"

#include <assert.h>

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS, NO_ROOM = -1 };

// A palette is fitted again once its loss has doubled, and is also beyond what the eye forgives.
enum { MEAN_LOSS_FORGIVEN = 16, WORST_LOSS_FORGIVEN = 4096 };

// One attempt to index an area.
typedef struct Pass {
    Indexed *frame;
    const Still *still;
    const Still *previous; // NULL to write every pixel, whatever shows.
    const Color *shown;
    Palette *palette; // NULL for exact colours.
    bool dithers;
    Loss loss;
    uint16_t slots[SLOTS]; // A hash table of the frame's colours, counted from 1.
} Pass;

static int index_of(Pass *pass, Color color) {
    Indexed *frame = pass->frame;
    uint32_t slot = (color * 0x9E3779B1U) >> (32 - SLOT_BITS);
    for (; pass->slots[slot]; slot = (slot + 1) % SLOTS) {
        if (frame->colors[pass->slots[slot] - 1] == color) {
            return pass->slots[slot] - 1;
        }
    }
    if (frame->color_count == INDEXED_COLORS_MAX) {
        return NO_ROOM;
    }
    frame->colors[frame->color_count++] = color;
    pass->slots[slot] = (uint16_t)frame->color_count;
    return frame->color_count - 1;
}

static Color approximate(Pass *pass, Color color, int x, int y) {
    Color nearest = palette_nearest(pass->palette, color);
    int32_t distance = palette_distance(nearest, color);
    pass->loss.sum += distance;
    pass->loss.pixels++;
    pass->loss.worst = distance > pass->loss.worst ? distance : pass->loss.worst;
    return pass->dithers ? palette_dither(pass->palette, color, x, y) : nearest;
}

// False if the colours run out.
static bool index_row(Pass *pass, int y, uint8_t *out) {
    IntRect area = pass->frame->area;
    const Color *row = pass->still->rows.items[y];
    const Color *old = pass->previous ? pass->previous->rows.items[y] : NULL;
    const Color *shown = pass->shown + (size_t)y * pass->still->width;
    Color last = COLOR_CLEAR;
    int index = NO_ROOM;
    for (int x = area.x; x < area.x + area.width; x++) {
        Color color = palette_flatten(row[x]);
        if (old && old[x] == row[x] && shown[x] != COLOR_CLEAR) {
            color = shown[x];
        } else if (pass->palette && color != COLOR_CLEAR) {
            color = approximate(pass, color, x, y);
        }
        // What shows already is written again only to continue a run, which compresses better.
        if (old && color == shown[x] && color != last) {
            color = COLOR_CLEAR;
        }
        if (color != last || index == NO_ROOM) {
            index = index_of(pass, color);
            last = color;
        }
        if (index == NO_ROOM) {
            return false;
        }
        *out++ = (uint8_t)index;
    }
    return true;
}

static IntRect whole_of(const Still *still) {
    return (IntRect){0, 0, still->width, (int)still->rows.count};
}

// False if the colours run out, or the work is halted.
static bool index_area(Pass *pass, IntRect area, const Halt *halt) {
    Indexed *frame = pass->frame;
    frame->area = area;
    frame->color_count = 0;
    pass->loss = (Loss){0};
    memset(pass->slots, 0, sizeof pass->slots);
    // Without a clear index some readers erase to a colour, and Discord's re-encoder takes a real
    // colour away from a partial frame to make one.
    IntRect whole = whole_of(pass->still);
    if (frame->erases || area.width < whole.width || area.height < whole.height) {
        index_of(pass, COLOR_CLEAR);
    }
    for (int y = 0; y < area.height; y++) {
        if (!index_row(pass, area.y + y, frame->indices.items + (size_t)y * area.width) ||
            !halt_check(halt, NULL)) {
            return false;
        }
    }
    return true;
}

// Around the pixels that show now, and are clear in the next frame.
static IntRect vanishing(const Shot *shot) {
    IntRect changed = still_difference(shot->still, shot->next), area = {0};
    for (int y = changed.y; y < changed.y + changed.height; y++) {
        const Color *row = shot->still->rows.items[y], *next = shot->next->rows.items[y];
        for (int x = changed.x; x < changed.x + changed.width; x++) {
            if (palette_flatten(row[x]) != COLOR_CLEAR && palette_flatten(next[x]) == COLOR_CLEAR) {
                area = int_rect_unite(area, (IntRect){x, y, 1, 1});
            }
        }
    }
    return area;
}

static int64_t mean_loss(const Loss *loss) {
    return loss->pixels ? loss->sum / loss->pixels : 0;
}

static bool still_fits(const Loss *now, const Loss *then) {
    return mean_loss(now) <= 2 * mean_loss(then) + MEAN_LOSS_FORGIVEN &&
           now->worst <= 2 * then->worst + WORST_LOSS_FORGIVEN;
}

static bool index_approximately(Indexer *indexer, Pass *pass, IntRect area, const Halt *halt,
                                Error *err) {
    pass->palette = indexer->palette;
    pass->dithers = indexer->dithers;
    indexer->is_approximate = true;
    if (pass->palette && index_area(pass, area, halt) &&
        still_fits(&pass->loss, &indexer->loss_when_fitted)) {
        return true;
    }
    pass->palette = indexer->palette = pass->palette ? pass->palette : palette_create();
    if (!pass->palette) {
        return error_no_memory(err);
    }
    if (!palette_fit(pass->palette, pass->still, pass->previous, halt, err)) {
        return false;
    }
    index_area(pass, area, halt); // A palette's colours never run out.
    indexer->loss_when_fitted = pass->loss;
    return halt_check(halt, err);
}

// Does to `shown` what a reader will do with the frame: draws it, or clears its area afterwards.
static void show_frame(Indexer *indexer, int width, bool erase) {
    const Indexed *frame = &indexer->frame;
    const uint8_t *index = frame->indices.items;
    IntRect area = frame->area;
    assert(indexer->shown);
    for (int y = area.y; y < area.y + area.height; y++) {
        Color *shown = indexer->shown + (size_t)y * width + area.x;
        for (int x = 0; x < area.width; x++) {
            Color color = frame->colors[*index++];
            shown[x] = erase ? COLOR_CLEAR : color != COLOR_CLEAR ? color : shown[x];
        }
    }
}

// How far what shows, or else what `palette` would show, is from `still`. Exact pixels are not
// counted.
static Loss measure_loss(const Indexer *indexer, const Still *still, Palette *palette,
                         const Halt *halt) {
    Loss loss = {0};
    for (uint32_t y = 0; y < still->rows.count && halt_check(halt, NULL); y++) {
        for (int x = 0; x < still->width; x++) {
            Color color = palette_flatten(still->rows.items[y][x]);
            if (color != COLOR_CLEAR) {
                Color stand_in = !palette           ? indexer->shown[(size_t)y * still->width + x]
                                 : indexer->dithers ? palette_dither(palette, color, x, (int)y)
                                                    : palette_nearest(palette, color);
                loss.sum += palette_distance(stand_in, color);
                loss.pixels += stand_in != color;
            }
        }
    }
    return loss;
}

// Pixels that stop changing keep their colours, which after a fade were chosen for a darker
// picture. So a picture that comes to rest is compared with what it would be as a GIF by itself,
// and is replaced by that if it is worse. Where little of it had moved, replacing it makes the
// background flicker, so there it must be much worse.
static bool settle(Indexer *indexer, const Shot *shot, const Halt *halt, Error *err) {
    const Still *still = shot->still;
    int64_t changed = still_count_differences(shot->previous, still);
    int64_t most = indexer->most_changed > changed ? indexer->most_changed : changed;
    bool rests =
        most > 0 && (!shot->next || still_count_differences(still, shot->next) < most / 4 + 1);
    indexer->most_changed = rests ? 0 : most;
    if (!rests) {
        return true;
    }
    Loss now = measure_loss(indexer, still, NULL, halt);
    bool much_moved = most >= now.pixels / 4;
    int64_t to_beat = now.sum - now.sum / (much_moved ? 32 : 5);
    if (!much_moved && indexer->loss_alone >= to_beat) {
        return halt_check(halt, err);
    }
    Pass alone = {&indexer->frame, still, .shown = indexer->shown, .palette = palette_create(),
                  .dithers = indexer->dithers};
    bool ok =
        alone.palette ? palette_fit(alone.palette, still, NULL, halt, err) : error_no_memory(err);
    indexer->loss_alone = ok ? measure_loss(indexer, still, alone.palette, halt).sum : 0;
    if (ok && indexer->loss_alone < to_beat && index_area(&alone, whole_of(still), halt)) {
        show_frame(indexer, still->width, false);
        palette_destroy(indexer->palette);
        indexer->palette = alone.palette;
        indexer->loss_when_fitted = alone.loss;
        return true;
    }
    palette_destroy(alone.palette);
    return ok && halt_check(halt, err);
}

// Adds `colors` to the frame's table, as far as there is room.
static void widen_table(Indexed *frame, const Color *colors, size_t count) {
    Pass pass = {.frame = frame};
    int own_count = frame->color_count;
    frame->color_count = 0;
    for (int i = 0; i < own_count; i++) {
        index_of(&pass, frame->colors[i]);
    }
    for (size_t i = 0; i < count && frame->color_count < INDEXED_COLORS_MAX; i++) {
        if (i == 0 || colors[i] != colors[i - 1]) {
            index_of(&pass, colors[i]);
        }
    }
}

bool indexer_take(Indexer *indexer, const Shot *shot, const Halt *halt, Error *err) {
    Indexed *frame = &indexer->frame;
    IntRect whole = whole_of(shot->still);
    indexer->dithers = shot->desc->dither;
    size_t pixels = (size_t)whole.width * whole.height;
    indexer->shown = indexer->shown ? indexer->shown : mem_zeroed(pixels, sizeof(Color));
    if (!indexer->shown || !ARRAY_RESERVE(&frame->indices, pixels)) {
        return error_no_memory(err);
    }
    IntRect changed = still_difference(shot->previous, shot->still);
    IntRect to_erase = shot->desc->transparent && shot->next ? vanishing(shot) : (IntRect){0};
    IntRect area =
        area_or_one_pixel(int_rect_unite(int_rect_unite(changed, indexer->erased), to_erase));
    frame->erases = to_erase.width > 0;

    // Exact changes on an approximate picture would show as patches, so that is replaced whole or
    // not at all. And 256 colours leave no index for what is unchanged, so they need a whole frame.
    Pass changes = {frame, shot->still, shot->previous, .shown = indexer->shown};
    Pass afresh = {.frame = frame, .still = shot->still, .shown = indexer->shown};
    bool is_exact = indexer->is_approximate
                        ? changed.width > 0 && index_area(&afresh, whole, halt)
                        : index_area(&changes, area, halt) || index_area(&afresh, whole, halt);
    indexer->is_approximate = false;
    if (!is_exact && !index_approximately(indexer, &changes, area, halt, err)) {
        return false;
    }
    show_frame(indexer, whole.width, false);
    if (!is_exact && shot->previous && !settle(indexer, shot, halt, err)) {
        return false;
    }
    // Discord's re-encoder erases to white unless the first frame has a clear index, and after an
    // erasure it paints the whole picture from the one frame's table.
    if (shot->desc->transparent && !shot->previous) {
        widen_table(frame, &(Color){COLOR_CLEAR}, 1);
    }
    if (indexer->erased.width > 0) {
        widen_table(frame, indexer->shown, pixels);
    }
    indexer->erased = frame->erases ? frame->area : (IntRect){0};
    if (frame->erases) {
        show_frame(indexer, whole.width, true);
    }
    return true;
}

void indexer_free(Indexer *indexer) {
    ARRAY_FREE(&indexer->frame.indices);
    mem_free(indexer->shown);
    palette_destroy(indexer->palette);
}
