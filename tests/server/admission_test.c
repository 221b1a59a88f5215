#include "api/problem/problem.h"
#include "server/http/admission.h"

#include <criterion/criterion.h>
#include <string.h>

static const Config CONFIG = {.threads = 2, .max_queue = 192, .max_queue_ms = 1000};

typedef struct Outcome {
    int64_t served, refused, left_waiting;
} Outcome;

// A request arrives every `arrival_ms` and one is finished every `service_ms`.
static Outcome simulate(Admission *queue, int from_ms, int to_ms, int arrival_ms, int service_ms) {
    Outcome outcome = {0};
    Error err;
    for (int64_t ms = from_ms + 1; ms <= to_ms; ms++) {
        if (ms % arrival_ms == 0 && admission_has_room(queue, &CONFIG, ms * 1000000, &err)) {
            admission_enter(queue, &CONFIG, ms * 1000000);
        } else if (ms % arrival_ms == 0) {
            outcome.refused++;
        }
        if (ms % service_ms == 0 && queue->count) {
            admission_leave(queue, &CONFIG);
            outcome.served++;
        }
    }
    outcome.left_waiting = queue->count;
    return outcome;
}

Test(admission, under_five_times_capacity_it_is_never_idle_and_at_most_a_second_behind) {
    for (int service_ms = 5; service_ms <= 60; service_ms += 5) {
        Outcome outcome = simulate(&(Admission){0}, 0, 30000, service_ms / 5, service_ms);
        cr_expect_eq(outcome.served, 30000 / service_ms);
        cr_expect_leq(outcome.left_waiting * service_ms, 1100, "%d ms each", service_ms);
    }
}

Test(admission, a_burst_is_let_in_up_to_the_count_even_after_an_overload) {
    Admission queue = {0};
    simulate(&queue, 0, 10000, 20, 100);
    simulate(&queue, 10000, 40000, 100000, 100);
    cr_expect_eq(simulate(&queue, 40000, 40192, 1, 1000).refused, 0);
    Error err;
    cr_expect_not(admission_has_room(&queue, &CONFIG, 40193 * INT64_C(1000000), &err));
    cr_expect(err.code == ERROR_BUSY && strstr(problem_detail(&err).text, "--max-queue)"));
}

Test(admission, a_long_queue_that_moves_quickly_refuses_nobody) {
    Admission queue = {0};
    simulate(&queue, 0, 150, 1, 1000);
    cr_expect_eq(simulate(&queue, 150, 20000, 2, 2).refused, 0);
}
