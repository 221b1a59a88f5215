#include "server/store/redis_link.h"

#include "core/base/halt.h"
#include "core/base/system/embedded.h"
#include "core/base/text/percent.h"
#include "server/base/log.h"
#include "server/store/redis_checks.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/sha1.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

extern const EmbeddedFile REDIS_SCRIPT[];

enum {
    DEFAULT_PORT = 6379,
    SILENCE_MS = 5000,         // Without an answer to any call, after which the server is away.
    TIMEOUT_NS_PER_BYTE = 250, // Redis serves nobody else while it takes in and syncs a large call.
};
static const struct timeval TIMEOUT = {.tv_sec = 2};

static const char *const REFUSAL_NAMES[REFUSAL_COUNT] = {
    [REFUSE_MISSING] = "missing",   [REFUSE_IN_USE] = "in-use", [REFUSE_TAKEN] = "taken",
    [REFUSE_TOO_MANY] = "too-many", [REFUSE_FULL] = "full",     [REFUSE_FENCED] = "fenced",
    [REFUSE_GAP] = "gap",           [REFUSE_DENIED] = "denied", [REFUSE_FORMAT] = "format",
};

static bool copy_decoded(char *out, size_t capacity, const char *from, const char *end) {
    char text[3 * 512]; // The longest part, with every byte escaped.
    size_t size = (size_t)(end - from);
    return size <= sizeof text &&
           (size = percent_decode(memcpy(text, from, size), size)) < capacity &&
           snprintf(out, capacity, "%.*s", (int)size, text) >= 0;
}

// Reads the number after `mark`, if that comes next.
static bool read_part(const char **at, char mark, int most, int *out) {
    if (**at != mark || !*++*at) {
        return true;
    }
    char *end;
    long number = strtol(*at, &end, 10);
    bool good = isdigit((unsigned char)**at) && number <= most;
    *out = (int)number;
    *at = end;
    return good;
}

static bool parse_url(RedisLink *link, const char *url) {
    const char *at = url + strlen("redis://"), *sign = strrchr(at, '@');
    if (sign) {
        const char *colon = memchr(at, ':', (size_t)(sign - at));
        if (!copy_decoded(link->user, sizeof link->user, at, colon ? colon : at) ||
            !copy_decoded(link->password, sizeof link->password, colon ? colon + 1 : at, sign)) {
            return false;
        }
        at = sign + 1;
    }
    bool bracketed = *at == '[';
    const char *host = at + bracketed, *end = host + strcspn(host, bracketed ? "]" : ":/?");
    if (end == host || (bracketed && !*end)) {
        return false;
    }
    at = end + bracketed;
    link->port = DEFAULT_PORT;
    return copy_decoded(link->host, sizeof link->host, host, end) &&
           read_part(&at, ':', UINT16_MAX, &link->port) &&
           read_part(&at, '/', INT32_MAX, &link->database) && !*at;
}

bool redis_link_init(RedisLink *link, Store *store, const char *url, Error *err) {
    *link = (RedisLink){.store = store};
    pthread_mutex_init(&link->mutex, NULL);
    struct sha1_ctx sha1;
    uint8_t digest[SHA1_DIGEST_SIZE];
    sha1_init(&sha1);
    sha1_update(&sha1, REDIS_SCRIPT->size, (const uint8_t *)REDIS_SCRIPT->bytes);
    sha1_digest(&sha1, sizeof digest, digest);
    base16_encode_update(link->script, sizeof digest, digest);
    return parse_url(link, url) ||
           error_set(err, ERROR_VALUE,
                     "expected redis://[[user]:password@]host[:port][/database] as the store");
}

