// What a document has been given and has used. lookup.c finds a file among those.
#include "api/files/known.h"

#include "api/files/data_uri.h"
#include "core/base/memory.h"
#include "core/model/property.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#define ID_PREFIX "sha256:"

AssetId asset_id_of(const void *bytes, size_t size) {
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    sha256_update(&context, size, bytes);
    sha256_digest(&context, sizeof digest, digest);
    AssetId id = {ID_PREFIX};
    base16_encode_update(id.text + strlen(ID_PREFIX), sizeof digest, digest);
    return id;
}

bool src_is_id(const char *src) {
    return strncmp(src, ID_PREFIX, strlen(ID_PREFIX)) == 0;
}

bool asset_id_is_valid(const char *text) {
    size_t digits = BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE);
    const char *hex = src_is_id(text) ? text + strlen(ID_PREFIX) : "";
    return strspn(hex, "0123456789abcdef") == digits && !hex[digits];
}

static bool add_part(Files *files, const File *part) {
    const char *path = path_resolve(NULL, part->path ? part->path : "", &files->arena);
    if (!path) {
        return false;
    }
    FileEntry *twin = file_index_find(&files->parts, path);
    if (twin) {
        twin->is_repeated |= !blob_equals(twin->bytes, part->bytes->bytes, part->bytes->size);
    }
    return twin || !*path ||
           file_index_add(&files->parts, (FileEntry){.path = path, .bytes = part->bytes});
}

Files *files_create(const FilesDesc *desc, const Limits *limits) {
    Files *files = MEM_NEW(Files);
    if (!files) {
        return NULL;
    }
    files->desc = desc ? *desc : (FilesDesc){0};
    files->limits = limits;
    for (size_t i = 0; i < files->desc.part_count; i++) {
        if (!add_part(files, &files->desc.parts[i])) {
            files_destroy(files);
            return NULL;
        }
    }
    return files;
}

void files_destroy(Files *files) {
    if (!files) {
        return;
    }
    ARRAY_EACH(blob, &files->held) {
        blob_release(*blob);
    }
    ARRAY_FREE(&files->held);
    ARRAY_FREE(&files->used);
    file_index_free(&files->parts);
    file_index_free(&files->declared);
    file_index_free(&files->read);
    file_index_free(&files->named);
    file_index_free(&files->substitutes);
    arena_free(&files->arena);
    mem_free(files);
}

FileCache *files_cache(const Files *files) {
    return files->desc.cache;
}

const File *files_used(const Files *files, size_t *count) {
    *count = files->used.count;
    return files->used.items;
}

static bool declare(Files *files, const Member *member, const Path *at, Errors *errors) {
    const Value *src = &member->value;
    if (src->type != VALUE_STRING || !(data_uri_is(src->string) || src_is_id(src->string))) {
        return errors_add(errors, ERROR_VALUE, at, "expected a data: URI or a sha256: id, got %s",
                          value_show(src).text);
    }
    const char *path = path_resolve(NULL, member->key, &files->arena);
    if (path && (!*path || file_index_find(&files->declared, path))) {
        return errors_add(errors, ERROR_KEY, at, "this path is %s", *path ? "repeated" : "empty");
    }
    return (path &&
            file_index_add(&files->declared, (FileEntry){.path = path, .src = src->string})) ||
           errors_no_memory(errors);
}

bool files_begin(Files *files, const char *name, const Value *declared, Errors *errors) {
    const Path *at = PATH_KEY(NULL, "files");
    file_index_free(&files->declared);
    files->name = name;
    if (declared && declared->type != VALUE_MAP) {
        return errors_add(errors, ERROR_VALUE, at, "expected files by their paths, got %s",
                          value_show(declared).text);
    }
    bool fine = true;
    VALUE_EACH_MEMBER(member, declared) {
        if (reading_is_entry(member)) {
            fine &= declare(files, member, PATH_KEY(at, member->key), errors);
        }
    }
    return fine;
}

bool files_write_ids(const Files *files, Value *document, Arena *arena) {
    const Value *before = value_get(document, "files");
    uint32_t kept = value_is(before, VALUE_MAP) ? before->count : 0;
    if (!files->named.entries.count) {
        return true;
    }
    Value after = {.type = VALUE_MAP};
    after.members = ARENA_NEW(arena, Member, (size_t)kept + files->named.entries.count);
    if (!after.members) {
        return false;
    }
    for (uint32_t i = 0; i < kept; i++) {
        const char *path = path_resolve(NULL, before->members[i].key, arena);
        if (!path) {
            return false;
        }
        if (!file_index_find(&files->named, path)) {
            after.members[after.count++] = before->members[i];
        }
    }
    ARRAY_EACH(entry, &files->named.entries) {
        AssetId id = asset_id_of(entry->bytes->bytes, entry->bytes->size);
        const char *key = arena_text(arena, entry->path);
        const char *text = arena_text(arena, id.text);
        if (!key || !text) {
            return false;
        }
        value_add(&after, key, value_string(text));
    }
    return value_put(document, "files", after, arena);
}
