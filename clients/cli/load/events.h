// Drives libcurl from epoll, so that a wake-up costs the same with ten connections or ten thousand,
// and comes within microseconds of its time. Times are those of clock_ns.
#pragma once

#include "core/base/halt.h"

#include <curl/curl.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct LoadEvents {
    CURLM *multi;
    int epoll;
    int64_t curl_due_ns; // INT64_MAX if libcurl has no timer.
} LoadEvents;

// Raises the limit on open files, and makes the process's timers exact.
void events_prepare_process(void);
// Returns once `epoll` has something ready, by `until_ns`, or on a signal.
void events_wait(int epoll, int64_t until_ns);

// `events` must stay where it is. Call events_close either way.
bool events_open(LoadEvents *events, long connections);
// Lets libcurl do what it can now, or else what comes first; returns by `until_ns` or on a signal.
void events_run(LoadEvents *events, int64_t until_ns);
void events_close(LoadEvents *events);
