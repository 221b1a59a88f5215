// All of a document's Lua, compiled. Any thread may use a program.
//
// A chunk is a `run`, an `if` or a bound expression. Specs and worlds know it by an atom of the
// document's: its JSON pointer, a NUL, and its text. No such atom comes from anywhere else, which
// is why a request, a step or a script cannot supply Lua.
#pragma once

#include "core/model/document.h"

typedef struct Chunk {
    Atom code;
    bool is_expression;
    bool is_of_view; // It sees `player` and `own`, in place of `b` and `event`.
} Chunk;

// What became of a command that a script gave.
typedef enum Obeying {
    COMMAND_DONE,
    COMMAND_REFUSED, // It could not be read, and nothing has changed.
    COMMAND_FAILED,  // The tick cannot go on.
} Obeying;

// Reads and runs a command as a document writes it, which `core` cannot do by itself.
typedef Obeying CommandRunner(World *world, const Value *command, Error *err);

// Compiles the chunks, runs the scripts of the document's assets, and gives the document its
// `program`. The document's atoms must be complete.
bool program_create(Document *document, const Chunk *chunks, size_t count, CommandRunner *obey,
                    Error *err);

// Whether the scripts define a global function of that name. If not, or on failure, sets `err`.
bool program_check_function(const Document *document, const char *name, Error *err);
// Whether any of the document's Lua has that text in it. False if it has no Lua.
bool program_mentions(const Document *document, const char *text);
