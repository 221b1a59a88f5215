// A property is declared once, as a row. Reading, `set`, tweens, state, the schema, hashes and
// snapshots all work from that row.
//
// Any property's value fits a double: a number, 0 or 1, a Color, a choice's index or an Atom.
//
// Stored snapshots know rows by name and hashes know them by position. So a row keeps its name,
// its default and the layout of its atom's bytes for ever, and new rows and choices go at the end.
#pragma once

#include "core/base/limits.h"
#include "core/base/values/atoms.h"
#include "core/base/values/value.h"

#include <math.h>

typedef struct Document Document;
typedef struct World World;
typedef struct Scene Scene;
typedef struct Object Object;
typedef struct Property Property;
struct Symbol;

#define NO_INDEX UINT32_MAX
#define NO_VALUE NAN // What an optional number or colour holds while it has none.

// One object and its scene, valid until an object is added to that scene. It is two words, so that
// it is passed in registers.
typedef struct Self {
    Scene *scene;
    Object *object;
} Self;

// The C type of a row's member.
typedef enum Storage {
    STORE_DOUBLE,
    STORE_BOOL,
    STORE_UINT32,
    STORE_INT64,
    STORE_ATOM,     // Atom.
    STORE_OBJECT,   // uint32_t: an index into the scene's objects, or NO_INDEX.
    STORE_PROPERTY, // const Property *, of the object that the row belongs to; or NULL.
    STORE_INK,      // double: a Color, or the negative of an Atom. See ink.h.
} Storage;

// What a kind needs in order to read a value. The document's assets and animations are complete.
typedef struct Reading {
    const Document *document;
    Atoms *atoms;
    Errors *errors;
    // What an id or group is known to name. NULL: ask the document.
    struct Symbol (*symbol)(const struct Reading *reading, Atom name);
    World *world; // For a `symbol` that looks in a running world.
} Reading;

// What a kind needs in order to show a value of an object.
typedef struct Showing {
    Self self;
    const Atoms *atoms; // The world's.
    Arena *scratch;
} Showing;

typedef enum Mixing { MIX_NEVER, MIX_NUMBER, MIX_COLOR } Mixing;

typedef struct Kind {
    const char *name; // The JSON schema has a definition of this name.
    Storage storage;
    Mixing mixing; // How a tween goes from one value to another.
    // `value` is never null. Reports what is wrong at `path`. NULL for a kind that is only saved.
    bool (*read)(const Property *property, const Value *value, const Path *path, Reading *reading,
                 double *out);
    // The value for state, or NULL for a kind that state leaves out. What it returns may borrow
    // from the world, or be made in `scratch`. False when memory runs out.
    bool (*show)(const Property *property, double value, const Showing *showing, Value *out);
} Kind;

// Which struct a row's `offset` is in.
typedef enum Part {
    PART_OWN, // The type's own struct; for a table's fields, the row.
    PART_OBJECT,
    PART_BODY,
    PART_CONTROLLER,
    PART_EFFECTS,
} Part;

typedef enum PropertyFlags {
    PROPERTY_INTERNAL = 1 << 0,  // Saved and hashed, but no document can name it.
    PROPERTY_DERIVED = 1 << 1,   // Has no member: `get` and `set`, or `parts`, reach other rows.
    PROPERTY_UNLISTED = 1 << 2,  // State has it only when `fields` asks.
    PROPERTY_READ_ONLY = 1 << 3, // State has it, but a document cannot give it.
    PROPERTY_FIXED = 1 << 4,     // Can be given only when the object is made.
    PROPERTY_REQUIRED = 1 << 5,
    // A scalar of the world that every snapshot has, and every hash begins with. No new row is one.
    PROPERTY_HEADER = 1 << 6,
    PROPERTY_CLEARABLE = 1 << 7, // Its `set` tells null from the default, and gets it as NO_VALUE.
} PropertyFlags;

// Values given together are applied by phase, then in the order written.
typedef enum Phase { PHASE_PLAIN, PHASE_FRAME, PHASE_PLAY, PHASE_SIZE, PHASE_COUNT } Phase;

struct Property {
    const char *name;  // With dots for what documents nest: "body.velocityX", "bounds.width".
    const char *alias; // Another name that is accepted, or NULL.
    const Kind *kind;
    Part part;
    uint32_t offset;
    double initial;
    // Documents outside this range are refused; tweens and sums are clamped. Both 0: no range.
    double min, max;
    const char *limit;          // The flag of a limit that is the real `max`, or NULL.
    const char *const *choices; // For KIND_CHOICE. Ends with NULL.
    const char *parts[2];       // A shorthand for these two: "scale" sets "scaleX" and "scaleY".
    const char *variant;        // For a controller's row: the only controller type that has it.
    unsigned flags;
    Phase phase;
    // Hooks that replace plain access to the member. Saving, loading and defaults bypass them.
    double (*get)(Self self);
    bool (*set)(Self self, double value, Error *err); // On failure nothing has changed.
};

