#include "api/files/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
enum { READING = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY };

static bool has_dot_step(const char *path) {
    return path[0] == '.' || strstr(path, "/.");
}

static bool join(const char *folder, const char *path, char out[PATH_MAX]) {
    errno = ENAMETOOLONG;
    return snprintf(out, PATH_MAX, "%s/%s", folder, path) < PATH_MAX;
}

// Follows no link, so one that appears after the path was checked cannot lead out.
static int open_step_by_step(const char *root, char *path) {
    int at = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    while (at >= 0 && path) {
        const char *step = strsep(&path, "/");
        int flags = path ? O_PATH | O_DIRECTORY | O_CLOEXEC : READING;
        int next = openat(at, step, flags | O_NOFOLLOW);
        int reason = errno;
        close(at);
        errno = reason;
        at = next;
    }
    return at;
}

static int open_confined(const char *folder, const char *path) {
    char root[PATH_MAX], joined[PATH_MAX], real[PATH_MAX];
    if (!path_is_absolute(path) && !has_dot_step(path) && realpath(folder, root) &&
        join(root, path, joined) && realpath(joined, real)) {
        size_t length = root[1] ? strlen(root) : 0;
        if (strncmp(real, root, length) == 0 && real[length] == '/' &&
            !has_dot_step(real + length)) {
            return open_step_by_step(root, real + length + 1);
        }
    }
    errno = ENOENT;
    return -1;
}

static int open_trusted(const char *folder, const char *path) {
    char joined[PATH_MAX];
    return join(path[0] == '/' ? "" : folder, path, joined) ? open(joined, READING) : -1;
}

static Blob *fail(int reason, Error *err) {
    char text[128];
    bool missing = reason == ENOENT || reason == ENOTDIR || reason == ENAMETOOLONG;
    error_set(err, missing ? ERROR_NOT_FOUND : ERROR_FILE, "the file cannot be read: %s",
              strerror_r(reason, text, sizeof text));
    return NULL;
}

static Blob *read_whole(int file, const Limits *limits, Error *err) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        error_set(err, ERROR_FILE, "it is not a regular file");
        return NULL;
    }
    if (!LIMIT_CHECK(limits, decoded_bytes, status.st_size, err)) {
        return NULL;
    }
    Blob *blob = blob_create((size_t)status.st_size);
    if (!blob) {
        error_no_memory(err);
        return NULL;
    }
    for (size_t at = 0; at < blob->size;) {
        ssize_t count = read(file, blob->bytes + at, blob->size - at);
        if (count > 0) {
            at += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            int reason = count ? errno : EIO;
            blob_release(blob);
            return fail(reason, err);
        }
    }
    return blob;
}

static int open_within(const char *folder, bool trusted, const char *path) {
    return trusted || !*path ? open_trusted(folder, path) : open_confined(folder, path);
}

Blob *folder_read(const char *folder, bool trusted, const char *path, const Limits *limits,
                  Error *err) {
    int file = open_within(folder, trusted, path);
    if (file < 0) {
        return fail(errno, err);
    }
    Blob *blob = read_whole(file, limits, err);
    close(file);
    return blob;
}

// Links that lead in a circle could otherwise double the search at every step.
enum { FOLDERS_SEARCHED_MAX = 64 };

typedef struct Search {
    const char *folder;
    bool trusted;
    Arena *arena;
    const char **found;
    int folders;
    bool starved;
} Search;

static void search_on(Search *search, const char *reached, const char *rest);

// Goes on from each entry of the open folder `reached` that is the first step of `rest`.
static void search_entries(Search *search, DIR *entries, const char *reached, const char *rest) {
    size_t length = strcspn(rest, "/"), before = strlen(reached);
    char step[NAME_MAX + 1];
    snprintf(step, sizeof step, "%.*s", (int)length, rest);
    for (const struct dirent *entry;
         length <= NAME_MAX && !search->found[1] && (entry = readdir(entries));) {
        if (!path_equals_any_case(entry->d_name, step)) {
            continue;
        }
        size_t size = before + strlen(entry->d_name) + 2;
        char *next = arena_alloc(search->arena, size, 1);
        search->starved |= !next;
        if (next) {
            snprintf(next, size, "%s%s%.1s", reached, entry->d_name, rest + length);
            search_on(search, next, rest + length + (rest[length] == '/'));
        }
    }
}

static void search_on(Search *search, const char *reached, const char *rest) {
    bool may_open = !*rest || search->folders++ < FOLDERS_SEARCHED_MAX;
    int file = may_open ? open_within(search->folder, search->trusted, reached) : -1;
    DIR *entries = file >= 0 && *rest ? fdopendir(file) : NULL;
    struct stat status;
    if (entries) {
        search_entries(search, entries, reached, rest);
        closedir(entries);
    } else if (file >= 0) {
        if (!*rest && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
            search->found[search->found[0] != NULL] = reached;
        }
        close(file);
    }
}

bool folder_find_any_case(const char *folder, bool trusted, const char *path, Arena *arena,
                          const char *out[2]) {
    Search search = {.folder = folder, .trusted = trusted, .arena = arena, .found = out};
    bool is_rooted = path[0] == '/';
    out[0] = out[1] = NULL;
    search_on(&search, is_rooted ? "/" : "", path + is_rooted);
    return !search.starved;
}

bool folder_list(const char *folder, Arena *arena, Listing *out) {
    DIR *entries = opendir(folder);
    bool has_memory = true;
    for (const struct dirent *entry; entries && has_memory && (entry = readdir(entries));) {
        struct stat status;
        if (entry->d_name[0] != '.' && fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 &&
            S_ISREG(status.st_mode)) {
            const char *name = arena_text(arena, entry->d_name);
            has_memory = name && ARRAY_PUSH(out, name);
        }
    }
    if (entries) {
        closedir(entries);
    }
    return has_memory;
}
