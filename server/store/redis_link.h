// Connections to a Redis server, on which the operations of redis.lua are run. Thread-safe.
//
// Once the server fails to answer, calls fail at once, so that they do not tie up the pool. Only a
// `probe` still tries, and the node's lease is renewed by one.
#pragma once

#include "server/store/backend.h"

#include <hiredis/hiredis.h>
#include <pthread.h>

typedef struct RedisLink {
    Store *store;
    char host[256], user[256], password[512];
    int port, database;
    char script[41]; // The SHA-1 by which Redis knows it.

    pthread_mutex_t mutex;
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

// All of the above, for one operation.
redisReply *redis_link_call(RedisLink *link, bool probe, const char *operation, const Arg *args,
                            size_t count, Error *err);
