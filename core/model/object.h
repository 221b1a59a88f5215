// What all objects have in common, and how a type adds to it. Nothing switches on a type.
#pragma once

#include "core/base/halt.h"
#include "core/draw/draw_list.h"
#include "core/model/property.h"

typedef struct ObjectType ObjectType;

struct Object {
    const ObjectType *type;
    double x, y, rotation, scale_x, scale_y, origin_x, origin_y;
    double alpha, depth, scroll_factor_x, scroll_factor_y;
    Color tint;
    uint32_t blend;
    bool visible, flip_x, flip_y, interactive;
    bool own_origin_x, own_origin_y; // Given by the document, so a frame's pivot does not apply.
    bool pivoted;                    // Flips mirror about the origin, not within the box.
    bool dead; // Destroyed, but kept until the next tick, since events may name it.
    Atom id, data;
    Atom owner; // A player; 0 for its controller's, if it has one.
    uint32_t parent;
    Array items; // Rows of its type's `item` schema: particles, or changed tiles.

    // Derived, so neither saved nor hashed.
    uint32_t own; // Where its type's struct is in the scene's pool.
    uint32_t body, controller, effects;
    uint32_t first_child, last_child, next_sibling;
    uint32_t mark;
};

// What a type draws on.
typedef struct Canvas {
    DrawList *list;
    Size view;
    Point centre;          // Of the view, in the world.
    Affine camera;         // From the world, at scroll factor 1, to the view.
    double detail;         // Canvas pixels per view pixel.
    Outline *shape, *edge; // Scratch.
    bool debug;
    const struct Sight *sight; // What the reader's view shows; NULL if they have none.
    const Halt *halt;          // For a type that may draw very much. May be NULL.
} Canvas;

typedef enum Solidity { TILE_FREE, TILE_SOLID, TILE_ONE_WAY } Solidity;

// What a cell holds is a Solidity for the whole of it, and so many bits above that the Solidity of
// its tiles that collide by their own shapes.
enum { SHAPES_SHIFT = 2, SOLIDITY_MASK = (1 << SHAPES_SHIFT) - 1 };

// `place` leads from the shape's points to pixels from the top left of cell (0, 0).
struct TileShape;
typedef void ShapeVisitor(void *user, const struct TileShape *shape, const Affine *place,
                          Solidity solidity);

// The cells of an object that bodies collide with.
typedef struct Solids {
    Size cell;            // Before scaling.
    Point corner;         // The top left of cell (0, 0), in the object's own space.
    IntRect extent;       // In cells. Everything outside it is free.
    const uint8_t *dense; // What each cell of `extent` holds, by rows; NULL to use `at`.
    uint8_t (*at)(Self self, int column, int row);
    // NULL if no tile collides by its shapes. They reach at most `overhang` pixels out of their
    // cell.
    void (*shapes)(Self self, int column, int row, ShapeVisitor *visit, void *user);
    double overhang;
} Solids;

// A `setTile` command.
typedef struct TileChange {
    double column, row;
    double tile, collision; // NO_VALUE where the command has none.
    Atom layer;
} TileChange;

// What a tilemap has at one point.
typedef struct TileFacts {
    double tile;             // As `setTile` numbers it, without its flips; -1 for none.
    Solidity collision;      // Of the cell, whichever layer makes it so.
    const Value *properties; // A map that lives as long as the document, or NULL.
} TileFacts;

// An object's own space has (0, 0) at the top left of its box, before origin, flip and scale.
struct ObjectType {
    const char *name, *alias;
    Schema own;    // Its size is a multiple of 8.
    Schema item;   // Zero for a type without items.
    double origin; // The default on both axes.
    bool has_children;
    bool has_unsigned_size; // As in Phaser's sprites, a negative scale gives no negative size.
    const FlipbookTexture *generator; // For a generated texture.

    // Any of these may be NULL.

    // Whether a new or loaded object's values fit together. If not, `*key` names the culprit.
    bool (*check)(Self self, const char **key, Error *err);
    Size (*measure)(Self self);
    Point (*corner)(Self self); // The box's top left, where that is not (0, 0).
    // Runs in step 4 of each tick, and makes no objects.
    bool (*step)(Self self, Error *err);
    // The first tick, on the scene's clock, at which `step` is more than a function of that clock:
    // an animation's end, say. A seek never leaps over a type that has `step` and lacks this.
    int64_t (*next_event)(Self self);
    // `paint` maps the object's own space to the view.
    bool (*draw)(Self self, Canvas *canvas, const Paint *paint, Error *err);

    // Adds the line, in the object's own space, that a tween's `path` moves its targets along.
    void (*trace)(Self self, Outline *out);
    Atom (*followed)(Self self);             // The id of an object whose place it gives away, or 0.
    void (*play)(Self self, Atom animation); // 0 stops.
    Atom (*playing)(Self self);
    // Emits one burst. Without a `count` it is as large as any other.
    bool (*explode)(Self self, double count, Error *err);
    bool (*solids)(Self self, Solids *out); // False if nothing of it collides.
    // `at` is in the object's own space, and `layer` may be NULL. Adds its steps to `*work`.
    bool (*tile_at)(Self self, Point at, const char *layer, TileFacts *out, int64_t *work,
                    Error *err);
    bool (*set_tile)(Self self, const TileChange *change, Error *err); // On failure, no change.
    // Whether the map has what `change` names. Its layer's name is in `atoms`.
    bool (*check_tile)(Self self, const TileChange *change, const Atoms *atoms, Error *err);
};
