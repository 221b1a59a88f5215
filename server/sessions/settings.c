#include "server/sessions/settings.h"

#include "api/json/fields.h"
#include "server/store/leases.h"

static const char *const CREATION_KEYS[] = {"document", "id",  "clock", "tick", "set",  "rollback",
                                            "durable",  "ttl", "fork",  "data", "seed", NULL};
static const char *const FORK_KEYS[] = {"session", "tick", NULL};
static const char ID_ALPHABET[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";

static const int64_t HOUR_MS = 3600000, TTL_MAX_MS = 100LL * 365 * 24 * HOUR_MS;

static void read_fork(Creation *creation, const Value *body, Errors *errors) {
    static const char *const INHERITED[] = {"document", "tick", "set", "data", "seed"};
    for (size_t i = 0; i < COUNT_OF(INHERITED); i++) {
        if (value_get(body, INHERITED[i])) {
            errors_add(errors, ERROR_KEY, PATH_KEY(NULL, INHERITED[i]),
                       "\"%s\" does not go with \"fork\", which takes it from its session",
                       INHERITED[i]);
        }
    }
    const Value *fork = value_get(body, "fork");
    const Path *path = PATH_KEY(NULL, "fork");
    creation->parent = field_text(fork, "session");
    creation->tick = -1;
    if (fields_check(fork, path, FORK_KEYS, errors) && !*creation->parent) {
        errors_add(errors, ERROR_VALUE, PATH_KEY(path, "session"), "expected a session's id");
    }
    fields_whole(fork, path, "tick", 0, &creation->tick, errors);
}

static void read_origin(Creation *creation, const Value *body, Errors *errors) {
    fields_whole(body, NULL, "tick", 0, &creation->tick, errors);
    const Value *seed = value_get(body, "seed");
    uint64_t number;
    if (seed && seed_read(&(Reading){.errors = errors}, seed, PATH_KEY(NULL, "seed"), &number)) {
        creation->seed = seed_format(number);
    }
    creation->document = value_get(body, "document") ? value_find(body, "document") : NULL;
    if (!creation->document) {
        errors_add(errors, ERROR_KEY, NULL, "\"document\" is missing");
    } else if (creation->document->type != VALUE_STRING && creation->document->type != VALUE_MAP) {
        fields_refuse(body, "document", "a document, or the id of a stored one", errors);
    }
}

bool session_id_check(const Value *map, const char *key, Errors *errors) {
    const char *id = field_text(map, key);
    size_t length = strlen(id);
    // A client would take "." and ".." out of a URL's path.
    return (length <= SESSION_ID_MAX && strspn(id, ID_ALPHABET) == length &&
            strspn(id, ".") < length) ||
           fields_refuse(map, key, "1 to 64 ASCII letters, digits and \"-_.:\"", errors);
}

// `expected` describes the member `key`, which is an object; an empty one if it is absent.
static Value read_map(const Value *body, const char *key, const char *expected, Errors *errors) {
    const Value *map = value_get(body, key);
    if (map && map->type != VALUE_MAP) {
        fields_refuse(body, key, expected, errors);
    }
    return map ? *map : (Value){.type = VALUE_MAP};
}

static void read_settings(Settings *settings, const Value *body, const Limits *limits,
                          Errors *errors) {
    const char *clock = value_get(body, "clock") ? field_text(body, "clock") : "manual";
    settings->is_realtime = strcmp(clock, "realtime") == 0;
    if (!settings->is_realtime && strcmp(clock, "manual") != 0) {
        fields_refuse(body, "clock", "\"manual\" or \"realtime\"", errors);
    }
    const Value *durable = value_get(body, "durable");
    if (durable && durable->type != VALUE_BOOL) {
        fields_refuse(body, "durable", "true or false", errors);
    }
    settings->is_durable = !value_is(durable, VALUE_BOOL) || durable->flag;
    settings->set = read_map(body, "set", "an object such as {\"hero.x\": 5}", errors);
    settings->data = read_map(body, "data", "an object such as {\"title\": \"Hello\"}", errors);

    Error err;
    if (fields_whole(body, NULL, "rollback", 0, &settings->rollback_ms, errors) &&
        !LIMIT_CHECK(limits, rollback_ms, settings->rollback_ms, &err)) {
        errors_push_at(errors, PATH_KEY(NULL, "rollback"), &err);
    }
    settings->ttl_ms = settings->is_durable ? 7 * 24 * HOUR_MS : HOUR_MS;
    fields_whole(body, NULL, "ttl", 1, &settings->ttl_ms, errors);
    // Whoever writes a huge number means "for ever", and a century still fits in nanoseconds.
    settings->ttl_ms = settings->ttl_ms < TTL_MAX_MS ? settings->ttl_ms : TTL_MAX_MS;
}

bool creation_read(Creation *creation, const Value *body, const Limits *limits, Errors *errors) {
    *creation = (Creation){.settings.birth = store_random_id()};
    if (!fields_check(body, NULL, CREATION_KEYS, errors) && body->type != VALUE_MAP) {
        return false;
    }
    (value_get(body, "fork") ? read_fork : read_origin)(creation, body, errors);
    if (value_get(body, "id") && session_id_check(body, "id", errors)) {
        creation->id = field_text(body, "id");
    }
    read_settings(&creation->settings, body, limits, errors);
    return !errors->count;
}

Blob *settings_pack(const Settings *settings) {
    return fields_pack(&VALUE_MAP_OF(
        {"realtime", value_whole(settings->is_realtime)},
        {"durable", value_whole(settings->is_durable)},
        {"rollback", value_whole(settings->rollback_ms)}, {"ttl", value_whole(settings->ttl_ms)},
        {"set", settings->set}, {"birth", value_whole(settings->birth)}, {"data", settings->data}));
}

bool settings_unpack(Settings *settings, const Blob *packed, Arena *arena, Error *err) {
    Value tree;
    if (!fields_unpack(packed, arena, &tree, err)) {
        return false;
    }
    const Value *set = value_get(&tree, "set"), *data = value_get(&tree, "data");
    *settings = (Settings){.is_realtime = field_number(&tree, "realtime"),
                           .is_durable = field_number(&tree, "durable"),
                           .rollback_ms = field_number(&tree, "rollback"),
                           .ttl_ms = field_number(&tree, "ttl"),
                           .set = value_is(set, VALUE_MAP) ? *set : (Value){.type = VALUE_MAP},
                           .data = value_is(data, VALUE_MAP) ? *data : (Value){.type = VALUE_MAP},
                           .birth = field_number(&tree, "birth")};
    return true;
}

bool settings_overrides(const Settings *settings, Arena *arena, Overrides *out) {
    uint32_t sets = settings->set.count, count = sets + settings->data.count;
    Override *overrides = ARENA_NEW(arena, Override, count);
    for (uint32_t i = 0; overrides && i < count; i++) {
        const Member *member =
            i < sets ? &settings->set.members[i] : &settings->data.members[i - sets];
        overrides[i] = (Override){.key = member->key,
                                  .value = &member->value,
                                  .kind = i < sets ? OVERRIDE_PROPERTY : OVERRIDE_DATA};
    }
    *out = (Overrides){overrides, count};
    return overrides != NULL;
}

int64_t settings_window(const Settings *settings, const Document *document) {
    return (int64_t)((double)settings->rollback_ms * document->tick_rate / 1000);
}
