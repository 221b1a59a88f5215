// A frame of a texture, which an animation may change.
#include "core/base/maths.h"
#include "core/objects/fitting.h"
#include "core/objects/texture.h"
#include "core/objects/types.h"

#include <float.h>

typedef struct Sprite {
    Textured textured;
    int64_t started; // On its scene's clock.
    Atom animation;
    bool finished;
    Fitting fitting;
} Sprite;

// Two atlases, or two sprites in one atlas, may each have a tag of the same name. A sprite plays
// the tag that belongs to the frame it is showing.
static const Animation *animation_of(Self self, const Sprite *sprite) {
    const Animation *first =
        document_named(self.scene->world->document, sprite->animation)->animation;
    const Animation *of_texture = NULL;
    double frame = sprite->textured.frame;
    for (const Animation *each = first; each && first->namesake; each = each->namesake) {
        if (each->texture != sprite->textured.texture) {
            continue;
        }
        if (frame >= each->sprite.first && frame < each->sprite.end) {
            return each;
        }
        of_texture = of_texture ? of_texture : each;
    }
    return of_texture ? of_texture : first;
}

// Shows the animation's current frame, and returns whether the animation has finished.
static bool show_pose(Self self, Sprite *sprite) {
    const Animation *animation = animation_of(self, sprite);
    if (!animation) {
        return false;
    }
    AnimationPose pose = animation_pose(animation, self.scene->clock - sprite->started,
                                        self.scene->world->document->tick_rate);
    if (pose.started || !sprite->textured.texture) {
        textured_show(self, animation->texture,
                      pose.started ? pose.frame : animation->steps[0].frame);
    }
    return pose.finished;
}

static void play(Self self, Atom animation) {
    Sprite *sprite = self_own(self);
    sprite->animation = animation;
    sprite->started = animation ? self.scene->clock : 0;
    sprite->finished = false;
    show_pose(self, sprite);
}

static bool set_play(Self self, double animation, Error *err) {
    (void)err;
    play(self, (Atom)animation);
    return true;
}

static Atom playing(Self self) {
    return ((const Sprite *)self_own(self))->animation;
}

static double get_play(Self self) {
    return playing(self);
}

static bool step(Self self, Error *err) {
    Sprite *sprite = self_own(self);
    if (!sprite->animation || sprite->finished || !show_pose(self, sprite)) {
        return true;
    }
    sprite->finished = true;
    Handle handle = self_handle(self);
    Event event = {EVENT_ANIMATION_COMPLETE, handle.scene, .a = handle.object,
                   .name = sprite->animation};
    return world_raise(self.scene->world, event, err);
}

static int64_t next_event(Self self) {
    const Sprite *sprite = self_own(self);
    const Animation *animation =
        sprite->animation && !sprite->finished ? animation_of(self, sprite) : NULL;
    int64_t ticks = animation
                        ? animation_earliest_end(animation, self.scene->world->document->tick_rate)
                        : INT64_MAX;
    return ticks < TICK_NEVER ? sprite->started + ticks : TICK_NEVER;
}

static bool check(Self self, const char **key, Error *err) {
    if (((const Sprite *)self_own(self))->textured.texture) {
        return true;
    }
    *key = "texture";
    return error_set(err, ERROR_KEY, "a sprite needs a \"texture\", or an animation to \"play\"");
}

static Size measure(Self self) {
    const Fitting *fitting = &((const Sprite *)self_own(self))->fitting;
    return fitting->box.width > 0 ? fitting->box : textured_size(self);
}

