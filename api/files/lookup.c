// Finds the file that a `src` names: by its id, or by its path in each place and spelling in turn.
#include "api/files/data_uri.h"
#include "api/files/folder.h"
#include "api/files/known.h"
#include "core/base/text/suggest.h"

#include <strings.h>

enum { PATH_BYTES_MAX = 4096, SUGGESTIONS_MAX = 1000 };

static bool has_id(const Blob *blob, const char *id) {
    return strcmp(asset_id_of(blob->bytes, blob->size).text, id) == 0;
}

// Takes the caller's reference to `blob`, which may be NULL after a failure, and lends it back.
static Blob *hold(Files *files, Blob *blob, Error *err) {
    if (blob && !(LIMIT_CHECK(files->limits, files, files->held.count + 1, err) &&
                  (ARRAY_PUSH(&files->held, blob) || error_no_memory(err)))) {
        blob_release(blob);
        return NULL;
    }
    return blob;
}

// The same, for what a stored document has to keep a copy of.
static Blob *use(Files *files, const char *path, Blob *blob, Error *err) {
    if (!hold(files, blob, err)) {
        return NULL;
    }
    const char *own = arena_text(&files->arena, path);
    if (!own || !ARRAY_PUSH(&files->used, (File){own, blob}) ||
        !file_index_add(&files->read, (FileEntry){.path = own, .bytes = blob})) {
        error_no_memory(err);
        return NULL;
    }
    return blob;
}

static Blob *open_id(Files *files, const char *id, Error *err) {
    if (!asset_id_is_valid(id)) {
        error_set(err, ERROR_FILE, "an id is \"sha256:\" and 64 hex digits in lower case");
        return NULL;
    }
    const FileEntry *known = file_index_find(&files->read, id);
    if (known) {
        return known->bytes;
    }
    // A part can be called anything, so its name alone does not prove that it is this asset.
    const FileEntry *part = file_index_find(&files->parts, id);
    if (part && has_id(part->bytes, id)) {
        return use(files, id, blob_retain(part->bytes), err);
    }
    Blob *blob = files->desc.fetch ? files->desc.fetch(files->desc.user, id, err) : NULL;
    if (!blob && (!files->desc.fetch || err->code == ERROR_NOT_FOUND)) {
        error_set(err, ERROR_FILE, "no asset with this id has been uploaded");
    }
    return use(files, id, blob, err);
}

// On the user's own disk, where nothing is uploaded: the file at `path`, if it has that id.
static Blob *open_local_copy(Files *files, const char *path, const char *id, Error *err) {
    Error ignored;
    Blob *blob = folder_read(files->desc.folder, true, path, files->limits, &ignored);
    if (blob && has_id(blob, id)) {
        return use(files, id, blob, err);
    }
    blob_release(blob);
    return NULL;
}

static Blob *open_declared(Files *files, FileEntry *entry, Error *err) {
    if (!entry->bytes) {
        entry->bytes = src_is_id(entry->src) ? open_id(files, entry->src, err)
                                             : hold(files, data_uri_read(entry->src, err), err);
    }
    if (!entry->bytes && src_is_id(entry->src) && files->desc.folder_is_trusted) {
        entry->bytes = open_local_copy(files, entry->path, entry->src, err);
    }
    return entry->bytes;
}

// A path that is being looked for.
typedef struct Lookup {
    const char *path, *rooted; // From the document's folder, and from the root.
    const char *holder;        // The path of the file that names it, or NULL.
    bool leaves_folder;        // The path leads out of the holder's or the document's folder.
} Lookup;

typedef struct Place {
    const FileIndex *index;
    const char *path;
} Place;

enum { PLACES = 4 };

// A whole path wins over a base name, wherever each is listed.
static Place place_at(const Files *files, const Lookup *lookup, size_t index) {
    const char *whole = index ? lookup->path : lookup->rooted;
    return (Place){index % 2 ? &files->declared : &files->parts,
                   index < 2 ? whole : path_base(whole)};
}

static FileEntry *find_entry(const Files *files, const Lookup *lookup) {
    FileEntry *entry = NULL;
    for (size_t i = 0; !entry && i < PLACES; i++) {
        Place place = place_at(files, lookup, i);
        entry = file_index_find(place.index, place.path);
    }
    return entry;
}

static bool take(FileEntry *entry, const char *rooted, Error *err) {
    if (entry->is_repeated) {
        return error_set(err, ERROR_FILE,
                         "two different parts are called \"%s\": give each its folder too",
                         entry->path);
    }
    if (entry->stands_for && !path_equals_any_case(entry->stands_for, rooted)) {
        return error_set(err, ERROR_FILE,
                         "\"%s\" would stand for both \"%s\" and \"%s\": send each under its path",
                         entry->path, entry->stands_for, rooted);
    }
    entry->stands_for = rooted;
    return true;
}

