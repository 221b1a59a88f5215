// From a document's text to a Document.
#pragma once

#include "api/files/files.h"
#include "core/sim/world/world.h"

typedef enum OverrideKind {
    OVERRIDE_PROPERTY,
    OVERRIDE_DATA,
    OVERRIDE_SEED,
    OVERRIDE_ASSET
} OverrideKind;

// `set.hero.body.mass=2` has the key "hero.body.mass" and the text "2"; `data.title=Hi` has the key
// "title", and `seed=7` an empty one. `assets.avatar=ID` has the key "avatar", and a text that is a
// `src`.
typedef struct Override {
    const char *key;
    const char *text;   // Read as the property's type; or NULL, and then:
    const Value *value; // From a session's `set` or `data`.
    OverrideKind kind;
} Override;

// All of it is borrowed, for the call alone.
typedef struct DocumentDesc {
    const void *text; // JSON, or a Tiled map. Ignored if there is a `tree`.
    size_t size;
    Value *tree;      // Edited in place, and of no use afterwards.
    const char *name; // Its own path, or NULL.
    Files *files;
    const Override *overrides;
    size_t override_count;
    Assets *assets;   // Those of an earlier reading of the same text, to share; or NULL.
    const Halt *halt; // May be NULL.

    // If set, receives the document as JSON that stands alone: overrides are written in, and its
    // `files` gives the "sha256:" id of each of files_used. Not together with `assets`.
    Buffer *standalone;
    World **world; // If set, receives the world at tick 0, which is built anyway as a check.
} DocumentDesc;

// Returns one reference; or NULL, with all that is wrong in `errors`.
Document *document_read(const Engine *engine, const DocumentDesc *desc, Errors *errors);
