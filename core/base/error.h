// An error is a value: a stable code, a place in the input, and what was expected there.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// The names are part of the HTTP interface. Only the server maps a code to a status.
#define ERROR_CODES(X)                                                     \
    X(ERROR_SYNTAX, "bad-syntax", "The text cannot be read")               \
    X(ERROR_REQUEST, "bad-request", "The request cannot be read")          \
    X(ERROR_PARAMETER, "bad-parameter", "A parameter is wrong")            \
    X(ERROR_KEY, "bad-key", "A key is unknown, repeated or missing")       \
    X(ERROR_VALUE, "bad-value", "A value is wrong")                        \
    X(ERROR_REFERENCE, "bad-reference", "A name is unknown or used twice") \
    X(ERROR_FILE, "bad-file", "A file is missing or unreadable")           \
    X(ERROR_LIMIT, "over-limit", "A limit is exceeded")                    \
    X(ERROR_TOO_LARGE, "body-too-large", "The body is too large")          \
    X(ERROR_UNAUTHORIZED, "unauthorized", "A valid token is needed")       \
    X(ERROR_FORBIDDEN, "forbidden", "This is not allowed")                 \
    X(ERROR_NOT_FOUND, "not-found", "There is no such thing")              \
    X(ERROR_METHOD, "wrong-method", "The method is not allowed here")      \
    X(ERROR_CONFLICT, "conflict", "This conflicts with what exists")       \
    X(ERROR_GONE, "gone", "This can no longer be reproduced")              \
    X(ERROR_BUSY, "busy", "The server is busy")                            \
    X(ERROR_MEMORY, "memory-full", "The memory budget is spent")           \
    X(ERROR_UNAVAILABLE, "unavailable", "The service is unavailable")      \
    X(ERROR_STORE_FULL, "store-full", "The store is full")                 \
    X(ERROR_CANCELLED, "cancelled", "The work was cancelled")              \
    X(ERROR_INTERNAL, "internal", "Something failed in the server")

typedef enum ErrorCode {
    ERROR_NONE,
#define X(code, name, title) code,
    ERROR_CODES(X)
#undef X
        ERROR_CODE_COUNT
} ErrorCode;

const char *error_code_name(ErrorCode code);
const char *error_code_title(ErrorCode code);
ErrorCode error_code_named(const char *name, ErrorCode otherwise);

// A place in a tree of values. Readers chain these on the stack; NULL is the root.
typedef struct Path {
    const struct Path *parent;
    const char *key; // NULL for an item of a list.
    size_t index;
} Path;

#define PATH_KEY(parent_, key_) (&(const Path){.parent = (parent_), .key = (key_)})
#define PATH_INDEX(parent_, index_) (&(const Path){.parent = (parent_), .index = (index_)})

typedef struct Pointer {
    char text[256]; // RFC 6901. What does not fit is left off.
} Pointer;
Pointer path_pointer(const Path *path);

// A place in one of a document's files. Zero is none.
typedef struct FilePlace {
    char path[256];   // "" if the file has no name, as in a data: URI.
    int line, column; // From 1; or 0 if not known.
    bool is_lua;      // It is then told as Lua tells it: "game.lua:3".
} FilePlace;

// Facts are fields, and `message` has only the cause. api/problem makes a sentence of them all.
typedef struct Error {
    ErrorCode code;
    int line, column;    // From 1, for bad syntax in the request's own text; else 0.
    bool has_pointer;    // Whether the error lies in a document or a step's body.
    char pointer[256];   // RFC 6901, such as "/objects/3/radius"; "" is the whole document.
    size_t override;     // From 1: the override that wrote the value at `pointer`. Else 0.
    FilePlace file;      // Where the cause lies, if that is in a file which `pointer` leads to.
    const char *limit;   // The name of the limit that was reached, which is static; or NULL.
    bool is_from_script; // It arose in Lua, and so may quote what signed links must not see.
    char message[384];   // UTF-8. May quote users' text, so escape it wherever it goes.
} Error;

// The arguments of a format may point into `err` itself.
__attribute__((format(printf, 3, 0))) void error_vset(Error *err, ErrorCode code,
                                                      const char *format, va_list arguments);
// These return false, so that a failing function can end with `return error_set(...)`.
bool error_set(Error *err, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
bool error_set_at(Error *err, ErrorCode code, const Path *path, const char *format, ...)
    PRINTF_LIKE(4);
// Places an error that has no place yet. A NULL `pointer` does nothing.
bool error_place(Error *err, const char *pointer);
bool error_no_memory(Error *err);
// Says that the cause lies in the file `path`. A file that was named before is one that it uses.
bool error_in_file(Error *err, const char *path);
// Puts context first: "frame 2: " before "the image is empty". An error's file then no longer comes
// first, so it becomes a part of the message.
bool error_prefix(Error *err, const char *format, ...) PRINTF_LIKE(2);

typedef struct ErrorText {
    char text[sizeof((Error *)0)->message];
} ErrorText;
ErrorText error_text(const Error *err); // The file, a place in it and the message.

enum { ERRORS_MAX = 100 };

// What a reader found wrong, in order. Zero is empty.
typedef struct Errors {
    size_t count;
    size_t reported; // Also counts repeats, and those past ERRORS_MAX.
    Error first;     // In place, so that running out of memory can be reported.
    Error *rest;
} Errors;

// Both return false. An error with the same place and message as an earlier one is dropped.
bool errors_add(Errors *errors, ErrorCode code, const Path *path, const char *format, ...)
    PRINTF_LIKE(4);
bool errors_push(Errors *errors, const Error *error);
// Adds `error`, placed at `path`.
bool errors_push_at(Errors *errors, const Path *path, const Error *error);
bool errors_no_memory(Errors *errors);
bool errors_are_full(const Errors *errors); // Whether to give up: no more would be kept.
const Error *errors_at(const Errors *errors, size_t index);
Error *errors_edit(Errors *errors, size_t index);
void errors_free(Errors *errors);
