#include "server/base/loop.h"

#include "core/base/halt.h"
#include "core/base/memory.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { EVENTS_MAX = 128 };

struct Loop {
    int epoll, wake_fd;
    pthread_t thread;
    _Atomic(Task *) posted; // The newest first.
    atomic_bool is_asleep;  // Only then does a post cost a system call.
    int64_t awake_until_ns, holds;
    Timer *soonest;
    struct epoll_event events[EVENTS_MAX];
    int event_count;
};

Loop *loop_create(Error *err) {
    Loop *loop = MEM_NEW(Loop);
    if (!loop) {
        error_no_memory(err);
        return NULL;
    }
    loop->thread = pthread_self();
    loop->epoll = epoll_create1(EPOLL_CLOEXEC);
    loop->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    // Edge-triggered, so that it need never be read.
    struct epoll_event event = {.events = EPOLLIN | EPOLLET};
    if (epoll_ctl(loop->epoll, EPOLL_CTL_ADD, loop->wake_fd, &event) != 0) {
        error_set(err, ERROR_INTERNAL, "cannot make the event loop: %s", strerror(errno));
        loop_destroy(loop);
        return NULL;
    }
    return loop;
}

void loop_destroy(Loop *loop) {
    if (loop) {
        close(loop->epoll);
        close(loop->wake_fd);
        mem_free(loop);
    }
}

bool loop_is_here(const Loop *loop) {
    return pthread_equal(loop->thread, pthread_self());
}

void loop_hold(Loop *loop) {
    loop->holds++;
}

void loop_release(Loop *loop) {
    loop->holds--;
}

bool loop_is_held(const Loop *loop) {
    return loop->holds > 0;
}

void loop_post(Loop *loop, Task *task) {
    Task *newest = atomic_load(&loop->posted);
    do {
        task->next = newest;
    } while (!atomic_compare_exchange_weak(&loop->posted, &newest, task));
    if (atomic_exchange(&loop->is_asleep, false)) {
        eventfd_write(loop->wake_fd, 1);
    }
}

void loop_run_posted(Loop *loop) {
    Task *in_order = NULL;
    for (Task *task = atomic_exchange(&loop->posted, NULL), *next; task; task = next) {
        next = task->next;
        task->next = in_order;
        in_order = task;
    }
    for (Task *task = in_order, *next; task; task = next) {
        next = task->next;
        task->run(task);
    }
}

// Joins two heaps. A first child's `previous` is its parent.
static Timer *meld(Timer *a, Timer *b) {
    if (!a || !b) {
        return a ? a : b;
    }
    Timer *parent = b->due_ns < a->due_ns ? b : a, *child = parent == a ? b : a;
    child->previous = parent;
    child->next = parent->child;
    if (child->next) {
        child->next->previous = child;
    }
    parent->child = child;
    return parent;
}

// Joins siblings in pairs, then the pairs from the last to the first.
static Timer *meld_siblings(Timer *first) {
    Timer *pairs = NULL, *heap = NULL;
    while (first) {
        Timer *second = first->next, *rest = second ? second->next : NULL;
        Timer *pair = meld(first, second);
        pair->next = pairs;
        pairs = pair;
        first = rest;
    }
    while (pairs) {
        Timer *rest = pairs->next;
        heap = meld(heap, pairs);
        pairs = rest;
    }
    return heap;
}

void loop_stop_timer(Loop *loop, Timer *timer) {
    if (!timer->is_running) {
        return;
    }
    if (timer == loop->soonest) {
        loop->soonest = NULL;
    } else {
        Timer *previous = timer->previous;
        *(previous->child == timer ? &previous->child : &previous->next) = timer->next;
        if (timer->next) {
            timer->next->previous = previous;
        }
    }
    loop->soonest = meld(loop->soonest, meld_siblings(timer->child));
    timer->is_running = false;
}

void loop_start_timer(Loop *loop, Timer *timer, int64_t due_ns) {
    loop_stop_timer(loop, timer);
    *timer = (Timer){.fire = timer->fire, .due_ns = due_ns, .is_running = true};
    loop->soonest = meld(loop->soonest, timer);
}

void loop_start_timer_in(Loop *loop, Timer *timer, int64_t ms) {
    loop_start_timer(loop, timer, clock_ns() + ms * MS_NS);
}

static void fire_timers(Loop *loop) {
    int64_t now = clock_ns();
    while (loop->soonest && loop->soonest->due_ns <= now) {
        Timer *timer = loop->soonest;
        loop_stop_timer(loop, timer);
        timer->fire(timer);
    }
}

bool loop_watch(Loop *loop, Watch *watch, uint32_t events) {
    if (events == watch->events) {
        return true;
    }
    int operation = !events ? EPOLL_CTL_DEL : watch->events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    struct epoll_event event = {.events = events, .data.ptr = watch};
    if (epoll_ctl(loop->epoll, operation, watch->fd, &event) != 0 && events) {
        return false;
    }
    watch->events = events;
    for (int i = 0; !events && i < loop->event_count; i++) {
        if (loop->events[i].data.ptr == watch) {
            loop->events[i].data.ptr = NULL;
        }
    }
    return true;
}

static int cap_by_timers(const Loop *loop, int timeout_ms) {
    if (!loop->soonest) {
        return timeout_ms;
    }
    int64_t left_ms = (loop->soonest->due_ns - clock_ns() + 999999) / 1000000;
    int64_t most_ms = timeout_ms < 0 ? INT32_MAX : timeout_ms;
    return (int)(left_ms < 0 ? 0 : left_ms < most_ms ? left_ms : most_ms);
}

void loop_stay_awake(Loop *loop, int64_t ns) {
    loop->awake_until_ns = clock_ns() + ns;
}

void loop_turn(Loop *loop, int timeout_ms) {
    while (timeout_ms != 0 && !atomic_load(&loop->posted) && clock_ns() < loop->awake_until_ns) {
        sched_yield();
        if (poll(&(struct pollfd){.fd = loop->epoll, .events = POLLIN}, 1, 0) > 0) {
            break;
        }
    }
    timeout_ms = cap_by_timers(loop, timeout_ms);
    // A poster either finds the loop asleep and wakes it, or is seen here.
    atomic_store(&loop->is_asleep, timeout_ms != 0);
    if (atomic_load(&loop->posted)) {
        timeout_ms = 0;
    }
    loop->event_count = epoll_wait(loop->epoll, loop->events, EVENTS_MAX, timeout_ms);
    atomic_store(&loop->is_asleep, false);

    for (int i = 0; i < loop->event_count; i++) {
        Watch *watch = loop->events[i].data.ptr;
        if (watch) {
            watch->ready(watch, loop->events[i].events);
        }
    }
    loop->event_count = 0;
    loop_run_posted(loop);
    fire_timers(loop);
}
