#include "api/files/paths.h"

#include "core/base/text/utf8.h"

#include <ctype.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wctype.h>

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

static locale_t unicode; // The process's own locale knows only ASCII.

static void open_unicode(void) {
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

// Moves past one character. A byte that is no UTF-8 gives a lone surrogate, which no text holds.
static uint32_t next_folded(const char *path, size_t size, size_t *at) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint8_t first = (uint8_t)path[*at];
    int32_t code = utf8_next(path, size, at);
    if (code < 0x80) {
        return code < 0 ? 0xDC00U + first : (uint32_t)tolower(code);
    }
    pthread_once(&once, open_unicode);
    return unicode ? towlower_l((wint_t)code, unicode) : (uint32_t)code;
}

void path_fold(const char *path, Buffer *out) {
    for (size_t at = 0, size = strlen(path); at < size;) {
        utf8_add(out, next_folded(path, size, &at));
    }
}

bool path_equals_any_case(const char *path, const char *other) {
    size_t size = strlen(path), other_size = strlen(other), at = 0, other_at = 0;
    while (at < size && other_at < other_size) {
        if (next_folded(path, size, &at) != next_folded(other, other_size, &other_at)) {
            return false;
        }
    }
    return at == size && other_at == other_size;
}
