// The `objects` of a state.
#include "api/state/members.h"
#include "api/state/writer.h"
#include "core/sim/world/directory.h"

const char *const EXTRA_NAMES[EXTRA_COUNT] = {
    [EXTRA_TYPE] = "type", [EXTRA_GROUPS] = "groups", [EXTRA_PARENT] = "parent"};

static bool is_own(const StateWriter *writer, Self self) {
    return writer->viewing.name && sight_is_own(&writer->viewing.sight, self);
}

static Allowed allowed_of(const StateWriter *writer, Self self) {
    if (!writer->viewing.name || self.object->type == &CAMERA_TYPE) {
        return (Allowed){0};
    }
    const ViewSpec *view = writer->viewing.sight.view;
    const FieldList *list = is_own(writer, self) ? &view->own_fields : &view->fields;
    return (Allowed){{.fields = list->items, .field_count = list->count}, !is_own(writer, self)};
}

static TypePlan *plan_for(StateWriter *writer, Self self) {
    const ObjectType *type = self.object->type;
    const char *variant = controller_variant(self);
    bool is_players = is_own(writer, self);
    ARRAY_EACH(each, &writer->plans) {
        if (each->type == type && each->variant == variant && each->is_own == is_players) {
            return each;
        }
    }
    TypePlan made = {.type = type, .variant = variant, .is_own = is_players};
    Allowed allowed = allowed_of(writer, self);
    for (int i = 0; type != &CAMERA_TYPE && i < EXTRA_COUNT; i++) {
        made.shows[i] =
            (!writer->filter.field_count || state_has_field(&writer->filter, EXTRA_NAMES[i])) &&
            (!allowed.only.fields || state_has_field(&allowed.only, EXTRA_NAMES[i]));
    }
    bool ok = plan_make(type, variant, type == &CAMERA_TYPE ? &(StateFilter){0} : &writer->filter,
                        &allowed, &writer->arena, &made.plan) &&
              ARRAY_PUSH(&writer->plans, made);
    return ok ? &writer->plans.items[writer->plans.count - 1] : NULL;
}

static bool narrow(StateWriter *writer, Self self, const Property *row, Value *data) {
    Allowed allowed = allowed_of(writer, self);
    return members_keep(data, row->name, &allowed.only, &writer->scratch);
}

static void write_member(StateWriter *writer, const PlanStep *step, Self self, double number,
                         Buffer *out) {
    const Property *row = step->property;
    Showing showing = {self, &self.scene->world->atoms, &writer->scratch};
    Value value;
    number = viewing_hides_value(&writer->viewing, row, number) ? 0 : number;
    if (!row->kind->show(row, number, &showing, &value) ||
        (step->is_narrowed && !narrow(writer, self, row, &value)) ||
        (step->is_partial && !members_keep(&value, row->name, &writer->filter, &writer->scratch))) {
        out->failed = true;
    } else if (value.type != VALUE_NULL || !writer->filter.style.omits_nulls) {
        buffer_add(out, step->key, step->key_size);
        json_write_styled(out, &value, writer->filter.style);
    }
}

static void write_step(StateWriter *writer, PlanStep *step, Self self, Buffer *out) {
    double number = property_get(step->property, self);
    size_t before = out->size;
    json_write_comma(out);
    size_t start = out->size;
    LastMember *last = &step->last;
    if (last->size && last->number == number && buffer_room(out, sizeof last->text)) {
        memcpy(out->bytes + start, last->text, sizeof last->text); // A fixed size needs no call.
        out->size += last->size;
        return;
    }
    write_member(writer, step, self, number, out);
    size_t size = out->size - start;
    if (!size) {
        out->size = before;
    } else if (step->is_plain && size <= sizeof last->text && !out->failed &&
               buffer_room(out, sizeof last->text)) {
        last->number = number;
        last->size = size;
        memcpy(last->text, out->bytes + start, sizeof last->text);
    }
}

static void write_properties(StateWriter *writer, Plan *plan, Self self, Buffer *out) {
    arena_reset(&writer->scratch);
    for (size_t i = 0; i < plan->count; i++) {
        PlanStep *step = &plan->items[i];
        if (step->table_steps && !property_applies(step->property, self)) {
            i += step->table_steps - 1;
            continue;
        }
        json_end_objects(out, step->closed);
        if (step->opening_size) {
            json_write_comma(out);
            buffer_add(out, step->opening, step->opening_size);
        }
        if (step->property) {
            write_step(writer, step, self, out);
        }
    }
}

static void write_groups(Self self, Buffer *out) {
    const Scene *scene = self.scene;
    uint32_t index = self_handle(self).object;
    json_member_list(out, "groups");
    for (uint32_t i = rows_lower_bound(&scene->memberships.any, sizeof(Membership), index);
         i < scene->memberships.count && scene->memberships.items[i].object == index; i++) {
        json_item_string(out,
                         atoms_string(&scene->world->atoms, scene->memberships.items[i].group));
    }
    json_end_list(out);
}

static void write_parent(const StateWriter *writer, Self self, Buffer *out) {
    uint32_t parent = self.object->parent;
    bool is_shown = parent != NO_INDEX &&
                    sight_shows(viewing_sight(&writer->viewing), scene_self(self.scene, parent));
    Atom id = is_shown ? self.scene->objects.items[parent].id : 0;
    if (id) {
        json_member_string(out, "parent", atoms_string(&self.scene->world->atoms, id));
    } else if (!writer->filter.style.omits_nulls) {
        json_member_value(out, "parent", &(Value){.type = VALUE_NULL});
    }
}

static void write_object(StateWriter *writer, const char *key, Self self, Buffer *out) {
    TypePlan *plan = plan_for(writer, self);
    if (!plan) {
        out->failed = true;
        return;
    }
    json_member_object(out, key);
    if (plan->shows[EXTRA_TYPE]) {
        json_member_string(out, "type", self.object->type->name);
    }
    if (plan->shows[EXTRA_GROUPS]) {
        write_groups(self, out);
    }
    if (plan->shows[EXTRA_PARENT]) {
        write_parent(writer, self, out);
    }
    write_properties(writer, &plan->plan, self, out);
    json_end_object(out);
}

void objects_write_camera(StateWriter *writer, Scene *scene, Buffer *out) {
    // A view's camera is in no scene, so it is given one of its own to be read from.
    Camera camera = writer->viewing.name ? writer->viewing.sight.camera : *scene_camera(scene);
    Self self = {&(Scene){.world = scene->world, .pool.items = (uint64_t *)&camera},
                 &(Object){.type = &CAMERA_TYPE, .controller = NO_INDEX}};
    write_object(writer, "camera", self, out);
}

void objects_write(StateWriter *writer, World *world, Buffer *out) {
    Scene *scene = world_scene(world);
    writer->found.count = 0;
    state_find_names(writer, world);
    out->failed |= !world_find(world, writer->objects, NULL, &writer->found);
    uint32_t mark = world->mark;
    json_member_object(out, "objects");
    const Sight *sight = viewing_sight(&writer->viewing);
    ARRAY_EACH(object, &scene->objects) {
        if (sight_shows(sight, (Self){scene, object}) && object->id && !object->dead &&
            (writer->objects.count == 0 || object->mark == mark)) {
            write_object(writer, atoms_string(&world->atoms, object->id), (Self){scene, object},
                         out);
        }
    }
    json_end_object(out);
}
