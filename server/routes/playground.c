// The playground's page, scripts and examples, which are built into the daemon.
#include "core/base/system/embedded.h"
#include "server/routes/table.h"

extern const EmbeddedFile PLAYGROUND_FILES[];

static const char *media_type_of(const char *name) {
    static const char *const TYPES[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(TYPES); i++) {
        if (strcmp(ending, TYPES[i][0]) == 0) {
            return TYPES[i][1];
        }
    }
    return "application/octet-stream";
}

void playground_get(Request *request) {
    const char *name = request->id ? request->id : "index.html";
    const EmbeddedFile *file = PLAYGROUND_FILES;
    while (file->name && strcmp(file->name, name) != 0) {
        file++;
    }
    if (!file->name) {
        reply_problem(request, ERROR_NOT_FOUND, "the playground has no file \"%s\"", name);
        return;
    }
    // The page holds the token, so nothing from elsewhere may run in it or frame it.
    reply_header(request, "Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
    reply_header(request, "Cache-Control", "no-cache"); // An upgrade changes all of it at once.
    Buffer body = {0};
    buffer_add(&body, file->bytes, file->size);
    reply_buffer(request, 200, media_type_of(name), &body);
}
