#include "clients/cli/source.h"

#include "api/json/locate.h"
#include "api/problem/problem.h"
#include "clients/cli/disk.h"
#include "clients/cli/terminal.h"
#include "core/base/memory.h"

enum { BYTES_PER_WORK_LIMIT = 64 << 20 };

bool source_open(SourceFile *source, const char *path, const Limits *limits, Error *err) {
    bool is_piped = strcmp(path, "-") == 0;
    const char *slash = strrchr(path, '/');
    *source = (SourceFile){
        .path = is_piped ? "<stdin>" : path,
        .name = is_piped ? NULL : (slash ? slash + 1 : path),
        .folder = mem_copy_string(slash ? path : "."),
    };
    if (!source->folder) {
        return error_no_memory(err);
    }
    if (slash) {
        source->folder[slash - path + 1] = '\0';
    }
    source->files =
        files_create(&(FilesDesc){.folder = source->folder, .folder_is_trusted = true}, limits);
    if (!source->files) {
        return error_no_memory(err);
    }
    source->text = disk_read(path, err);
    return source->text != NULL;
}

bool source_read(SourceFile *source, const Engine *engine, const Override *overrides, size_t count,
                 Errors *errors) {
    Halt halt = {0};
    // A replay may be of any length, so the time allowed grows with the text.
    int64_t shares = 1 + (int64_t)(source->text->size / BYTES_PER_WORK_LIMIT);
    halt_allow_ms(&halt, engine->limits.work_ms * shares);
    DocumentDesc desc = {
        .text = source->text->bytes,
        .size = source->text->size,
        .files = source->files,
        .overrides = overrides,
        .override_count = count,
        .halt = &halt,
        .world = &source->world,
    };
    source->overrides = overrides;
    source->document = document_read(engine, &desc, errors);
    return source->document != NULL;
}

int64_t source_last_tick(const SourceFile *source) {
    const Document *document = source->document;
    return document->timeline.count ? document->timeline.items[document->timeline.count - 1].tick
                                    : 0;
}

void source_close(SourceFile *source) {
    world_destroy(source->world);
    document_release(source->document);
    files_destroy(source->files);
    blob_release(source->text);
    mem_free(source->folder);
}

void source_report(const SourceFile *source, const Limits *limits, const Errors *errors) {
    JsonMap map = {0};
    bool is_json =
        source->text && json_map_read(&map, source->text->bytes, source->text->size, limits);
    for (size_t i = 0; i < errors->count; i++) {
        Error error = *errors_at(errors, i);
        if (error.override && source->overrides[error.override - 1].kind == OVERRIDE_PROPERTY) {
            // The value came from a flag, so the document's line would not show it.
            terminal_say("flipbook: --set.%s: %s", source->overrides[error.override - 1].key,
                         problem_detail(&error).text);
            continue;
        }
        if (error.has_pointer && is_json) {
            json_map_locate(&map, &error);
        }
        if (error.file.is_lua && *error.file.path) {
            // The script's path starts at the document's folder. An editor needs it from here.
            const char *slash = strrchr(source->path, '/');
            terminal_say("%.*s%s", slash ? (int)(slash + 1 - source->path) : 0, source->path,
                         problem_detail(&error).text);
            continue;
        }
        if (!is_json && error.file.line && !*error.file.path) {
            // The document is a map in XML, and the file without a name is that map.
            error.line = error.file.line;
            error.column = error.file.column ? error.file.column : 1;
            error.file = (FilePlace){0};
        }
        ErrorText detail = problem_detail(&error);
        if (error.line) {
            terminal_say("%s:%d:%d: %s", source->path, error.line, error.column, detail.text);
        } else {
            terminal_say("%s: %s", error.has_pointer ? source->path : "flipbook", detail.text);
        }
    }
    if (errors->count == ERRORS_MAX) {
        terminal_say("%s: only the first %d errors are listed", source->path, ERRORS_MAX);
    }
    json_map_free(&map);
}
