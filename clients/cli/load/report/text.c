// The report for a terminal.
#include "clients/cli/load/report/facts.h"

#include <inttypes.h>

// Control characters, which a server's message or a file's name may hold, are not passed on.
static void add_line(Buffer *out, const char *text) {
    for (; *text; text++) {
        buffer_add(out, (unsigned char)*text < ' ' || *text == '\x7F' ? " " : text, 1);
    }
    buffer_add_char(out, '\n');
}

static void write_fact(const char *label, const char *text, Buffer *out) {
    buffer_printf(out, "%-10s ", label);
    add_line(out, text);
}

static void write_latencies(const Tally *tally, Buffer *out) {
    buffer_printf(out, "\n%-10s %9s %9s", "", "count", "a second");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        buffer_printf(out, " %9s", PERCENTILES[i].name);
    }
    LatencyRow rows[LATENCY_ROWS_MAX];
    for (size_t k = 0, count = facts_latency_rows(tally, rows); k < count; k++) {
        const LatencyHistogram *histogram = rows[k].histogram;
        buffer_printf(out, "\n%-10s %9" PRIu64 " %9.1f", rows[k].name, histogram->count,
                      facts_per_second(tally, histogram->count));
        for (size_t i = 0; i < PERCENTILE_COUNT && histogram->count; i++) {
            if (histogram_supports(histogram, PERCENTILES[i].percent)) {
                buffer_printf(out, " %9.2f", histogram_ms(histogram, PERCENTILES[i].percent));
            } else {
                buffer_printf(out, " %9s", "-");
            }
        }
    }
    buffer_printf(out, "\n%s A dash means too few samples.\n\n", facts_latency_note(tally->plan));
}

void report_text(Report *report, Buffer *out) {
    facts_of_test(report, write_fact, out);
    write_latencies(report->tally, out);
    facts_of_run(report, write_fact, out);
    buffer_add_char(out, '\n');
    add_line(out, buffer_string(&report->verdict));
}
