// Makes a document stand alone, for the store.
#include "server/sources/library.h"

static bool describe(const char *id, const void *bytes, size_t size, StoreItem *item,
                     Arena *arena) {
    *item = (StoreItem){.id = arena_string(arena, id, strlen(id)), .bytes = bytes, .size = size};
    return item->id;
}

static bool list_contents(Parcel *parcel) {
    size_t count;
    const File *used = files_used(parcel->files, &count);
    StoreItem *files = ARENA_NEW(&parcel->arena, StoreItem, count + 1);
    if (!files || parcel->text.failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Blob *bytes = used[i].bytes;
        AssetId id = asset_id_of(bytes->bytes, bytes->size);
        if (!describe(id.text, bytes->bytes, bytes->size, &files[i], &parcel->arena)) {
            return false;
        }
    }
    parcel->stored = (StoreDocument){.files = files, .file_count = count};
    // The text names each of its files by content, so its own hash stands for them all.
    AssetId id = asset_id_of(parcel->text.bytes, parcel->text.size);
    return describe(strchr(id.text, ':') + 1, parcel->text.bytes, parcel->text.size,
                    &parcel->stored.text, &parcel->arena);
}

bool library_pack(Library *library, DocumentDesc desc, const Upload *upload, Parcel *parcel,
                  Errors *errors) {
    *parcel = (Parcel){.files = library_open_files(library, upload)};
    if (!parcel->files) {
        return errors_no_memory(errors);
    }
    desc.files = parcel->files;
    desc.standalone = &parcel->text;
    desc.world = &parcel->world;
    parcel->document = document_read(library_engine(library), &desc, errors);
    return parcel->document && (list_contents(parcel) || errors_no_memory(errors));
}

bool library_repack(Library *library, const char *id, Overrides overrides, const Halt *halt,
                    Parcel *parcel, Errors *errors) {
    *parcel = (Parcel){0};
    Blob *text = library_fetch_text(library, id, errors);
    if (!text) {
        return false;
    }
    DocumentDesc desc = {.text = text->bytes,
                         .size = text->size,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = halt};
    bool is_packed = library_pack(library, desc, NULL, parcel, errors);
    blob_release(text);
    return is_packed;
}

void parcel_free(Parcel *parcel) {
    world_destroy(parcel->world);
    document_release(parcel->document);
    buffer_free(&parcel->text);
    files_destroy(parcel->files);
    arena_free(&parcel->arena);
    *parcel = (Parcel){0};
}