void redis_link_free(RedisLink *link) {
    ARRAY_EACH(connection, &link->idle) {
        redisFree(*connection);
    }
    ARRAY_FREE(&link->idle);
    pthread_mutex_destroy(&link->mutex);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool away(RedisLink *link, const char *why, Error *err) {
    atomic_store(&link->store->reachable, false);
    return error_set(err, ERROR_UNAVAILABLE, "the store is away: %s", why);
}

bool redis_link_unfit(RedisLink *link, Error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    error_vset(err, link->is_open ? ERROR_UNAVAILABLE : ERROR_VALUE, format, args);
    va_end(args);
    atomic_store(&link->store->reachable, false);
    pthread_mutex_lock(&link->mutex);
    if (link->is_open && strcmp(link->unfitness.message, err->message) != 0) {
        log_message("error", "the store cannot be used: %s", err->message);
    }
    link->unfitness = *err;
    pthread_mutex_unlock(&link->mutex);
    return false;
}

// Reads "REFUSED WHY KIND ID", which the script answers.
static bool read_refusal(const char *text, Error *err) {
    char why[16], what[16];
    int id_at = 0;
    if (sscanf(text, "REFUSED %15s %15s %n", why, what, &id_at) != 2) {
        return false;
    }
    Refusal refusal = 0;
    StoreKind kind = 0;
    while (refusal < REFUSE_FORMAT && strcmp(why, REFUSAL_NAMES[refusal]) != 0) {
        refusal++;
    }
    while (kind < STORE_SESSION && strcmp(what, STORE_KIND_NAMES[kind]) != 0) {
        kind++;
    }
    return !store_refuse(err, refusal, kind, text + id_at);
}

static void read_error(RedisLink *link, redisContext *connection, const char *text, Error *err) {
    if (read_refusal(text, err)) {
        if (err->code == ERROR_VALUE) {
            redis_link_unfit(link, err, "%s", err->message);
        }
        return;
    }
    if (strstr(text, "OOM command")) {
        error_set(err, ERROR_STORE_FULL, "the store is full: Redis is at its maxmemory");
        return;
    }
    // It may have lost the script, or become a replica: a new connection puts both right.
    connection->err = REDIS_ERR_OTHER;
    if (starts_with(text, "NOAUTH") || starts_with(text, "WRONGPASS") || strstr(text, "AUTH") ||
        starts_with(text, "ERR DB")) {
        redis_link_unfit(link, err, "Redis refuses the store's URL: %s", text);
    } else if (starts_with(text, "NOPERM") || strstr(text, "ACL failure") ||
               strstr(text, "user executing the script")) {
        redis_link_unfit(link, err, "Redis's user lacks a permission: %s", text);
    } else if (starts_with(text, "BUSY") || starts_with(text, "ERR Protocol")) {
        error_set(err, ERROR_UNAVAILABLE, "the store failed: %s", text); // Because of one call.
    } else {
        away(link, text, err);
    }
}

static bool receive(RedisLink *link, redisContext *connection, void **reply) {
    for (;;) {
        errno = 0;
        if (redisGetReply(connection, reply) == REDIS_OK) {
            return true;
        }
        if (errno != EAGAIN || clock_ns() >= link->patient_until_ns) {
            return false;
        }
        connection->err = 0; // After a timeout, hiredis goes on from where it was.
    }
}

redisReply *redis_link_await(RedisLink *link, redisContext *connection, Error *err) {
    void *reply = NULL;
    if (!connection->err && receive(link, connection, &reply)) {
        link->answered_ns = clock_ns();
        return reply;
    }
    const char *why = *connection->errstr ? connection->errstr : "Redis refused a command";
    if (clock_ns() - link->answered_ns > (int64_t)SILENCE_MS * 1000000) {
        away(link, why, err);
    } else {
        error_set(err, ERROR_UNAVAILABLE, "the store did not answer: %s", why);
    }
    return NULL;
}

redisReply *redis_link_reply(RedisLink *link, redisContext *connection, Error *err) {
    redisReply *reply = redis_link_await(link, connection, err);
    if (reply && reply->type == REDIS_REPLY_ERROR) {
        read_error(link, connection, reply->str, err);
        freeReplyObject(reply);
        return NULL;
    }
    return reply;
}

static void add_bulk(Buffer *out, Arg arg) {
    char digits[24];
    if (arg.type == ARG_NUMBER) {
        arg = arg_bytes(digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, arg.number));
    }
    buffer_printf(out, "$%zu\r\n", arg.size);
    buffer_add(out, arg.bytes, arg.size);
    buffer_add_string(out, "\r\n");
}

