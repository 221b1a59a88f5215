// Reads a scene.
#include "api/document/changes.h"

#include "api/document/targets.h"
#include "core/draw/gradient/gradient.h"
#include "core/model/ink.h"
#include "core/sim/logic/listeners.h"

// `items` and `count` are those of a list of TargetPair.
static void read_pairs(Reader *reader, const Value *physics, const Path *path, TargetPair **items,
                       uint32_t *count) {
    const Value *pairs = value_get(physics, path->key);
    reader_list(reader, pairs, path, sizeof **items, items, count);
    for (uint32_t i = 0; i < *count && reader_may_go_on(reader); i++) {
        const Value *pair = &pairs->items[i];
        const Path *place = PATH_INDEX(path, i);
        Symbol known;
        if (pair->type != VALUE_LIST || pair->count != 2) {
            reading_expected(&reader->reading, place, "a pair of targets as [a, b]", pair);
            continue;
        }
        target_read(reader, &pair->items[0], PATH_INDEX(place, 0), false, &(*items)[i].a, &known);
        target_read(reader, &pair->items[1], PATH_INDEX(place, 1), false, &(*items)[i].b, &known);
    }
}

// Reads `x` and `y`, and with a `size` also `width` and `height`.
static void read_place(Reader *reader, const Value *physics, const Path *outer, const char *key,
                       double *x, double *y, double *size[2]) {
    static const char *const KEYS[] = {"width", "height", "x", "y", NULL};
    const Value *map = value_get(physics, key);
    const Path *path = PATH_KEY(outer, key);
    if (map) {
        reading_keys(&reader->reading, map, path, size ? KEYS : KEYS + 2);
    }
    member_read(reader, map, path, "x", &KIND_NUMBER, x);
    member_read(reader, map, path, "y", &KIND_NUMBER, y);
    for (int i = 0; size && i < 2; i++) {
        member_number(reader, map, path, KEYS[i], 0, INFINITY, size[i]);
    }
}

static void read_physics(Reader *reader, const Value *physics, const Path *path, PhysicsSpec *out) {
    static const char *const KEYS[] = {"gravity", "bounds", "colliders", "overlaps", NULL};
    const Document *document = reader->reading.document;
    Rect *bounds = &out->bounds;
    *bounds = (Rect){0, 0, document->width, document->height};
    if (physics) {
        reading_keys(&reader->reading, physics, path, KEYS);
    }
    read_place(reader, physics, path, "gravity", &out->gravity.x, &out->gravity.y, NULL);
    read_place(reader, physics, path, "bounds", &bounds->x, &bounds->y,
               (double *[]){&bounds->width, &bounds->height});
    read_pairs(reader, physics, PATH_KEY(path, "colliders"), &out->colliders.items,
               &out->colliders.count);
    read_pairs(reader, physics, PATH_KEY(path, "overlaps"), &out->overlaps.items,
               &out->overlaps.count);
}

void scene_read_background(Reader *reader, const Value *map, const Path *path, SceneSpec *out) {
    double ink = NO_VALUE;
    if (!member_read(reader, map, path, "background", &KIND_INK, &ink) || isnan(ink)) {
        return;
    }
    Ink read = ink_of(reader->reading.atoms, ink, (Rect){0});
    CssGradient gradient;
    bool is_opaque = read.gradient && gradient_parse(read.gradient, &gradient, &(Error){0}) &&
                     gradient_is_opaque(&gradient);
    out->background = is_opaque ? gradient.stops[0].color : read.color;
    out->gradient = ink_gradient(ink);
}

void scene_read(Reader *reader, const Value *scene, const Path *path, SceneSpec *out) {
    scene_read_background(reader, scene, path, out);

    const Value *objects = value_get(scene, "objects");
    READER_LIST(reader, objects, PATH_KEY(path, "objects"), &out->objects);
    for (uint32_t i = 0; i < out->objects.count && reader_may_go_on(reader); i++) {
        object_read(reader, &objects->items[i], PATH_INDEX(PATH_KEY(path, "objects"), i),
                    &out->objects.items[i]);
    }

    const Value *tweens = value_get(scene, "tweens");
    READER_LIST(reader, tweens, PATH_KEY(path, "tweens"), &out->tweens);
    for (uint32_t i = 0; i < out->tweens.count && reader_may_go_on(reader); i++) {
        tween_read(reader, &tweens->items[i], PATH_INDEX(PATH_KEY(path, "tweens"), i), NULL,
                   &out->tweens.items[i]);
    }

    out->camera.type = &CAMERA_TYPE;
    changes_read_plain(reader, subjects_of(&out->camera), value_get(scene, "camera"),
                       PATH_KEY(path, "camera"), USE_MAKE, &out->camera.changes);
    read_physics(reader, value_get(scene, "physics"), PATH_KEY(path, "physics"), &out->physics);

    const Value *rules = value_get(scene, "rules");
    READER_LIST(reader, rules, PATH_KEY(path, "rules"), &out->rules);
    for (uint32_t i = 0; i < out->rules.count && reader_may_go_on(reader); i++) {
        rule_read(reader, &rules->items[i], PATH_INDEX(PATH_KEY(path, "rules"), i),
                  &out->rules.items[i]);
        out->has_tick_rules |= out->rules.items[i].on == EVENT_TICK;
    }
    if (!listeners_list(out, reader->arena)) {
        errors_no_memory(reader->reading.errors);
    }
}
