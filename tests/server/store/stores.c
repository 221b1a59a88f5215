#include "tests/server/store/stores.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int free_port(void) {
    struct sockaddr_in address = loopback(0);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    close(fd);
    return ntohs(address.sin_port);
}

// It listens before it has loaded its log, and until then answers LOADING.
static bool is_ready(int port) {
    redisContext *redis = redisConnect("127.0.0.1", port);
    redisReply *reply = redis->err ? NULL : redisCommand(redis, "PING");
    bool ready = reply && !strstr(reply->str, "LOADING");
    freeReplyObject(reply);
    redisFree(redis);
    return ready;
}

void place_start_redis(Place *place, const char *const *options) {
    char port[8];
    snprintf(port, sizeof port, "%d", place->port);
    const char *args[40] = {"redis-server", "--bind",        "127.0.0.1", "--port",
                            port,           "--save",        "",          "--dir",
                            place->folder,  "--logfile",     "redis.log", "--appendonly",
                            "yes",          "--appendfsync", "always"};
    for (size_t i = 15; options && *options; i++) {
        args[i] = *options++;
    }
    place->redis = fork();
    if (!place->redis) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(args[0], (char *const *)args);
        _exit(1);
    }
    while (!is_ready(place->port)) {
        cr_assert_eq(waitpid(place->redis, NULL, WNOHANG), 0, "redis-server did not start");
        usleep(2000);
    }
}

void place_stop_redis(Place *place) {
    if (place->redis) {
        kill(place->redis, SIGKILL);
        waitpid(place->redis, NULL, 0);
    }
    place->redis = 0;
}

void place_tell_redis(const Place *place, const char *command) {
    redisContext *redis = redisConnect("127.0.0.1", place->port);
    redisReply *reply = redisCommand(redis, command);
    cr_assert(reply && reply->type != REDIS_REPLY_ERROR);
    freeReplyObject(reply);
    redisFree(redis);
}

Place place_make(Kind kind) {
    Place place = {.kind = kind, .location = "memory", .folder = "/tmp/flipbook-XXXXXX"};
    cr_assert_not_null(mkdtemp(place.folder));
    signal(SIGPIPE, SIG_IGN);
    if (kind == IN_FILE) {
        snprintf(place.location, sizeof place.location, "%s/new folder/store.sqlite", place.folder);
    } else if (kind == IN_REDIS) {
        place.port = free_port();
        snprintf(place.location, sizeof place.location, "redis://127.0.0.1:%d", place.port);
        place_start_redis(&place, NULL);
    }
    return place;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about, (void)type, (void)walk;
    return remove(path);
}

void place_remove(Place *place) {
    place_stop_redis(place);
    nftw(place->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

Store *place_open(const Place *place, int64_t max_bytes) {
    Error err = {0};
    Store *store = store_open(place->location, max_bytes, false, &err);
    cr_assert_not_null(store, "%s", err.message);
    return store;
}

const char *listed(Store *store, StoreKind kind, const char *after, size_t capacity) {
    static char text[1024];
    StoreId ids[8];
    StorePage page = {.ids = ids, .capacity = capacity};
    Error err = {0};
    cr_assert(store_list(store, kind, after, &page, &err), "%s", err.message);
    char *end = text;
    for (size_t i = 0; i < page.count; i++) {
        end += sprintf(end, "%s ", ids[i].text);
    }
    sprintf(end, "%s", page.has_more ? "+" : "");
    return text;
}

void expect_blob(Blob *blob, const char *text) {
    cr_assert_not_null(blob);
    cr_expect_eq(blob->size, strlen(text));
    cr_expect_str_eq((const char *)blob->bytes, text);
    blob_release(blob);
}
