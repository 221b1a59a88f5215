// Reads a command.
#include "api/document/changes.h"

#include "api/document/targets.h"
#include "core/base/text/suggest.h"

static bool is_able(const ObjectType *type, Verb verb) {
    return (verb == DO_SPAWN && type->has_children) || (verb == DO_PLAY && type->play) ||
           (verb == DO_SET_TILE && type->set_tile) || (verb == DO_EXPLODE && type->explode);
}

// Reads a target of which at least one member must be able to do what the verb asks.
static bool read_able_target(Reader *reader, const Value *map, const Path *path, const char *key,
                             const char *wanted, Command *out) {
    const Engine *engine = reader->reading.document->engine;
    Symbol known;
    if (!target_read(reader, value_get(map, key), PATH_KEY(path, key), false, &out->target,
                     &known)) {
        return false;
    }
    for (uint32_t i = 0; i < engine->type_count; i++) {
        if ((known.types >> i & 1) && is_able(engine->types[i], out->verb)) {
            return true;
        }
    }
    return reading_expected(&reader->reading, PATH_KEY(path, key), wanted, value_get(map, key));
}

static bool read_player(Reader *reader, const Value *map, const Path *path, Command *out) {
    out->name = ATOM_DEFAULT;
    return member_atom(reader, map, path, "player", &KIND_NAME, &out->name);
}

static bool read_set(Reader *reader, const Value *map, const Path *path, Command *out) {
    const Value *target = value_get(map, "target");
    Symbol known = {0};
    bool ok = !target ||
              target_read(reader, target, PATH_KEY(path, "target"), true, &out->target, &known);
    const Value *props = member_required(reader, map, path, "props");
    if (props && !target) {
        return world_changes_read(reader, props, PATH_KEY(path, "props"), &out->changes);
    }
    return props &&
           changes_read_plain(reader, (Subjects){.known = known}, props, PATH_KEY(path, "props"),
                              USE_SET, &out->changes) &&
           ok;
}

static bool read_spawn(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool ok = !value_get(map, "parent") ||
              read_able_target(reader, map, path, "parent", "a container", out);
    const Value *object = member_required(reader, map, path, "object");
    ObjectSpec *spec = reader_alloc(reader, 1, sizeof *spec);
    out->object = spec;
    return object && spec && spawn_read(reader, object, PATH_KEY(path, "object"), spec) && ok;
}

static bool read_destroy(Reader *reader, const Value *map, const Path *path, Command *out) {
    return target_read(reader, value_get(map, "target"), PATH_KEY(path, "target"), false,
                       &out->target, &(Symbol){0});
}

static bool read_play(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool ok = read_able_target(reader, map, path, "target", "a sprite", out);
    return member_atom(reader, map, path, "animation", &KIND_ANIMATION, &out->name) && ok;
}

static bool read_tween(Reader *reader, const Value *map, const Path *path, Command *out) {
    const Value *tween = member_required(reader, map, path, "tween");
    return tween && tween_read(reader, tween, PATH_KEY(path, "tween"), NULL, &out->tween);
}

static bool read_stop_tween(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool by_id = value_get(map, "id");
    if (by_id == (value_get(map, "target") != NULL)) {
        return errors_add(reader->reading.errors, ERROR_KEY, path,
                          "stopTween takes either \"id\" or \"target\"");
    }
    return by_id ? member_atom(reader, map, path, "id", &KIND_NAME, &out->name)
                 : target_read(reader, value_get(map, "target"), PATH_KEY(path, "target"), true,
                               &out->target, &(Symbol){0});
}

static bool read_set_tile(Reader *reader, const Value *map, const Path *path, Command *out) {
    TileChange *change = &out->tile;
    *change = (TileChange){.tile = NO_VALUE, .collision = NO_VALUE};
    bool ok = read_able_target(reader, map, path, "target", "a tilemap", out);
    ok &= member_required(reader, map, path, "column") &&
          member_whole(reader, map, path, "column", -INT32_MAX, INT32_MAX, &change->column);
    ok &= member_required(reader, map, path, "row") &&
          member_whole(reader, map, path, "row", -INT32_MAX, INT32_MAX, &change->row);
    ok &= value_get(map, "collision") || member_required(reader, map, path, "tile");
    ok &= member_whole(reader, map, path, "tile", -1, UINT32_MAX, &change->tile);
    ok &= member_whole(reader, map, path, "collision", TILE_FREE, TILE_ONE_WAY, &change->collision);
    return member_atom(reader, map, path, "layer", &KIND_NAME, &change->layer) && ok;
}

