#include "clients/cli/load/load.h"

#include "clients/cli/disk.h"
#include "clients/cli/load/events.h"
#include "clients/cli/load/players/matches.h"
#include "clients/cli/load/report/facts.h"
#include "clients/cli/load/requests/run.h"
#include "clients/cli/terminal.h"
#include "core/base/memory.h"

#include <errno.h>

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    interrupted = number;
}

// `load` is a number of matches, or else of requests a second.
static Tally *run(LoadTarget *target, double load) {
    return (target->plan->mode == LOAD_PLAYERS ? matches_run : requests_run)(target, load,
                                                                             &interrupted);
}

// Returns whether it passed.
static bool note_run(Report *report, double load, const Tally *tally) {
    const LatencyHistogram *successes = &tally->latency[OUTCOME_SUCCESS];
    RampRun *noted = &report->runs[report->run_count++];
    *noted = (RampRun){.load = load,
                       .p99_ms = histogram_ms(successes, 99),
                       .has_p99 = histogram_supports(successes, 99),
                       .passed = tally_passes(tally, &report->why),
                       .blames_tester = tally_blames_tester(tally)};
    snprintf(noted->why, sizeof noted->why, "%s", buffer_string(&report->why));
    if (noted->passed) {
        buffer_printf(&report->why, "%s %.2f ms", noted->has_p99 ? "p99 is" : "the slowest took",
                      noted->p99_ms);
    }
    terminal_say("%9g %s: %s", round(load * 10) / 10,
                 report->plan->mode != LOAD_PLAYERS ? "a second"
                 : load == 1                        ? "match"
                                                    : "matches",
                 buffer_string(&report->why));
    return noted->passed;
}

// Doubles or halves the load until one run has passed and one has not, then closes in to 5%.
static void ramp(LoadTarget *target, Report *report, double load) {
    const LoadPlan *plan = report->plan;
    bool has_players = plan->mode == LOAD_PLAYERS;
    double least = has_players ? 1 : 1 / plan->duration,
           most = has_players ? LOAD_MATCHES_MAX : LOAD_RATE_MAX;
    double good = 0, bad = INFINITY;
    // A server that is x% too slow falls behind by only x% of the run's length.
    if (plan->max_p99 / 1000 > plan->duration / 10) {
        terminal_say(
            "flipbook load: in runs this short, a rate that cannot be kept up may pass: use "
            "--duration %g or more",
            plan->max_p99 / 100);
    }
    do {
        Tally *tally = run(target, load);
        if (!tally || (interrupted && report->tally)) {
            mem_free(tally);
            return;
        }
        bool passed = note_run(report, load, tally);
        *(passed ? &good : &bad) = load;
        if (passed || good == 0) {
            mem_free(report->tally);
            report->tally = tally;
        } else {
            mem_free(tally);
        }
        load = fmin(isinf(bad) ? 2 * good : (good + bad) / 2, most);
        load = has_players ? floor(load) : load;
    } while (bad > 1.05 * good && load > good && load >= least && !interrupted &&
             report->run_count < REPORT_RUNS);
}

static bool print_report(Report *report) {
    Buffer text = {.failed = report->verdict.failed};
    (report->plan->json ? report_json : report_text)(report, &text);
    bool ok =
        !text.failed && fwrite(text.bytes, 1, text.size, stdout) == text.size && !fflush(stdout);
    if (!ok) {
        terminal_say("flipbook load: cannot write the report: %s", strerror(errno));
    }
    buffer_free(&text);
    return ok;
}

static bool write_page(Report *report, AtomicFile *page) {
    Buffer text = {.failed = report->verdict.failed};
    Error err;
    report_html(report, &text);
    Rope bytes = {0};
    bool ok = (rope_append(&bytes, blob_from_buffer(&text)) || error_no_memory(&err)) &&
              atomic_file_write(page, &bytes, &err) && atomic_file_commit(page, &err);
    rope_free(&bytes);
    return ok || load_complain(&err);
}

static bool measure(LoadTarget *target, AtomicFile *page) {
    // The first Ctrl-C still gives a report and deletes the sessions; a second one does not wait.
    const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    const LoadPlan *plan = target->plan;
    Report report = {.plan = plan, .cast = &target->cast, .began = time(NULL)};
    double load = plan->mode == LOAD_PLAYERS ? (double)plan->matches : plan->rate;
    if (plan->ramp) {
        ramp(target, &report, isnan(load) ? 50 : load);
    } else {
        report.tally = run(target, load);
    }
    bool ok = report.tally != NULL;
    if (ok) {
        report.was_interrupted = interrupted;
        report.passed = tally_passes(report.tally, &report.why);
        facts_write_verdict(&report);
        ok = print_report(&report);
        ok &= !plan->html || write_page(&report, page);
    }
    mem_free(report.tally);
    buffer_free(&report.why);
    buffer_free(&report.verdict);
    return ok && report.passed;
}

static bool load(const LoadPlan *plan) {
    events_prepare_process();
    LoadTarget target;
    AtomicFile page = {0};
    Error err;
    // The page is opened before the run, so that a wrong path does not waste that.
    bool ok = load_target_open(&target, plan) &&
              (!plan->html || atomic_file_open(&page, plan->html, &err) || load_complain(&err)) &&
              measure(&target, &page);
    atomic_file_discard(&page);
    load_target_close(&target);
    return ok;
}

int load_main(char *const *words) {
    LoadPlan plan;
    Error err;
    int status = 0;
    if (!load_plan_read(&plan, words, &err)) {
        load_complain(&err);
        terminal_say("Try 'flipbook load --help'.");
        status = 2;
    } else if (plan.help) {
        load_plan_print_help(stdout);
    } else {
        status = !load(&plan);
    }
    load_plan_free(&plan);
    return status;
}
