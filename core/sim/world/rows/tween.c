// The schemas of tweens, rates and binds, and the upkeep of the tweens' two tables.
#include "core/sim/world/scene.h"

static const Property RATE_FIELDS[] = {
    {FIELD(Rate, object, "object", KIND_OBJECT)},
    {FIELD(Rate, property, "property", KIND_PROPERTY), .flags = PROPERTY_REQUIRED},
    {FIELD(Rate, per_second, "perSecond", KIND_NUMBER)},
    {FIELD(Rate, carry, "carry", KIND_NUMBER)},
    {0},
};

static const Property BIND_FIELDS[] = {
    {FIELD(Bind, object, "object", KIND_OBJECT)},
    {FIELD(Bind, property, "property", KIND_PROPERTY), .flags = PROPERTY_REQUIRED},
    {FIELD(Bind, player, "player", KIND_ATOM)},
    {FIELD(Bind, low, "low", KIND_NUMBER)},
    {FIELD(Bind, high, "high", KIND_NUMBER)},
    {FIELD(Bind, vertical, "vertical", KIND_BOOL)},
    {0},
};

const Schema RATE_SCHEMA = {sizeof(Rate), RATE_FIELDS};
const Schema BIND_SCHEMA = {sizeof(Bind), BIND_FIELDS};

static const Property TWEEN_FIELDS[] = {
    {FIELD(Tween, id, "id", KIND_ATOM)},
    {FIELD(Tween, started, "started", KIND_INT64)},
    {FIELD(Tween, begin, "begin", KIND_NUMBER)},
    {FIELD(Tween, end, "end", KIND_NUMBER)},
    {FIELD(Tween, loop, "loop", KIND_NUMBER)},
    {FIELD(Tween, link, "link", KIND_UINT32)},
    {0},
};

static const Property TRACK_FIELDS[] = {
    {FIELD(Track, object, "object", KIND_OBJECT)},
    {FIELD(Track, tween, "tween", KIND_UINT32)},
    {FIELD(Track, link, "link", KIND_UINT32)},
    {FIELD(Track, property, "property", KIND_PROPERTY)},
    {FIELD(Track, running, "running", KIND_BOOL)},
    {FIELD(Track, done, "done", KIND_BOOL)},
    {FIELD(Track, flipped, "flipped", KIND_BOOL)},
    {FIELD(Track, start, "start", KIND_NUMBER)},
    {FIELD(Track, end, "end", KIND_NUMBER)},
    {FIELD(Track, motion.delay, "delay", KIND_NUMBER)},
    {FIELD(Track, motion.duration, "duration", KIND_NUMBER)},
    {FIELD(Track, motion.hold, "hold", KIND_NUMBER)},
    {FIELD(Track, motion.repeat, "repeat", KIND_NUMBER)},
    {FIELD(Track, motion.repeat_delay, "repeatDelay", KIND_NUMBER)},
    {FIELD(Track, motion.from, "from", KIND_NUMBER), .initial = NO_VALUE},
    {FIELD(Track, motion.to, "to", KIND_NUMBER)},
    {FIELD(Track, motion.from_op, "fromOperator", KIND_UINT32)},
    {FIELD(Track, motion.to_op, "toOperator", KIND_UINT32)},
    {FIELD(Track, motion.ease.curve, "ease", KIND_UINT32)},
    {FIELD(Track, motion.ease.first, "easeFirst", KIND_NUMBER)},
    {FIELD(Track, motion.ease.second, "easeSecond", KIND_NUMBER)},
    {FIELD(Track, motion.path, "path", KIND_ATOM)},
    {FIELD(Track, motion.interpolation, "interpolation", KIND_UINT32)},
    {FIELD(Track, motion.yoyo, "yoyo", KIND_BOOL)},
    {FIELD(Track, motion.flip_x, "flipX", KIND_BOOL)},
    {FIELD(Track, motion.flip_y, "flipY", KIND_BOOL)},
    {FIELD(Track, motion.guide, "guide", KIND_ATOM)},
    {FIELD(Track, motion.turns, "rotateToPath", KIND_BOOL)},
    {0},
};

const Schema TWEEN_SCHEMA = {sizeof(Tween), TWEEN_FIELDS};
const Schema TRACK_SCHEMA = {sizeof(Track), TRACK_FIELDS};

static const Property TWEEN_STOP_FIELDS[] = {
    {FIELD(TweenStop, object, "object", KIND_OBJECT)},
    {FIELD(TweenStop, id, "id", KIND_ATOM)},
    {FIELD(TweenStop, tracks, "tracks", KIND_UINT32)},
    {0},
};

const Schema TWEEN_STOP_SCHEMA = {sizeof(TweenStop), TWEEN_STOP_FIELDS};

void tweens_tidy(World *world, Scene *scene) {
    Track *tracks = scene->tracks.items;
    uint32_t kept_tweens = 0, kept_tracks = 0;
    for (uint32_t i = 0; i < scene->tracks.count;) {
        uint32_t owner = tracks[i].tween;
        Tween tween = scene->tweens.items[owner];
        tween.first = tween.from = tween.to = kept_tracks;
        for (; i < scene->tracks.count && tracks[i].tween == owner; i++) {
            if (tracks[i].object != NO_INDEX) {
                tween.from += tracks[i].link < tween.link;
                tween.to += tracks[i].link <= tween.link;
                tracks[kept_tracks] = tracks[i];
                tracks[kept_tracks++].tween = kept_tweens;
            }
        }
        tween.last = kept_tracks;
        if (tween.last > tween.first) {
            scene->tweens.items[kept_tweens++] = tween;
        }
    }
    world->live_tweens -= scene->tweens.count - kept_tweens;
    world->live_tracks -= scene->tracks.count - kept_tracks;
    scene->tweens.count = kept_tweens;
    scene->tracks.count = kept_tracks;
}