static bool read_explode(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool ok = read_able_target(reader, map, path, "target", "a particle emitter", out);
    out->count = NO_VALUE;
    return member_whole(reader, map, path, "count", 0, INT32_MAX, &out->count) && ok;
}

static bool read_transition(Reader *reader, const Value *map, const Path *path,
                            TransitionSpec *out) {
    static const char *const KEYS[] = {"type", "duration", "side", NULL};
    if (!reading_keys(&reader->reading, map, path, KEYS)) {
        return false;
    }
    double type = 0, side = SLIDE_RIGHT, duration = 1000;
    bool ok = member_required(reader, map, path, "type") &&
              member_choice(reader, map, path, "type", TRANSITION_TYPES, &type);
    if (ok && value_get(map, "side") && type != TRANSITION_SLIDE) {
        ok = errors_add(reader->reading.errors, ERROR_KEY, PATH_KEY(path, "side"),
                        "only a slide has a \"side\"");
    }
    ok &= member_choice(reader, map, path, "side", SLIDE_SIDES, &side);
    ok &= member_number(reader, map, path, "duration", 0, TIME_MAX, &duration);
    *out = (TransitionSpec){duration, (TransitionType)type, (SlideSide)side};
    return ok;
}

// The defaults are Phaser's. The verb's list of keys has refused those that are another's.
static bool read_camera_effect(Reader *reader, const Value *map, const Path *path, Command *out) {
    CameraEffectSpec *effect = &out->effect;
    *effect = (CameraEffectSpec){.duration = out->verb == DO_SHAKE   ? 100
                                             : out->verb == DO_FLASH ? 250
                                                                     : 1000,
                                 .intensity = 0.05,
                                 .is_out = true};
    double color = out->verb == DO_FLASH ? COLOR_WHITE : COLOR_BLACK;
    bool ok = member_number(reader, map, path, "duration", 0, TIME_MAX, &effect->duration);
    ok &= member_number(reader, map, path, "intensity", 0, 1, &effect->intensity);
    ok &= member_read(reader, map, path, "color", &KIND_COLOR, &color);
    effect->color = (Color)color;
    return member_flag(reader, map, path, "out", &effect->is_out) && ok;
}

static bool read_go_to_scene(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool ok = member_flag(reader, map, path, "restart", &out->restart);
    const Value *transition = value_get(map, "transition");
    out->transition = (TransitionSpec){0};
    ok &= !transition ||
          read_transition(reader, transition, PATH_KEY(path, "transition"), &out->transition);
    return member_required(reader, map, path, "scene") &&
           member_atom(reader, map, path, "scene", &KIND_SCENE, &out->name) && ok;
}

// A player's name, or a list of them. It is kept as a list.
static bool read_receivers(Reader *reader, const Value *to, const Path *path, Atom *out) {
    Value list = to->type == VALUE_LIST ? *to : (Value){VALUE_LIST, 1, .items = (Value *)to};
    double atom = 0;
    bool ok = true;
    for (uint32_t i = 0; i < list.count && reader_may_go_on(reader); i++) {
        ok &= KIND_NAME.read(NULL, &list.items[i],
                             to->type == VALUE_LIST ? PATH_INDEX(path, i) : path, &reader->reading,
                             &atom);
    }
    ok = ok && KIND_DATA.read(NULL, &list, path, &reader->reading, &atom);
    *out = (Atom)atom;
    return ok;
}

static bool read_emit(Reader *reader, const Value *map, const Path *path, Command *out) {
    bool ok = member_atom(reader, map, path, "data", &KIND_DATA, &out->data);
    const Value *to = value_get(map, "to");
    ok &= !to || read_receivers(reader, to, PATH_KEY(path, "to"), &out->to);
    return member_required(reader, map, path, "name") &&
           member_atom(reader, map, path, "name", &KIND_NAME, &out->name) && ok;
}

static bool read_call(Reader *reader, const Value *map, const Path *path, Command *out) {
    const Value *args = value_get(map, "args");
    bool ok = function_name_read(reader, map, path, &out->name);
    return (args && args->type != VALUE_LIST
                ? reading_expected(&reader->reading, PATH_KEY(path, "args"), "a list", args)
                : member_atom(reader, map, path, "args", &KIND_DATA, &out->data)) &&
           ok;
}

// The keys that only a timed command has come first, so that a rule's can start after them.
#define KEYS(...) \
    { "at", "tick", "do", __VA_ARGS__ }

