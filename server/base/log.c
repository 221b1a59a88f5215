#include "server/base/log.h"

#include "api/json/write.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

// Lines gather for a moment, so that a busy server makes one write for many. If standard error
// does not take them, they are dropped and counted rather than holding up requests.
enum { GATHER_MS = 20, WAITING_BYTES_MAX = 4 << 20, STOP_WAIT_S = 2 };

// There is one standard error, so there is one of these.
static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_lines;
    pthread_t thread;
    Buffer waiting;
    uint64_t dropped;
    bool is_running;
} sink = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_lines = PTHREAD_COND_INITIALIZER};

static void write_out(const Buffer *lines) {
    for (size_t at = 0; at < lines->size;) {
        ssize_t written = write(STDERR_FILENO, lines->bytes + at, lines->size - at);
        if (written < 0 && errno == EAGAIN) {
            usleep(GATHER_MS * 1000);
        } else if (written < 0 && errno != EINTR) {
            return;
        }
        at += written > 0 ? (size_t)written : 0;
    }
}

static void *run(void *unused) {
    for (bool goes_on = true; goes_on;) {
        pthread_mutex_lock(&sink.lock);
        while (sink.is_running && !sink.waiting.size) {
            pthread_cond_wait(&sink.has_lines, &sink.lock);
        }
        Buffer lines = sink.waiting;
        sink.waiting = (Buffer){0};
        goes_on = sink.is_running;
        pthread_mutex_unlock(&sink.lock);
        write_out(&lines);
        buffer_free(&lines);
        usleep(goes_on ? GATHER_MS * 1000 : 0);
    }
    return unused;
}

void log_start(void) {
    pthread_mutex_lock(&sink.lock);
    sink.is_running = pthread_create(&sink.thread, NULL, run, NULL) == 0;
    pthread_mutex_unlock(&sink.lock);
}

void log_stop(void) {
    pthread_mutex_lock(&sink.lock);
    bool was_running = sink.is_running;
    sink.is_running = false;
    pthread_cond_signal(&sink.has_lines);
    pthread_mutex_unlock(&sink.lock);
    if (was_running) {
        pthread_timedjoin_np(sink.thread, NULL,
                             &(struct timespec){.tv_sec = time(NULL) + STOP_WAIT_S});
    }
}

uint64_t log_dropped(void) {
    pthread_mutex_lock(&sink.lock);
    uint64_t dropped = sink.dropped;
    pthread_mutex_unlock(&sink.lock);
    return dropped;
}

void log_begin(Buffer *line, const char *level) {
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    buffer_room(line, 256);
    json_begin_object(line);
    json_member_format(line, "time", "%d-%02d-%02dT%02d:%02d:%02d.%03ldZ", utc.tm_year + 1900,
                       utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                       now.tv_nsec / 1000000);
    json_member_string(line, "level", level);
}

void log_end(Buffer *line) {
    json_end_line(line);
    pthread_mutex_lock(&sink.lock);
    bool is_running = sink.is_running, is_first = !sink.waiting.size;
    if (is_running && !line->failed && sink.waiting.size < WAITING_BYTES_MAX &&
        buffer_room(&sink.waiting, line->size)) {
        buffer_add(&sink.waiting, line->bytes, line->size);
        if (is_first) {
            pthread_cond_signal(&sink.has_lines);
        }
    } else if (is_running) {
        sink.waiting.failed = false;
        sink.dropped++;
    }
    pthread_mutex_unlock(&sink.lock);
    if (!is_running && !line->failed) {
        write_out(line);
    }
    buffer_free(line);
}

void log_message(const char *level, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Buffer line = {0};
    log_begin(&line, level);
    json_member_string(&line, "message", message);
    log_end(&line);
}
