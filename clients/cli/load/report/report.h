// A load test's findings, as text, JSON or a page.
#pragma once

#include "clients/cli/load/measure/tally.h"
#include "clients/cli/load/players/cast.h"

#include <time.h>

enum { REPORT_RUNS = 40 };

// One run of a ramp.
typedef struct RampRun {
    double load; // Requests a second, or matches.
    double p99_ms;
    bool has_p99; // Else there were too few successes, and `p99_ms` is their slowest.
    bool passed, blames_tester;
    char why[256]; // It did not pass.
} RampRun;

typedef struct Report {
    const LoadPlan *plan;
    const Cast *cast;
    time_t began;
    Tally *tally; // Of a ramp: its highest run that passed, or if none did its last.
    bool passed, was_interrupted;
    Buffer why; // It did not pass.
    Buffer verdict;
    RampRun runs[REPORT_RUNS];
    size_t run_count;
} Report;

void report_text(Report *report, Buffer *out);
void report_json(Report *report, Buffer *out);
void report_html(Report *report, Buffer *out);
