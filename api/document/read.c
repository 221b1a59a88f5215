// Reads a document's top level. Names are declared before anything that may use them is read.
#include "api/document/read.h"

#include "api/document/layers.h"
#include "api/document/map_document.h"
#include "api/document/overrides.h"
#include "api/document/targets.h"
#include "api/files/assets_read.h"
#include "api/files/foreign.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/model/seed.h"
#include "core/sim/step.h"

#include <stdlib.h>

enum { DOCUMENT_VERSION = 1 };

#define SCENE_KEYS_BUT_BACKGROUND "objects", "tweens", "camera", "physics", "rules"

static const char *const SCENE_KEYS[] = {"background", SCENE_KEYS_BUT_BACKGROUND, NULL};
static const char *const KEYS[] = {
    "version",    "width",    "height",
    "background", "tickRate", "pixelArt",
    "seed",       "assets",   "files",
    "animations", "prefabs",  "scenes",
    "start",      "timeline", "engine",
    "data",       "names",    "scripts",
    "presence",   "views",    SCENE_KEYS_BUT_BACKGROUND,
    NULL,
};

// Text that is no JSON may be a known sort of file, such as an empty one, and `err` then says that.
// Returns whether it is a bad file: what was meant as JSON remains bad syntax.
static bool name_foreign_text(const DocumentDesc *desc, Error *err) {
    Error named;
    if (foreign_check_text(desc->text, desc->size, &named)) {
        return false;
    }
    if (desc->name && !strstr(desc->name, ".json")) {
        *err = named;
        return true;
    }
    memcpy(err->message, named.message, sizeof err->message);
    return false;
}

// Gives a tree which overrides may edit.
static bool parse(const Engine *engine, const DocumentDesc *desc, Arena *arena, Value *tree,
                  bool *is_map, Error *err) {
    bool is_xml = !desc->tree && text_first_character(desc->text, desc->size) == '<';
    Value parsed = desc->tree ? *desc->tree : (Value){0};
    if (!desc->tree && !is_xml &&
        !json_parse(desc->text, desc->size, &engine->limits, arena, &parsed, err)) {
        *is_map = name_foreign_text(desc, err);
        return false;
    }
    *tree = parsed;
    *is_map = is_xml || map_document_is(&parsed);
    return !*is_map ||
           map_document_make(desc, is_xml ? NULL : &parsed, &engine->limits, arena, tree, err);
}

// A newer document may have any keys, and only one thing is worth saying about it.
static bool is_readable(Reader *reader, const Value *tree) {
    double version = DOCUMENT_VERSION;
    if (tree->type != VALUE_MAP) {
        return reading_expected(&reader->reading, NULL, "a document, which is a JSON object", tree);
    }
    return member_whole(reader, tree, NULL, "version", 1, INFINITY, &version) &&
           (version == DOCUMENT_VERSION ||
            errors_add(reader->reading.errors, ERROR_VALUE, PATH_KEY(NULL, "version"),
                       "the document has version %.15g, and this release reads up to version %d",
                       version, DOCUMENT_VERSION));
}

// A view may be far larger than any image, as a map's is: the image limits are for each output.
static void read_view_side(Reader *reader, const Value *tree, const char *key, int *side) {
    const int most = 1 << 30;
    double pixels = *side;
    member_whole(reader, tree, NULL, key, 1, INFINITY, &pixels);
    if (pixels <= most) {
        *side = (int)pixels;
    } else {
        errors_add(reader->reading.errors, ERROR_LIMIT, PATH_KEY(NULL, key),
                   "a %s of %.15g pixels is over the limit of %d", key, pixels, most);
    }
}

static void read_settings(Reader *reader, const Value *tree, Document *document) {
    read_view_side(reader, tree, "width", &document->width);
    read_view_side(reader, tree, "height", &document->height);
    member_number(reader, tree, NULL, "tickRate", 1, 1000, &document->tick_rate);
    member_flag(reader, tree, NULL, "pixelArt", &document->pixel_art);
    presence_read(reader, value_get(tree, "presence"), PATH_KEY(NULL, "presence"), document);
}

// These two are read once the overrides have been written in.
static void read_seed_and_data(Reader *reader, const Value *tree, Document *document) {
    const Value *seed = value_get(tree, "seed");
    document->has_seed =
        seed && seed_read(&reader->reading, seed, PATH_KEY(NULL, "seed"), &document->seed);
    world_data_read(reader, value_get(tree, "data"), PATH_KEY(NULL, "data"), document);
}

