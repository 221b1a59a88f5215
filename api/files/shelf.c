#include "api/files/shelf.h"

#include "api/files/paths.h"

// The first two entries whose paths differ only in case, counted from 1; 0 for none.
typedef struct Spellings {
    uint32_t entries[2];
} Spellings;

static bool add_spelling(Shelf *shelf, const char *path, uint32_t entry) {
    Buffer folded = {0};
    path_fold(path, &folded);
    bool has_room =
        !folded.failed && ARRAY_RESERVE(&shelf->spellings, (size_t)shelf->spellings.count + 1);
    Atom atom = has_room ? atoms_add(&shelf->folded, folded.bytes, folded.size) : 0;
    buffer_free(&folded);
    if (atom > shelf->spellings.count) {
        return ARRAY_PUSH(&shelf->spellings, (Spellings){{entry}});
    }
    if (atom && !shelf->spellings.items[atom - 1].entries[1]) {
        shelf->spellings.items[atom - 1].entries[1] = entry;
    }
    return atom != 0;
}

bool shelf_add(Shelf *shelf, Entry entry) {
    return ARRAY_RESERVE(&shelf->entries, (size_t)shelf->entries.count + 1) &&
           atoms_add_string(&shelf->paths, entry.path) && ARRAY_PUSH(&shelf->entries, entry) &&
           add_spelling(shelf, entry.path, shelf->entries.count);
}

Entry *shelf_find(const Shelf *shelf, const char *path) {
    Atom atom = *path ? atoms_find_string(&shelf->paths, path) : 0;
    return atom ? &shelf->entries.items[atom - 1] : NULL;
}

bool shelf_find_any_case(const Shelf *shelf, const char *path, Entry *out[2]) {
    Buffer folded = {0};
    path_fold(path, &folded);
    Atom atom = *path ? atoms_find_string(&shelf->folded, buffer_string(&folded)) : 0;
    for (size_t i = 0; i < 2; i++) {
        uint32_t entry = atom ? shelf->spellings.items[atom - 1].entries[i] : 0;
        out[i] = entry ? &shelf->entries.items[entry - 1] : NULL;
    }
    bool has_memory = !folded.failed;
    buffer_free(&folded);
    return has_memory;
}

void shelf_free(Shelf *shelf) {
    atoms_free(&shelf->paths);
    atoms_free(&shelf->folded);
    ARRAY_FREE(&shelf->entries);
    ARRAY_FREE(&shelf->spellings);
    *shelf = (Shelf){0};
}
