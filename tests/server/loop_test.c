#include "core/base/halt.h"
#include "core/base/hash.h"
#include "server/base/loop.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static Loop *loop;

static void open_loop(void) {
    Error err;
    cr_assert_not_null(loop = loop_create(&err));
}

static void close_loop(void) {
    loop_destroy(loop);
}

TestSuite(loop, .init = open_loop, .fini = close_loop);

static int64_t last_due_ns;
static int fired;

static void fire_in_order(Timer *timer) {
    cr_assert_geq(timer->due_ns, last_due_ns);
    cr_assert_leq(timer->due_ns, clock_ns());
    last_due_ns = timer->due_ns;
    fired++;
}

Test(loop, timers_fire_in_order_however_they_were_started_moved_and_stopped) {
    static Timer timers[500];
    Rng rng = {.seed = 1};
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 3000; i++) {
            Timer *timer = &timers[rng_below(&rng, 500)];
            timer->fire = fire_in_order;
            if (rng_below(&rng, 3)) {
                loop_start_timer(loop, timer, rng_below(&rng, 100000));
            } else {
                loop_stop_timer(loop, timer);
            }
        }
        int running = 0;
        for (int i = 0; i < 500; i++) {
            running += timers[i].is_running;
        }
        last_due_ns = fired = 0;
        loop_turn(loop, 0);
        cr_assert_eq(fired, running);
    }
}

Test(loop, a_turn_sleeps_until_the_soonest_timer) {
    Timer timer = {.fire = fire_in_order};
    loop_start_timer_in(loop, &timer, 20);
    loop_turn(loop, -1);
    cr_expect_eq(fired, 1);
}

enum { LETTERS = 20000 };
static Task letters[LETTERS];
static int received;

static void receive(Task *task) {
    cr_assert(loop_is_here(loop) && task == &letters[received]);
    received++;
}

static void *post_all(void *unused) {
    for (int i = 0; i < LETTERS; i++) {
        letters[i].run = receive;
        loop_post(loop, &letters[i]);
    }
    return unused;
}

Test(loop, posts_from_another_thread_wake_it_and_arrive_in_order) {
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, post_all, NULL), 0);
    while (received < LETTERS) {
        loop_turn(loop, -1);
    }
    pthread_join(thread, NULL);
}

static Watch pair[2];

static void end_both(Watch *watch, uint32_t events) {
    cr_expect(events & EPOLLIN && watch->events);
    loop_watch(loop, &pair[0], 0);
    loop_watch(loop, &pair[1], 0);
    fired++;
}

Test(loop, a_watch_that_has_ended_is_not_called_though_it_was_ready) {
    for (int i = 0; i < 2; i++) {
        pair[i] = (Watch){.ready = end_both, .fd = eventfd(1, 0)};
        cr_assert(loop_watch(loop, &pair[i], EPOLLIN));
    }
    loop_turn(loop, -1);
    cr_expect_eq(fired, 1);
    close(pair[0].fd);
    close(pair[1].fd);
}
