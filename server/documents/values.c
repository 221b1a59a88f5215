#include "server/documents/values.h"

#include "api/json/parse.h"
#include "core/model/property.h"

static const char *const KEYS[] = {"data", "set", NULL};

static bool add_members(Values *values, const Value *body, const char *key, OverrideKind kind,
                        Reading *reading) {
    const Value *map = value_get(body, key);
    if (map && !reading_map(reading, map, PATH_KEY(NULL, key))) {
        return false;
    }
    for (uint32_t i = 0; map && i < map->count; i++) {
        const Member *member = &map->members[i];
        Override override = {.key = member->key, .value = &member->value, .kind = kind};
        if (!ARRAY_PUSH(&values->overrides, override)) {
            return errors_no_memory(reading->errors);
        }
    }
    return true;
}

static bool add_json(Values *values, const Blob *text, const Limits *limits, Errors *errors) {
    Reading reading = {.errors = errors};
    Value body;
    Error err;
    if (!json_parse(text->bytes, text->size, limits, &values->arena, &body, &err)) {
        return errors_push(errors, &err);
    }
    return reading_map(&reading, &body, NULL) && reading_keys(&reading, &body, NULL, KEYS) &&
           add_members(values, &body, "data", OVERRIDE_DATA, &reading) &&
           add_members(values, &body, "set", OVERRIDE_PROPERTY, &reading);
}

static bool add_part(Values *values, FileCache *cache, const File *part) {
    CachedFile *file = file_cache_add(cache, part->bytes, NULL);
    if (!file || !ARRAY_PUSH(&values->files, file)) {
        cached_file_release(file);
        return false;
    }
    Override override = {.key = arena_string(&values->arena, part->path, strlen(part->path)),
                         .text = cached_file_id(file),
                         .kind = OVERRIDE_ASSET};
    return override.key && ARRAY_PUSH(&values->overrides, override);
}

bool values_read(Values *values, Library *library, Overrides query, Blob *body,
                 const char *content_type, Errors *errors) {
    const Limits *limits = &library->engine->limits;
    Upload upload = {.holds_values = true};
    Error err;
    bool ok = upload_read(&upload, body, content_type, limits, &err) || errors_push(errors, &err);
    for (size_t i = 0; ok && i < query.count; i++) {
        ok = ARRAY_PUSH(&values->overrides, query.items[i]) || errors_no_memory(errors);
    }
    ok =
        ok && (!upload.text || !upload.text->size || add_json(values, upload.text, limits, errors));
    ARRAY_EACH(part, &upload.parts) {
        ok = ok && (add_part(values, library->files, part) || errors_no_memory(errors));
    }
    upload_free(&upload);
    return ok;
}

void values_blame(const Values *values, Errors *errors) {
    for (size_t i = 0; i < errors->count; i++) {
        Error *err = errors_edit(errors, i);
        bool is_ours = err->override && err->override <= values->overrides.count;
        const Override *override = is_ours ? &values->overrides.items[err->override - 1] : NULL;
        if (override && override->value) {
            const Path *map = PATH_KEY(NULL, override->kind == OVERRIDE_DATA ? "data" : "set");
            err->has_pointer = false;
            error_place(err, path_pointer(PATH_KEY(map, override->key)).text);
        }
    }
}

void values_free(Values *values) {
    ARRAY_EACH(file, &values->files) {
        cached_file_release(*file);
    }
    ARRAY_FREE(&values->files);
    ARRAY_FREE(&values->overrides);
    arena_free(&values->arena);
}
