// What can be told about a band from its commands alone.
#include "core/base/hash.h"
#include "core/raster/bands.h"
#include "core/raster/texture.h"

#include <string.h>

// Visits the commands that meet a band, strip by strip.
typedef struct Walk {
    const DrawList *list;
    Band rest;     // Rows of the canvas that are still to come.
    IntRect strip; // The band's share of the strip in hand.
    const Command *next, *end;

    const Command *command;
    const Look *look;
    IntRect part; // Of the command's box, on the canvas.
} Walk;

static Walk walk_begin(const DrawList *list, Band band) {
    return (Walk){list, band_on_canvas(&list->layout, band_placed(&list->layout, band)),
                  .next = NULL};
}

static inline bool walk_on(Walk *walk) {
    const DrawList *list = walk->list;
    do {
        while (walk->next == walk->end) {
            if (!walk->rest.height) {
                return false;
            }
            Band rows = band_take_strip(&walk->rest);
            const Strip *strip = &list->strips.items[rows.top / STRIP_ROWS];
            walk->strip = (IntRect){0, rows.top, list->layout.canvas.width, rows.height};
            walk->next = list->binned.items + strip->first;
            walk->end = walk->next + strip->count;
        }
        walk->command = walk->next++;
        walk->part = int_rect_intersect(walk->command->box, walk->strip);
    } while (int_rect_is_empty(walk->part));
    walk->look = &list->looks.items[walk->command->look];
    return true;
}

// Of the whole texture, for `part` of the canvas.
static IntRect texels_read(const Look *look, const Command *command, IntRect part) {
    IntRect read = texture_reach(look, int_rect_move(part, -command->box.x, -command->box.y));
    return int_rect_move(read, look->source.x, look->source.y);
}

void raster_add_needs(const DrawList *list, Band band, IntRect *areas) {
    for (Walk walk = walk_begin(list, band); list->generated.count && walk_on(&walk);) {
        if (walk.look->generated) {
            IntRect *area = &areas[walk.look->generated - 1];
            *area = int_rect_unite(*area, texels_read(walk.look, walk.command, walk.part));
        }
    }
}

// Covers all but the commands. Where the band lies counts only if it is averaged from other rows.
static uint64_t frame_key(const DrawList *list, Band band) {
    const Layout *layout = &list->layout;
    Band placed = band_placed(layout, band);
    bool averaged = layout->canvas.height != layout->place.height;
    const int32_t facts[] = {
        (int32_t)list->background,
        layout->width,
        layout->place.x,
        layout->place.width,
        layout->canvas.width,
        band.height,
        placed.height,
        placed.height ? layout->place.y + placed.top - band.top : 0,
        averaged ? placed.top : placed.top % STRIP_ROWS,
        averaged ? layout->place.height : 0,
        averaged ? layout->canvas.height : 0,
    };
    return hash_bytes(facts, sizeof facts);
}

static uint64_t command_key(const Walk *walk, int band_top) {
    IntRect box = walk->command->box;
    uint64_t place = (uint64_t)(uint32_t)(box.y - band_top) << 32 | (uint32_t)box.x;
    return hash_mix(walk->look->key + (uint64_t)(walk->strip.y - band_top), place);
}

static int64_t guess_cost_ns(const Look *look, IntRect part) {
    static const int PIXELS_PER_16_NS[] = {[LOOK_FILL] = 128,
                                           [LOOK_UPRIGHT] = 64,
                                           [LOOK_TURNED] = 16,
                                           [LOOK_OUTLINE] = 64,
                                           [LOOK_GROUP] = 24};
    enum { COMMAND_NS = 20, EDGE_NS = 10, AVERAGED_NS = 60 };
    if (look->finish & FINISH_AVERAGED) {
        return COMMAND_NS + (int64_t)AVERAGED_NS * part.width * part.height;
    }
    int speed = look->kind == LOOK_TURNED && look->period_x ? 3 : PIXELS_PER_16_NS[look->kind];
    return COMMAND_NS + (int64_t)look->edge_count * EDGE_NS + 16 * part.width * part.height / speed;
}

// `command` is the only one in the band.
static void find_sole(const DrawList *list, Band band, const Command *command, BandSurvey *survey) {
    const Layout *layout = &list->layout;
    const Look *look = &list->looks.items[command->look];
    IntRect whole = {-layout->place.x, band.top - layout->place.y, layout->width, band.height};
    IntRect part = int_rect_intersect(int_rect_intersect(command->box, layout->canvas), whole);
    if (look->generated && look_is_unscaled(look) && look->tint == COLOR_WHITE &&
        look->blend == BLEND_NORMAL && !layout_reduces(layout) && part.width == whole.width &&
        part.height == whole.height) {
        survey->sole = look->generated;
        survey->sole_area = texels_read(look, command, part);
    }
}

BandSurvey raster_survey(const DrawList *list, Band band) {
    BandSurvey survey = {.key = frame_key(list, band)};
    const Layout *layout = &list->layout;
    Walk walk = walk_begin(list, band);
    int band_top = walk.rest.top, left = layout->canvas.width, right = 0;
    const Command *first = NULL;
    bool several = false;
    while (walk_on(&walk)) {
        survey.key = hash_mix(survey.key, command_key(&walk, band_top));
        survey.cost_ns += guess_cost_ns(walk.look, walk.part);
        survey.generated |= walk.look->generated != 0;
        left = walk.part.x < left ? walk.part.x : left;
        right = walk.part.x + walk.part.width > right ? walk.part.x + walk.part.width : right;
        first = first ? first : walk.command;
        several |= memcmp(walk.command, first, sizeof *first) != 0;
    }
    if (first) {
        int from = layout->canvas.width, to = layout->place.width;
        survey.left = layout->place.x + left * to / from;
        survey.right = layout->place.x + (right * to + from - 1) / from;
    }
    if (first && !several) {
        find_sole(list, band, first, &survey);
    }
    return survey;
}

bool raster_is_opaque(const DrawList *list) {
    return list->background >= COLOR_BLACK;
}