bool redis_link_queue(RedisLink *link, redisContext *connection, const char *operation,
                      const Arg *args, size_t count, Error *err) {
    const Arg head[] = {arg_text("EVALSHA"), arg_text(link->script), arg_number(0),
                        arg_text(operation), arg_number(link->store->max_bytes)};
    Buffer command = {0};
    buffer_printf(&command, "*%zu\r\n", COUNT_OF(head) + count);
    for (size_t i = 0; i < COUNT_OF(head) + count; i++) {
        add_bulk(&command, i < COUNT_OF(head) ? head[i] : args[i - COUNT_OF(head)]);
    }
    bool queued = !command.failed &&
                  redisAppendFormattedCommand(connection, command.bytes, command.size) == REDIS_OK;
    int64_t until_ns = clock_ns() + (int64_t)command.size * TIMEOUT_NS_PER_BYTE;
    for (int64_t known = link->patient_until_ns;
         known < until_ns &&
         !atomic_compare_exchange_weak(&link->patient_until_ns, &known, until_ns);) {
    }
    buffer_free(&command);
    return queued || error_no_memory(err);
}

static bool greet(RedisLink *link, redisContext *connection, Error *err) {
    int replies = 3;
    if (*link->user) {
        replies += !redisAppendCommand(connection, "AUTH %s %s", link->user, link->password);
    } else if (*link->password) {
        replies += !redisAppendCommand(connection, "AUTH %s", link->password);
    }
    redisAppendCommand(connection, "SELECT %d", link->database);
    redisAppendCommand(connection, "SCRIPT LOAD %b", REDIS_SCRIPT->bytes, REDIS_SCRIPT->size);
    bool good = redis_link_queue(link, connection, "adopt", ARGS(arg_number(STORE_FORMAT)), err);
    for (int i = 0; good && i < replies; i++) {
        redisReply *reply = redis_link_reply(link, connection, err);
        good = reply != NULL;
        freeReplyObject(reply);
    }
    return good;
}

static redisContext *connect_anew(RedisLink *link, Error *err) {
    redisContext *connection = redisConnectWithTimeout(link->host, link->port, TIMEOUT);
    if (!connection) {
        error_no_memory(err);
        return NULL;
    }
    if (!connection->err) {
        fcntl(connection->fd, F_SETFD, FD_CLOEXEC);
        redisSetTimeout(connection, TIMEOUT);
        redisEnableKeepAlive(connection);
    }
    if (connection->err ? away(link, connection->errstr, err) : greet(link, connection, err)) {
        return connection;
    }
    redisFree(connection);
    return NULL;
}

// Done before the store counts as reachable: at the start, and each time that the server is back.
static bool is_fit(RedisLink *link, Error *err) {
    redisContext *connection = connect_anew(link, err);
    bool fits = connection && redis_check_settings(link, connection, err) &&
                redis_check_channels(link, connection, err);
    redisFree(connection);
    return fits;
}

redisContext *redis_link_take(RedisLink *link, bool probe, Error *err) {
    bool reachable = store_is_reachable(link->store);
    if (!reachable && !probe) {
        error_set(err, ERROR_UNAVAILABLE, "the store is away");
        return NULL;
    }
    redisContext *connection = NULL;
    pthread_mutex_lock(&link->mutex);
    while (!connection && link->idle.count) {
        connection = link->idle.items[--link->idle.count];
        // One that has something to read while idle has been closed by the server.
        if (!reachable || poll(&(struct pollfd){connection->fd, POLLIN, 0}, 1, 0) != 0) {
            redisFree(connection);
            connection = NULL;
        }
    }
    pthread_mutex_unlock(&link->mutex);
    if (connection || (!reachable && !is_fit(link, err))) {
        return connection;
    }
    connection = connect_anew(link, err);
    // A server can restart, with other settings, between two calls.
    if (connection && reachable && !redis_check_settings(link, connection, err)) {
        redisFree(connection);
        return NULL;
    }
    if (connection && !reachable) {
        pthread_mutex_lock(&link->mutex);
        link->unfitness = (Error){0};
        pthread_mutex_unlock(&link->mutex);
        atomic_store(&link->store->reachable, true);
    }
    return connection;
}

void redis_link_give(RedisLink *link, redisContext *connection) {
    pthread_mutex_lock(&link->mutex);
    if (connection->err || !ARRAY_PUSH(&link->idle, connection)) {
        redisFree(connection);
    }
    pthread_mutex_unlock(&link->mutex);
}

redisReply *redis_link_call(RedisLink *link, bool probe, const char *operation, const Arg *args,
                            size_t count, Error *err) {
    redisContext *connection = redis_link_take(link, probe, err);
    if (!connection) {
        return NULL;
    }
    redisReply *reply = redis_link_queue(link, connection, operation, args, count, err)
                            ? redis_link_reply(link, connection, err)
                            : NULL;
    redis_link_give(link, connection);
    return reply;
}