static void report_missing(const Files *files, const char *rooted, Error *err) {
    Suggestion nearest = {.wrong = rooted};
    const FileIndex *indexes[] = {&files->parts, &files->declared};
    for (size_t s = 0; s < COUNT_OF(indexes); s++) {
        for (uint32_t i = 0; i < indexes[s]->entries.count && i < SUGGESTIONS_MAX; i++) {
            suggestion_offer(&nearest, atoms_string(&indexes[s]->paths, i + 1));
        }
    }
    const char *places = "the request's parts or in `files`";
    if (files->desc.folder) {
        places = files->desc.folder_is_trusted
                     ? "`files` or on disk"
                     : "the request's parts, in `files` or under --assets (which serves no dot "
                       "file, and nothing outside it)";
    }
    error_set(err, ERROR_FILE, "no such file is in %s%s%s%s", places,
              nearest.best ? "; the nearest name is \"" : "", nearest.best ? nearest.best : "",
              nearest.best ? "\"" : "");
}

static bool refuse_spellings(const char *one, const char *other, Error *err) {
    bool is_first = strcmp(one, other) < 0;
    return error_set(err, ERROR_FILE,
                     "\"%s\" and \"%s\" both differ from this name only in case: write one exactly",
                     is_first ? one : other, is_first ? other : one);
}

// The ways of finding a file, from here to WAYS, give NULL and leave `err` without a code if the
// file is not there. Each lends a blob that `files` holds.

static Blob *note_named(Files *files, const Lookup *lookup, Blob *blob, Error *err) {
    if (blob && !file_index_find(&files->named, lookup->path) &&
        !file_index_add(&files->named, (FileEntry){.path = lookup->path, .bytes = blob})) {
        error_no_memory(err);
        return NULL;
    }
    return blob;
}

static Blob *open_known(Files *files, const Lookup *lookup, Error *err) {
    const FileEntry *known = file_index_find(&files->read, lookup->rooted);
    return note_named(files, lookup, known ? known->bytes : NULL, err);
}

static Blob *open_entry(Files *files, const Lookup *lookup, FileEntry *entry, Error *err) {
    if (!entry || !take(entry, lookup->rooted, err)) {
        return NULL;
    }
    if (entry->src) {
        return open_declared(files, entry, err);
    }
    if (file_index_find(&files->read, lookup->rooted)) {
        return open_known(files, lookup, err);
    }
    return note_named(files, lookup, use(files, lookup->rooted, blob_retain(entry->bytes), err),
                      err);
}

static Blob *open_listed(Files *files, const Lookup *lookup, Error *err) {
    return open_entry(files, lookup, find_entry(files, lookup), err);
}

static Blob *open_listed_in_any_case(Files *files, const Lookup *lookup, Error *err) {
    FileEntry *found[2] = {0};
    for (size_t i = 0; !found[0] && i < PLACES; i++) {
        Place place = place_at(files, lookup, i);
        if (!file_index_find_any_case(place.index, place.path, found)) {
            error_no_memory(err);
            return NULL;
        }
    }
    if (found[1]) {
        refuse_spellings(found[0]->path, found[1]->path, err);
        return NULL;
    }
    return open_entry(files, lookup, found[0], err);
}

static Blob *read_folder(Files *files, const Lookup *lookup, const char *path, Error *err) {
    const FilesDesc *desc = &files->desc;
    if (!desc->folder || !path) {
        return NULL;
    }
    Blob *blob = folder_read(desc->folder, desc->folder_is_trusted, path, files->limits, err);
    err->code = err->code == ERROR_NOT_FOUND ? ERROR_NONE : err->code;
    return note_named(files, lookup, use(files, lookup->rooted, blob, err), err);
}

// The one path in the folder that equals `path` but for case, or NULL.
static const char *respell(Files *files, const char *path, Error *err) {
    const FilesDesc *desc = &files->desc;
    const char *found[2] = {0};
    if (desc->folder &&
        !folder_find_any_case(desc->folder, desc->folder_is_trusted, path, &files->arena, found)) {
        error_no_memory(err);
    } else if (found[1]) {
        refuse_spellings(found[0], found[1], err);
    }
    return err->code ? NULL : found[0];
}

static Blob *open_in_folder(Files *files, const Lookup *lookup, Error *err) {
    return read_folder(files, lookup, lookup->rooted, err);
}

static Blob *open_in_folder_in_any_case(Files *files, const Lookup *lookup, Error *err) {
    return read_folder(files, lookup, respell(files, lookup->rooted, err), err);
}

// Editors save paths that exist only on their own machine. For such a path this opens the file of
// the same base name beside `neighbour`, just as a request's part of that name would be taken.
static Blob *open_substitute(Files *files, const Lookup *lookup, const char *neighbour,
                             Error *err) {
    if (!files->desc.folder_is_trusted || !lookup->leaves_folder) {
        return NULL;
    }
    const char *path = path_resolve(neighbour, path_base(lookup->path), &files->arena);
    if (!path || (!file_index_find(&files->substitutes, path) &&
                  !file_index_add(&files->substitutes, (FileEntry){.path = path}))) {
        error_no_memory(err);
        return NULL;
    }
    Blob *blob = read_folder(files, lookup, path, err);
    blob = blob || err->code ? blob : read_folder(files, lookup, respell(files, path, err), err);
    return blob && take(file_index_find(&files->substitutes, path), lookup->rooted, err) ? blob
                                                                                         : NULL;
}