static bool declare_assets(Reader *reader, const DocumentDesc *desc, const Value *tree,
                           Document *document) {
    Errors *errors = reader->reading.errors;
    document->assets = desc->assets ? assets_retain(desc->assets)
                                    : assets_read(tree, desc->name, desc->files,
                                                  &document->engine->limits, desc->halt, errors);
    if (!document->assets) {
        return errors_no_memory(errors);
    }
    ARRAY_EACH(asset, &document->assets->list) {
        Named *named = reader_declare(reader, reader_atom(reader, asset->name));
        if (!named) {
            return false;
        }
        named->asset = asset;
    }
    return true;
}

static void declare_prefabs(Reader *reader, Document *document) {
    READER_EACH_ENTRY(member, reader, &document->prefabs) {
        Named *named = member->value.type == VALUE_MAP
                           ? reader_declare(reader, reader_atom(reader, member->key))
                           : NULL;
        if (named) {
            named->prefab = &member->value;
        }
    }
}

// Overrides edit the prefabs where they are in the tree. Then the document takes a copy.
static void read_overrides_and_prefabs(Reader *reader, const DocumentDesc *desc, Value *tree,
                                       Document *document) {
    const Value *prefabs = value_get(tree, "prefabs");
    if (prefabs) {
        reading_map(&reader->reading, prefabs, PATH_KEY(NULL, "prefabs"));
    }
    document->prefabs = value_is(prefabs, VALUE_MAP) ? *prefabs : (Value){.type = VALUE_MAP};
    declare_prefabs(reader, document);
    for (size_t i = 0; i < desc->override_count && reader_may_go_on(reader); i++) {
        override_apply(reader, &desc->overrides[i], tree);
    }
    if (!value_copy(&document->prefabs, &document->arena, &document->prefabs)) {
        errors_no_memory(reader->reading.errors);
    }
    declare_prefabs(reader, document);
}

static void declare_scene(Reader *reader, Document *document, const char *name) {
    Atom atom = reader_atom(reader, name);
    Named *named = reader_declare(reader, atom);
    if (named) {
        SceneSpec *scene = &document->scenes.items[document->scenes.count++];
        scene->name = atom;
        named->scene = scene;
    }
}

static void declare_scenes(Reader *reader, const Value *tree, Document *document) {
    const Value *scenes = value_get(tree, "scenes");
    const Path *path = PATH_KEY(NULL, "scenes");
    uint32_t count = scenes && reading_map(&reader->reading, scenes, path) ? scenes->count : 0;
    if (!(document->scenes.items = reader_alloc(reader, count + 1, sizeof(SceneSpec)))) {
        return;
    }
    if (!scenes) {
        declare_scene(reader, document, "main");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (reading_is_entry(&scenes->members[i])) {
            declare_scene(reader, document, scenes->members[i].key);
        }
    }
    if (document->scenes.count == 0) {
        reading_expected(&reader->reading, path, "at least one scene, each under its name", scenes);
    }
    for (const char *const *key = SCENE_KEYS + 1; scenes && *key; key++) {
        if (value_get(tree, *key)) {
            errors_add(reader->reading.errors, ERROR_KEY, PATH_KEY(NULL, *key),
                       "in a document with \"scenes\", \"%s\" belongs in one of those", *key);
        }
    }
}

static void read_scenes(Reader *reader, const Value *tree, Document *document) {
    const Value *scenes = value_get(tree, "scenes");
    SceneSpec shared = {.background = COLOR_BLACK};
    Atom start = 0;
    scene_read_background(reader, tree, NULL, &shared);
    if (member_atom(reader, tree, NULL, "start", &KIND_SCENE, &start) && start) {
        document->start =
            (uint32_t)(document_named(document, start)->scene - document->scenes.items);
    }
    const Member *member = scenes ? scenes->members : NULL;
    ARRAY_EACH(scene, &document->scenes) {
        scene->background = shared.background;
        scene->gradient = shared.gradient;
        if (member) {
            while (!reading_is_entry(member)) {
                member++;
            }
            const Path *path = PATH_KEY(PATH_KEY(NULL, "scenes"), member->key);
            reading_keys(&reader->reading, &member->value, path, SCENE_KEYS);
            scene_read(reader, &member++->value, path, scene);
        } else {
            scene_read(reader, tree, NULL, scene);
        }
        document->translucent |= color_channel(scene->background, 3) < 255;
    }
}

static int compare_commands(const void *left, const void *right) {
    const Command *a = left, *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->order, b->order);
}

