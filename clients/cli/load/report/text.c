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

static void write_facts(void (*find)(const Report *, Buffer *), const Report *report, Buffer *out) {
    Buffer facts = {0};
    find(report, &facts);
    for (const char *label = NULL, *text = NULL; facts_next(&facts, &label, &text);) {
        buffer_printf(out, "%-10s ", label);
        add_line(out, text);
    }
    out->failed |= facts.failed;
    buffer_free(&facts);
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
    write_facts(facts_of_test, report, out);
    write_latencies(report->tally, out);
    write_facts(facts_of_run, report, out);
    Buffer verdict = {0};
    facts_write_verdict(report, &verdict);
    buffer_add_char(out, '\n');
    add_line(out, buffer_string(&verdict));
    out->failed |= verdict.failed;
    buffer_free(&verdict);
}
