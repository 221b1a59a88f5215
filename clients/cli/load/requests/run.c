// At a fixed rate, request k is due k / rate after the start, whatever became of those before it.
// If no connection is free by then it waits, and that wait is part of its latency: a tester that
// only timed what it had sent would see a long stall as one slow request.
#include "clients/cli/load/requests/run.h"

#include "clients/cli/load/events.h"
#include "clients/cli/load/requests/answer.h"
#include "clients/cli/terminal.h"
#include "core/base/memory.h"

#include <math.h>
#include <time.h>

enum {
    SWEEP_NS = 10000000, // How often timeouts are looked for.
    YEAR_S = 365 * 86400,
};

typedef struct Connection {
    CURL *easy;
    bool is_busy;
    int64_t due_ns, idle_since_ns;
    AnswerReader reader;
    struct Connection *next_idle;
} Connection;

typedef struct Run {
    const LoadPlan *plan;
    LoadTarget *target;
    Tally *tally;
    LoadEvents events;
    Sample sample;
    Buffer url;

    Connection *connections, *first_idle, *last_idle; // Idle ones take turns.
    size_t connection_count, busy;
    int64_t start_ns, end_ns, timeout_ns;
    uint64_t next; // The number of the next request.
} Run;

static size_t on_header(char *line, size_t unit, size_t size, void *reader) {
    answer_header(reader, line, unit * size);
    return unit * size;
}

static size_t on_body(char *bytes, size_t unit, size_t size, void *reader) {
    answer_body(reader, bytes, unit * size, clock_ns());
    return unit * size;
}

static void make_idle(Run *run, Connection *connection) {
    connection->is_busy = false;
    connection->next_idle = NULL;
    *(run->first_idle ? &run->last_idle->next_idle : &run->first_idle) = connection;
    run->last_idle = connection;
}

static bool connection_open(Run *run, Connection *connection) {
    const LoadPlan *plan = run->plan;
    CURL *easy = curl_easy_init();
    *connection =
        (Connection){.easy = easy,
                     .reader = {.tally = run->tally,
                                .sample = LOAD_MODES[plan->mode].has_pictures ? &run->sample : NULL,
                                .is_stream = plan->mode == LOAD_STREAM}};
    if (!easy) {
        return false;
    }
    make_idle(run, connection);
    load_target_prepare(run->target, easy);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, connection);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 128L << 10);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, &connection->reader);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &connection->reader);
    return true;
}

static void record(Run *run, Outcome outcome, int64_t due_ns, int64_t done_ns, const char *cause) {
    // In a closed loop the answers set the pace, so it is they that have a place in time.
    int64_t at_ns = isnan(run->tally->rate) ? done_ns : due_ns;
    tally_add(run->tally, outcome, at_ns - run->start_ns, done_ns - due_ns, cause);
}

// `failure` is why the transfer did not end well, or NULL.
static void finish(Run *run, Connection *connection, const char *failure) {
    AnswerReader *reader = &connection->reader;
    int64_t now_ns = clock_ns();
    if (reader->status >= 300) {
        char cause[32];
        snprintf(cause, sizeof cause, "status %d", reader->status);
        bool refused = reader->status == 429 || reader->status == 503;
        record(run, refused ? OUTCOME_REFUSAL : OUTCOME_FAILURE, connection->due_ns, now_ns, cause);
        tally_note_problem(run->tally, reader->problem.bytes, reader->problem.size);
    } else if (failure) {
        record(run, OUTCOME_FAILURE, connection->due_ns, now_ns, failure);
    } else {
        record(run, OUTCOME_SUCCESS, connection->due_ns, reader->frames ? reader->first_ns : now_ns,
               NULL);
        answer_succeed(reader);
    }
    curl_multi_remove_handle(run->events.multi, connection->easy);
    make_idle(run, connection);
    connection->idle_since_ns = now_ns;
    run->busy--;
}

static void begin(Run *run, int64_t due_ns) {
    Connection *connection = run->first_idle;
    run->first_idle = connection->next_idle;
    run->busy++;
    connection->is_busy = true;
    connection->due_ns = due_ns;
    answer_begin(&connection->reader);
    if (!isnan(run->tally->rate)) {
        bool has_waited = connection->idle_since_ns > due_ns;
        run->tally->waited += has_waited;
        histogram_add(&run->tally->lateness,
                      clock_ns() - (has_waited ? connection->idle_since_ns : due_ns));
    }
    buffer_clear(&run->url);
    load_target_url(run->target, (size_t)(connection - run->connections), run->target->asked++,
                    &run->url);
    if (run->url.failed ||
        curl_easy_setopt(connection->easy, CURLOPT_URL, buffer_string(&run->url)) ||
        curl_multi_add_handle(run->events.multi, connection->easy) != CURLM_OK) {
        finish(run, connection, "the tester is out of memory");
    }
}

