// An object with effects is blurred first and then masked. Its shadow is cast by the result, and
// the two are faded and blended as one. Each of those steps is a group (core/draw/group.h).
#include "core/sim/view/drawing.h"

#include "core/base/maths.h"
#include "core/draw/group.h"
#include "core/sim/world/directory.h"

typedef struct OpenMask {
    const struct OpenMask *outer;
    const Object *object;
} OpenMask;

static const Paint PLAIN = {.tint = COLOR_WHITE, .alpha = 1};

bool drawing_visit(Walk *walk, Self self, const Paint *paint) {
    Drawing *drawing = (Drawing *)walk;
    const ObjectType *type = self.object->type;
    // Shadows within shadows double the work at each level, and masks can do the same.
    if (drawing->repeat_depth && ++drawing->repeated > world_limits(self.scene->world)->objects) {
        return LIMIT_FAIL(
            walk->err, objects,
            "more objects than the limit are drawn as masks and shadows in one frame");
    }
    if (!type->draw || !(paint->alpha > 0)) {
        return true;
    }
    return type->draw(self, &drawing->canvas, paint, walk->err) &&
           (++drawing->drawn % 32 || halt_check(drawing->canvas.halt, walk->err));
}

bool drawing_check_layers(const Drawing *drawing) {
    int64_t most = world_limits(drawing->walk.scene->world)->image_pixels;
    return draw_list_layer_pixels(drawing->canvas.list) <= (double)most ||
           LIMIT_FAIL(drawing->walk.err, image_pixels,
                      "the masks, shadows, blurs and flattened containers of one frame have more "
                      "than %.0f pixels together",
                      (double)most);
}

// A blur may be drawn at a lower resolution than what is around it.
static void match_detail(Drawing *drawing) {
    const Affine *to_canvas = &draw_list_layout(drawing->canvas.list)->to_canvas;
    drawing->canvas.detail = maths_max(to_canvas->a, to_canvas->d);
}

static DrawGroup open_group(Drawing *drawing, GroupDesc desc) {
    desc.has_objects = true;
    DrawGroup group = draw_group_begin(drawing->canvas.list, &desc);
    match_detail(drawing);
    return group;
}

// `ok` is whether the members were drawn.
static bool close_group(Drawing *drawing, const DrawGroup *group, const Paint *paint, bool ok) {
    draw_group_end(drawing->canvas.list, *group, paint);
    match_detail(drawing);
    return ok && drawing_check_layers(drawing) &&
           halt_check(drawing->canvas.halt, drawing->walk.err);
}

static bool draw_blurred(Drawing *drawing, Self self, const Placing *placing) {
    double blur = self_effects(self)->blur;
    if (!(blur > 0)) {
        return walk_contents(&drawing->walk, self, placing);
    }
    DrawGroup group = open_group(drawing, (GroupDesc){.blur = blur});
    return close_group(drawing, &group, &PLAIN, walk_contents(&drawing->walk, self, placing));
}

// Its `object` is NULL if there is no such object in the scene and the view, or it would be part of
// itself.
static Self find_mask(const Drawing *drawing, Self self) {
    Atom id = self_effects(self)->mask;
    Self mask = id ? world_find_id(self.scene->world, id) : (Self){0};
    for (const OpenMask *open = drawing->masks; open; open = open->outer) {
        mask = open->object == mask.object ? (Self){0} : mask;
    }
    return mask.scene == self.scene && sight_shows(drawing->walk.sight, mask) ? mask : (Self){0};
}

static bool draw_mask(Drawing *drawing, Self mask, int depth) {
    // Each mask may lie as deep as any object, but not mask after mask: the stack has an end.
    if (depth > world_limits(mask.scene->world)->nesting) {
        return LIMIT_FAIL(drawing->walk.err, nesting,
                          "masks that have masks, with their containers, nest too deeply");
    }
    OpenMask open = {drawing->masks, mask.object};
    drawing->masks = &open;
    drawing->repeat_depth++;
    bool ok = walk_alone(&drawing->walk, mask, depth + 1);
    drawing->repeat_depth--;
    drawing->masks = open.outer;
    return ok;
}

static bool draw_masked(Drawing *drawing, Self self, const Placing *placing) {
    Self mask = find_mask(drawing, self);
    if (!mask.object) {
        return draw_blurred(drawing, self, placing);
    }
    DrawGroup group = open_group(drawing, (GroupDesc){0});
    bool ok = draw_blurred(drawing, self, placing);
    if (ok && !draw_group_is_empty(drawing->canvas.list, &group)) {
        draw_group_mask(drawing->canvas.list, &group, self_effects(self)->inverts_mask);
        ok = draw_mask(drawing, mask, placing->depth);
    }
    return close_group(drawing, &group, &PLAIN, ok);
}

static bool draw_shadow(Drawing *drawing, Self self, const Placing *placing) {
    const Effects *effects = self_effects(self);
    DrawGroup group = open_group(drawing, (GroupDesc){.blur = effects->shadow_blur / 2,
                                                      .offset = effects->shadow_offset,
                                                      .is_silhouette = true});
    drawing->repeat_depth++;
    bool ok = draw_masked(drawing, self, placing);
    drawing->repeat_depth--;
    return close_group(drawing, &group, &(Paint){.tint = effects->shadow_color, .alpha = 1}, ok);
}

static bool draw_as_one(Drawing *drawing, Self self, const Placing *placing) {
    const Effects *effects = self_effects(self);
    Paint whole = placing->paint;
    if (!(whole.alpha > 0)) {
        return true;
    }
    // A tint colours the object but not its shadow. Only its alpha is for both.
    whole.tint |= ~COLOR_BLACK;
    Placing inner = *placing;
    inner.paint.tint |= COLOR_BLACK;
    inner.paint.alpha = 1;
    inner.paint.blend = BLEND_NORMAL;
    DrawGroup group = open_group(drawing, (GroupDesc){.may_dissolve = !effects->flatten});
    bool ok = (!effects_have_shadow(effects) || draw_shadow(drawing, self, &inner)) &&
              draw_masked(drawing, self, &inner);
    return close_group(drawing, &group, &whole, ok);
}

bool drawing_compose(Walk *walk, Self self, const Placing *placing) {
    Drawing *drawing = (Drawing *)walk;
    Canvas *canvas = &drawing->canvas;
    const Effects *effects = self_effects(self);
    Point centre = canvas->centre;
    if (effects->ignores_camera) { // A map's parallax goes by the centre.
        canvas->centre = (Point){canvas->view.width / 2, canvas->view.height / 2};
    }
    bool ok = effects_need_group(effects) ? draw_as_one(drawing, self, placing)
                                          : walk_contents(walk, self, placing);
    canvas->centre = centre;
    return ok;
}
