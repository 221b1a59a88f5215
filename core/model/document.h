// A document, checked and with its names resolved. `api` builds one; after that it never changes,
// and any number of worlds on any threads share it.
#pragma once

#include "core/model/assets/animation.h"
#include "core/model/assets/assets.h"
#include "core/model/engine.h"
#include "core/model/specs.h"

// Every document's pool begins with these.
enum {
    ATOM_CAMERA = 1,
    ATOM_A,
    ATOM_B,
    ATOM_DEFAULT,
    ATOM_UP,
    ATOM_DOWN,
    ATOM_LEFT,
    ATOM_RIGHT,
    ATOM_ARROW_UP,
    ATOM_ARROW_DOWN,
    ATOM_ARROW_LEFT,
    ATOM_ARROW_RIGHT
};

typedef struct TargetPair {
    Target a, b;
} TargetPair;

typedef struct PhysicsSpec {
    Point gravity;
    Rect bounds;
    LIST(TargetPair) colliders, overlaps;
} PhysicsSpec;

typedef struct SceneSpec {
    Atom name;
    Color background; // With a gradient: what lies around the view.
    Atom gradient;    // The CSS of a background that is one; or 0.
    ObjectSpec camera;
    LIST(ObjectSpec) objects;
    LIST(TweenSpec) tweens;
    LIST(Rule) rules;
    LIST(RuleListener) listeners;
    bool has_tick_rules;
    PhysicsSpec physics;
} SceneSpec;

// Names as the parameter `fields` has them.
typedef struct FieldList {
    const char *const *items; // NULL if none are given, which is not an empty list.
    size_t count;
} FieldList;

// What a reader may know of a world.
typedef struct ViewSpec {
    const char *name;
    Atom test;  // Lua for `if`, or 0.
    Target own; // Empty for the objects with a controller.
    FieldList fields, own_fields, data;
    Changes camera;    // On top of the scene's.
    bool moves_camera; // It has a scroll or a `follow` of its own.
    bool follows_own;
    Atom follow; // An id, or 0.
} ViewSpec;

// What is known of the objects that an id or group names anywhere in a document.
typedef struct Symbol {
    uint64_t types; // A bit for each index in the engine's types; 0 if it names nothing.
    bool is_id, is_group, has_body, has_controller;
    bool is_late;   // The name first appears in the timeline.
    bool is_listed; // In `names`, so it may turn out to be an id or a group, of any type.
} Symbol;

// What one atom names, in each namespace.
typedef struct Named {
    const Asset *asset;
    const Animation *animation;
    const SceneSpec *scene;
    const Value *prefab;
    Symbol symbol;
    uint32_t chunk; // From 1, if the atom is a piece of Lua.
} Named;

typedef struct Program Program;

struct Document {
    atomic_uint references;
    const Engine *engine;
    int width, height;
    double tick_rate;
    bool pixel_art;
    bool translucent; // Whether any scene's background is not opaque.
    uint64_t seed;    // A session may give its world another.
    bool has_seed, has_data;
    bool has_presence; // A session logs `join`, `disconnect` and `leave` for its players' sockets,
    double linger;     // the last of them after so many ms without one.
    LIST(DataMember) data; // Sorted by the bytes of the keys.
    LIST(SceneSpec) scenes;
    uint32_t start;
    LIST(ViewSpec) views;
    bool has_view_cameras;  // Some view follows an object.
    LIST(Command) timeline; // By tick, then as written.

    Value prefabs; // As written, for commands that come later. A map.
    Assets *assets;
    Program *program; // Its Lua; NULL if it has none.
    void (*destroy_program)(Program *program);
    size_t (*weigh_program)(const Program *program);
    Atoms atoms;
    ARRAY(Named) named; // By atom. Atoms past its end name nothing.
    Arena arena;
};

typedef enum Namespace {
    NAMES_PICTURE,
    NAMES_ANIMATION,
    NAMES_SCENE,
    NAMES_PREFAB,
    NAMES_TARGET
} Namespace;

// One reference to an empty document, or NULL when memory runs out. Borrows `engine`.
Document *document_create(const Engine *engine);
Document *document_retain(const Document *document);
void document_release(Document *document);        // Accepts NULL.
size_t document_weight(const Document *document); // Bytes held, but for its assets.

// Never NULL: an atom that names nothing gives all zeroes.
static inline const Named *document_named(const Document *document, Atom atom) {
    static const Named NOTHING;
    return atom < document->named.count ? &document->named.items[atom] : &NOTHING;
}

// NULL if there is none, and then `err` is an ERROR_PARAMETER.
const ViewSpec *document_view(const Document *document, const char *name, Error *err);

// The atom's entry, to fill in while the document is read. NULL when memory runs out.
Named *document_declare(Document *document, Atom atom);

// The name in `space` that is nearest to `wrong`, for a message; or NULL.
const char *document_nearest(const Document *document, Namespace space, const char *wrong);

// Ticks are exact in a double up to here, and a time beyond it is never reached.
#define TICK_NEVER (INT64_C(1) << 52)

static inline double document_time(const Document *document, int64_t tick) {
    return (double)tick * 1000 / document->tick_rate;
}

int64_t document_tick_at_or_after(const Document *document, double ms);