// When the next request is due; at or after `end_ns` there is none.
static int64_t next_due(const Run *run, int64_t now_ns) {
    double rate = run->tally->rate;
    if (run->plan->requests && run->next == (uint64_t)run->plan->requests) {
        return INT64_MAX;
    }
    return isnan(rate) ? now_ns : run->start_ns + llround((double)run->next * 1e9 / rate);
}

static void send_due(Run *run, int64_t now_ns) {
    for (int64_t due; (due = next_due(run, now_ns)) <= now_ns && due < run->end_ns; run->next++) {
        if (now_ns - due >= run->timeout_ns) {
            record(run, OUTCOME_FAILURE, due, now_ns, "timeout, waiting for a free connection");
        } else if (run->first_idle) {
            begin(run, due);
        } else {
            break;
        }
    }
}

static void collect(Run *run) {
    int left;
    for (const CURLMsg *done; (done = curl_multi_info_read(run->events.multi, &left));) {
        Connection *connection;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &connection);
        const AnswerReader *reader = &connection->reader;
        const char *failure = done->data.result ? curl_easy_strerror(done->data.result) : NULL;
        bool is_cut = reader->is_stream && reader->status == 200 && !reader->is_closed;
        finish(run, connection, is_cut ? "cut stream" : failure);
    }
}

static void sweep(Run *run, int64_t now_ns) {
    for (size_t i = 0; i < run->connection_count; i++) {
        Connection *connection = &run->connections[i];
        const AnswerReader *reader = &connection->reader;
        int64_t silence_ns = now_ns - (reader->frames ? reader->newest_ns : connection->due_ns);
        if (connection->is_busy && silence_ns >= run->timeout_ns) {
            finish(run, connection, "timeout");
        } else if (connection->is_busy && run->plan->is_endless && reader->frames &&
                   now_ns >= run->end_ns) {
            if (silence_ns > run->tally->gaps.max_ns) { // A stall that lasts to the end counts too.
                histogram_add(&run->tally->gaps, silence_ns);
            }
            finish(run, connection, NULL);
        }
    }
}

static void drive(Run *run, const volatile sig_atomic_t *stop) {
    clock_t cpu = clock();
    int64_t now_ns = run->start_ns = clock_ns(), sweep_ns = now_ns;
    run->end_ns = now_ns + llround(fmin(run->tally->duration, YEAR_S) * 1e9);
    while (!*stop && !(run->plan->ramp && tally_cannot_pass(run->tally))) {
        if (now_ns >= sweep_ns) {
            sweep(run, now_ns);
            sweep_ns = now_ns + SWEEP_NS;
        }
        send_due(run, now_ns);
        int64_t due_ns = next_due(run, now_ns);
        bool has_sent_all = due_ns == INT64_MAX && isnan(run->tally->rate);
        if (!run->busy && (now_ns >= run->end_ns || has_sent_all)) {
            break;
        }
        bool sends_next = run->first_idle && due_ns < run->end_ns && due_ns < sweep_ns;
        events_run(&run->events, sends_next ? due_ns : sweep_ns);
        collect(run);
        now_ns = clock_ns();
    }
    run->end_ns = now_ns;
    sweep(run, now_ns);
    run->tally->seconds = (double)(now_ns - run->start_ns) / 1e9;
    run->tally->cpu_seconds = (double)(clock() - cpu) / CLOCKS_PER_SEC;
}

static bool run_open(Run *run) {
    size_t count = (size_t)run->plan->connections;
    if (!events_open(&run->events, (long)count) ||
        !sample_init(&run->sample, (size_t)run->plan->sample) ||
        !(run->connections = mem_zeroed(count, sizeof(Connection)))) {
        return false;
    }
    while (run->connection_count < count) {
        if (!connection_open(run, &run->connections[run->connection_count++])) {
            return false;
        }
    }
    return true;
}

static void run_close(Run *run) {
    for (size_t i = 0; i < run->connection_count; i++) {
        curl_easy_cleanup(run->connections[i].easy);
        answer_free(&run->connections[i].reader);
    }
    events_close(&run->events);
    sample_finish(&run->sample, run->tally);
    mem_free(run->connections);
    buffer_free(&run->url);
}

Tally *requests_run(LoadTarget *target, double rate, const volatile sig_atomic_t *stop) {
    const LoadPlan *plan = target->plan;
    Run run = {
        .plan = plan,
        .target = target,
        .tally = tally_create(plan, rate),
        .events.epoll = -1,
        .timeout_ns = llround(plan->timeout * 1e9),
    };
    bool ok = run.tally && run_open(&run);
    if (ok) {
        drive(&run, stop);
    }
    run_close(&run);
    if (!ok) {
        terminal_say("flipbook load: out of memory");
        mem_free(run.tally);
        return NULL;
    }
    return run.tally;
}
