// Makes a document stand alone, for the store.
#include "server/documents/library.h"

static bool describe(const char *id, const void *bytes, size_t size, StoreItem *item,
                     Arena *arena) {
    *item = (StoreItem){.id = arena_string(arena, id, strlen(id)), .bytes = bytes, .size = size};
    return item->id;
}

static bool list_contents(PackedDocument *packed) {
    size_t count;
    const File *used = files_used(packed->files, &count);
    StoreItem *files = ARENA_NEW(&packed->arena, StoreItem, count + 1);
    if (!files || packed->text.failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Blob *bytes = used[i].bytes;
        AssetId id = asset_id_of(bytes->bytes, bytes->size);
        if (!describe(id.text, bytes->bytes, bytes->size, &files[i], &packed->arena)) {
            return false;
        }
    }
    packed->stored = (StoreDocument){.files = files, .file_count = count};
    // The text names each of its files by content, so its own hash stands for them all.
    AssetId id = asset_id_of(packed->text.bytes, packed->text.size);
    return describe(strchr(id.text, ':') + 1, packed->text.bytes, packed->text.size,
                    &packed->stored.text, &packed->arena);
}

bool library_pack(Library *library, DocumentDesc desc, const Upload *upload, PackedDocument *packed,
                  Errors *errors) {
    *packed = (PackedDocument){.files = library_open_files(library, upload)};
    if (!packed->files) {
        return errors_no_memory(errors);
    }
    desc.files = packed->files;
    desc.standalone = &packed->text;
    desc.world = &packed->world;
    packed->document = document_read(library->engine, &desc, errors);
    return packed->document && (list_contents(packed) || errors_no_memory(errors));
}

void packed_document_free(PackedDocument *packed) {
    world_destroy(packed->world);
    document_release(packed->document);
    buffer_free(&packed->text);
    files_destroy(packed->files);
    arena_free(&packed->arena);
    *packed = (PackedDocument){0};
}
