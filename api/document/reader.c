#include "api/document/reader.h"

void reader_finish(Reader *reader) {
    world_destroy(reader->trial);
    command_check_free(&reader->command_check);
    ARRAY_FREE(&reader->spawned);
    ARRAY_FREE(&reader->assignments);
    ARRAY_FREE(&reader->tracks);
    ARRAY_FREE(&reader->chunks);
    ARRAY_FREE(&reader->functions);
    ARRAY_FREE(&reader->id_users);
    arena_free(&reader->scratch);
}

bool reader_may_go_on(Reader *reader) {
    Error err;
    if (!reader->has_given_up && ++reader->polls % 64 == 0 && !halt_check(reader->halt, &err)) {
        errors_push(reader->reading.errors, &err);
        reader->has_given_up = true;
    }
    return !reader->has_given_up && !errors_are_full(reader->reading.errors);
}

void *reader_alloc(Reader *reader, size_t count, size_t size) {
    void *items = arena_alloc(reader->arena, count, size);
    if (!items) {
        errors_no_memory(reader->reading.errors);
    }
    return items;
}

const char *reader_pointer(Reader *reader, const Path *path) {
    Pointer pointer = path_pointer(path);
    char *kept = reader_alloc(reader, strlen(pointer.text) + 1, 1);
    return kept ? memcpy(kept, pointer.text, strlen(pointer.text)) : NULL;
}

Atom reader_atom(Reader *reader, const char *text) {
    double atom;
    reading_intern(&reader->reading, text, strlen(text), &atom);
    return (Atom)atom;
}

Named *reader_declare(Reader *reader, Atom name) {
    Named *named = document_declare((Document *)reader->reading.document, name);
    if (!named) {
        errors_no_memory(reader->reading.errors);
    }
    return named;
}

const Member *reader_next_entry(Reader *reader, const Value *map, const Member *last) {
    uint32_t count = value_is(map, VALUE_MAP) ? map->count : 0;
    for (size_t i = last ? last - map->members + 1 : 0; i < count && reader_may_go_on(reader);
         i++) {
        if (reading_is_entry(&map->members[i])) {
            return &map->members[i];
        }
    }
    return NULL;
}

bool reader_list(Reader *reader, const Value *list, const Path *path, size_t item_size, void *items,
                 uint32_t *count) {
    if (list && list->type != VALUE_LIST) {
        return reading_expected(&reader->reading, path, "a list", list);
    }
    if (!list || list->count == 0) {
        return true;
    }
    void *room = reader_alloc(reader, list->count, item_size);
    memcpy(items, &room, sizeof room);
    *count = room ? list->count : 0;
    return room;
}

bool reader_keep(Reader *reader, const Array *gathered, size_t item_size, void *items,
                 uint32_t *count) {
    void *kept = arena_copy(reader->arena, gathered->items, gathered->count * item_size);
    memcpy(items, &kept, sizeof kept);
    *count = kept ? gathered->count : 0;
    return kept || errors_no_memory(reader->reading.errors);
}

bool reader_try(Reader *reader, const ObjectSpec *spec, ObjectTrial *trial, Error *err) {
    if (!reader->trial && !(reader->trial = world_create_empty(reader->reading.document, 1, err))) {
        return false;
    }
    reader->trial->atoms.parent = reader->reading.atoms;
    return object_try(reader->trial, spec, trial, err);
}

bool member_number(Reader *reader, const Value *map, const Path *path, const char *key, double min,
                   double max, double *out) {
    const Value *value = value_get(map, key);
    return !value || reading_number(&reader->reading, value, PATH_KEY(path, key), min, max, out);
}

bool member_whole(Reader *reader, const Value *map, const Path *path, const char *key, double min,
                  double max, double *out) {
    const Value *value = value_get(map, key);
    return !value || reading_whole(&reader->reading, value, PATH_KEY(path, key), min, max, out);
}

bool member_read(Reader *reader, const Value *map, const Path *path, const char *key,
                 const Kind *kind, double *out) {
    const Value *value = value_get(map, key);
    return !value || kind->read(&(Property){.name = key, .kind = kind}, value, PATH_KEY(path, key),
                                &reader->reading, out);
}

bool member_flag(Reader *reader, const Value *map, const Path *path, const char *key, bool *out) {
    double flag = *out;
    bool ok = member_read(reader, map, path, key, &KIND_BOOL, &flag);
    *out = flag != 0;
    return ok;
}

bool member_atom(Reader *reader, const Value *map, const Path *path, const char *key,
                 const Kind *kind, Atom *out) {
    double atom = *out;
    bool ok = member_read(reader, map, path, key, kind, &atom);
    *out = ok ? (Atom)atom : *out;
    return ok;
}

bool member_choice(Reader *reader, const Value *map, const Path *path, const char *key,
                   const char *const *choices, double *out) {
    const Value *value = value_get(map, key);
    return !value || reading_choice(&reader->reading, value, PATH_KEY(path, key), choices, out);
}

const Value *member_required(Reader *reader, const Value *map, const Path *path, const char *key) {
    const Value *value = value_get(map, key);
    if (!value) {
        errors_add(reader->reading.errors, ERROR_KEY, PATH_KEY(path, key),
                   "the key \"%s\" is missing", key);
    }
    return value;
}
