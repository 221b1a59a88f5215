#include "clients/cli/load/load.h"

#include "api/problem/problem.h"
#include "clients/cli/load/report.h"
#include "clients/cli/load/run.h"
#include "core/base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    interrupted = number;
}

static bool judge(const LoadPlan *plan, const Tally *tally, Buffer *why) {
    return tally_passes(tally, plan->max_p99, plan->max_errors, why);
}

// Doubles or halves the rate until one run has passed and one has not, then closes in to 5%.
static void ramp(LoadTarget *target, Report *report) {
    const LoadPlan *plan = report->plan;
    double good = 0, bad = INFINITY, rate = isnan(plan->rate) ? 50 : plan->rate;
    // A server that is x% too slow falls behind by only x% of the run's length.
    if (plan->max_p99 / 1000 > plan->duration / 10) {
        fprintf(stderr,
                "flipbook load: in runs this short, a rate that cannot be kept up may pass: use "
                "--duration %g or more\n",
                plan->max_p99 / 100);
    }
    do {
        Tally *tally = load_run(plan, target, rate, &interrupted);
        if (!tally || (interrupted && report->tally)) {
            mem_free(tally);
            return;
        }
        bool passed = judge(plan, tally, &report->why);
        double p99 = histogram_ms(&tally->latency[OUTCOME_SUCCESS], 99);
        report->runs[report->run_count++] = (RampRun){rate, p99, passed};
        if (passed) {
            fprintf(stderr, "%9.1f a second: p99 is %.2f ms\n", rate, p99);
            good = rate;
        } else {
            fprintf(stderr, "%9.1f a second: %s\n", rate, buffer_string(&report->why));
            bad = rate;
        }
        if (passed || good == 0) {
            mem_free(report->tally);
            report->tally = tally;
        } else {
            mem_free(tally);
        }
        rate = isinf(bad) ? 2 * good : (good + bad) / 2;
    } while (bad > 1.05 * good && rate * plan->duration >= 1 && !interrupted &&
             report->run_count < REPORT_RUNS);
}

static bool emit(void (*format)(Report *, Buffer *), Report *report, FILE *file) {
    Buffer text = {0};
    format(report, &text);
    bool ok = !text.failed && fwrite(text.bytes, 1, text.size, file) == text.size && !fflush(file);
    if (!ok) {
        fprintf(stderr, "flipbook load: cannot write the report: %s\n", strerror(errno));
    }
    buffer_free(&text);
    return ok;
}

static bool measure(const LoadPlan *plan, LoadTarget *target, FILE *page) {
    // The first Ctrl-C still gives a report and deletes the sessions; a second one does not wait.
    const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    Report report = {.plan = plan};
    if (plan->ramp) {
        ramp(target, &report);
    } else {
        report.tally = load_run(plan, target, plan->rate, &interrupted);
    }
    bool ok = report.tally != NULL;
    if (ok) {
        report.passed = judge(plan, report.tally, &report.why);
        ok = emit(plan->json ? report_json : report_text, &report, stdout) &&
             (!page || emit(report_html, &report, page));
    } else {
        fprintf(stderr, "flipbook load: out of memory\n");
    }
    mem_free(report.tally);
    buffer_free(&report.why);
    return ok && report.passed;
}

static bool load(const LoadPlan *plan) {
    LoadTarget target;
    bool ok = load_target_open(&target, plan);
    // Opened before the run, so that a wrong path does not waste it.
    FILE *page = ok && plan->html ? fopen(plan->html, "w") : NULL;
    if (ok && plan->html && !page) {
        fprintf(stderr, "flipbook load: %s: %s\n", plan->html, strerror(errno));
        ok = false;
    }
    ok = ok && measure(plan, &target, page);
    if (page) {
        fclose(page);
    }
    load_target_close(&target);
    return ok;
}

int load_main(char *const *words) {
    LoadPlan plan;
    Error err;
    int status = 0;
    if (!load_plan_read(&plan, words, &err)) {
        fprintf(stderr, "flipbook load: %s\nTry 'flipbook load --help'.\n",
                problem_detail(&err).text);
        status = 2;
    } else if (plan.help) {
        load_plan_print_help(stdout);
    } else {
        status = !load(&plan);
    }
    load_plan_free(&plan);
    return status;
}
