// Reads a tween or a chain.
#include "api/document/selection.h"

#include "api/document/targets.h"
#include "core/base/memory.h"
#include "core/model/motion.h"

#define TIMING_KEYS                                                                              \
    "duration", "delay", "ease", "easeParams", "yoyo", "hold", "repeat", "repeatDelay", "flipX", \
        "flipY", "interpolation"

static const char *const VALUE_KEYS[] = {"from", "to", "value", TIMING_KEYS, NULL};
static const char *const TWEEN_KEYS[] = {"id", "targets", "stagger", "props", TIMING_KEYS, NULL};
static const char *const *const LINK_KEYS = TWEEN_KEYS + 1;
static const char *const CHAIN_KEYS[] = {"id", "targets", "tweens", "loop", NULL};

typedef struct Timing {
    Motion motion;
    double ease_params[2]; // NO_VALUE where the ease's own default holds.
} Timing;

static bool read_ease(Reader *reader, const Value *map, const Path *path, Timing *timing) {
    Reading *reading = &reader->reading;
    const Value *name = value_get(map, "ease"), *params = value_get(map, "easeParams");
    const Path *place = PATH_KEY(path, "easeParams");
    bool ok = !params || params->type == VALUE_LIST ||
              reading_expected(reading, place, "a list of numbers", params);
    if (ok && params) {
        timing->ease_params[0] = timing->ease_params[1] = NO_VALUE;
        for (uint32_t i = 0; i < params->count; i++) {
            double unused, *param = i < 2 ? &timing->ease_params[i] : &unused;
            ok &= params->items[i].type == VALUE_NULL ||
                  reading_number(reading, &params->items[i], PATH_INDEX(place, i), -INFINITY,
                                 INFINITY, param);
        }
    }
    return (!name || ease_read(reading, name, PATH_KEY(path, "ease"), &timing->motion.ease)) && ok;
}

// Overrides `timing` with the keys that `map` has.
static bool read_timing(Reader *reader, const Value *map, const Path *path, Timing *timing) {
    static const char *const INTERPOLATIONS[] = {"linear", "bezier", "catmull", NULL};
    Motion *motion = &timing->motion;
    double interpolation = motion->interpolation;
    bool ok = member_number(reader, map, path, "duration", 0, TIME_MAX, &motion->duration);
    ok &= member_number(reader, map, path, "delay", 0, TIME_MAX, &motion->delay);
    ok &= member_number(reader, map, path, "hold", 0, TIME_MAX, &motion->hold);
    ok &= member_number(reader, map, path, "repeatDelay", 0, TIME_MAX, &motion->repeat_delay);
    ok &= member_whole(reader, map, path, "repeat", -1, TIME_MAX, &motion->repeat);
    ok &= member_flag(reader, map, path, "yoyo", &motion->yoyo);
    ok &= member_flag(reader, map, path, "flipX", &motion->flip_x);
    ok &= member_flag(reader, map, path, "flipY", &motion->flip_y);
    ok &= read_ease(reader, map, path, timing);
    ok &= member_choice(reader, map, path, "interpolation", INTERPOLATIONS, &interpolation);
    motion->interpolation = (uint32_t)interpolation;
    return ok;
}

// One property's entry, with its timing settled.
typedef struct Entry {
    Motion motion;
    const Value *from, *to;
    const Path *from_path, *to_path;
} Entry;

// An ease may overshoot anyway, so a number need not be in its property's range; only in its limit.
static bool read_point(Reader *reader, const Property *row, const Value *value, const Path *path,
                       double *out) {
    if (row->kind->mixing == MIX_COLOR) {
        return KIND_COLOR.read(row, value, path, &reader->reading, out);
    }
    Property unbounded = {.kind = &KIND_NUMBER, .limit = row->limit};
    return KIND_NUMBER.read(&unbounded, value, path, &reader->reading, out);
}

static bool read_end(Reader *reader, const Property *row, const Value *value, const Path *path,
                     uint32_t *op, double *out) {
    Operator parsed;
    if (row->kind->mixing != MIX_NUMBER || value->type != VALUE_STRING) {
        return read_point(reader, row, value, path, out);
    }
    if (!operator_parse(value->string, &parsed, out)) {
        return reading_expected(&reader->reading, path,
                                "a number, or \"+=n\", \"-=n\", \"*=n\" or \"/=n\"", value);
    }
    *op = parsed;
    return true;
}

static bool read_path(Reader *reader, const Property *row, const Entry *entry, Motion *motion) {
    const Value *list = entry->to;
    if (list->count == 0 || entry->from) {
        return reading_expected(&reader->reading, entry->to_path,
                                "a list of values that is the whole path, with no \"from\"", list);
    }
    if (motion->interpolation == PATH_BEZIER && list->count > BEZIER_POINTS_MAX) {
        return errors_add(reader->reading.errors, ERROR_VALUE, entry->to_path,
                          "a bezier path has at most %d values", BEZIER_POINTS_MAX);
    }
    double atom = 0, *points = mem_zeroed(list->count, sizeof *points);
    bool ok = points || errors_no_memory(reader->reading.errors);
    for (uint32_t i = 0; points && i < list->count; i++) {
        ok &= read_point(reader, row, &list->items[i], PATH_INDEX(entry->to_path, i), &points[i]);
    }
    ok = ok && reading_intern(&reader->reading, points, list->count * sizeof *points, &atom);
    motion->path = (Atom)atom;
    mem_free(points);
    return ok;
}

