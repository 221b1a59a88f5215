// What a report says, in words that all its forms share. None of it is escaped, and none of it
// holds a token, a header's value, a password or a signature.
#pragma once

#include "clients/cli/load/report/report.h"

// Facts are a label and a text, each ended by a NUL, one after another.
void facts_of_test(const Report *report, Buffer *facts); // The date, the server and the parameters.
void facts_of_run(const Report *report, Buffer *facts); // What was measured, but for the latencies.
// Moves on to the next fact; `*label` starts as NULL. False at the end.
bool facts_next(const Buffer *facts, const char **label, const char **text);

void facts_write_verdict(Report *report, Buffer *out);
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
