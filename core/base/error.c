#include "core/base/error.h"

#include "core/base/memory.h"
#include "core/base/text/utf8.h"

#include <stdio.h>

static const struct {
    const char *name, *title;
} CODES[ERROR_CODE_COUNT] = {{"none", "Nothing is wrong"},
#define X(code, name, title) [code] = {name, title},
                             ERROR_CODES(X)
#undef X
};

const char *error_code_name(ErrorCode code) {
    return CODES[code].name;
}

const char *error_code_title(ErrorCode code) {
    return CODES[code].title;
}

ErrorCode error_code_named(const char *name, ErrorCode otherwise) {
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++) {
        if (strcmp(CODES[code].name, name) == 0) {
            return code;
        }
    }
    return otherwise;
}

// Text that was cut to fit may end within a character, and users' bytes may be anything.
static void make_well_formed(char *text) {
    size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        size_t start = at;
        if (utf8_next(text, size, &at) < 0) {
            text[start] = '?';
        }
    }
}

// Returns the length so far. What does not fit is left off.
static size_t write_pointer(const Path *path, char *out, size_t capacity) {
    if (!path) {
        return 0;
    }
    size_t length = write_pointer(path->parent, out, capacity);
    char index[24];
    const char *key = path->key;
    if (!key) {
        snprintf(index, sizeof index, "%zu", path->index);
        key = index;
    }
    if (length + 1 < capacity) {
        out[length++] = '/';
    }
    for (; *key && length + 2 < capacity; key++) {
        if (*key == '~' || *key == '/') {
            out[length++] = '~';
            out[length++] = *key == '~' ? '0' : '1';
        } else {
            out[length++] = *key;
        }
    }
    return length;
}

Pointer path_pointer(const Path *path) {
    Pointer pointer;
    pointer.text[write_pointer(path, pointer.text, sizeof pointer.text)] = '\0';
    make_well_formed(pointer.text);
    return pointer;
}

// These two say nothing about the input, and whatever follows one may be its effect.
static bool is_interruption(const Error *err) {
    return err->code == ERROR_MEMORY || err->code == ERROR_CANCELLED;
}

bool error_place(Error *err, const char *pointer) {
    if (pointer && !err->has_pointer && !is_interruption(err)) {
        err->has_pointer = true;
        snprintf(err->pointer, sizeof err->pointer, "%s", pointer);
    }
    return false;
}

void error_vset(Error *err, ErrorCode code, const char *format, va_list arguments) {
    Error described = {.code = code};
    vsnprintf(described.message, sizeof described.message, format, arguments);
    make_well_formed(described.message);
    *err = described;
}

bool error_set(Error *err, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vset(err, code, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_at(Error *err, ErrorCode code, const Path *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vset(err, code, format, arguments);
    va_end(arguments);
    return error_place(err, path_pointer(path).text);
}

bool error_no_memory(Error *err) {
    *err = (Error){ERROR_MEMORY, .limit = "memory-mb", .message = "there is no memory left"};
    return false;
}

ErrorText error_text(const Error *err) {
    char place[48] = "";
    if (err->file.column) {
        snprintf(place, sizeof place, "line %d, column %d: ", err->file.line, err->file.column);
    }
    const char *separator = *err->file.path ? ": " : "";
    if (err->file.is_lua && err->file.line) {
        separator = *err->file.path ? ":" : "line ";
        snprintf(place, sizeof place, "%d: ", err->file.line);
    }
    Error joined;
    ErrorText text;
    error_set(&joined, err->code, "%s%s%s%s", err->file.path, separator, place, err->message);
    memcpy(text.text, joined.message, sizeof text.text);
    return text;
}

bool error_in_file(Error *err, const char *path) {
    // A path too long for its field is better told whole in the message.
    bool fits = strlen(path) < sizeof err->file.path;
    if (*err->file.path || !fits) {
        error_prefix(err, "%s%s", fits ? "" : path, fits ? "" : ": ");
    }
    snprintf(err->file.path, sizeof err->file.path, "%s", fits ? path : "");
    return false;
}

bool error_prefix(Error *err, const char *format, ...) {
    Error joined;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&joined, err->code, format, arguments);
    va_end(arguments);
    error_set(&joined, err->code, "%s%s", joined.message, error_text(err).text);
    memcpy(err->message, joined.message, sizeof err->message);
    if (*err->file.path || err->file.column || err->file.is_lua) {
        err->file = (FilePlace){0};
    }
    return false;
}

const Error *errors_at(const Errors *errors, size_t index) {
    return index ? &errors->rest[index - 1] : &errors->first;
}

Error *errors_edit(Errors *errors, size_t index) {
    return (Error *)errors_at(errors, index);
}

static bool is_repeat(const Errors *errors, const Error *error) {
    for (size_t i = 0; i < errors->count; i++) {
        const Error *earlier = errors_at(errors, i);
        if (strcmp(earlier->pointer, error->pointer) == 0 &&
            strcmp(earlier->file.path, error->file.path) == 0 &&
            strcmp(earlier->message, error->message) == 0) {
            return true;
        }
    }
    return false;
}

bool errors_are_full(const Errors *errors) {
    return errors->count == ERRORS_MAX || (errors->count && is_interruption(&errors->first));
}

bool errors_push(Errors *errors, const Error *error) {
    errors->reported++;
    if (errors->count == 0 || is_interruption(error)) {
        errors->first = *error;
        errors->count = 1;
        return false;
    }
    if (errors_are_full(errors) || is_repeat(errors, error)) {
        return false;
    }
    if (!errors->rest) {
        errors->rest = mem_alloc((ERRORS_MAX - 1) * sizeof(Error));
    }
    if (errors->rest) {
        errors->rest[errors->count++ - 1] = *error;
    }
    return false;
}

bool errors_push_at(Errors *errors, const Path *path, const Error *error) {
    Error placed = *error;
    placed.has_pointer = false;
    error_place(&placed, path_pointer(path).text);
    return errors_push(errors, &placed);
}

bool errors_add(Errors *errors, ErrorCode code, const Path *path, const char *format, ...) {
    if (errors_are_full(errors)) {
        errors->reported++;
        return false;
    }
    Error error;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, code, format, arguments);
    va_end(arguments);
    return errors_push_at(errors, path, &error);
}

bool errors_no_memory(Errors *errors) {
    Error error;
    error_no_memory(&error);
    return errors_push(errors, &error);
}

void errors_free(Errors *errors) {
    mem_free(errors->rest);
    *errors = (Errors){0};
}
