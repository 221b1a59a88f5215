// The playground's page, the examples and the manual, which are built into the daemon.
#include "core/base/system/embedded.h"
#include "server/routes/table.h"

extern const EmbeddedFile PLAYGROUND_PAGE[]; // By their names.
extern const EmbeddedFile PLAYGROUND_TREE[]; // By their paths in the project.

static const char *media_type_of(const char *name) {
    static const char *const TYPES[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".gif", "image/gif"},
        {".jpg", "image/jpeg"},
        {".webp", "image/webp"},
        {".txt", "text/plain; charset=utf-8"},
        {".md", "text/plain; charset=utf-8"},
        {".lua", "text/plain; charset=utf-8"},
        {".json", "application/json"},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(TYPES); i++) {
        if (strcmp(ending, TYPES[i][0]) == 0) {
            return TYPES[i][1];
        }
    }
    return "application/octet-stream";
}

// A route's id cannot hold a slash, so in `name` a colon stands for one.
static const EmbeddedFile *find_file(const EmbeddedFile *files, const char *name) {
    for (const EmbeddedFile *file = files; file->name; file++) {
        size_t i = 0;
        while (name[i] && file->name[i] == (name[i] == ':' ? '/' : name[i])) {
            i++;
        }
        if (!name[i] && !file->name[i]) {
            return file;
        }
    }
    return NULL;
}

void playground_get(Request *request) {
    const char *name = request->id ? request->id : "index.html";
    const EmbeddedFile *file = find_file(PLAYGROUND_PAGE, name);
    file = file ? file : find_file(PLAYGROUND_TREE, name);
    if (!file) {
        reply_problem(request, ERROR_NOT_FOUND, "the playground has no file \"%s\"", name);
        return;
    }
    // The page holds the token, so nothing from elsewhere may run in it or frame it.
    reply_header(request, "Content-Security-Policy",
                 "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
                 "form-action 'none'; frame-ancestors 'none'");
    reply_header(request, "Cache-Control", "no-cache"); // An upgrade changes all of it at once.
    Buffer body = {0};
    buffer_add(&body, file->bytes, file->size);
    reply_buffer(request, 200, media_type_of(name), &body);
}
