#include "api/plugins/plugins.h"

#include "core/base/hash.h"
#include "core/objects/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool hash_file(const char *path, uint64_t *key, Error *err) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return error_set(err, ERROR_FILE, "%s", strerror(errno));
    }
    char block[16384];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        *key = hash_mix(*key, hash_bytes(block, size));
    }
    bool ok = !ferror(file) || error_set(err, ERROR_FILE, "%s", strerror(errno));
    fclose(file);
    return ok;
}

static bool load(Engine *engine, const char *path, Error *err) {
    // dlopen would look for a bare name among the system's libraries, not in this folder.
    char absolute[PATH_MAX];
    if (!realpath(path, absolute)) {
        return error_set(err, ERROR_FILE, "%s", strerror(errno));
    }
    uint64_t key = 0;
    if (!hash_file(absolute, &key, err)) {
        return false;
    }
    void *library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return error_set(err, ERROR_FILE, "it cannot be loaded: %s", dlerror());
    }
    const FlipbookTexture *texture = dlsym(library, "flipbook_texture");
    bool is_added = texture ? engine_add_texture(engine, texture, key, err)
                            : error_set(err, ERROR_FILE, "it does not export `flipbook_texture`");
    if (!is_added) {
        dlclose(library);
    }
    return is_added;
}

bool plugin_load(Engine *engine, const char *path, Error *err) {
    return load(engine, path, err) || error_prefix(err, "plugin %s: ", path);
}
