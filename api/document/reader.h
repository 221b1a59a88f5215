// What the parts of the document reader share. Each part reports all that it finds wrong and goes
// on, so its result only says whether what it made can be used.
#pragma once

#include "api/document/commands/command_check.h"
#include "core/sim/logic/lifecycle.h"
#include "core/sim/script/program.h"

#define ALL_TYPES (UINT64_MAX >> 1)
#define CAMERA_BIT (UINT64_C(1) << TYPES_MAX)
#define TIME_MAX 1e15 // In ms. Sums of such times stay finite.

typedef ARRAY(Symbol) Symbols; // By atom; atoms past its end have none.

typedef ARRAY(struct OverriddenPlace) Overridden;

// The function that a `call` names, which is looked for once the scripts have run.
typedef struct NamedFunction {
    Atom name;
    const char *pointer;
} NamedFunction;

typedef struct Reader {
    Reading reading; // First, so that a callback can cast its Reading to the Reader.
    Arena *arena;    // Of all that it makes.
    Arena scratch;   // Lasts until reader_finish.
    const Halt *halt;
    const struct Override *overrides;
    Overridden *overridden; // Gathers the places that overrides write to.

    World *live;     // When it reads a session's commands: their world,
    Symbols spawned; // and what they spawn.
    bool is_lenient; // The commands were checked before, and their targets may have gone since.

    const Rule *rule;  // Whose commands it is in, for $a and $b; or NULL.
    int64_t objects;   // Read for the scenes, or for the spawn that it is in.
    bool has_given_up; // At a limit.
    uint32_t polls;

    World *trial;
    CommandCheck command_check;
    ARRAY(Assignment) assignments; // Scratch for the object or tween that is being read.
    ARRAY(TrackSpec) tracks;
    ARRAY(Chunk) chunks;
    ARRAY(NamedFunction) functions;
    ARRAY(uint32_t) id_users; // By atom: the last `tree` that has that id.
    uint32_t tree; // Numbers the scope of ids: one for the scenes, one per spawn or prefab.
    uint32_t trees;
} Reader;

// reader.c

void reader_finish(Reader *reader);
bool reader_may_go_on(Reader *reader); // Not if it is full of errors, halted, or has given up.
// These report that memory has run out, and then give NULL, false or 0.
void *reader_alloc(Reader *reader, size_t count, size_t size);
const char *reader_pointer(Reader *reader, const Path *path);
Atom reader_atom(Reader *reader, const char *text);
Named *reader_declare(Reader *reader, Atom name); // In the document that is being read.

// Visits the members of `map` for which reading_is_entry holds, while the reader may go on.
#define READER_EACH_ENTRY(each, reader, map) \
    for (const Member *(each) = NULL; ((each) = reader_next_entry(reader, map, each));)
const Member *reader_next_entry(Reader *reader, const Value *map, const Member *last);

// Whether `list` is one, and there is room in `*items` for as many. A NULL list is an empty one.
bool reader_list(Reader *reader, const Value *list, const Path *path, size_t item_size, void *items,
                 uint32_t *count);
#define READER_LIST(reader, list, path, out) \
    reader_list(reader, list, path, sizeof *(out)->items, &(out)->items, &(out)->count)

// Copies what has been gathered in an ARRAY to a LIST.
bool reader_keep(Reader *reader, const Array *gathered, size_t item_size, void *items,
                 uint32_t *count);
#define READER_KEEP(reader, gathered, out) \
    reader_keep(reader, &(gathered)->any, sizeof *(out)->items, &(out)->items, &(out)->count)

// Makes the object by itself, in a world that is kept for that. Reports nothing.
bool reader_try(Reader *reader, const ObjectSpec *spec, ObjectTrial *trial, Error *err);

// These read the member `key` of `map`, and leave `*out` alone if there is none.
bool member_number(Reader *reader, const Value *map, const Path *path, const char *key, double min,
                   double max, double *out);
bool member_whole(Reader *reader, const Value *map, const Path *path, const char *key, double min,
                  double max, double *out);
bool member_read(Reader *reader, const Value *map, const Path *path, const char *key,
                 const Kind *kind, double *out);
bool member_flag(Reader *reader, const Value *map, const Path *path, const char *key, bool *out);
bool member_atom(Reader *reader, const Value *map, const Path *path, const char *key,
                 const Kind *kind, Atom *out);
bool member_choice(Reader *reader, const Value *map, const Path *path, const char *key,
                   const char *const *choices, double *out);
// The member, or NULL after reporting that it is missing.
const Value *member_required(Reader *reader, const Value *map, const Path *path, const char *key);

// One for each of the other files. Most take a NULL value as the default.

void animations_read(Reader *reader, Document *document, const Value *animations, const Path *path);
// Reads Lua text, and gives the atom by which a world knows it.
bool chunk_read(Reader *reader, const Value *text, const Path *path, bool is_expression, Atom *out);
bool function_name_read(Reader *reader, const Value *command, const Path *path, Atom *out);
void program_read(Reader *reader, Document *document); // Last of all.
// Leaves `out` as it is if `map` has no background.
void scene_read_background(Reader *reader, const Value *map, const Path *path, SceneSpec *out);
void world_data_read(Reader *reader, const Value *data, const Path *path, Document *document);
bool world_changes_read(Reader *reader, const Value *props, const Path *path, Changes *out);
void scene_read(Reader *reader, const Value *scene, const Path *path, SceneSpec *out);
bool input_read(Reader *reader, const Value *map, const Path *path, Command *out);
void presence_read(Reader *reader, const Value *presence, const Path *path, Document *document);
void views_read(Reader *reader, const Value *views, const Path *path, Document *document);
bool rule_read(Reader *reader, const Value *rule, const Path *path, Rule *out);
// A command is `timed` unless it is a rule's.
bool command_read(Reader *reader, const Value *command, const Path *path, bool timed, Command *out);
// `owner` is the object that the tween is written in, or NULL.
bool tween_read(Reader *reader, const Value *tween, const Path *path, const ObjectSpec *owner,
                TweenSpec *out);
bool object_read(Reader *reader, const Value *object, const Path *path, ObjectSpec *out);
bool spawn_read(Reader *reader, const Value *object, const Path *path, ObjectSpec *out);
void prefab_check(Reader *reader, const Value *prefab, const Path *path);
