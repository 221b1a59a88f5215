// The camera's object type, and what a scene keeps of its views' cameras.
#include "core/sim/world/scene.h"

#include "core/base/maths.h"

// Along one axis. A view that is larger than the bounds starts where they do.
static double keep_within(double scroll, double start, double size, double view, double zoom) {
    double seen = view / zoom, lowest = start + (seen - view) / 2;
    double highest = maths_max(lowest, lowest + size - seen);
    return isnan(size) || !isfinite(lowest) ? scroll : maths_clamp(scroll, lowest, highest);
}

Point camera_scroll(const Camera *camera, const Document *document) {
    const Rect *bounds = &camera->bounds;
    return (Point){
        keep_within(camera->scroll.x, bounds->x, bounds->width, document->width, camera->zoom),
        keep_within(camera->scroll.y, bounds->y, bounds->height, document->height, camera->zoom),
    };
}

static double get_scroll_x(Self self) {
    return camera_scroll(self_own(self), self.scene->world->document).x;
}

static double get_scroll_y(Self self) {
    return camera_scroll(self_own(self), self.scene->world->document).y;
}

static bool set_follow(Self self, double id, Error *err) {
    (void)err;
    Camera *camera = self_own(self);
    camera->has_found &= camera->follow == (Atom)id;
    camera->follow = (Atom)id;
    return true;
}

#define QUIET(member, name) FIELD(Camera, member, name, KIND_NUMBER), .flags = PROPERTY_UNLISTED
#define EXTENT(member, name) QUIET(member, name), .initial = NO_VALUE, .max = INFINITY
#define INTERNAL(member, name, kind) FIELD(Camera, member, name, kind), .flags = PROPERTY_INTERNAL
#define STARTED(member, name) INTERNAL(member, name, KIND_INT64), .max = TICK_NEVER
#define DURATION(member, name) INTERNAL(member, name, KIND_NUMBER), .max = INFINITY

static const Property CAMERA_PROPERTIES[] = {
    {FIELD(Camera, scroll.x, "scrollX", KIND_NUMBER), .get = get_scroll_x},
    {FIELD(Camera, scroll.y, "scrollY", KIND_NUMBER), .get = get_scroll_y},
    {FIELD(Camera, zoom, "zoom", KIND_NUMBER), .initial = 1, .max = INFINITY},
    {FIELD(Camera, rotation, "rotation", KIND_NUMBER)},
    {FIELD(Camera, follow, "follow", KIND_ID), .set = set_follow},
    {QUIET(lerp, "lerp"), .initial = 1, .max = 1},
    {QUIET(follow_offset.x, "followOffsetX")},
    {QUIET(follow_offset.y, "followOffsetY")},
    {QUIET(bounds.x, "bounds.x")},
    {QUIET(bounds.y, "bounds.y")},
    {EXTENT(bounds.width, "bounds.width")},
    {EXTENT(bounds.height, "bounds.height")},
    {EXTENT(deadzone.width, "deadzone.width")},
    {EXTENT(deadzone.height, "deadzone.height")},
    {FIELD(Camera, has_found, "hasFound", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {STARTED(shake.started, "shakeStarted")},
    {DURATION(shake.duration, "shakeDuration")},
    {INTERNAL(shake_intensity, "shakeIntensity", KIND_NUMBER), .max = 1},
    {STARTED(flash.started, "flashStarted")},
    {DURATION(flash.duration, "flashDuration")},
    {INTERNAL(flash_color, "flashColor", KIND_COLOR)},
    {STARTED(fade.started, "fadeStarted")},
    {DURATION(fade.duration, "fadeDuration")},
    {INTERNAL(fade_color, "fadeColor", KIND_COLOR)},
    {INTERNAL(fades_out, "fadesOut", KIND_BOOL)},
    {STARTED(transition.started, "transitionStarted")},
    {DURATION(transition.duration, "transitionDuration")},
    {INTERNAL(transition_type, "transitionType", KIND_CHOICE), .choices = TRANSITION_TYPES},
    {INTERNAL(transition_side, "transitionSide", KIND_CHOICE), .choices = SLIDE_SIDES},
    {INTERNAL(transition_from, "transitionFrom", KIND_ATOM)},
    {0},
};

const ObjectType CAMERA_TYPE = {.name = "camera", .own = {sizeof(Camera), CAMERA_PROPERTIES}};

static const Property VIEW_SCROLL_FIELDS[] = {
    {FIELD(ViewScroll, object, "object", KIND_OBJECT)},
    {FIELD(ViewScroll, view, "view", KIND_UINT32)},
    {FIELD(ViewScroll, player, "player", KIND_ATOM)},
    {FIELD(ViewScroll, tick, "tick", KIND_INT64)},
    {FIELD(ViewScroll, scroll.x, "x", KIND_NUMBER)},
    {FIELD(ViewScroll, scroll.y, "y", KIND_NUMBER)},
    {0},
};

const Schema VIEW_SCROLL_SCHEMA = {sizeof(ViewScroll), VIEW_SCROLL_FIELDS};
