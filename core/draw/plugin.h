// Flipbook's plugin interface, installed as <flipbook/plugin.h>.
//
// A plugin is a shared library that adds a generated texture: an object type whose pixels are a
// pure function of its properties. It exports one symbol:
//
//     const FlipbookTexture flipbook_texture = {.abi = FLIPBOOK_ABI, .name = "stripes", ...};
//
// Its functions are called from many threads at once, for any rectangles in any order. They keep no
// state, and give a pixel the same value whichever rectangle it is asked for in.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLIPBOOK_ABI 1

// Red in the lowest byte, then green, blue and alpha. Not premultiplied.
typedef uint32_t FlipbookColor;

typedef enum FlipbookKind {
    FLIPBOOK_NUMBER,  // `number`, from `min` to `max`.
    FLIPBOOK_WHOLE,   // The same, and always a whole number.
    FLIPBOOK_BOOL,    // `number` is 0 or 1.
    FLIPBOOK_CHOICE,  // `number` is an index into `choices`.
    FLIPBOOK_COLOR,   // `color`.
    FLIPBOOK_PALETTE, // `colors`, of which there are `count`; none by default.
} FlipbookKind;

typedef struct FlipbookProperty {
    const char *name;
    const char *alias; // Another name that documents may use, or NULL.
    FlipbookKind kind;
    bool optional;              // It has no default, and `given` says whether it has a value.
    double initial;             // The default; for a colour, its FlipbookColor.
    double min, max;            // Any finite number if both are 0.
    const char *const *choices; // Ends with NULL.
} FlipbookProperty;

typedef struct FlipbookValue {
    double number;
    FlipbookColor color;
    bool given;
    size_t count;
    const FlipbookColor *colors;
} FlipbookValue;

// The texture that is wanted. Every texture has `width` and `height` without declaring them.
typedef struct FlipbookParams {
    int width, height;
    uint64_t seed;               // The document's.
    const FlipbookValue *values; // In the order of the properties.
} FlipbookParams;

// The part of it that one call makes.
typedef struct FlipbookArea {
    int x, y, width, height;
    size_t stride; // Pixels from one row of the output to the next.
} FlipbookArea;

typedef struct FlipbookTexture {
    uint32_t abi;                       // FLIPBOOK_ABI.
    const char *name;                   // The object's "type" in a document.
    const FlipbookProperty *properties; // Ends at the row with no name.
    // Fills the area. `out` is its top left pixel.
    void (*fill)(const FlipbookParams *params, const FlipbookArea *area, FlipbookColor *out);

    // The rest is optional.

    // Nanoseconds that the dearest pixel takes, roughly; 20 without it. Areas are sized by this, so
    // that no call holds a thread for long.
    double (*cost)(const FlipbookParams *params);
    // A texture of few colours can skip `fill`: `palette` writes up to `capacity` colours and
    // returns how many there are (0 if that does not work for these values), and `index` fills an
    // area with indices into them.
    size_t (*palette)(const FlipbookParams *params, FlipbookColor *colors, size_t capacity);
    void (*index)(const FlipbookParams *params, const FlipbookArea *area, uint16_t *out);
} FlipbookTexture;
