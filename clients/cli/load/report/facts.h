// What a report says, in words that all its forms share. None of it is escaped, and none of it
// holds a token, a header's value, a password or a signature.
#pragma once

#include "clients/cli/load/report/report.h"

// A fact is a label and a text, which each form of the report appends to `out` in its own way.
typedef void FactWriter(const char *label, const char *text, Buffer *out);

// The date, the server and the parameters.
void facts_of_test(const Report *report, FactWriter *write, Buffer *out);
// What was measured, but for the latencies.
void facts_of_run(const Report *report, FactWriter *write, Buffer *out);

void facts_write_verdict(Report *report); // To its `verdict`.
void facts_write_server(const LoadPlan *plan, Buffer *out);

typedef struct Percentile {
    const char *name;
    double percent;
} Percentile;

enum { PERCENTILE_COUNT = 6, LATENCY_ROWS_MAX = OUTCOME_COUNT + 1 };
extern const Percentile PERCENTILES[PERCENTILE_COUNT];

typedef struct LatencyRow {
    const char *name;
    const LatencyHistogram *histogram;
} LatencyRow;

// The table of latencies. Returns how many rows it has.
size_t facts_latency_rows(const Tally *tally, LatencyRow rows[LATENCY_ROWS_MAX]);
const char *facts_latency_note(const LoadPlan *plan); // What its times are.

static inline double facts_per_second(const Tally *tally, uint64_t count) {
    return tally->seconds > 0 ? (double)count / tally->seconds : 0;
}
