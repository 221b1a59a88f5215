// Turns a world into a picture, in a format of api/params/formats.h. Thread-safe.
//
// It takes two calls. Only encoder_draw needs the world, which may then step on while encoder_start
// rasterises and compresses on the pool.
#pragma once

#include "api/params/params.h"
#include "api/problem/warning.h"
#include "api/run/timing.h"

typedef struct Encoder Encoder;

// What an output holds of one tick. Zero is empty.
typedef struct Item {
    int64_t tick;
    Blob *state;         // A JSON object, whole or a delta; or NULL.
    Blob *deflated;      // The state as it is sent, compressed; or NULL.
    bool needs_previous; // `deflated` can only be sent right behind the state before.
    Picture picture;     // Empty unless pictures are wanted.
    Warning warning;
    Timing timing;

    // The encoder's.
    Encoder *encoder;
    DrawList *list;
    const FormatInfo *format;
    Encoding encoding;
    const Halt *halt;
    void (*done)(struct Item *item);
    bool has_failed;
    Error *error; // Why, unless that was memory.
} Item;

// Borrows `pool`. `reuse_bytes` bounds the encoded bands that it keeps. NULL when memory runs out.
Encoder *encoder_create(Pool *pool, size_t reuse_bytes);
void encoder_destroy(Encoder *encoder); // Once nothing is under way. Accepts NULL.
void encoder_shed(Encoder *encoder);    // Frees its idle draw lists.

// Records in `item` what the parameters show of the world, and sets its warning.
bool encoder_draw(Encoder *encoder, Item *item, World *world, const Params *params,
                  const Halt *halt, Error *err);
// Makes the picture of a drawn item. `done` is called once, on the pool or before this returns, and
// `halt` is borrowed until then. `starts_here` is as in RenderDesc.
void encoder_start(Item *item, const Halt *halt, bool starts_here, void (*done)(Item *item));

bool item_check(const Item *item, Error *err); // After `done`: whether its picture was made.
void item_clear(Item *item);