// A sprite that is fitted holds on to the box that it has now, whatever frames it goes on to show.
static bool set_fit(Self self, double fit, Error *err) {
    (void)err;
    Fitting *fitting = &((Sprite *)self_own(self))->fitting;
    Size box = measure(self), frame = textured_size(self);
    if (fit == IMAGE_FILL && fitting->box.width > 0 && frame.width > 0 && frame.height > 0) {
        self.object->scale_x =
            maths_clamp(self.object->scale_x * (box.width / frame.width), -DBL_MAX, DBL_MAX);
        self.object->scale_y =
            maths_clamp(self.object->scale_y * (box.height / frame.height), -DBL_MAX, DBL_MAX);
    }
    fitting->fit = (uint32_t)fit;
    fitting->box = fit == IMAGE_FILL ? (Size){0} : box;
    return true;
}

static double get_crop_width(Self self) {
    double width = ((const Sprite *)self_own(self))->fitting.crop.width;
    return width == UNCROPPED ? textured_size(self).width : width;
}

static double get_crop_height(Self self) {
    double height = ((const Sprite *)self_own(self))->fitting.crop.height;
    return height == UNCROPPED ? textured_size(self).height : height;
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    const Fitting *fitting = &((const Sprite *)self_own(self))->fitting;
    Point scale = {fabs(self.object->scale_x), fabs(self.object->scale_y)};
    const Paint *shown = paint; // A generated texture may be made at the size that this gives it.
    Paint magnified;
    if (fitting->fit != IMAGE_FILL) {
        magnified = fitting_magnify(fitting, textured_size(self), scale, *paint);
        shown = &magnified;
    }
    Frame frame;
    if (!textured_frame(self, canvas, shown, &frame)) {
        return true;
    }
    if (fitting_is_plain(fitting) && !frame.filter) {
        draw_quad(canvas->list, paint, &frame.quad);
    } else {
        fitting_draw(fitting, &frame, scale, canvas, frame_paint(&frame, paint));
    }
    return true;
}

static const char *const FITS[] = {
    [IMAGE_FILL] = "fill", [IMAGE_COVER] = "cover", [IMAGE_CONTAIN] = "contain", NULL};

#define FITTING(member, name, flags_) \
    FIELD(Sprite, fitting.member, name, KIND_NUMBER), .flags = (flags_)

static const Property PROPERTIES[] = {
    TEXTURED_PROPERTIES_WITH(0),
    {.name = "play",
     .kind = &KIND_ANIMATION,
     .flags = PROPERTY_DERIVED | PROPERTY_UNLISTED,
     .phase = PHASE_PLAY,
     .get = get_play,
     .set = set_play},
    {FIELD(Sprite, animation, "animation", KIND_ANIMATION), .flags = PROPERTY_READ_ONLY},
    {FIELD(Sprite, started, "started", KIND_INT64), .flags = PROPERTY_INTERNAL},
    {FIELD(Sprite, finished, "finished", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {FIELD(Sprite, fitting.fit, "fit", KIND_CHOICE), .choices = FITS, .phase = PHASE_SIZE,
     .set = set_fit},
    {FITTING(box.width, "boxWidth", PROPERTY_INTERNAL), .max = INT32_MAX},
    {FITTING(box.height, "boxHeight", PROPERTY_INTERNAL), .max = INT32_MAX},
    {FITTING(corner_radius, "cornerRadius", PROPERTY_UNLISTED), .max = INFINITY},
    {FITTING(crop.x, "crop.x", PROPERTY_UNLISTED)},
    {FITTING(crop.y, "crop.y", PROPERTY_UNLISTED)},
    {FITTING(crop.width, "crop.width", PROPERTY_UNLISTED), .initial = UNCROPPED, .max = INFINITY,
     .get = get_crop_width},
    {FITTING(crop.height, "crop.height", PROPERTY_UNLISTED), .initial = UNCROPPED, .max = INFINITY,
     .get = get_crop_height},
    {0},
};

const ObjectType SPRITE_TYPE = {
    .name = "sprite",
    .alias = "image",
    .own = {sizeof(Sprite), PROPERTIES},
    .origin = 0.5,
    .has_unsigned_size = true,
    .check = check,
    .measure = measure,
    .step = step,
    .next_event = next_event,
    .draw = draw,
    .play = play,
    .playing = playing,
};
