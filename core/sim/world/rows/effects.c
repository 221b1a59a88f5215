// The properties that change how any object is drawn. Few objects have them, so they are a table of
// their own, in which an object gets a row when one of them first leaves its default.
#include "core/sim/world/scene.h"

enum { BLUR_MOST = 100000, OFFSET_MOST = 1000000 };

#define ROW(member, name, kind) \
    FIELD(Effects, member, name, kind), .part = PART_EFFECTS, .flags = PROPERTY_UNLISTED
#define OFFSET(member, name) ROW(member, name, KIND_NUMBER), .min = -OFFSET_MOST, .max = OFFSET_MOST

static const Property EFFECTS_PROPERTIES[] = {
    {FIELD(Effects, object, "object", KIND_OBJECT), .flags = PROPERTY_INTERNAL},
    {ROW(mask, "mask", KIND_ID)},
    {ROW(inverts_mask, "invertMask", KIND_BOOL)},
    {OFFSET(shadow_offset.x, "shadow.offsetX")},
    {OFFSET(shadow_offset.y, "shadow.offsetY")},
    {ROW(shadow_blur, "shadow.blur", KIND_NUMBER), .max = BLUR_MOST},
    {ROW(shadow_color, "shadow.color", KIND_COLOR), .initial = COLOR_BLACK},
    {ROW(blur, "blur", KIND_NUMBER), .max = BLUR_MOST},
    {ROW(flatten, "flatten", KIND_BOOL)},
    {ROW(ignores_camera, "ignoreCamera", KIND_BOOL)},
    {0},
};

const Schema EFFECTS_SCHEMA = {sizeof(Effects), EFFECTS_PROPERTIES};

bool effects_add(Self self) {
    Effects *row = ARRAY_EXTEND(&self.scene->effects, 1);
    if (row) {
        schema_initialise(&EFFECTS_SCHEMA, row);
        row->object = self_handle(self).object;
        self.object->effects = self.scene->effects.count - 1;
    }
    return row;
}
