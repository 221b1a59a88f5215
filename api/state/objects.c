// The `objects` of a state.
#include "api/state/members.h"
#include "api/state/writer.h"
#include "core/sim/world/directory.h"

const char *const EXTRA_NAMES[EXTRA_COUNT] = {
    [EXTRA_TYPE] = "type", [EXTRA_GROUPS] = "groups", [EXTRA_PARENT] = "parent"};

static Plan *plan_for(StateWriter *writer, Self self) {
    const ObjectType *type = self.object->type;
    const char *variant = controller_variant(self);
    ARRAY_EACH(each, &writer->plans) {
        if (each->type == type && each->variant == variant) {
            return &each->plan;
        }
    }
    TypePlan made = {.type = type, .variant = variant};
    bool ok = plan_make(type, variant, type == &CAMERA_TYPE ? &(StateFilter){0} : &writer->filter,
                        &writer->arena, &made.plan) &&
              ARRAY_PUSH(&writer->plans, made);
    return ok ? &writer->plans.items[writer->plans.count - 1].plan : NULL;
}

static void write_member(StateWriter *writer, const PlanStep *step, Self self, double number,
                         Buffer *out) {
    const Property *row = step->property;
    Showing showing = {self, &self.scene->world->atoms, &writer->scratch};
    Value value;
    if (!row->kind->show(row, number, &showing, &value) ||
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

void objects_write_properties(StateWriter *writer, Self self, Buffer *out) {
    Plan *plan = plan_for(writer, self);
    if (!plan) {
        out->failed = true;
        return;
    }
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
    Atom id = parent == NO_INDEX ? 0 : self.scene->objects.items[parent].id;
    if (id) {
        json_member_string(out, "parent", atoms_string(&self.scene->world->atoms, id));
    } else if (!writer->filter.style.omits_nulls) {
        json_member_value(out, "parent", &(Value){.type = VALUE_NULL});
    }
}

static void write_object(StateWriter *writer, Self self, Buffer *out) {
    json_member_object(out, atoms_string(&self.scene->world->atoms, self.object->id));
    if (writer->shows[EXTRA_TYPE]) {
        json_member_string(out, "type", self.object->type->name);
    }
    if (writer->shows[EXTRA_GROUPS]) {
        write_groups(self, out);
    }
    if (writer->shows[EXTRA_PARENT]) {
        write_parent(writer, self, out);
    }
    objects_write_properties(writer, self, out);
    json_end_object(out);
}

void objects_write(StateWriter *writer, World *world, Buffer *out) {
    Scene *scene = world_scene(world);
    writer->found.count = 0;
    state_find_names(writer, world);
    out->failed |= !world_find(world, writer->objects, NULL, &writer->found);
    uint32_t mark = world->mark;
    json_member_object(out, "objects");
    ARRAY_EACH(object, &scene->objects) {
        if (object->id && !object->dead && (writer->objects.count == 0 || object->mark == mark)) {
            write_object(writer, (Self){scene, object}, out);
        }
    }
    json_end_object(out);
}