static Blob *open_beside_document(Files *files, const Lookup *lookup, Error *err) {
    return open_substitute(files, lookup, NULL, err);
}

static Blob *open_beside_holder(Files *files, const Lookup *lookup, Error *err) {
    return lookup->holder ? open_substitute(files, lookup, lookup->holder, err) : NULL;
}

static Blob *(*const WAYS[])(Files *files, const Lookup *lookup, Error *err) = {
    open_listed,
    open_known,
    open_in_folder,
    open_listed_in_any_case,
    open_in_folder_in_any_case,
    open_beside_document,
    open_beside_holder,
};

static bool leaves_folder(const char *path) {
    return path_is_absolute(path) ||
           (path[0] == '.' && path[1] == '.' && (path[2] == '/' || path[2] == '\\'));
}

static bool begin_lookup(Files *files, const File *holder, const char *src, Lookup *out,
                         Error *err) {
    out->holder = holder ? holder->path : NULL;
    out->path = path_resolve(out->holder, src, &files->arena);
    out->rooted = out->path ? path_resolve(files->name, out->path, &files->arena) : NULL;
    if (!out->rooted) {
        error_no_memory(err);
        return false;
    }
    out->leaves_folder = leaves_folder(src) || leaves_folder(out->rooted);
    return *out->path || error_set(err, ERROR_FILE, "the path \"%s\" names no file", src);
}

// Each way is tried for all the `lookups` in turn, so that what a stored document lists wins over
// what has since been put into the folder.
static bool open_path(Files *files, const Lookup *lookups, size_t count, File *out, Error *err) {
    for (size_t i = 0; i < COUNT_OF(WAYS) * count; i++) {
        const Lookup *lookup = &lookups[i % count];
        *out = (File){lookup->path, WAYS[i / count](files, lookup, err)};
        if (out->bytes || err->code) {
            return out->bytes || error_prefix(err, "%s: ", out->path);
        }
    }
    report_missing(files, lookups->rooted, err);
    return error_prefix(err, "%s%s%s: ", lookups->path, count > 1 ? " or " : "",
                        count > 1 ? lookups[1].path : "");
}

static bool open_src(Files *files, const File *holder, const char *src, const char *other,
                     File *out, Error *err) {
    if (data_uri_is(src)) {
        out->bytes = hold(files, data_uri_read(src, err), err);
        return out->bytes != NULL;
    }
    if (strnlen(src, PATH_BYTES_MAX) == PATH_BYTES_MAX) {
        return error_set(err, ERROR_FILE,
                         "this is too long for a path; bytes begin with \"data:;base64,\"");
    }
    if (strstr(src, "://") && !path_is_absolute(src)) {
        return error_set(err, ERROR_FILE, "%s: nothing is fetched from a URL; send the file", src);
    }
    Lookup lookups[2];
    if (!begin_lookup(files, src_is_id(src) ? NULL : holder, src, &lookups[0], err) ||
        (other && !begin_lookup(files, holder, other, &lookups[1], err))) {
        return false;
    }
    if (src_is_id(src)) {
        *out = (File){lookups->path, open_id(files, src, err)};
        return out->bytes || error_prefix(err, "%s: ", out->path);
    }
    return open_path(files, lookups, other && strcmp(src, other) != 0 ? 2 : 1, out, err);
}

bool files_open_either(Files *files, const File *holder, const char *src, const char *other,
                       File *out, Error *err) {
    // A search fails on its way to success, and `err` may be one whose failures are sticky.
    Error failure = {0};
    *out = (File){0};
    if (open_src(files, holder, src, other, out, &failure)) {
        return true;
    }
    *err = failure;
    return false;
}

bool files_open(Files *files, const File *holder, const char *src, File *out, Error *err) {
    return files_open_either(files, holder, src, NULL, out, err);
}

static int compare_names(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

bool files_list(Files *files, Listing *out) {
    const char *own = path_resolve(NULL, files->name ? files->name : "", &files->arena);
    bool has_memory = own && (!files->desc.folder_is_trusted ||
                              folder_list(files->desc.folder, &files->arena, out));
    ARRAY_EACH(part, &files->parts.entries) {
        const char *base = path_base(part->path);
        size_t folder = (size_t)(base - part->path);
        if (has_memory && (!folder || (folder == (size_t)(path_base(own) - own) &&
                                       strncmp(own, part->path, folder) == 0))) {
            has_memory = ARRAY_PUSH(out, base);
        }
    }
    ARRAY_SORT_UNIQUE(out, compare_names);
    return has_memory;
}