static const struct {
    const char *name;
    // NULL if it has no fields.
    bool (*read)(Reader *reader, const Value *map, const Path *path, Command *out);
    const char *keys[11];
} VERBS[VERB_COUNT] = {
    [DO_INPUT] = {"input", input_read,
                  KEYS("keys", "pointer", "player", "seq", "release", "axes", "message")},
    [DO_SET] = {"set", read_set, KEYS("target", "props")},
    [DO_SPAWN] = {"spawn", read_spawn, KEYS("object", "parent")},
    [DO_DESTROY] = {"destroy", read_destroy, KEYS("target")},
    [DO_PLAY] = {"play", read_play, KEYS("target", "animation")},
    [DO_TWEEN] = {"tween", read_tween, KEYS("tween")},
    [DO_STOP_TWEEN] = {"stopTween", read_stop_tween, KEYS("id", "target")},
    [DO_SET_TILE] = {"setTile", read_set_tile,
                     KEYS("target", "column", "row", "tile", "collision", "layer")},
    [DO_EXPLODE] = {"explode", read_explode, KEYS("target", "count")},
    [DO_GO_TO_SCENE] = {"goToScene", read_go_to_scene, KEYS("scene", "restart", "transition")},
    [DO_SHAKE] = {"shake", read_camera_effect, KEYS("duration", "intensity")},
    [DO_FLASH] = {"flash", read_camera_effect, KEYS("duration", "color")},
    [DO_FADE] = {"fade", read_camera_effect, KEYS("duration", "color", "out")},
    [DO_PAUSE] = {"pause", NULL, KEYS(NULL)},
    [DO_RESUME] = {"resume", NULL, KEYS(NULL)},
    [DO_TOGGLE_PAUSE] = {"togglePause", NULL, KEYS(NULL)},
    [DO_EMIT] = {"emit", read_emit, KEYS("name", "data", "to")},
    [DO_CALL] = {"call", read_call, KEYS("name", "args")},
    [DO_JOIN] = {"join", read_player, KEYS("player")},
    [DO_DISCONNECT] = {"disconnect", read_player, KEYS("player")},
    [DO_LEAVE] = {"leave", read_player, KEYS("player")},
};

static bool read_verb(Reader *reader, const Value *name, const Path *path, Verb *out) {
    if (!value_is(name, VALUE_STRING)) {
        return reading_expected(&reader->reading, path, "what to \"do\", such as \"set\"", name);
    }
    for (*out = 0; *out < VERB_COUNT; ++*out) {
        if (strcmp(VERBS[*out].name, name->string) == 0) {
            return true;
        }
    }
    Suggestion suggestion = {.wrong = name->string};
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        suggestion_offer(&suggestion, VERBS[verb].name);
    }
    return reading_unknown(&reader->reading, ERROR_VALUE, path, "command", name->string,
                           suggestion.best);
}

// For a command whose verb is not known: perhaps it is "do" that is misspelt.
static void check_keys_of_any_verb(Reader *reader, const Value *command, const Path *path) {
    const char *keys[VERB_COUNT * COUNT_OF(VERBS->keys)] = {0}, **next = keys;
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        for (const char *const *key = VERBS[verb].keys; *key; key++) {
            *next++ = *key;
        }
    }
    reading_keys(&reader->reading, command, path, keys);
}

static bool read_time(Reader *reader, const Value *command, const Path *path, Command *out) {
    double at = 0, tick = NO_VALUE;
    bool ok = member_number(reader, command, path, "at", 0, TIME_MAX, &at);
    ok &= member_whole(reader, command, path, "tick", 0, TIME_MAX, &tick);
    out->tick =
        isnan(tick) ? document_tick_at_or_after(reader->reading.document, at) : (int64_t)tick;
    return ok && (isnan(tick) || !value_get(command, "at") ||
                  errors_add(reader->reading.errors, ERROR_KEY, PATH_KEY(path, "at"),
                             "give \"at\" or \"tick\", not both"));
}

bool command_read(Reader *reader, const Value *command, const Path *path, bool timed,
                  Command *out) {
    if (!value_is(command, VALUE_MAP)) {
        return reading_expected(&reader->reading, path, "a command, such as {\"do\": \"pause\"}",
                                command);
    }
    if (!read_verb(reader, value_get(command, "do"), PATH_KEY(path, "do"), &out->verb)) {
        check_keys_of_any_verb(reader, command, path);
        return false;
    }
    bool ok =
        reading_keys(&reader->reading, command, path, VERBS[out->verb].keys + (timed ? 0 : 2));
    ok &= !timed || read_time(reader, command, path, out);
    ok &= !VERBS[out->verb].read || VERBS[out->verb].read(reader, command, path, out);
    ok &= (out->pointer = reader_pointer(reader, path)) != NULL;
    if (ok && !reader->live) {
        command_check_note_command(reader, out, true);
    }
    return ok;
}
