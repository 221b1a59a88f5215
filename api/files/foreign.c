#include "api/files/foreign.h"

#include "core/base/array.h"

// An atlas of libGDX's, or Spine's, begins with its image's name, and then that image's settings.
static bool is_libgdx_atlas(const char *text, size_t size) {
    static const char *const SETTINGS[] = {"size:", "format:", "filter:", "repeat:", "pma:"};
    char start[1024] = {0};
    memcpy(start, text, size < sizeof start ? size : sizeof start - 1);
    const char *at = start + strspn(start, " \t\r\n\xEF\xBB\xBF");
    if (strchr("<{[/", *at)) {
        return false;
    }
    at += strcspn(at, "\r\n");
    at += strspn(at, " \t\r\n");
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (strncmp(at, SETTINGS[i], strlen(SETTINGS[i])) == 0) {
            return true;
        }
    }
    return false;
}

char text_first_character(const void *bytes, size_t size) {
    // Zeroes are the other halves of UTF-16, and the rest are byte-order marks.
    static const char SKIPPED[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF";
    for (const char *at = bytes; size; at++, size--) {
        if (!memchr(SKIPPED, *at, sizeof SKIPPED)) {
            return *at;
        }
    }
    return '\0';
}

bool foreign_check_text(const void *bytes, size_t size, Error *err) {
    if (!text_first_character(bytes, size)) {
        return error_set(err, ERROR_FILE, "the file is empty: save or export it again");
    }
    return !is_libgdx_atlas(bytes, size) ||
           error_set(err, ERROR_FILE,
                     "this is a libGDX or Spine atlas, which is not read: pack the images again, "
                     "as TexturePacker's JSON or as Starling's XML");
}

bool foreign_check_tree(const Value *tree, Error *err) {
    bool is_ldtk = (value_get(tree, "jsonVersion") && value_get(tree, "defs")) ||
                   value_get(tree, "layerInstances") ||
                   value_get(value_get(tree, "__header__"), "fileType");
    return !is_ldtk ||
           error_set(err, ERROR_FILE,
                     "this is an LDtk file, which is not read: turn on the Tiled export "
                     "in LDtk's project settings, and use the TMX files that it saves");
}
