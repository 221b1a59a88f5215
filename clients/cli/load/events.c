#include "clients/cli/load/events.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int on_socket(CURL *easy, curl_socket_t fd, int what, void *user, void *unused) {
    (void)easy, (void)unused;
    const LoadEvents *events = user;
    struct epoll_event event = {
        .events = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0),
        .data.fd = fd,
    };
    if (what == CURL_POLL_REMOVE) {
        epoll_ctl(events->epoll, EPOLL_CTL_DEL, fd, NULL);
    } else if (epoll_ctl(events->epoll, EPOLL_CTL_ADD, fd, &event) != 0) {
        epoll_ctl(events->epoll, EPOLL_CTL_MOD, fd, &event);
    }
    return 0;
}

static int on_timer(CURLM *multi, long ms, void *user) {
    (void)multi;
    LoadEvents *events = user;
    events->curl_due_ns = ms < 0 ? INT64_MAX : clock_ns() + (int64_t)ms * 1000000;
    return 0;
}

void events_prepare_process(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    prctl(PR_SET_TIMERSLACK, 1000L); // The usual 50 µs would be charged to the server.
}

void events_wait(int epoll, int64_t until_ns) {
    int64_t wait_ns = until_ns - clock_ns();
    if (wait_ns > 0) { // epoll_wait itself counts in milliseconds.
        ppoll(&(struct pollfd){.fd = epoll, .events = POLLIN}, 1,
              &(struct timespec){wait_ns / 1000000000, wait_ns % 1000000000}, NULL);
    }
}

bool events_open(LoadEvents *events, long connections) {
    *events = (LoadEvents){curl_multi_init(), epoll_create1(EPOLL_CLOEXEC), INT64_MAX};
    if (!events->multi || events->epoll < 0) {
        return false;
    }
    curl_multi_setopt(events->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(events->multi, CURLMOPT_SOCKETDATA, events);
    curl_multi_setopt(events->multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(events->multi, CURLMOPT_TIMERDATA, events);
    curl_multi_setopt(events->multi, CURLMOPT_MAXCONNECTS, connections);
    curl_multi_setopt(events->multi, CURLMOPT_PIPELINING, CURLPIPE_NOTHING);
    return true;
}

void events_run(LoadEvents *events, int64_t until_ns) {
    events_wait(events->epoll, until_ns < events->curl_due_ns ? until_ns : events->curl_due_ns);
    int running;
    if (clock_ns() >= events->curl_due_ns) {
        events->curl_due_ns = INT64_MAX;
        curl_multi_socket_action(events->multi, CURL_SOCKET_TIMEOUT, 0, &running);
    }
    // Few at a time, since an answer's end is only noted after these.
    struct epoll_event ready[8];
    int count = epoll_wait(events->epoll, ready, 8, 0);
    for (int i = 0; i < count; i++) {
        int what = (ready[i].events & ~EPOLLOUT ? CURL_CSELECT_IN : 0) |
                   (ready[i].events & EPOLLOUT ? CURL_CSELECT_OUT : 0);
        curl_multi_socket_action(events->multi, ready[i].data.fd, what, &running);
    }
}

void events_close(LoadEvents *events) {
    curl_multi_cleanup(events->multi);
    if (events->epoll >= 0) {
        close(events->epoll);
    }
}
