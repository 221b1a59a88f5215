// Whether a Redis server is fit to be the store. What it lacks goes to redis_link_unfit, by name.
#pragma once

#include "server/store/redis_link.h"

// That it keeps what it has acknowledged. A relaxed store takes any settings.
bool redis_check_settings(RedisLink *link, redisContext *connection, Error *err);
// That the nodes may send each other messages. `connection` is of no other use afterwards.
bool redis_check_channels(RedisLink *link, redisContext *connection, Error *err);