// What a row is set to when it is given null.
static inline double property_null_value(const Property *row) {
    return row->flags & PROPERTY_CLEARABLE ? NO_VALUE : row->initial;
}

// The properties of one struct.
typedef struct Schema {
    size_t size;
    const Property *properties; // Ends at the row with no name.
} Schema;

// The start of a row: {FIELD(Circle, radius, "radius", KIND_NUMBER), .max = 4096}.
#define FIELD(Struct, member, name_, kind_) \
    .name = (name_), .kind = &(kind_), .offset = offsetof(Struct, member)

extern const Kind KIND_NUMBER;         // double.
extern const Kind KIND_WHOLE;          // double, always whole.
extern const Kind KIND_BOOL;           // bool.
extern const Kind KIND_CHOICE;         // uint32_t, read in any case.
extern const Kind KIND_COLOR;          // Color.
extern const Kind KIND_OPTIONAL_COLOR; // double: a Color or NO_VALUE.
extern const Kind KIND_PALETTE;        // Atom of Color[].
extern const Kind KIND_POINTS;         // Atom of Point[].
extern const Kind KIND_TEXT;           // Atom; within the limit on a text, and shown in state.
extern const Kind KIND_NAME;           // Atom of any string but "".
extern const Kind KIND_PLAYER;         // The same, and shown in state.
extern const Kind KIND_KEYS;           // Atom: names of keys, with a NUL between each two.
extern const Kind KIND_ID;             // Atom: an object's id.
extern const Kind KIND_TEXTURE;        // Atom: a picture asset, or a generated texture's id.
extern const Kind KIND_ANIMATION;      // Atom: an animation's name.
extern const Kind KIND_SCENE;          // Atom: a scene's name.
extern const Kind KIND_DATA;           // Atom of a packed Value.
// For fields that are only saved.
extern const Kind KIND_UINT32, KIND_INT64, KIND_ATOM, KIND_OBJECT, KIND_PROPERTY;

// KIND_NUMBER's two functions, for the kinds that share one of them.
bool kind_read_number(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out);
bool kind_show_number(const Property *property, double value, const Showing *showing, Value *out);

// Whether its atom is a name; or several, with NULs between them.
bool kind_is_names(const Kind *kind);

// Plain access to the member in `record`, the struct that the row describes.
double property_load(const Property *property, const void *record);
void property_store(const Property *property, void *record, double value);
void schema_initialise(const Schema *schema, void *record); // Zeroes it, then sets the defaults.

// The range that the property allows: infinite where it has none.
void property_range(const Property *property, const Limits *limits, double *min, double *max);

// Whether `name` is nested in `group`, as "body.mass" is in "body".
bool property_is_within(const char *name, const char *group);
// Whether the row is a shorthand for rows that are nested in it, as "padding" is.
static inline bool property_stands_for_group(const Property *row) {
    return row->parts[0] && property_is_within(row->parts[0], row->name);
}

// For kinds' `read` functions. Each reports at `path`, and returns false, when something is wrong.
bool reading_expected(Reading *reading, const Path *path, const char *expected, const Value *got);
bool reading_intern(Reading *reading, const void *bytes, size_t size, double *out);
// The same for the bytes of a buffer, if `ok`. Frees the buffer either way.
bool reading_intern_buffer(Reading *reading, Buffer *bytes, bool ok, double *out);
// Refuses every key of `map` that is repeated or not in `known`, which ends with NULL. `$comment`
// and `$schema` are free. Also refuses a value that is no map.
bool reading_keys(Reading *reading, const Value *map, const Path *path, const char *const *known);
// Refuses repeated keys alone, for a map whose keys are the user's; or a value that is no map.
bool reading_map(Reading *reading, const Value *map, const Path *path);
bool reading_is_among(const char *const *names, const char *name); // `names` ends with NULL.
bool reading_is_free_key(const char *key);
bool reading_is_entry(const Member *member); // Its key is not free, and its value not null.
// Reports `name` as an unknown `what`, and suggests `nearest` unless that is NULL.
bool reading_unknown(Reading *reading, ErrorCode code, const Path *path, const char *what,
                     const char *name, const char *nearest);
// Gives the index in `choices`, which ends with NULL, in any case.
bool reading_choice(Reading *reading, const Value *value, const Path *path,
                    const char *const *choices, double *out);
bool reading_number(Reading *reading, const Value *value, const Path *path, double min, double max,
                    double *out);
bool reading_whole(Reading *reading, const Value *value, const Path *path, double min, double max,
                   double *out);
