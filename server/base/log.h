// The log: one JSON object a line, on standard error. Any thread may write to it, and none waits.
#pragma once

#include "core/base/buffer.h"

// Between these a thread of its own writes the lines. Otherwise, each is written at once.
void log_start(void);
void log_stop(void);
uint64_t log_dropped(void); // Lines for which there was no room.

// `level` is "info", "warning" or "error".
void log_message(const char *level, const char *format, ...) PRINTF_LIKE(2);
// Starts a line in `line`, which the caller adds members to; log_end closes and sends it.
void log_begin(Buffer *line, const char *level);
void log_end(Buffer *line);
