#include "server/store/redis_checks.h"

static const struct {
    const char *name, *wanted;
} SETTINGS[] = {
    {"appendonly", "yes"},
    {"appendfsync", "always"},
    {"no-appendfsync-on-rewrite", "no"},
    {"maxmemory-policy", "noeviction"},
};

// Adds to `wrong` the setting that `reply` is for, if it has another value than the wanted one.
// Returns false if the reply does not say: managed servers rename CONFIG, deny it or answer
// nothing.
static bool read_setting(const redisReply *reply, size_t index, Buffer *wrong) {
    const char *value = reply->elements == 2 ? reply->element[1]->str : NULL;
    if (value && strcmp(value, SETTINGS[index].wanted) != 0) {
        buffer_printf(wrong, "%s`%s %s`", wrong->size ? ", " : "", SETTINGS[index].name,
                      SETTINGS[index].wanted);
    }
    return value != NULL;
}

bool redis_check_settings(RedisLink *link, redisContext *connection, Error *err) {
    if (link->store->is_relaxed) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        redisAppendCommand(connection, "CONFIG GET %s", SETTINGS[i].name);
    }
    Buffer wrong = {0};
    bool is_fit = true, is_known = true;
    for (size_t i = 0; is_fit && i < COUNT_OF(SETTINGS); i++) {
        redisReply *reply = redis_link_await(link, connection, err);
        is_fit = reply != NULL;
        is_known = reply && read_setting(reply, i, &wrong) && is_known;
        freeReplyObject(reply);
    }
    if (is_fit && (wrong.size || wrong.failed)) {
        is_fit = redis_link_unfit(link, err,
                                  "Redis could lose acknowledged steps: set %s, or accept that "
                                  "with --store-sync relaxed",
                                  buffer_string(&wrong));
    } else if (is_fit && !is_known) {
        is_fit =
            redis_link_unfit(link, err,
                             "Redis does not answer CONFIG GET, so `appendonly yes`, "
                             "`appendfsync always` and `maxmemory-policy noeviction` cannot be "
                             "checked: allow it (+config|get), or skip the check with "
                             "--store-sync relaxed");
    }
    buffer_free(&wrong);
    return is_fit;
}

bool redis_check_channels(RedisLink *link, redisContext *connection, Error *err) {
    const char *commands[] = {"PUBLISH", "SUBSCRIBE"};
    long long nobody = store_random_id();
    redisAppendCommand(connection, "PUBLISH " REDIS_CHANNEL " hello", nobody);
    redisAppendCommand(connection, "SUBSCRIBE " REDIS_CHANNEL, nobody);
    bool is_fit = true;
    for (size_t i = 0; is_fit && i < COUNT_OF(commands); i++) {
        redisReply *reply = redis_link_await(link, connection, err);
        is_fit = reply && (reply->type != REDIS_REPLY_ERROR ||
                           redis_link_unfit(link, err,
                                            "Redis refuses %s: its user needs the channels "
                                            "&flipbook:* with +publish and +subscribe (%s)",
                                            commands[i], reply->str));
        freeReplyObject(reply);
    }
    return is_fit;
}
