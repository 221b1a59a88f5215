#include "api/files/file_index.h"

#include "api/files/paths.h"

// The first two entries whose paths differ only in case, counted from 1; 0 for none.
typedef struct Spellings {
    uint32_t entries[2];
} Spellings;

static bool add_spelling(FileIndex *index, const char *path, uint32_t entry) {
    Buffer folded = {0};
    path_fold(path, &folded);
    bool has_room =
        !folded.failed && ARRAY_RESERVE(&index->spellings, (size_t)index->spellings.count + 1);
    Atom atom = has_room ? atoms_add(&index->folded, folded.bytes, folded.size) : 0;
    buffer_free(&folded);
    if (atom > index->spellings.count) {
        return ARRAY_PUSH(&index->spellings, (Spellings){{entry}});
    }
    if (atom && !index->spellings.items[atom - 1].entries[1]) {
        index->spellings.items[atom - 1].entries[1] = entry;
    }
    return atom != 0;
}

bool file_index_add(FileIndex *index, FileEntry entry) {
    return ARRAY_RESERVE(&index->entries, (size_t)index->entries.count + 1) &&
           atoms_add_string(&index->paths, entry.path) && ARRAY_PUSH(&index->entries, entry) &&
           add_spelling(index, entry.path, index->entries.count);
}

FileEntry *file_index_find(const FileIndex *index, const char *path) {
    Atom atom = *path ? atoms_find_string(&index->paths, path) : 0;
    return atom ? &index->entries.items[atom - 1] : NULL;
}

bool file_index_find_any_case(const FileIndex *index, const char *path, FileEntry *out[2]) {
    Buffer folded = {0};
    path_fold(path, &folded);
    Atom atom = *path ? atoms_find_string(&index->folded, buffer_string(&folded)) : 0;
    for (size_t i = 0; i < 2; i++) {
        uint32_t entry = atom ? index->spellings.items[atom - 1].entries[i] : 0;
        out[i] = entry ? &index->entries.items[entry - 1] : NULL;
    }
    bool has_memory = !folded.failed;
    buffer_free(&folded);
    return has_memory;
}

void file_index_free(FileIndex *index) {
    atoms_free(&index->paths);
    atoms_free(&index->folded);
    ARRAY_FREE(&index->entries);
    ARRAY_FREE(&index->spellings);
    *index = (FileIndex){0};
}
