#include "api/files/files.h"

#include "api/files/data_uri.h"
#include "api/files/folder.h"
#include "api/files/paths.h"
#include "core/base/atoms.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/sim/property.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#define ID_PREFIX "sha256:"

enum { PATH_BYTES_MAX = 4096, SUGGESTIONS_MAX = 1000 };

// A path is known in two ways. Parts and the folder know it from their root, in which the document
// has a path of its own. The document and its `files` know it from the document's folder.
typedef struct Entry {
    const char *path;
    Blob *bytes;       // Borrowed.
    const char *src;   // In place of `bytes`, for an entry of `files`.
    const char *taker; // The path from the root that it has answered for.
    bool is_repeated;  // Another part has its name, and other bytes.
} Entry;

// Atom n of `paths` names entry n - 1.
typedef struct Shelf {
    Atoms paths;
    ARRAY(Entry) entries;
} Shelf;

struct Files {
    FilesDesc desc;
    const Limits *limits;
    const char *name;
    Shelf parts, declared;
    Shelf read;   // The same as `used`, for looking up.
    Shelf named;  // What was read by a path, from the document's folder.
    Shelf strays; // Base names on disk that stood in for a path which leads nowhere.
    ARRAY(File) used;
    ARRAY(Blob *) held;
    Arena arena;
};

static Entry *shelf_find(const Shelf *shelf, const char *path) {
    Atom atom = *path ? atoms_find_string(&shelf->paths, path) : 0;
    return atom ? &shelf->entries.items[atom - 1] : NULL;
}

// The entry's path is not on the shelf yet.
static bool shelf_add(Shelf *shelf, Entry entry) {
    return ARRAY_RESERVE(&shelf->entries, (size_t)shelf->entries.count + 1) &&
           atoms_add_string(&shelf->paths, entry.path) && ARRAY_PUSH(&shelf->entries, entry);
}

static void shelf_free(Shelf *shelf) {
    atoms_free(&shelf->paths);
    ARRAY_FREE(&shelf->entries);
    *shelf = (Shelf){0};
}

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

static bool is_id(const char *src) {
    return strncmp(src, ID_PREFIX, strlen(ID_PREFIX)) == 0;
}

static bool has_id(const Blob *blob, const char *id) {
    return strcmp(asset_id_of(blob->bytes, blob->size).text, id) == 0;
}

static bool add_part(Files *files, const File *part) {
    const char *path = path_resolve(NULL, part->path ? part->path : "", &files->arena);
    if (!path) {
        return false;
    }
    Entry *twin = shelf_find(&files->parts, path);
    if (twin) {
        twin->is_repeated |= twin->bytes->size != part->bytes->size ||
                             memcmp(twin->bytes->bytes, part->bytes->bytes, part->bytes->size) != 0;
    }
    return twin || !*path || shelf_add(&files->parts, (Entry){.path = path, .bytes = part->bytes});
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
    shelf_free(&files->parts);
    shelf_free(&files->declared);
    shelf_free(&files->read);
    shelf_free(&files->named);
    shelf_free(&files->strays);
    arena_free(&files->arena);
    mem_free(files);
}

const File *files_used(const Files *files, size_t *count) {
    *count = files->used.count;
    return files->used.items;
}

static bool declare(Files *files, const Member *member, const Path *at, Errors *errors) {
    const Value *src = &member->value;
    if (src->type != VALUE_STRING || !(data_uri_is(src->string) || is_id(src->string))) {
        return errors_add(errors, ERROR_VALUE, at, "expected a data: URI or a sha256: id, got %s",
                          value_show(src).text);
    }
    const char *path = path_resolve(NULL, member->key, &files->arena);
    if (path && (!*path || shelf_find(&files->declared, path))) {
        return errors_add(errors, ERROR_KEY, at, "this path is %s", *path ? "repeated" : "empty");
    }
    return (path && shelf_add(&files->declared, (Entry){.path = path, .src = src->string})) ||
           errors_no_memory(errors);
}

bool files_begin(Files *files, const char *name, const Value *declared, Errors *errors) {
    const Path *at = PATH_KEY(NULL, "files");
    shelf_free(&files->declared);
    files->name = name;
    if (declared && declared->type != VALUE_MAP) {
        return errors_add(errors, ERROR_VALUE, at, "expected files by their paths, got %s",
                          value_show(declared).text);
    }
    bool fine = true;
    for (uint32_t i = 0; declared && i < declared->count; i++) {
        const Member *member = &declared->members[i];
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
        if (!shelf_find(&files->named, path)) {
            after.members[after.count++] = before->members[i];
        }
    }
    ARRAY_EACH(entry, &files->named.entries) {
        AssetId id = asset_id_of(entry->bytes->bytes, entry->bytes->size);
        const char *key = arena_string(arena, entry->path, strlen(entry->path));
        const char *text = arena_string(arena, id.text, strlen(id.text));
        if (!key || !text) {
            return false;
        }
        after.members[after.count++] = (Member){key, value_string(text)};
    }
    // Another tree may share the members, which value_put would overwrite.
    Member *own = arena_copy(arena, document->members, document->count * sizeof *own);
    if (!own) {
        return false;
    }
    document->members = own;
    return value_put(document, "files", after, arena);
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
    const char *own = arena_string(&files->arena, path, strlen(path));
    if (!own || !ARRAY_PUSH(&files->used, (File){own, blob}) ||
        !shelf_add(&files->read, (Entry){.path = own, .bytes = blob})) {
        error_no_memory(err);
        return NULL;
    }
    return blob;
}

