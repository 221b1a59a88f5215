// A child process that turns a stream of bytes into a file. One thread at a time may use it.
//
// The child has no shell, no environment and three descriptors: its standard input, and files in
// memory as its standard output and error. It is killed if the thread that started it ends, and so
// also if this process dies.
#pragma once

#include "core/base/buffer.h"
#include "core/base/halt.h"

#include <sys/types.h>

typedef struct ChildDesc {
    const char *const *arguments; // The first is the program's path. Ends with NULL.
    size_t data_bytes_max;        // Beyond this, the child's allocations fail.
    size_t file_bytes_max;        // Beyond this, writing a file kills it.
} ChildDesc;

typedef struct Child {
    pid_t pid; // Also of its process group. 0 once it has been reaped.
    int input, output, log;
    int status; // As from waitpid, once it has been reaped.
} Child;

#define CHILD_NONE ((Child){.input = -1, .output = -1, .log = -1})

// The path of an executable file: `name` itself if it has a slash, and else the first in the
// absolute folders of PATH. The caller frees it. NULL if there is none.
char *child_find_program(const char *name);

// Call child_close either way.
bool child_start(Child *child, const ChildDesc *desc, Error *err);
// Waits until the child has taken all the bytes, or has closed its input, which sets `is_closed`.
bool child_feed(Child *child, const void *bytes, size_t size, bool *is_closed, const Halt *halt,
                Error *err);
// Ends the child's input, and waits for it to exit.
bool child_finish(Child *child, const Halt *halt, Error *err);
// Kills the child if it still runs, waits for that, and closes its files.
void child_close(Child *child);

// These take `child->output` or `child->log`.
size_t child_file_size(int file);
bool child_file_read(int file, Buffer *out); // Appends all of it. False when memory runs out.