static void read_timeline(Reader *reader, const Value *timeline, Document *document) {
    const Path *path = PATH_KEY(NULL, "timeline");
    READER_LIST(reader, timeline, path, &document->timeline);
    for (uint32_t i = 0; i < document->timeline.count && reader_may_go_on(reader); i++) {
        document->timeline.items[i].order = i;
        command_read(reader, &timeline->items[i], PATH_INDEX(path, i), true,
                     &document->timeline.items[i]);
    }
    if (document->timeline.count) {
        qsort(document->timeline.items, document->timeline.count, sizeof(Command),
              compare_commands);
    }
}

static void read_tree(Reader *reader, const DocumentDesc *desc, Value *tree, Document *document) {
    reading_keys(&reader->reading, tree, NULL, KEYS);
    read_settings(reader, tree, document);
    if (!overrides_replace_files(reader, desc, tree) ||
        !declare_assets(reader, desc, tree, document)) {
        return;
    }
    read_overrides_and_prefabs(reader, desc, tree, document);
    if (!reader_may_go_on(reader) || !objects_visit(tree, symbols_declare, reader)) {
        return;
    }
    names_declare(reader, value_get(tree, "names"), PATH_KEY(NULL, "names"));
    read_seed_and_data(reader, tree, document);
    declare_scenes(reader, tree, document);
    animations_read(reader, document, value_get(tree, "animations"), PATH_KEY(NULL, "animations"));
    READER_EACH_ENTRY(prefab, reader, &document->prefabs) {
        prefab_check(reader, &prefab->value, PATH_KEY(PATH_KEY(NULL, "prefabs"), prefab->key));
    }
    if (reader_may_go_on(reader)) {
        read_scenes(reader, tree, document);
        // A replay names its engine. Its session has accepted its commands, and ran each whether or
        // not its targets were there.
        double engine = 0;
        member_whole(reader, tree, NULL, "engine", 1, INFINITY, &engine);
        reader->is_lenient = engine > 0;
        read_timeline(reader, value_get(tree, "timeline"), document);
        if (!reader->is_lenient) {
            command_check_run(reader);
        }
        views_read(reader, value_get(tree, "views"), PATH_KEY(NULL, "views"), document);
        program_read(reader, document);
    }
}

static bool write_standalone(const DocumentDesc *desc, Value *tree, Arena *scratch, Error *err) {
    if (desc->files && !files_write_ids(desc->files, tree, scratch)) {
        return error_no_memory(err);
    }
    json_write_value(desc->standalone, tree);
    return !desc->standalone->failed || error_no_memory(err);
}

// The author of a Tiled map never saw the document that was made around it, so no error points
// into that.
static void blame_map(const char *name, Errors *errors, size_t first) {
    for (size_t i = first; i < errors->count; i++) {
        Error *err = errors_edit(errors, i);
        if (err->code == ERROR_FILE || err->code == ERROR_LIMIT) {
            err->has_pointer = false;
            error_place(err, "");
            error_in_file(err, name ? name : "");
        }
    }
}

// Whether the document is right, as far as that shows without running it.
static bool read_into(Document *document, const DocumentDesc *desc, Overridden *overridden,
                      Errors *errors) {
    Reader reader = {.reading = {document, &document->atoms, errors, symbols_find, NULL},
                     .arena = &document->arena,
                     .halt = desc->halt,
                     .overrides = desc->overrides,
                     .overridden = overridden};
    size_t reported = errors->reported, listed = errors->count;
    Value tree;
    bool is_map = false;
    Error err;
    if (!parse(document->engine, desc, &reader.scratch, &tree, &is_map, &err)) {
        errors_push(errors, &err);
    } else if (is_readable(&reader, &tree)) {
        read_tree(&reader, desc, &tree, document);
    }
    if (is_map) {
        blame_map(desc->name, errors, listed);
    }
    if (errors->reported == reported && desc->standalone &&
        !write_standalone(desc, &tree, &reader.scratch, &err)) {
        errors_push(errors, &err);
    }
    reader_finish(&reader);
    return errors->reported == reported;
}

Document *document_read(const Engine *engine, const DocumentDesc *desc, Errors *errors) {
    Document *document = document_create(engine);
    Error err;
    World *world = NULL;
    Overridden overridden = {0};
    if (!document) {
        errors_no_memory(errors);
    } else if (read_into(document, desc, &overridden, errors) &&
               !(world = world_create(document, desc->halt, &err))) {
        error_place(&err, "");
        errors_push(errors, &err);
    }
    overrides_blame(&overridden, desc->overrides, errors);
    ARRAY_FREE(&overridden);
    if (!world) {
        document_release(document);
        return NULL;
    }
    if (desc->world) {
        *desc->world = world;
    } else {
        world_destroy(world);
    }
    return document;
}