static bool add_track(Reader *reader, TrackSpec track) {
    return ARRAY_PUSH(&reader->tracks, track) || errors_no_memory(reader->reading.errors);
}

static bool read_track(Reader *reader, const Selector *selector, const void *user) {
    const Entry *entry = user;
    const Property *row = selector->property;
    Motion motion = entry->motion;
    bool ok = entry->to->type == VALUE_LIST
                  ? read_path(reader, row, entry, &motion)
                  : (!entry->from || read_end(reader, row, entry->from, entry->from_path,
                                              &motion.from_op, &motion.from)) &&
                        read_end(reader, row, entry->to, entry->to_path, &motion.to_op, &motion.to);
    return ok && add_track(reader, (TrackSpec){*selector, motion});
}

static bool settle(Reader *reader, const Timing *timing, const Path *path, Motion *out) {
    *out = timing->motion;
    // An ease that takes no such parameter has 0 for it.
    double *params[] = {&out->ease.first, &out->ease.second};
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        *params[i] =
            *params[i] != 0 && !isnan(timing->ease_params[i]) ? timing->ease_params[i] : *params[i];
    }
    if (!isfinite(ease_apply(&out->ease, 0.25))) {
        return errors_add(reader->reading.errors, ERROR_VALUE, PATH_KEY(path, "easeParams"),
                          "with these the ease has no value: steps and a period cannot be 0");
    }
    return out->repeat == 0 || motion_cycle(out) > 0 ||
           errors_add(reader->reading.errors, ERROR_VALUE, PATH_KEY(path, "repeat"),
                      "a tween that repeats needs a \"duration\" above 0");
}

static bool read_property(Reader *reader, const Subjects *subjects, Timing timing,
                          const Path *timing_path, const Member *member, const Path *outer) {
    const Value *value = &member->value;
    const Path *path = PATH_KEY(outer, member->key);
    const char *end = value_get(value, "value") ? "value" : "to";
    Entry entry = {.to = value,
                   .to_path = path,
                   .from = value_get(value, "from"),
                   .from_path = PATH_KEY(path, "from")};
    const Path *end_path = PATH_KEY(path, end);
    if (value->type == VALUE_MAP && subjects_have(reader, subjects, member->key)) {
        bool ok = reading_keys(&reader->reading, value, path, VALUE_KEYS);
        ok &= read_timing(reader, value, path, &timing);
        if (value_get(value, "value") && value_get(value, "to")) {
            ok = errors_add(reader->reading.errors, ERROR_KEY, end_path,
                            "give \"value\" or \"to\", not both");
        }
        entry.to_path = end_path;
        if (!(entry.to = member_required(reader, value, path, end)) || !ok) {
            return false;
        }
    }
    bool has_own = value_get(value, "repeat") || value_get(value, "easeParams");
    return settle(reader, &timing, has_own ? path : timing_path, &entry.motion) &&
           selection_read(reader, subjects, member->key, path, USE_TWEEN, read_track, &entry);
}

static bool names_a_path(const Reader *reader, const Value *id) {
    const Reading *reading = &reader->reading;
    const Engine *engine = reading->document->engine;
    Atom name = value_is(id, VALUE_STRING) ? atoms_find_string(reading->atoms, id->string) : 0;
    Symbol symbol = reading->symbol(reading, name);
    for (uint32_t i = 0; symbol.is_id && i < engine->type_count; i++) {
        if ((symbol.types >> i & 1) && engine->types[i]->trace) {
            return true;
        }
    }
    return false;
}

// A plugin's texture may have a property of either name, which is then tweened as any other.
static bool is_guide_key(const Reader *reader, const Subjects *subjects, const Value *map,
                         const char *key) {
    return (strcmp(key, "path") == 0 || strcmp(key, "rotateToPath") == 0) &&
           (!subjects_have(reader, subjects, key) || names_a_path(reader, value_get(map, "path")));
}

static bool add_guided_track(Reader *reader, const Selector *selector, const void *motion) {
    return add_track(reader, (TrackSpec){*selector, *(const Motion *)motion});
}

// Reads `path` and `rotateToPath`, of which `map` has at least one.
static bool read_guide(Reader *reader, const Value *map, const Path *path, const Subjects *subjects,
                       Timing timing) {
    const Path *place = PATH_KEY(path, "path");
    const Value *id = value_get(map, "path");
    Motion motion;
    if (!member_flag(reader, map, path, "rotateToPath", &timing.motion.turns)) {
        return false;
    }
    if (!id) {
        return !timing.motion.turns || member_required(reader, map, path, "path");
    }
    if (!member_atom(reader, map, path, "path", &KIND_ID, &timing.motion.guide)) {
        return false;
    }
    if (!names_a_path(reader, id)) {
        return reading_expected(&reader->reading, place, "the id of an object of type \"path\"",
                                id);
    }
    return settle(reader, &timing, path, &motion) &&
           selection_read(reader, subjects, "x", place, USE_TWEEN, add_guided_track, &motion);
}

