// Standard error: messages, and a progress bar if it is a terminal.
#pragma once

#include "core/base/error.h"

#include <stdint.h>

// Prints one line. Control characters, which a document may hold, are shown and not obeyed.
void terminal_say(const char *format, ...) PRINTF_LIKE(1);
// What a script has printed: a line for each of its lines, with spaces for its tabs.
void terminal_print(int64_t tick, const char *text);

// Zero is a bar for work that has not begun.
typedef struct ProgressBar {
    int64_t began_ns, next_ns;
    bool is_shown;
} ProgressBar;

// Draws the bar now and then, once the work has taken a while. `total` is 0 if it is not known.
void progress_show(ProgressBar *bar, int64_t done, int64_t total, const char *unit);
void progress_end(ProgressBar *bar); // Wipes it.
