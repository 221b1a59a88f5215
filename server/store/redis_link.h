// Connections to a Redis server, on which the operations of redis.lua are run. Thread-safe.
//
// A call that gets no answer fails alone. Once the server refuses connections, has answered no call
// for a while, or is unfit to be the store, calls fail at once, so that they do not tie up the
// pool. Only a `probe` still tries, and the node's lease is renewed by one.
#pragma once

#include "server/store/backend.h"

#include <hiredis/hiredis.h>
#include <pthread.h>

#define REDIS_CHANNEL "flipbook:node:%lld"

typedef struct RedisLink {
    Store *store;
    char host[256], user[256], password[512];
    int port, database;
    char script[41];                  // The SHA-1 by which Redis knows it.
    bool is_open;                     // From then on, a server that is unfit counts as away.
    _Atomic int64_t answered_ns;      // When the server last answered any call.
    _Atomic int64_t patient_until_ns; // It may be busy with a large call of ours until then.

    pthread_mutex_t mutex;
    Error unfitness; // The last that was logged.
    ARRAY(redisContext *) idle;
} RedisLink;

bool redis_link_init(RedisLink *link, Store *store, const char *url, Error *err);
void redis_link_free(RedisLink *link); // Also after redis_link_init has failed.

// A connection for the caller alone, to be given back, or freed with redisFree.
redisContext *redis_link_take(RedisLink *link, bool probe, Error *err);
void redis_link_give(RedisLink *link, redisContext *connection);

// Queues an operation. Many may be queued before their replies are read.
bool redis_link_queue(RedisLink *link, redisContext *connection, const char *operation,
                      const Arg *args, size_t count, Error *err);
// The next reply, for the caller to free with freeReplyObject; NULL if it is an error.
redisReply *redis_link_reply(RedisLink *link, redisContext *connection, Error *err);
// As redis_link_reply, but an error that the server answers is a reply like any other.
redisReply *redis_link_await(RedisLink *link, redisContext *connection, Error *err);
// Says why the server cannot be the store until somebody changes it. Returns false.
bool redis_link_unfit(RedisLink *link, Error *err, const char *format, ...) PRINTF_LIKE(3);

// Takes a connection, runs one operation on it, and gives it back.
redisReply *redis_link_call(RedisLink *link, bool probe, const char *operation, const Arg *args,
                            size_t count, Error *err);
