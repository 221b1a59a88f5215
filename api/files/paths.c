#include "api/files/paths.h"

#include <string.h>

#define SLASHES "/\\"

bool path_is_absolute(const char *path) {
    if (path[0] && path[1] == ':' && strspn(path + 2, SLASHES)) {
        return true;
    }
    return strspn(path, SLASHES) > 0;
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Works in place: the result is never longer.
static void simplify(char *path) {
    size_t root = strspn(path, SLASHES) ? 1 : 0;
    size_t end = root;
    size_t names = 0; // How many steps a `..` can still take back.
    if (root) {
        path[0] = '/';
    }
    for (const char *step = path + root; *step;) {
        size_t length = strcspn(step, SLASHES);
        bool up = length == 2 && step[0] == '.' && step[1] == '.';
        const char *next = step + length + (step[length] != '\0');
        if (up && names) {
            do {
                end--;
            } while (end > root && path[end] != '/');
            names--;
        } else if (length > 1 || (length == 1 && step[0] != '.')) {
            if (end > root) {
                path[end++] = '/';
            }
            memmove(path + end, step, length);
            end += length;
            names += !up;
        }
        step = next;
    }
    path[end] = '\0';
}

char *path_resolve(const char *holder, const char *path, Arena *arena) {
    size_t folder = holder && !path_is_absolute(path) ? strlen(holder) : 0;
    while (folder && !strchr(SLASHES, holder[folder - 1])) {
        folder--;
    }
    size_t length = strlen(path);
    char *joined = arena_alloc(arena, folder + length + 1, 1);
    if (joined) {
        for (size_t i = 0; i < folder; i++) {
            joined[i] = holder[i];
        }
        memcpy(joined + folder, path, length + 1);
        simplify(joined);
    }
    return joined;
}
