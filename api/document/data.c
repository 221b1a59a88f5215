// Reads the world's `data`: the document's own, and a `set` that has no target.
#include "api/document/reader.h"

#include "core/model/data.h"

static int compare_members(const void *left, const void *right) {
    return strcmp(((const Member *)left)->key, ((const Member *)right)->key);
}

void world_data_read(Reader *reader, const Value *data, const Path *path, Document *document) {
    if (!data || !reading_map(&reader->reading, data, path)) {
        return;
    }
    document->has_data = true;
    ARRAY(Member) sorted = {0};
    bool ok = (document->data.items = reader_alloc(reader, data->count, sizeof(DataMember)));
    for (uint32_t i = 0; ok && i < data->count; i++) {
        ok = reading_is_free_key(data->members[i].key) || ARRAY_PUSH(&sorted, data->members[i]);
    }
    ARRAY_SORT(&sorted, compare_members);
    for (uint32_t i = 0; ok && i < sorted.count; i++) {
        DataMember member = {reader_atom(reader, sorted.items[i].key),
                             data_intern(&document->atoms, &sorted.items[i].value)};
        document->data.items[document->data.count++] = member;
        ok = member.key && member.value;
    }
    ARRAY_FREE(&sorted);
    if (!ok) {
        errors_no_memory(reader->reading.errors);
    }
}

bool world_changes_read(Reader *reader, const Value *props, const Path *path, Changes *out) {
    if (!reading_map(&reader->reading, props, path) ||
        !(out->assignments.items = reader_alloc(reader, props->count, sizeof(Assignment)))) {
        return false;
    }
    bool ok = true;
    for (uint32_t i = 0; i < props->count && reader_may_go_on(reader); i++) {
        const Member *member = &props->members[i];
        const Path *place = PATH_KEY(path, member->key);
        if (property_is_within(member->key, "data")) {
            Assignment *assignment = &out->assignments.items[out->assignments.count++];
            ok &= (assignment->member = reader_atom(reader, member->key + strlen("data."))) &&
                  KIND_DATA.read(NULL, &member->value, place, &reader->reading, &assignment->value);
        } else if (!reading_is_free_key(member->key)) {
            return errors_add(reader->reading.errors, ERROR_KEY, PATH_KEY(path->parent, "target"),
                              "the key \"target\" is missing: without it, `set` takes only the "
                              "world's \"data.NAME\"");
        }
    }
    return ok;
}
