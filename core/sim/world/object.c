#include "core/sim/world/object.h"

#include "core/base/maths.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/scene.h"

static double get_angle(Self self) {
    return self.object->rotation * (180 / MATHS_PI);
}

static bool set_angle(Self self, double degrees, Error *err) {
    (void)err;
    self.object->rotation = maths_radians(degrees);
    return true;
}

// An origin that is no longer the object's own follows the pivot, once its frame is shown again.
static bool heed_pivot(Self self, Error *err) {
    const Property *frame =
        self.object->pivoted ? type_find_property(self.object->type, "frame") : NULL;
    return !frame || property_set(frame, self, property_get(frame, self), err);
}

static bool set_origin_x(Self self, double origin, Error *err) {
    self.object->own_origin_x = !isnan(origin);
    self.object->origin_x = isnan(origin) ? self.object->type->origin : origin;
    return !isnan(origin) || heed_pivot(self, err);
}

static bool set_origin_y(Self self, double origin, Error *err) {
    self.object->own_origin_y = !isnan(origin);
    self.object->origin_y = isnan(origin) ? self.object->type->origin : origin;
    return !isnan(origin) || heed_pivot(self, err);
}

static double displayed(Self self, double size, double scale) {
    return size * (self.object->type->has_unsigned_size ? fabs(scale) : scale);
}

static double get_display_width(Self self) {
    return displayed(self, object_size(self).width, self.object->scale_x);
}

static double get_display_height(Self self) {
    return displayed(self, object_size(self).height, self.object->scale_y);
}

static void fit_scale(double *scale, double wanted, double size) {
    *scale = isnan(wanted) ? 1 : isfinite(wanted / size) ? wanted / size : *scale;
}

static bool set_display_width(Self self, double width, Error *err) {
    (void)err;
    fit_scale(&self.object->scale_x, width, object_size(self).width);
    return true;
}

static bool set_display_height(Self self, double height, Error *err) {
    (void)err;
    fit_scale(&self.object->scale_y, height, object_size(self).height);
    return true;
}

static double get_owner(Self self) {
    return object_owner(self);
}

static const char *const BLENDS[] = {"normal", "add", "multiply", "screen", NULL};

#define COMMON(member, name_, kind_) FIELD(Object, member, name_, kind_), .part = PART_OBJECT
#define DERIVED(name_, flags_) \
    .name = (name_), .kind = &KIND_NUMBER, .part = PART_OBJECT, .flags = PROPERTY_DERIVED | (flags_)