static bool read_tracks(Reader *reader, const Value *map, const Path *path, Subjects subjects,
                        LinkSpec *out) {
    Timing timing = {{.duration = 1000, .from = NO_VALUE}, {NO_VALUE, NO_VALUE}};
    bool ok = read_timing(reader, map, path, &timing);
    reader->tracks.count = 0;
    bool is_guided = false;
    for (uint32_t i = 0; i < map->count && reader_may_go_on(reader); i++) {
        const char *key = map->members[i].key;
        if (is_guide_key(reader, &subjects, map, key)) {
            ok &= is_guided || read_guide(reader, map, path, &subjects, timing);
            is_guided = true;
            continue;
        }
        ok &= !reading_is_entry(&map->members[i]) || reading_is_among(subjects.other_keys, key) ||
              read_property(reader, &subjects, timing, path, &map->members[i], path);
    }
    const Value *props = value_get(map, "props");
    const Path *props_path = PATH_KEY(path, "props");
    subjects.other_keys = NULL;
    ok &= !props || reading_map(&reader->reading, props, props_path);
    READER_EACH_ENTRY(member, reader, props) {
        ok &= read_property(reader, &subjects, timing, path, member, props_path);
    }
    if (ok && reader->tracks.count == 0) {
        TrackSpec wait = {0}, wait_of_camera = {.selector.type = &CAMERA_TYPE};
        ok = settle(reader, &timing, path, &wait.motion);
        wait_of_camera.motion = wait.motion;
        ok = ok && add_track(reader, wait) && add_track(reader, wait_of_camera);
    }
    return READER_KEEP(reader, &reader->tracks, &out->tracks) && ok;
}

// Replaces what a link inherits, if `map` has targets of its own.
static bool read_targets(Reader *reader, const Value *map, const Path *path, Subjects *subjects,
                         Target *out) {
    const Value *targets = value_get(map, "targets");
    subjects->type = targets ? NULL : subjects->type;
    return !targets ||
           target_read(reader, targets, PATH_KEY(path, "targets"), true, out, &subjects->known);
}

static bool read_link(Reader *reader, const Value *map, const Path *path, Subjects subjects,
                      LinkSpec *out) {
    bool ok = reading_map(&reader->reading, map, path);
    if (map->type != VALUE_MAP) {
        return false;
    }
    if (subjects.known.types == 0 && !member_required(reader, map, path, "targets")) {
        ok = false;
        subjects.known = SYMBOL_ANYTHING;
        subjects.known.types |= CAMERA_BIT;
    }
    ok &= read_targets(reader, map, path, &subjects, &out->target);
    ok &= member_number(reader, map, path, "stagger", 0, TIME_MAX, &out->stagger);
    return read_tracks(reader, map, path, subjects, out) && ok;
}

static bool takes_time(const TweenSpec *tween) {
    ARRAY_EACH(link, &tween->links) {
        ARRAY_EACH(track, &link->tracks) {
            if (track->motion.delay + motion_length(&track->motion) > 0) {
                return true;
            }
        }
    }
    return false;
}

static bool read_chain(Reader *reader, const Value *chain, const Path *path, Subjects subjects,
                       TweenSpec *out) {
    const Value *links = value_get(chain, "tweens");
    const Path *place = PATH_KEY(path, "tweens");
    Target shared = {0};
    bool ok = reading_keys(&reader->reading, chain, path, CHAIN_KEYS);
    ok &= read_targets(reader, chain, path, &subjects, &shared);
    ok &= member_whole(reader, chain, path, "loop", -1, TIME_MAX, &out->loop);
    ok &= READER_LIST(reader, links, place, &out->links);
    subjects.other_keys = LINK_KEYS;
    for (uint32_t i = 0; i < out->links.count && reader_may_go_on(reader); i++) {
        out->links.items[i].target = shared;
        ok &= read_link(reader, &links->items[i], PATH_INDEX(place, i), subjects,
                        &out->links.items[i]);
    }
    return ok && (out->loop == 0 || takes_time(out) ||
                  errors_add(reader->reading.errors, ERROR_VALUE, PATH_KEY(path, "loop"),
                             "a chain that loops needs a link with a \"duration\" above 0"));
}

bool tween_read(Reader *reader, const Value *tween, const Path *path, const ObjectSpec *owner,
                TweenSpec *out) {
    Subjects subjects = owner ? subjects_of(owner) : (Subjects){0};
    subjects.other_keys = TWEEN_KEYS;
    bool ok = member_atom(reader, tween, path, "id", &KIND_NAME, &out->id);
    if (value_get(tween, "tweens")) {
        return read_chain(reader, tween, path, subjects, out) && ok;
    }
    out->links.items = reader_alloc(reader, 1, sizeof(LinkSpec));
    out->links.count = out->links.items != NULL;
    return out->links.items && read_link(reader, tween, path, subjects, out->links.items) && ok;
}
