// Gathers the Lua that stands in a document, and compiles it once all else has been read.
#include "api/document/reader.h"

#include "api/document/commands/live.h"
#include "api/files/scripts_read.h"

bool chunk_read(Reader *reader, const Value *text, const Path *path, bool is_expression,
                Atom *out) {
    Reading *reading = &reader->reading;
    Pointer pointer = path_pointer(path);
    Buffer code = {0};
    double atom = 0;
    buffer_add(&code, pointer.text, strlen(pointer.text) + 1);
    bool ok = lua_text_read(reading, text, path, &code) &&
              reading_intern(reading, code.bytes, code.size, &atom);
    buffer_free(&code);
    *out = (Atom)atom;
    if (!ok || document_named(reading->document, *out)->chunk) {
        return ok;
    }
    if (reader->live) {
        return errors_add(reading->errors, ERROR_VALUE, path,
                          "only the document itself may hold Lua: bind the expression in a prefab");
    }
    Named *named = reader_declare(reader, *out);
    if (!named ||
        !ARRAY_PUSH(&reader->chunks, (Chunk){.code = *out, .is_expression = is_expression})) {
        return errors_no_memory(reading->errors);
    }
    named->chunk = reader->chunks.count;
    return true;
}

bool function_name_read(Reader *reader, const Value *command, const Path *path, Atom *out) {
    if (!member_required(reader, command, path, "name") ||
        !member_atom(reader, command, path, "name", &KIND_NAME, out)) {
        return false;
    }
    const Path *place = PATH_KEY(path, "name");
    Error err;
    if (!reader->live) {
        NamedFunction function = {*out, reader_pointer(reader, place)};
        return function.pointer && (ARRAY_PUSH(&reader->functions, function) ||
                                    errors_no_memory(reader->reading.errors));
    }
    // A lenient reader may be a script's own, whose sandbox is in use.
    return reader->is_lenient ||
           program_check_function(reader->reading.document,
                                  atoms_string(reader->reading.atoms, *out), &err) ||
           errors_push_at(reader->reading.errors, place, &err);
}

static bool compile(Reader *reader, Document *document, Error *err) {
    if (document->engine->refuses_scripts) {
        error_set(err, ERROR_FORBIDDEN,
                  "this server is public, and runs Lua only if it has --public-scripts");
        return error_place(err, document->assets->scripts.count
                                    ? "/scripts"
                                    : atoms_string(&document->atoms, reader->chunks.items->code));
    }
    document->has_data = true;
    if (!program_create(document, reader->chunks.items, reader->chunks.count, live_obey, err)) {
        err->is_from_script = true;
        return error_place(err, "/scripts");
    }
    return true;
}

void program_read(Reader *reader, Document *document) {
    Error err;
    if ((reader->chunks.count || document->assets->scripts.count) &&
        !compile(reader, document, &err)) {
        errors_push(reader->reading.errors, &err);
        return;
    }
    for (uint32_t i = 0; i < reader->functions.count && reader_may_go_on(reader); i++) {
        const NamedFunction *function = &reader->functions.items[i];
        if (!program_check_function(document, atoms_string(&document->atoms, function->name),
                                    &err)) {
            error_place(&err, function->pointer);
            errors_push(reader->reading.errors, &err);
        }
    }
}