static const Property OBJECT_PROPERTIES[] = {
    {COMMON(x, "x", KIND_NUMBER)},
    {COMMON(y, "y", KIND_NUMBER)},
    {COMMON(rotation, "rotation", KIND_NUMBER)},
    {COMMON(depth, "depth", KIND_NUMBER)},
    {COMMON(scale_x, "scaleX", KIND_NUMBER), .initial = 1},
    {COMMON(scale_y, "scaleY", KIND_NUMBER), .initial = 1},
    {COMMON(alpha, "alpha", KIND_NUMBER), .initial = 1, .max = 1},
    {COMMON(scroll_factor_x, "scrollFactorX", KIND_NUMBER), .initial = 1},
    {COMMON(scroll_factor_y, "scrollFactorY", KIND_NUMBER), .initial = 1},
    {COMMON(origin_x, "originX", KIND_NUMBER), .initial = NO_VALUE, .set = set_origin_x},
    {COMMON(origin_y, "originY", KIND_NUMBER), .initial = NO_VALUE, .set = set_origin_y},
    {COMMON(visible, "visible", KIND_BOOL), .initial = true},
    {COMMON(flip_x, "flipX", KIND_BOOL)},
    {COMMON(flip_y, "flipY", KIND_BOOL)},
    {COMMON(interactive, "interactive", KIND_BOOL)},
    {COMMON(tint, "tint", KIND_COLOR), .initial = COLOR_WHITE},
    {COMMON(blend, "blendMode", KIND_CHOICE), .choices = BLENDS},
    {DERIVED("angle", PROPERTY_UNLISTED), .get = get_angle, .set = set_angle},
    {DERIVED("scale", PROPERTY_UNLISTED), .parts = {"scaleX", "scaleY"}},
    {DERIVED("origin", PROPERTY_UNLISTED), .parts = {"originX", "originY"}},
    {DERIVED("scrollFactor", PROPERTY_UNLISTED), .parts = {"scrollFactorX", "scrollFactorY"}},
    {DERIVED("displayWidth", 0), .initial = NO_VALUE, .phase = PHASE_SIZE, .get = get_display_width,
     .set = set_display_width},
    {DERIVED("displayHeight", 0), .initial = NO_VALUE, .phase = PHASE_SIZE,
     .get = get_display_height, .set = set_display_height},
    {COMMON(data, "data", KIND_DATA)},
    {COMMON(id, "id", KIND_ATOM), .flags = PROPERTY_INTERNAL},
    {COMMON(parent, "parent", KIND_OBJECT), .initial = NO_INDEX, .flags = PROPERTY_INTERNAL},
    {COMMON(own_origin_x, "ownOriginX", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {COMMON(own_origin_y, "ownOriginY", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {COMMON(pivoted, "pivoted", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {COMMON(dead, "dead", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {COMMON(owner, "owner", KIND_PLAYER), .get = get_owner},
    {0},
};

const Schema OBJECT_SCHEMA = {sizeof(Object), OBJECT_PROPERTIES};

size_t type_tables(const ObjectType *type, const Property *tables[TYPE_TABLES_MAX]) {
    size_t count = 0;
    if (type->own.properties) {
        tables[count++] = type->own.properties;
    }
    if (type != &CAMERA_TYPE) {
        tables[count++] = OBJECT_PROPERTIES;
        tables[count++] = BODY_SCHEMA.properties;
        tables[count++] = CONTROLLER_SCHEMA.properties;
        tables[count++] = EFFECTS_SCHEMA.properties;
    }
    return count;
}

const Property *type_find_property(const ObjectType *type, const char *name) {
    const Property *tables[TYPE_TABLES_MAX];
    for (size_t i = 0, count = type_tables(type, tables); i < count; i++) {
        for (const Property *row = tables[i]; row->name; row++) {
            bool matches = (row->name[0] == name[0] && strcmp(row->name, name) == 0) ||
                           (row->alias && strcmp(row->alias, name) == 0);
            if (matches && !(row->flags & PROPERTY_INTERNAL)) {
                return row;
            }
        }
    }
    return NULL;
}

bool property_applies(const Property *property, Self self) {
    return property->part == PART_BODY         ? self.object->body != NO_INDEX
           : property->part == PART_CONTROLLER ? self.object->controller != NO_INDEX
                                               : true;
}

static void *record_of(const Property *property, Self self) {
    switch (property->part) {
    case PART_OBJECT:
        return self.object;
    case PART_BODY:
        return self_body(self);
    case PART_CONTROLLER:
        return &self.scene->controllers.items[self.object->controller];
    case PART_EFFECTS:
        return self_effects(self);
    default:
        return self_own(self);
    }
}

static bool lacks_record(const Property *property, Self self) {
    return property->part == PART_EFFECTS && self.object->effects == NO_INDEX;
}

double property_get(const Property *property, Self self) {
    if (lacks_record(property, self)) {
        return property->initial;
    }
    return property->get ? property->get(self) : property_load(property, record_of(property, self));
}

bool property_set(const Property *property, Self self, double value, Error *err) {
    dirty_list_note(self);
    if (property->set) {
        return property->set(self, value, err);
    }
    if (lacks_record(property, self)) {
        if (value == property->initial) {
            return true;
        }
        if (!effects_add(self)) {
            return error_no_memory(err);
        }
    }
    property_store(property, record_of(property, self), value);
    return true;
}

bool property_set_number(const Property *property, Self self, double value, Error *err) {
    if (!isfinite(value)) {
        return true;
    }
    if (property->kind == &KIND_WHOLE) {
        value = floor(value + 0.5);
    }
    if (property->min != 0 || property->max != 0 || property->limit) {
        double min, max;
        property_range(property, world_limits(self.scene->world), &min, &max);
        value = maths_clamp(value, min, max);
    }
    return property_set(property, self, value, err);
}

bool property_show(const Property *property, Self self, Arena *scratch, Value *out) {
    Showing showing = {self, &self.scene->world->atoms, scratch};
    return property->kind->show(property, property_get(property, self), &showing, out);
}

bool selector_applies(const Selector *selector, Self self) {
    const ObjectType *type = self.object->type;
    return (selector->type ? type == selector->type : type != &CAMERA_TYPE) &&
           (!selector->property || property_applies(selector->property, self));
}

Size object_size(Self self) {
    return self.object->type->measure ? self.object->type->measure(self) : (Size){0};
}

Rect object_box(Self self) {
    Size size = object_size(self);
    Point corner = self.object->type->corner ? self.object->type->corner(self) : (Point){0};
    return (Rect){corner.x, corner.y, size.width, size.height};
}

Affine object_transform(Self self) {
    const Object *object = self.object;
    Affine place =
        affine_place(object->x, object->y, object->rotation, object->scale_x, object->scale_y);
    if (object->origin_x != 0 || object->origin_y != 0) {
        Size size = object_size(self);
        affine_shift(&place, -object->origin_x * size.width, -object->origin_y * size.height);
    }
    return place;
}

Affine object_parent_transform(Self self) {
    if (self.object->parent == NO_INDEX) {
        return AFFINE_IDENTITY;
    }
    Self parent = scene_self(self.scene, self.object->parent);
    Affine outer = object_parent_transform(parent), inner = object_transform(parent);
    inner = object_flipped(parent, inner);
    return affine_multiply(&outer, &inner);
}

Affine object_flipped(Self self, Affine transform) {
    const Object *object = self.object;
    if (object->flip_x || object->flip_y) {
        Rect box = object_box(self);
        Point axis = object->pivoted
                         ? (Point){object->origin_x * box.width, object->origin_y * box.height}
                         : (Point){box.x + box.width / 2, box.y + box.height / 2};
        Affine mirror = {.a = object->flip_x ? -1 : 1,
                         .d = object->flip_y ? -1 : 1,
                         .e = object->flip_x ? 2 * axis.x : 0,
                         .f = object->flip_y ? 2 * axis.y : 0};
        transform = affine_multiply(&transform, &mirror);
    }
    return transform;
}

Affine object_world_transform(Self self) {
    Affine parent = object_parent_transform(self);
    Affine own = object_flipped(self, object_transform(self));
    return affine_multiply(&parent, &own);
}

Point object_world_position(Self self) {
    Affine parent = object_parent_transform(self);
    return affine_apply(&parent, (Point){self.object->x, self.object->y});
}
