// A document on disk, with the files beside it.
#pragma once

#include "api/document/read.h"

typedef struct SourceFile {
    const char *path; // As the user gave it.
    const char *name; // Without its folder; NULL for standard input.
    char *folder;
    Blob *text;
    Files *files;              // files_used gives those that the document names.
    const Override *overrides; // Borrowed: those that it was read with.
    Document *document;
    World *world; // At tick 0.
} SourceFile;

// Reads the text alone. "-" is standard input. Call source_close either way.
bool source_open(SourceFile *source, const char *path, const Limits *limits, Error *err);
// Makes `document` and `world`. Even if that fails, `files` has all that could be found.
bool source_read(SourceFile *source, const Engine *engine, const Override *overrides, size_t count,
                 Errors *errors);
// Of the document's timeline; 0 if that is empty.
int64_t source_last_tick(const SourceFile *source);
void source_close(SourceFile *source);

// Prints each error as "file:line:column: what is wrong" on standard error.
void source_report(const SourceFile *source, const Limits *limits, const Errors *errors);
