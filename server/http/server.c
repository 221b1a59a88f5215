// libmicrohttpd runs without a thread of its own, which stalls when a wait returns exactly 128
// events. Our loop watches its epoll descriptor, and only this thread ever calls it.
#include "server/http/server.h"

#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/http/address.h"
#include "server/http/exchange.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

// Connections past the limit are taken, up to this many, so that they can be told so.
enum { REFUSED_CONNECTIONS = 128, OTHER_DESCRIPTORS = 128 };
enum { RUNS_IN_A_ROW = 4 };
// Twice what a request's head may take, because libmicrohttpd makes a copy of the cookies.
enum { CONNECTION_BYTES = 64 << 10 };

static void hang_up(Connection *connection) {
    connection->is_gone = true;
    loop_watch(connection->http->uses.loop, &connection->hang_up, 0);
    if (connection->exchange) {
        exchange_abandon(connection->exchange);
    }
}

static void on_hang_up(Watch *watch, uint32_t events) {
    (void)events;
    hang_up(CONTAINER_OF(watch, Connection, hang_up));
}

static void on_deadline(Timer *timer) {
    shutdown(CONTAINER_OF(timer, Connection, deadline)->hang_up.fd, SHUT_RDWR);
}

void connection_wait(Connection *connection) {
    HttpServer *http = connection->http;
    loop_start_timer_in(http->uses.loop, &connection->deadline, http->uses.config->limits.wait_ms);
}

void connection_set_option(const Connection *connection, int tcp_option, int value) {
    setsockopt(connection->hang_up.fd, SOL_TCP, tcp_option, &value, sizeof value);
}

static Connection *connection_create(HttpServer *http, struct MHD_Connection *mhd) {
    Connection *connection = MEM_NEW(Connection);
    if (!connection) {
        return NULL;
    }
    int fd = MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *connection = (Connection){
        .http = http,
        .mhd = mhd,
        .deadline = {.fire = on_deadline},
        .hang_up = {.ready = on_hang_up, .fd = fd},
    };
    if (!loop_watch(http->uses.loop, &connection->hang_up, EPOLLRDHUP)) {
        mem_free(connection);
        return NULL;
    }
    LIST_INSERT_HEAD(&http->connections, connection, among_connections);
    http->connection_count++;
    connection_wait(connection);
    return connection;
}

static void connection_destroy(Connection *connection) {
    HttpServer *http = connection->http;
    if (connection->exchange) {
        exchange_detach(connection->exchange, false);
    }
    loop_watch(http->uses.loop, &connection->hang_up, 0);
    loop_stop_timer(http->uses.loop, &connection->deadline);
    LIST_REMOVE(connection, among_connections);
    http->connection_count--;
    buffer_free(&connection->target);
    mem_free(connection);
}

static void on_connection(void *http, struct MHD_Connection *mhd, void **context,
                          enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        mem_reserve_begin(); // It may bring a DELETE.
        *context = connection_create(http, mhd);
        mem_reserve_end();
    } else if (*context) {
        connection_destroy(*context);
    }
}

static void on_traffic(Watch *watch, uint32_t events) {
    (void)events;
    CONTAINER_OF(watch, HttpServer, watch)->has_work = true;
}

static int64_t allow_connections(int64_t wanted) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    rlim_t reserved = REFUSED_CONNECTIONS + OTHER_DESCRIPTORS;
    if (files.rlim_max >= (rlim_t)wanted + reserved) {
        return wanted;
    }
    int64_t most = (int64_t)(files.rlim_max > 2 * reserved ? files.rlim_max - reserved : reserved);
    log_message("warning", "the limit on open files allows only %" PRId64 " connections", most);
    return most;
}

