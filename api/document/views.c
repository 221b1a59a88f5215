// Reads the document's `views`.
#include "api/document/changes.h"

#include "api/document/targets.h"
#include "api/state/state.h"

// Without `is_of_objects` they are members of the world's `data`, and are kept as "data.NAME".
static void read_fields(Reader *reader, const Value *list, const Path *path, bool is_of_objects,
                        FieldList *out) {
    Reading *reading = &reader->reading;
    if (!list ||
        (list->type != VALUE_LIST && !reading_expected(reading, path, "a list of names", list))) {
        return;
    }
    const char **names = reader_alloc(reader, list->count + 1, sizeof *names);
    out->items = names;
    for (uint32_t i = 0; names && i < list->count && reader_may_go_on(reader); i++) {
        const Value *item = &list->items[i];
        Error err;
        if (item->type != VALUE_STRING || !item->count) {
            reading_expected(reading, PATH_INDEX(path, i), "a name", item);
            continue;
        }
        if (is_of_objects && !state_check_field(reading->document->engine, item->string, &err)) {
            err.code = ERROR_VALUE;
            errors_push_at(reading->errors, PATH_INDEX(path, i), &err);
            continue;
        }
        const char *prefix = is_of_objects ? "" : "data.";
        char *name = reader_alloc(reader, strlen(prefix) + item->count + 1, 1);
        if (name) {
            stpcpy(stpcpy(name, prefix), item->string);
            names[out->count++] = name;
        }
    }
}

static void read_camera(Reader *reader, const Value *camera, const Path *path, ViewSpec *out) {
    const Value *follow = value_get(camera, "follow");
    Value rest = *camera;
    out->follows_own = value_is(follow, VALUE_STRING) && strcmp(follow->string, "own") == 0;
    out->moves_camera = value_find(camera, "follow") || value_get(camera, "scrollX") ||
                        value_get(camera, "scrollY");
    if (out->follows_own) {
        if (!value_copy(camera, reader->arena, &rest)) {
            errors_no_memory(reader->reading.errors);
            return;
        }
        value_remove(&rest, "follow");
    }
    changes_read_plain(reader, subjects_of(&(ObjectSpec){.type = &CAMERA_TYPE}), &rest, path,
                       USE_MAKE, &out->camera);
    ARRAY_EACH(assignment, &out->camera.assignments) {
        if (assignment->selector.property->kind == &KIND_ID) {
            out->follow = (Atom)assignment->value;
        }
    }
}

static void read_view(Reader *reader, const Value *view, const Path *path, ViewSpec *out) {
    static const char *const KEYS[] = {"if", "own", "fields", "ownFields", "data", "camera", NULL};
    reading_keys(&reader->reading, view, path, KEYS);
    const Value *test = value_get(view, "if"), *own = value_get(view, "own"),
                *camera = value_get(view, "camera");
    if (test && chunk_read(reader, test, PATH_KEY(path, "if"), true, &out->test)) {
        uint32_t chunk = document_named(reader->reading.document, out->test)->chunk;
        reader->chunks.items[chunk - 1].is_of_view = true;
    }
    if (own) {
        target_read(reader, own, PATH_KEY(path, "own"), false, &out->own, &(Symbol){0});
    }
    read_fields(reader, value_get(view, "fields"), PATH_KEY(path, "fields"), true, &out->fields);
    read_fields(reader, value_get(view, "ownFields"), PATH_KEY(path, "ownFields"), true,
                &out->own_fields);
    read_fields(reader, value_get(view, "data"), PATH_KEY(path, "data"), false, &out->data);
    if (camera) {
        read_camera(reader, camera, PATH_KEY(path, "camera"), out);
    }
}

void views_read(Reader *reader, const Value *views, const Path *path, Document *document) {
    if (!views || !reading_map(&reader->reading, views, path) ||
        !(document->views.items = reader_alloc(reader, views->count, sizeof(ViewSpec)))) {
        return;
    }
    READER_EACH_ENTRY(member, reader, views) {
        ViewSpec *view = &document->views.items[document->views.count++];
        if (!(view->name = arena_text(reader->arena, member->key))) {
            errors_no_memory(reader->reading.errors);
        }
        read_view(reader, &member->value, PATH_KEY(path, member->key), view);
        document->has_view_cameras |= view->follows_own || view->follow;
    }
}
