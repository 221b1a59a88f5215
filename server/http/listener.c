// libmicrohttpd runs without a thread of its own, which stalls when a wait returns exactly 128
// events. Our loop watches its epoll descriptor, and only this thread ever calls it.
#include "server/http/listener.h"

#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/http/address.h"
#include "server/http/exchange.h"

#include <inttypes.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

// Connections past the limit are taken, up to this many, so that they can be told so.
enum { REFUSED_CONNECTIONS = 128, OTHER_DESCRIPTORS = 128 };
enum { RUNS_IN_A_ROW = 4 };
// Twice what a request's head may take, because libmicrohttpd makes a copy of the cookies.
enum { CONNECTION_BYTES = 64 << 10 };

static void hang_up(Connection *connection) {
    connection->is_gone = true;
    loop_watch(connection->server->loop, &connection->hang_up, 0);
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
    Server *server = connection->server;
    loop_start_timer(server->loop, &connection->deadline,
                     loop_after_ms(clock_ns(), server->config->limits.wait_ms));
}

void connection_set_option(const Connection *connection, int tcp_option, int value) {
    setsockopt(connection->hang_up.fd, SOL_TCP, tcp_option, &value, sizeof value);
}

static Connection *connection_create(Server *server, struct MHD_Connection *mhd) {
    Connection *connection = MEM_NEW(Connection);
    if (!connection) {
        return NULL;
    }
    Listener *listener = server->listener;
    int fd = MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *connection = (Connection){
        .server = server,
        .mhd = mhd,
        .next = listener->connections,
        .deadline = {.fire = on_deadline},
        .hang_up = {.ready = on_hang_up, .fd = fd},
    };
    if (!loop_watch(server->loop, &connection->hang_up, EPOLLRDHUP)) {
        mem_free(connection);
        return NULL;
    }
    if (connection->next) {
        connection->next->previous = connection;
    }
    listener->connections = connection;
    listener->connection_count++;
    connection_wait(connection);
    return connection;
}

static void connection_destroy(Connection *connection) {
    Server *server = connection->server;
    if (connection->exchange) {
        exchange_detach(connection->exchange, false);
    }
    loop_watch(server->loop, &connection->hang_up, 0);
    loop_stop_timer(server->loop, &connection->deadline);
    *(connection->previous ? &connection->previous->next : &server->listener->connections) =
        connection->next;
    if (connection->next) {
        connection->next->previous = connection->previous;
    }
    server->listener->connection_count--;
    buffer_free(&connection->target);
    mem_free(connection);
}

static void on_connection(void *server, struct MHD_Connection *mhd, void **context,
                          enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        mem_reserve_begin(); // It may bring a DELETE.
        *context = connection_create(server, mhd);
        mem_reserve_end();
    } else if (*context) {
        connection_destroy(*context);
    }
}

static void on_traffic(Watch *watch, uint32_t events) {
    (void)events;
    CONTAINER_OF(watch, Listener, watch)->has_work = true;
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

bool listener_open(Server *server, Error *err) {
    const Config *config = server->config;
    Listener *listener = server->listener = MEM_NEW(Listener);
    if (!listener) {
        return error_no_memory(err);
    }
    bool loopback_only = !config->tokens.count && !config->is_public;
    listener->socket =
        address_listen(config->listen, loopback_only, listener->url, sizeof listener->url, err);
    if (listener->socket < 0) {
        return false;
    }
    getentropy(&listener->next_request_id, sizeof listener->next_request_id);
    listener->max_connections = allow_connections(config->max_connections);
    listener->memory_full = reply_create_memory_full();
    listener->event_source_retry = reply_create_event_source_retry();
    // clang-format off
    listener->mhd = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_ALLOW_UPGRADE, 0, NULL, NULL,
        intake_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener->socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(listener->max_connections + REFUSED_CONNECTIONS),
        // This counts idleness alone, which is what a reader that has stalled shows.
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)((config->limits.wait_ms + 999) / 1000),
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, intake_target, server,
        MHD_OPTION_NOTIFY_COMPLETED, intake_completed, server,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    // clang-format on
    if (!listener->mhd || !listener->memory_full || !listener->event_source_retry) {
        return error_set(err, ERROR_INTERNAL, "cannot start the HTTP server");
    }
    int epoll = MHD_get_daemon_info(listener->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    listener->watch = (Watch){.ready = on_traffic, .fd = epoll};
    return loop_watch(server->loop, &listener->watch, EPOLLIN) || error_no_memory(err);
}

void listener_destroy(Server *server) {
    Listener *listener = server->listener;
    if (!listener) {
        return;
    }
    if (listener->mhd) {
        loop_watch(server->loop, &listener->watch, 0);
        MHD_quiesce_daemon(listener->mhd); // So that the socket is ours to close, drained or not.
        MHD_stop_daemon(listener->mhd);
    }
    if (listener->memory_full) {
        MHD_destroy_response(listener->memory_full);
    }
    if (listener->event_source_retry) {
        MHD_destroy_response(listener->event_source_retry);
    }
    if (listener->socket >= 0) {
        close(listener->socket);
    }
    mem_free(listener);
    server->listener = NULL;
}

const char *listener_url(const Server *server) {
    return server->listener->url;
}

// Until libmicrohttpd has something to do of its own accord; -1 for never.
static int wait_ms(const Listener *listener) {
    MHD_UNSIGNED_LONG_LONG ms = 0;
    if (!listener->has_work && MHD_get_timeout(listener->mhd, &ms) != MHD_YES) {
        return -1;
    }
    return (int)(ms < INT32_MAX ? ms : INT32_MAX);
}

// A run takes each connection one step, and costs a system call. So none is made in vain, and the
// few that a request needs follow each other without a visit to the loop.
void listener_turn(Server *server) {
    Listener *listener = server->listener;
    loop_turn(server->loop, wait_ms(listener));
    for (int run = 0; run < RUNS_IN_A_ROW && wait_ms(listener) == 0; run++) {
        listener->has_work = false;
        MHD_run(listener->mhd);
        loop_run_posted(server->loop);
    }
}

void listener_stop_accepting(Server *server) {
    MHD_quiesce_daemon(server->listener->mhd);
    // Or else the kernel would go on taking connections that nobody serves.
    shutdown(server->listener->socket, SHUT_RDWR);
}

void listener_hang_up(Server *server) {
    for (Connection *each = server->listener->connections; each; each = each->next) {
        shutdown(each->hang_up.fd, SHUT_RDWR);
        hang_up(each);
    }
}

int64_t listener_connections(const Server *server) {
    return server->listener->connection_count;
}

int64_t listener_queued(const Server *server, Queue queue) {
    return server->listener->queues[queue].count;
}