static bool start(HttpServer *http, Error *err) {
    const Config *config = http->uses.config;
    bool loopback_only = !config->tokens.count && !config->is_public;
    http->socket = address_listen(config->listen, loopback_only, http->url, sizeof http->url, err);
    if (http->socket < 0) {
        error_prefix(err, "cannot listen on %s: ", config->listen);
        return false;
    }
    arc4random_buf(&http->next_request_id, sizeof http->next_request_id);
    http->max_connections = allow_connections(config->max_connections);
    // clang-format off
    http->mhd = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_ALLOW_UPGRADE, 0, NULL, NULL,
        intake_request, http,
        MHD_OPTION_LISTEN_SOCKET, http->socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(http->max_connections + REFUSED_CONNECTIONS),
        // This counts idleness alone, which is what a reader that has stalled shows.
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)((config->limits.wait_ms + 999) / 1000),
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
        MHD_OPTION_URI_LOG_CALLBACK, intake_target, http,
        MHD_OPTION_NOTIFY_COMPLETED, intake_completed, http,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    // clang-format on
    if (!http->mhd || !reply_prepare_memory_full(http)) {
        return error_set(err, ERROR_INTERNAL, "cannot start the HTTP server");
    }
    int epoll = MHD_get_daemon_info(http->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    http->watch = (Watch){.ready = on_traffic, .fd = epoll};
    return (http_create_metrics(http) && loop_watch(http->uses.loop, &http->watch, EPOLLIN)) ||
           error_no_memory(err);
}

HttpServer *http_create(const HttpDesc *desc, Error *err) {
    HttpServer *http = MEM_NEW(HttpServer);
    if (!http) {
        error_no_memory(err);
        return NULL;
    }
    http->uses = *desc;
    if (!start(http, err)) {
        http_destroy(http);
        return NULL;
    }
    return http;
}

void http_destroy(HttpServer *http) {
    if (!http) {
        return;
    }
    if (http->mhd) {
        loop_watch(http->uses.loop, &http->watch, 0);
        MHD_quiesce_daemon(http->mhd); // So that the socket is ours to close, drained or not.
        MHD_stop_daemon(http->mhd);
    }
    MHD_destroy_response(http->memory_full);
    MHD_destroy_response(http->event_source_retry);
    if (http->socket >= 0) {
        close(http->socket);
    }
    mem_free(http->route_counts);
    mem_free(http);
}

const char *http_url(const HttpServer *http) {
    return http->url;
}

// Until libmicrohttpd has something to do of its own accord; -1 for never.
static int wait_ms(const HttpServer *http) {
    MHD_UNSIGNED_LONG_LONG ms = 0;
    if (!http->has_work && MHD_get_timeout(http->mhd, &ms) != MHD_YES) {
        return -1;
    }
    return (int)(ms < INT32_MAX ? ms : INT32_MAX);
}

// A run takes each connection one step, and costs a system call. So none is made in vain, and the
// few that a request needs follow each other without a visit to the loop.
void http_turn(HttpServer *http) {
    loop_turn(http->uses.loop, wait_ms(http));
    for (int run = 0; run < RUNS_IN_A_ROW && wait_ms(http) == 0; run++) {
        http->has_work = false;
        MHD_run(http->mhd);
        loop_run_posted(http->uses.loop);
    }
}

void http_drain(HttpServer *http) {
    http->is_draining = true;
    MHD_quiesce_daemon(http->mhd);
    // Or else the kernel would go on taking connections that nobody serves.
    shutdown(http->socket, SHUT_RDWR);
}

bool http_is_draining(const HttpServer *http) {
    return http->is_draining;
}

void http_hang_up(HttpServer *http) {
    Connection *each;
    LIST_FOREACH(each, &http->connections, among_connections) {
        shutdown(each->hang_up.fd, SHUT_RDWR);
        hang_up(each);
    }
}

bool http_has_memory(const HttpServer *http) {
    size_t budget = mem_budget();
    if (mem_used() > budget / 4 * 3) {
        http->uses.shed(http->uses.user);
    }
    // The rest is for the work that is under way, and for saying no.
    return mem_used() <= budget / 8 * 7;
}

bool http_open_stream(HttpServer *http, bool is_spectator, Error *err) {
    const Limits *limits = &http->uses.config->limits;
    if (!LIMIT_CHECK(limits, streams, http->streams + 1, err)) {
        err->code = ERROR_BUSY;
        return false;
    }
    if (is_spectator && http->spectators >= limits->streams - limits->streams / 4) {
        return error_set(err, ERROR_BUSY,
                         "links that only watch have their share of --max-streams");
    }
    http->streams++;
    http->spectators += is_spectator;
    return true;
}

void http_close_stream(HttpServer *http, bool is_spectator) {
    http->streams--;
    http->spectators -= is_spectator;
}
