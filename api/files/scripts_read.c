#include "api/files/scripts_read.h"

#include "core/base/text/utf8.h"

bool lua_text_read(Reading *reading, const Value *text, const Path *path, Buffer *out) {
    bool is_list = text->type == VALUE_LIST;
    for (uint32_t i = 0; i < (is_list ? text->count : 1); i++) {
        const Value *line = is_list ? &text->items[i] : text;
        if (line->type != VALUE_STRING) {
            return reading_expected(
                reading, is_list ? PATH_INDEX(path, i) : path,
                is_list ? "a line of Lua" : "Lua, as a string or a list of lines", line);
        }
        buffer_add(out, "\n", i > 0);
        buffer_add(out, line->string, line->count);
    }
    return !out->failed || errors_no_memory(reading->errors);
}

static bool read_file(Loader *loader, const char *src, Buffer *text, const char **name,
                      Error *err) {
    File file;
    if (!loader_check(loader, 0, err) || !files_open(loader->files, NULL, src, &file, err)) {
        return false;
    }
    *name = file.path ? src : NULL;
    return (loader_check(loader, file.bytes->size, err) &&
            utf8_from_file(file.bytes->bytes, file.bytes->size, text, err)) ||
           loader_blame(&file, err);
}

static bool read_text(Loader *loader, const Value *script, const Path *path, Buffer *text,
                      const char **name, Errors *errors) {
    static const char *const KEYS[] = {"code", NULL};
    Reading reading = {.errors = errors};
    Error err = {0};
    if (script->type == VALUE_STRING) {
        return read_file(loader, script->string, text, name, &err) ||
               errors_push_at(errors, path, &err);
    }
    if (script->type == VALUE_MAP && !reading_keys(&reading, script, path, KEYS)) {
        return false;
    }
    const Value *code = value_get(script, "code");
    return code ? lua_text_read(&reading, code, PATH_KEY(path, "code"), text)
                : reading_expected(&reading, path, "a path, or an object with \"code\"", script);
}

bool scripts_read(Loader *loader, const Value *scripts, Errors *errors) {
    const Path *list_path = PATH_KEY(NULL, "scripts");
    Assets *assets = loader->assets;
    if (scripts && scripts->type != VALUE_LIST) {
        reading_expected(&(Reading){.errors = errors}, list_path, "a list of scripts", scripts);
        return true;
    }
    bool has_memory = true;
    for (uint32_t i = 0; scripts && has_memory && i < scripts->count && !errors_are_full(errors);
         i++) {
        const Path *path = PATH_INDEX(list_path, i);
        const char *name = NULL;
        Buffer text = {0};
        if (read_text(loader, &scripts->items[i], path, &text, &name, errors)) {
            ScriptText script = {.text =
                                     arena_string(&assets->arena, buffer_string(&text), text.size),
                                 .size = text.size,
                                 .file = name ? arena_text(&assets->arena, name) : NULL,
                                 .pointer = arena_text(&assets->arena, path_pointer(path).text)};
            assets->decoded_bytes += text.size;
            has_memory = !text.failed && script.text && script.pointer && (script.file || !name) &&
                         ARRAY_PUSH(&assets->scripts, script);
        }
        buffer_free(&text);
    }
    return has_memory;
}