static Blob *open_id(Files *files, const char *id, Error *err) {
    const char *hex = id + strlen(ID_PREFIX);
    size_t digits = BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE);
    if (strspn(hex, "0123456789abcdef") != digits || hex[digits]) {
        error_set(err, ERROR_FILE, "an id is \"sha256:\" and 64 hex digits in lower case");
        return NULL;
    }
    const Entry *known = shelf_find(&files->read, id);
    if (known) {
        return known->bytes;
    }
    // A part can be called anything, so its name alone does not prove that it is this asset.
    const Entry *part = shelf_find(&files->parts, id);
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

static Blob *open_declared(Files *files, Entry *entry, Error *err) {
    if (!entry->bytes) {
        entry->bytes = is_id(entry->src) ? open_id(files, entry->src, err)
                                         : hold(files, data_uri_read(entry->src, err), err);
    }
    if (!entry->bytes && is_id(entry->src) && files->desc.folder_is_trusted) {
        entry->bytes = open_local_copy(files, entry->path, entry->src, err);
    }
    return entry->bytes;
}

// A whole path wins over a base name, wherever each is listed.
static Entry *find_entry(const Files *files, const char *path, const char *rooted) {
    Entry *entry = shelf_find(&files->parts, rooted);
    entry = entry ? entry : shelf_find(&files->declared, path);
    entry = entry ? entry : shelf_find(&files->parts, path_base(path));
    return entry ? entry : shelf_find(&files->declared, path_base(path));
}

static bool take(Entry *entry, const char *rooted, Error *err) {
    if (entry->is_repeated) {
        return error_set(err, ERROR_FILE,
                         "two different parts are called \"%s\": give each its folder too",
                         entry->path);
    }
    if (entry->taker && strcmp(entry->taker, rooted) != 0) {
        return error_set(err, ERROR_FILE,
                         "\"%s\" would stand for both \"%s\" and \"%s\": send each under its path",
                         entry->path, entry->taker, rooted);
    }
    entry->taker = rooted;
    return true;
}

static void report_missing(const Files *files, const char *rooted, Error *err) {
    Suggestion nearest = {.wrong = rooted};
    const Shelf *shelves[] = {&files->parts, &files->declared};
    for (size_t s = 0; s < COUNT_OF(shelves); s++) {
        for (uint32_t i = 0; i < shelves[s]->entries.count && i < SUGGESTIONS_MAX; i++) {
            suggestion_offer(&nearest, atoms_string(&shelves[s]->paths, i + 1));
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

static bool take_stray(Shelf *strays, const char *base, const char *rooted, Error *err) {
    if (!shelf_find(strays, base) && !shelf_add(strays, (Entry){.path = base})) {
        return error_no_memory(err);
    }
    return take(shelf_find(strays, base), rooted, err);
}

// Editors leave in paths of their own machine. Such a one is answered, as it would be by a part, by
// the file of that name beside the document.
static Blob *open_stray(Files *files, const char *rooted, Error *err) {
    const char *base = path_base(rooted);
    Blob *blob = folder_read(files->desc.folder, true, base, files->limits, err);
    if (blob && !take_stray(&files->strays, base, rooted, err)) {
        blob_release(blob);
        return NULL;
    }
    return blob;
}

static Blob *open_from_folder(Files *files, const char *rooted, Error *err) {
    const FilesDesc *desc = &files->desc;
    Blob *blob = desc->folder ? folder_read(desc->folder, desc->folder_is_trusted, rooted,
                                            files->limits, err)
                              : NULL;
    if (!blob && desc->folder_is_trusted && err->code == ERROR_NOT_FOUND &&
        (path_is_absolute(rooted) || strncmp(rooted, "../", 3) == 0)) {
        blob = open_stray(files, rooted, err);
    }
    if (!blob && (!desc->folder || err->code == ERROR_NOT_FOUND)) {
        report_missing(files, rooted, err);
    }
    return blob;
}

static Blob *open_path(Files *files, const char *path, Error *err) {
    const char *rooted = path_resolve(files->name, path, &files->arena);
    if (!rooted) {
        error_no_memory(err);
        return NULL;
    }
    Entry *entry = find_entry(files, path, rooted);
    if (entry && !take(entry, rooted, err)) {
        return NULL;
    }
    if (entry && entry->src) {
        return open_declared(files, entry, err);
    }
    const Entry *known = shelf_find(&files->read, rooted);
    Blob *blob = known ? known->bytes : NULL;
    if (!blob) {
        blob = entry ? blob_retain(entry->bytes) : open_from_folder(files, rooted, err);
        blob = use(files, rooted, blob, err);
    }
    if (blob && !shelf_find(&files->named, path) &&
        !shelf_add(&files->named, (Entry){.path = path, .bytes = blob})) {
        error_no_memory(err);
        return NULL;
    }
    return blob;
}

bool files_open(Files *files, const File *holder, const char *src, File *out, Error *err) {
    *out = (File){0};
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
    out->path = path_resolve(holder && !is_id(src) ? holder->path : NULL, src, &files->arena);
    if (!out->path) {
        return error_no_memory(err);
    }
    if (!*out->path) {
        return error_set(err, ERROR_FILE, "the path \"%s\" names no file", src);
    }
    out->bytes = is_id(src) ? open_id(files, src, err) : open_path(files, out->path, err);
    return out->bytes || error_prefix(err, "%s: ", out->path);
}
