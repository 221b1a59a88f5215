// The document is read as plain JSON, since it may need plugins that only the server has.
#include "clients/cli/load/players/cast.h"

#include "api/json/fields.h"
#include "api/json/parse.h"
#include "api/json/write.h"

enum { DEFAULT_BOTS = 4, PREFAB_DEPTH_MAX = 32 };

static const char *const ARROWS[][2] = {
    {"left", "ArrowLeft"}, {"right", "ArrowRight"}, {"up", "ArrowUp"}, {"down", "ArrowDown"}};

static double number_in(const Value *map, const char *key, double otherwise) {
    const Value *value = value_get(map, key);
    return value_is(value, VALUE_NUMBER) ? value->number : otherwise;
}

static bool add_once(Texts *texts, const char *text, uint32_t most) {
    ARRAY_EACH(each, texts) {
        if (strcmp(*each, text) == 0) {
            return true;
        }
    }
    return texts->count >= most || ARRAY_PUSH(texts, text);
}

// The object's `key`, or with `inner` that member of it; failing that, its prefab's.
static const Value *inherited(const Cast *cast, const Value *object, const char *key,
                              const char *inner) {
    for (int depth = 0; object && depth <= PREFAB_DEPTH_MAX; depth++) {
        const Value *value =
            inner ? value_get(value_get(object, key), inner) : value_get(object, key);
        const char *prefab = value_get_text(object, "prefab");
        if (value) {
            return value;
        }
        object = prefab ? value_get(value_get(&cast->document, "prefabs"), prefab) : NULL;
    }
    return NULL;
}

static bool add_keys(Cast *cast, const Value *object) {
    const Value *keys = inherited(cast, object, "controller", "keys");
    bool ok = true;
    VALUE_EACH_MEMBER(action, keys) {
        const Value *key = &action->value;
        key = key->type == VALUE_LIST && key->count ? &key->items[0] : key;
        ok &= key->type != VALUE_STRING || add_once(&cast->keys, key->string, CAST_KEYS_MAX);
    }
    for (size_t i = 0; i < COUNT_OF(ARROWS); i++) {
        ok &= value_get(keys, ARROWS[i][0]) || add_once(&cast->keys, ARROWS[i][1], CAST_KEYS_MAX);
    }
    return ok;
}

// Finds the objects with controllers, and the rules for `join`, in a document, a scene or a
// container.
static bool add_named(Cast *cast, const Value *holder, uint32_t most) {
    bool ok = true;
    if (inherited(cast, holder, "controller", NULL)) {
        const Value *player = inherited(cast, holder, "controller", "player");
        ok = add_once(&cast->players, value_is(player, VALUE_STRING) ? player->string : "default",
                      most) &&
             add_keys(cast, holder);
    }
    VALUE_EACH_ITEM(rule, value_get(holder, "rules")) {
        cast->hears_join |= strcmp(field_text(rule, "on"), "join") == 0;
    }
    static const char *const PARTS[] = {"objects", "children", "scenes"};
    for (size_t k = 0; k < COUNT_OF(PARTS); k++) {
        const Value *part = value_get(holder, PARTS[k]);
        bool is_list = value_is(part, VALUE_LIST);
        for (uint32_t i = 0; ok && (is_list || value_is(part, VALUE_MAP)) && i < part->count; i++) {
            ok = add_named(cast, is_list ? &part->items[i] : &part->members[i].value, most);
        }
    }
    return ok;
}

static bool find_prefab(Cast *cast) {
    VALUE_EACH_MEMBER(prefab, value_get(&cast->document, "prefabs")) {
        if (inherited(cast, &prefab->value, "controller", NULL) &&
            inherited(cast, &prefab->value, "type", NULL)) {
            cast->prefab = prefab->key;
            return add_keys(cast, &prefab->value);
        }
    }
    return true;
}

static bool take_keys(Cast *cast, const char *list) {
    char *rest = arena_text(&cast->arena, list);
    bool ok = rest != NULL;
    cast->keys.count = 0;
    while (ok && rest) {
        char *key = strsep(&rest, ", ");
        ok = !*key || add_once(&cast->keys, key, CAST_KEYS_MAX);
    }
    return ok;
}

