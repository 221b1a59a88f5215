#include "core/base/system/machine.h"
#include "core/render/pool.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <stdatomic.h>

typedef struct Log {
    char text[64];
    int length;
} Log;

typedef struct Note {
    Task task;
    Log *log;
    char letter;
} Note;

static void write_note(Task *task) {
    Note *note = CONTAINER_OF(task, Note, task);
    note->log->text[note->log->length++] = note->letter;
}

typedef struct Gate {
    Task task;
    sem_t reached, open;
} Gate;

static void wait_at_gate(Task *task) {
    Gate *gate = CONTAINER_OF(task, Gate, task);
    sem_post(&gate->reached);
    sem_wait(&gate->open);
}

// Queues a task for each letter while the only thread is held up: digits as steps, small letters as
// frames and capitals as bulk.
static Log order_of(const char *letters) {
    Error err;
    Pool *pool = pool_create(1, &err);
    Gate gate = {.task.run = wait_at_gate};
    sem_init(&gate.reached, 0, 0);
    sem_init(&gate.open, 0, 0);
    pool_submit(pool, &gate.task, LANE_STEP);
    sem_wait(&gate.reached);
    Log log = {0};
    Note notes[sizeof log.text];
    size_t count = 0;
    for (char letter; (letter = letters[count]); count++) {
        notes[count] = (Note){{.run = write_note}, &log, letter};
        pool_submit(pool, &notes[count].task,
                    letter <= '9'   ? LANE_STEP
                    : letter >= 'a' ? LANE_FRAME
                                    : LANE_BULK);
    }
    cr_expect_eq(pool_waiting(pool), count);
    sem_post(&gate.open);
    pool_destroy(pool);
    return log;
}

Test(pool, a_higher_lane_goes_first_and_each_lane_keeps_its_order) {
    Log log = order_of("Aa1Bb2");
    cr_expect_str_eq(log.text, "12abAB");
}

Test(pool, bulk_work_is_not_starved) {
    Log log = order_of("ABabcdefghijklmnopq");
    cr_expect_str_eq(log.text, "abcdefghAijklmnopBq");
}

typedef struct Countdown {
    Task task;
    Pool *pool;
    int left;
} Countdown;

static void count_down(Task *task) {
    Countdown *countdown = CONTAINER_OF(task, Countdown, task);
    if (--countdown->left) {
        pool_submit(countdown->pool, task, countdown->left % LANE_COUNT);
    }
}

Test(pool, destroying_waits_for_tasks_that_submit_themselves_again) {
    Error err;
    Pool *pool = pool_create(4, &err);
    cr_expect_eq(pool_threads(pool), 4);
    Countdown countdowns[8];
    for (int i = 0; i < 8; i++) {
        countdowns[i] = (Countdown){{.run = count_down}, pool, 500};
        pool_submit(pool, &countdowns[i].task, LANE_FRAME);
    }
    pool_destroy(pool);
    for (int i = 0; i < 8; i++) {
        cr_expect_eq(countdowns[i].left, 0);
    }
}

Test(pool, needs_a_thread_and_the_machine_has_one) {
    Error err;
    cr_expect_null(pool_create(0, &err));
    cr_expect_eq(err.code, ERROR_PARAMETER);
    cr_expect_geq(machine_cores(), 1);
}
