// Does with a world what the server does, for tests that care only that nothing breaks. These need
// no test framework. Any of them may fail with an error; where the product breaks one of its own
// promises, they abort.
#pragma once

#include "api/params/params.h"

// Aborts with `promise` unless it is kept.
void insist(bool is_kept, const char *promise);
// Appends the whole file, which must exist.
void exercise_read_file(const char *path, Buffer *out);

// `parts` and `halt` may be NULL.
World *exercise_read(const Engine *engine, const void *text, size_t size, const FilesDesc *parts,
                     const Halt *halt, Error *err);
// Draws it, then renders and encodes that.
bool exercise_picture(World *world, Renderer *renderer, const ViewDesc *view, Encoding encoding,
                      const Halt *halt, Error *err);
// The state must be JSON.
bool exercise_state(World *world, const StateFilter *filter, Error *err);
// A copy and a restored snapshot must have the world's hash, and keep it when all three step.
bool exercise_twins(World *world, const Halt *halt, Error *err);
// Checks and runs a list of commands, as a session does.
bool exercise_commands(World *world, const Value *commands, const Halt *halt, Error *err);