bool cast_find(Cast *cast, const LoadPlan *plan, const Blob *text) {
    *cast = (Cast){.join = plan->join};
    Error err;
    if (!json_parse(text->bytes, text->size, &LIMITS_DEFAULT, &cast->arena, &cast->document,
                    &err)) {
        cast->document = (Value){0};
    }
    cast->width = number_in(&cast->document, "width", 800);
    cast->height = number_in(&cast->document, "height", 600);
    bool ok = add_named(cast, &cast->document, plan->bots ? (uint32_t)plan->bots : 1000) &&
              find_prefab(cast) && (!plan->keys || take_keys(cast, plan->keys)) &&
              (cast->keys.count || add_keys(cast, NULL));
    cast->named = cast->players.count;
    cast->seating = cast->join                               ? SEATING_OWN_STEP
                    : value_get(&cast->document, "presence") ? SEATING_PRESENCE
                    : cast->hears_join                       ? SEATING_JOIN_COMMAND
                    : cast->prefab                           ? SEATING_SPAWN
                                                             : SEATING_NONE;
    bool is_complete = cast->named && cast->seating <= SEATING_SPAWN;
    uint32_t count = plan->bots ? (uint32_t)plan->bots : is_complete ? cast->named : DEFAULT_BOTS;
    // Rules, scripts and maps listen to this player.
    if (ok && !cast->named && cast->seating == SEATING_NONE) {
        ok = ARRAY_PUSH(&cast->players, "default");
    }
    for (uint32_t n = 1; ok && cast->players.count < count; n++) {
        char name[16];
        const char *kept =
            arena_string(&cast->arena, name, (size_t)snprintf(name, sizeof name, "bot%u", n));
        ok = kept && add_once(&cast->players, kept, count);
    }
    return ok;
}

static void write_spawn(const Cast *cast, uint32_t player, Buffer *step) {
    const Value *prefab = value_get(value_get(&cast->document, "prefabs"), cast->prefab);
    json_member_string(step, "do", "spawn");
    json_member_object(step, "object");
    json_member_string(step, "prefab", cast->prefab);
    if (!inherited(cast, prefab, "x", NULL) && !inherited(cast, prefab, "y", NULL)) {
        json_member_number(step, "x",
                           round(cast->width * (player + 1) / (cast->players.count + 1)));
        json_member_number(step, "y", round(cast->height / 2));
    }
    json_member_object(step, "controller");
    json_member_string(step, "player", cast->players.items[player]);
    json_end_objects(step, 2);
}

static void write_own_step(const Cast *cast, uint32_t player, Buffer *step) {
    const char *rest = cast->join;
    for (const char *mark; (mark = strstr(rest, "{player}")); rest = mark + strlen("{player}")) {
        buffer_add(step, rest, (size_t)(mark - rest));
        buffer_add_string(step, cast->players.items[player]); // "bot1" needs no escaping.
    }
    buffer_add_string(step, rest);
}

bool cast_write_join(const Cast *cast, uint32_t player, Buffer *step) {
    if (player < cast->named || cast->seating == SEATING_NONE ||
        cast->seating == SEATING_PRESENCE) {
        return false;
    }
    if (cast->seating == SEATING_OWN_STEP) {
        write_own_step(cast, player, step);
        return true;
    }
    json_begin_object(step);
    json_member_list(step, "commands");
    json_item_object(step);
    if (cast->seating == SEATING_SPAWN) {
        write_spawn(cast, player, step);
    } else {
        json_member_string(step, "do", "join");
        json_member_string(step, "player", cast->players.items[player]);
    }
    json_end_object(step);
    json_end_list(step);
    json_end_object(step);
    return true;
}

void cast_describe(const Cast *cast, Buffer *out) {
    uint32_t others = cast->players.count - cast->named;
    if (cast->named) {
        buffer_printf(out, "%u with the document's own controllers%s", cast->named,
                      others ? ", " : "");
    }
    static const char *const HOW[] = {[SEATING_NONE] = "that only send input (see --join)",
                                      [SEATING_JOIN_COMMAND] = "seated by a join command",
                                      [SEATING_PRESENCE] = "seated by the document",
                                      [SEATING_OWN_STEP] = "seated by --join"};
    if (others && cast->seating == SEATING_SPAWN) {
        buffer_printf(out, "%u spawned as \"%s\"", others, cast->prefab);
    } else if (others) {
        buffer_printf(out, "%u %s", others, HOW[cast->seating]);
    }
    for (uint32_t i = 0; i < cast->keys.count; i++) {
        buffer_printf(out, "%s%s", i ? ", " : "; pressing ", cast->keys.items[i]);
    }
}

void cast_free(Cast *cast) {
    ARRAY_FREE(&cast->players);
    ARRAY_FREE(&cast->keys);
    arena_free(&cast->arena);
}
