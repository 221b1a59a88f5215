// A load test's findings, as text, JSON or a page.
#pragma once

#include "clients/cli/load/plan.h"
#include "clients/cli/load/tally.h"

enum { REPORT_RUNS = 40 };

// One run of a ramp.
typedef struct RampRun {
    double rate, p99_ms;
    bool passed;
} RampRun;

typedef struct Report {
    const LoadPlan *plan;
    Tally *tally; // Of a ramp: its highest run that passed, or if none did its last.
    bool passed;
    Buffer why; // It did not pass.
    RampRun runs[REPORT_RUNS];
    size_t run_count;
} Report;

void report_text(Report *report, Buffer *out);
void report_json(Report *report, Buffer *out);
void report_html(Report *report, Buffer *out);
