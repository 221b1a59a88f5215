// A whole server in this process, whose allocations fail one by one. ASan sees to leaks.
#include "core/base/memory.h"
#include "server/daemon.h"
#include "server/documents/library.h"
#include "server/http/exchange.h"
#include "server/outputs/outputs.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define DOCUMENT \
    "{\"width\":8,\"height\":8,\"objects\":[{\"id\":\"a\",\"type\":\"circle\",\"radius\":3}]}"
#define FORM                                                                       \
    "--b\r\nContent-Disposition: form-data; name=document\r\n\r\n" DOCUMENT "\r\n" \
    "--b\r\nContent-Disposition: form-data; name=file; filename=x\r\n\r\nx\r\n--b--"

static Config config;
static Server *server;
static char answer[1 << 16];
static size_t answer_size;

static void start(void) {
    char *const flags[] = {
        "flipbookd", "--listen=127.0.0.1:0", "--store=memory", "--threads=1", "--quiet", NULL};
    Error err;
    cr_assert(config_read(&config, flags, (char *const[]){NULL}, &err), "%s", err.message);
    cr_assert_not_null(server = server_create(&config, &err), "%s", err.message);
}

// The drain ends only if every request has given back all that it held.
static void stop(void) {
    raise(SIGTERM);
    server_run(server);
    cr_expect_eq(server->http->streams, 0);
    cr_expect_eq(server->http->queues[QUEUE_WORK].count, 0);
    server_destroy(server);
    config_free(&config);
}

TestSuite(out_of_memory, .init = start, .fini = stop);

static void on_answer(Watch *watch, uint32_t events) {
    (void)events;
    ssize_t size = read(watch->fd, answer + answer_size, sizeof answer - 1 - answer_size);
    answer_size += size > 0 ? (size_t)size : 0;
    answer[answer_size] = '\0';
    if (size <= 0) {
        loop_watch(server->loop, watch, 0);
    }
}

// Returns the status.
static long ask(const char *line, const char *headers, const char *body) {
    long port = strtol(strrchr(http_url(server->http), ':') + 1, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    Watch client = {.ready = on_answer, .fd = socket(AF_INET, SOCK_STREAM, 0)};
    cr_assert_eq(connect(client.fd, (struct sockaddr *)&address, sizeof address), 0);
    dprintf(
        client.fd,
        "%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n%s",
        line, strlen(body), headers, body);
    answer_size = 0;
    cr_assert(loop_watch(server->loop, &client, EPOLLIN));
    while (client.events || server->outputs.feed_count) {
        http_turn(server->http);
    }
    close(client.fd);
    return strtol(answer + strlen("HTTP/1.1 "), NULL, 10);
}

static void fail_each_allocation(const char *line, const char *headers, const char *body,
                                 long wanted) {
    for (long count = 0;; count++) {
        library_shed(server->library);
        mem_fail_after(count);
        long status = ask(line, headers, body);
        if (mem_fail_after(-1)) {
            cr_assert_eq(status, wanted, "%s: %s", line, answer);
            return;
        }
        // Some allocations can be done without, and a stream may have begun.
        cr_assert(answer_size && (status == wanted || strstr(answer, "--memory-mb")),
                  "%s, allocation %ld: %s", line, count, answer);
    }
}

Test(out_of_memory, every_output_of_a_posted_document_is_answered) {
    fail_each_allocation("POST /v1/frame?set.a.x=2&hide=a", "", DOCUMENT, 200);
    fail_each_allocation("POST /v1/state", "Content-Type: multipart/form-data; boundary=b\r\n",
                         FORM, 200);
    fail_each_allocation("POST /v1/frames?toTick=2", "Accept: image/*\r\n", DOCUMENT, 200);
    fail_each_allocation("POST /v1/frames.gif?to=80", "", DOCUMENT, 200);
    fail_each_allocation("POST /v1/states.sse?toTick=3", "", DOCUMENT, 200);
}

Test(out_of_memory, every_route_of_a_stored_document_is_answered) {
    fail_each_allocation("POST /v1/assets", "", "bytes", 201);
    fail_each_allocation("POST /v1/documents", "", DOCUMENT, 201);
    const char *id = strstr(answer, "{\"id\":\"") + strlen("{\"id\":\"");
    char frame[128], text[128];
    snprintf(text, sizeof text, "GET /v1/documents/%.64s", id);
    snprintf(frame, sizeof frame, "GET /v1/documents/%.64s/frame?tick=2", id);
    fail_each_allocation(frame, "Cache-Control: no-cache\r\n", "", 200);
    fail_each_allocation(frame, "", "", 200);
    fail_each_allocation(text, "", "", 200);
    fail_each_allocation("GET /v1/documents", "", "", 200);
    fail_each_allocation("GET /metrics", "", "", 200);
}

// Posts a body, and writes the request that deletes what that made.
static void create(const char *line, const char *body, char *deletion, size_t size) {
    cr_assert_eq(ask(line, "", body), 201, "%s", answer);
    const char *path = strstr(answer, "Location: ") + strlen("Location: ");
    snprintf(deletion, size, "DELETE %.*s", (int)strcspn(path, "\r"), path);
}

Test(out_of_memory, what_frees_memory_is_answered_with_the_budget_spent) {
    char asset[128], document[128];
    create("POST /v1/assets", "bytes", asset, sizeof asset);
    create("POST /v1/documents", DOCUMENT, document, sizeof document);
    library_shed(server->library);
    size_t budget = mem_budget();
    mem_set_budget(1);
    cr_expect_eq(ask("POST /v1/frame", "", DOCUMENT), 429);
    cr_expect_eq(ask("GET /v1/documents", "", ""), 429);
    cr_expect_eq(ask("GET /v1/documents/x/states.sse", "Accept: text/event-stream\r\n", ""), 200);
    cr_expect_not_null(strstr(answer, "retry: "), "%s", answer);
    cr_expect_eq(ask("GET /healthz", "", ""), 200, "%s", answer);
    cr_expect_eq(ask("GET /metrics", "", ""), 200, "%s", answer);
    cr_expect_eq(ask(asset, "", ""), 204, "%s", answer);
    cr_expect_eq(ask(document, "", ""), 204, "%s", answer);
    cr_expect_eq(ask(document, "", ""), 404, "%s", answer);
    mem_set_budget(budget);
}
