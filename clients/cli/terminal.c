#include "clients/cli/terminal.h"

#include "core/base/halt.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, FIRST_AFTER_NS = 300000000, AGAIN_AFTER_NS = 100000000 };

#define WIPE_LINE "\r\033[K"

void terminal_say(const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (unsigned char *at = (unsigned char *)line; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
            at[0] = at[1] = '?';
        } else if (*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
    fprintf(stderr, "%s\n", line);
}

void terminal_print(int64_t tick, const char *text) {
    do {
        char line[4096];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        for (char *tab = line; (tab = strchr(tab, '\t'));) {
            *tab = ' ';
        }
        fputs(isatty(STDERR_FILENO) ? WIPE_LINE : "", stderr);
        terminal_say("tick %" PRId64 ": %s", tick, line);
        text += length + (text[length] != '\0');
    } while (*text);
}

void progress_show(ProgressBar *bar, int64_t done, int64_t total, const char *unit) {
    int64_t now = clock_ns();
    if (bar->began_ns == 0) {
        bar->began_ns = now;
        bar->next_ns = isatty(STDERR_FILENO) ? now + FIRST_AFTER_NS : INT64_MAX;
    }
    if (now < bar->next_ns || done == 0) {
        return;
    }
    bar->next_ns = now + AGAIN_AFTER_NS;
    bar->is_shown = true;
    if (total == 0) {
        fprintf(stderr, WIPE_LINE "%" PRId64 " %s", done, unit);
        return;
    }
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        cells[i] = i < done * BAR_WIDTH / total ? '#' : '-';
    }
    double seconds_each = (double)(now - bar->began_ns) / 1e9 / (double)done;
    fprintf(stderr, WIPE_LINE "[%s] %" PRId64 "/%" PRId64 " %s, %.0f s left", cells, done, total,
            unit, seconds_each * (double)(total - done));
}

void progress_end(ProgressBar *bar) {
    if (bar->is_shown) {
        fputs(WIPE_LINE, stderr);
    }
    *bar = (ProgressBar){0};
}
