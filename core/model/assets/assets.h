// A document's decoded files. `api` builds them; once built they never change, and documents that
// differ only in their overrides share them.
#pragma once

#include "core/base/arena.h"
#include "core/base/values/atoms.h"
#include "core/draw/draw_list.h"
#include "core/model/assets/animation.h"

typedef struct Font Font;
typedef struct TileMap TileMap;

// How a picture is sampled, in place of what `pixelArt` says.
typedef enum SheetFilter { FILTER_UNSET, FILTER_LINEAR, FILTER_NEAREST } SheetFilter;

typedef struct Frame {
    const char *name; // NULL in a sheet whose frames only have numbers.
    Size size;        // Untrimmed.
    Quad quad;        // Its box is where the trimmed picture lies within `size`.
    bool has_pivot;
    uint8_t filter;  // Its sheet's, in a frame that is about to be drawn.
    Point pivot;     // As a share of `size`.
    double duration; // In ms, for the frames of Aseprite and of animated images.
} Frame;

// An animation that an atlas has named: a tag of Aseprite's, or a list of Pixi's; or that of an
// animated image.
typedef struct Tag {
    const char *name;
    const char *fault; // Why the tag cannot be played; NULL if it can, and so has a frame.
    const uint32_t *frames;
    uint32_t frame_count;
    FrameSpan sprite; // All the frames of the sprite that it is a tag of.
    bool reverse, pingpong;
    uint32_t plays; // 0 for ever.
    double rate;    // Frames a second; 0 if each frame lasts its own duration.
} Tag;

// Frames, either listed or cut from a grid. A plain image is a grid of one.
typedef struct Sheet {
    uint32_t frame_count; // At least 1.
    const Frame *frames;  // NULL for a grid.
    Atoms frame_names;    // Of listed frames: atom n names frame n - 1.
    const Tag *tags;
    uint32_t tag_count;
    SheetFilter filter;

    const Image *image; // The grid's.
    int frame_width, frame_height, margin, spacing, columns;
} Sheet;

// Cuts `image` into the grid that `sheet` describes. False if not one frame fits.
bool sheet_cut(Sheet *sheet, const Image *image);
const Tag *sheet_find_tag(const Sheet *sheet, const char *name); // The first; or NULL.
// `index` is below `frame_count`.
static inline Frame sheet_frame(const Sheet *sheet, uint32_t index) {
    if (sheet->frames) {
        return sheet->frames[index];
    }
    int width = sheet->frame_width, height = sheet->frame_height;
    int x = sheet->margin + (int)index % sheet->columns * (width + sheet->spacing);
    int y = sheet->margin + (int)index / sheet->columns * (height + sheet->spacing);
    return (Frame){
        .size = {width, height},
        .quad = {.image = sheet->image,
                 .source = {x, y, width, height},
                 .box = {0, 0, width, height}},
    };
}

// Exactly one of `sheet`, `map` and `font` is set; none, if the asset could not be read.
typedef struct Asset {
    const char *name;
    const Sheet *sheet;
    const TileMap *map;
    const Font *font;
} Asset;

static inline bool asset_is_unread(const Asset *asset) {
    return !asset->sheet && !asset->map && !asset->font;
}

// One of a document's `scripts`.
typedef struct ScriptText {
    const char *text;
    size_t size;
    const char *file; // As the document names it; NULL if the text stands in the document.
    const char *pointer;
} ScriptText;

enum { MEMOS_MAX = 8 };

// Something decoded that other documents' assets may hold too.
typedef struct SharedPart {
    const void *thing;
    size_t bytes; // With the file that it was made from.
} SharedPart;

typedef struct Assets {
    atomic_uint references;
    ARRAY(Asset) list; // In the order written.
    ARRAY(ScriptText) scripts;
    Arena arena;
    size_t decoded_bytes;
    size_t shared_bytes; // Of `decoded_bytes`, those in `shared`.
    ARRAY(SharedPart) shared;
    ARRAY(struct Owned) owned;
    struct Memo *_Atomic memos[MEMOS_MAX];
} Assets;

Assets *assets_create(void); // One reference, or NULL when memory runs out.
Assets *assets_retain(Assets *assets);
void assets_release(Assets *assets); // Accepts NULL.
// Has `release(thing)` called when the assets go; or at once, returning false, if memory runs out.
bool assets_own(Assets *assets, void *thing, void (*release)(void *thing));

// A table of `size` bytes that is a pure function of `key`: whichever thread first asks for it
// calls `fill`, and every world then shares the result. NULL when there is no room for another, so
// the caller needs a slower way to the same answers.
const uint8_t *assets_memo(Assets *assets, uint64_t key, size_t size,
                           void (*fill)(const void *user, uint8_t *table), const void *user);
