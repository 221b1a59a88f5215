#include "core/sim/world/tables.h"

#include "core/sim/world/dirty_list.h"
#include "core/sim/world/world_data.h"

static const Property MEMBERSHIP_FIELDS[] = {
    {FIELD(Membership, object, "object", KIND_OBJECT)},
    {FIELD(Membership, group, "group", KIND_ATOM)},
    {0},
};

static const Schema MEMBERSHIP_SCHEMA = {sizeof(Membership), MEMBERSHIP_FIELDS};

static const Property RULE_STATE_FIELDS[] = {
    {FIELD(RuleState, spent, "spent", KIND_BOOL)},
    {FIELD(RuleState, next_tick, "nextTick", KIND_INT64)},
    {0},
};

static const Schema RULE_STATE_SCHEMA = {sizeof(RuleState), RULE_STATE_FIELDS};

const Table SCENE_TABLES[] = {
    {"memberships", offsetof(Scene, memberships), &MEMBERSHIP_SCHEMA},
    {"bodies", offsetof(Scene, bodies), &BODY_SCHEMA},
    {"controllers", offsetof(Scene, controllers), &CONTROLLER_SCHEMA},
    {"contacts", offsetof(Scene, contacts), &CONTACT_SCHEMA},
    {"rates", offsetof(Scene, rates), &RATE_SCHEMA},
    {"binds", offsetof(Scene, binds), &BIND_SCHEMA},
    {"tweens", offsetof(Scene, tweens), &TWEEN_SCHEMA},
    {"tracks", offsetof(Scene, tracks), &TRACK_SCHEMA},
    {"rules", offsetof(Scene, rules), &RULE_STATE_SCHEMA},
    {"stops", offsetof(Scene, stops), &TWEEN_STOP_SCHEMA},
    {"effects", offsetof(Scene, effects), &EFFECTS_SCHEMA},
    {"expressions", offsetof(Scene, expressions), &BOUND_SCHEMA},
    {"delays", offsetof(Scene, delays), &DELAY_SCHEMA},
    {"delayObjects", offsetof(Scene, delay_objects), &DELAY_OBJECT_SCHEMA},
    {"viewScrolls", offsetof(Scene, view_scrolls), &VIEW_SCROLL_SCHEMA},
    {0},
};

#define HEADER(member, kind) FIELD(World, member, #member, kind), .flags = PROPERTY_HEADER

// `current` has no row, because a snapshot gives the scene by its name; nor has `seed`, which no
// double holds.
static const Property WORLD_FIELDS[] = {
    {HEADER(tick, KIND_INT64), .max = TICK_NEVER},
    {HEADER(paused, KIND_BOOL)},
    {HEADER(numbered, KIND_INT64), .max = TICK_NEVER},
    {FIELD(World, delays_made, "delaysMade", KIND_INT64), .max = TICK_NEVER},
    {0},
};

const Schema WORLD_SCHEMA = {offsetof(World, scenes), WORLD_FIELDS};

const Table WORLD_TABLES[] = {
    {"players", offsetof(World, players), &PLAYER_SCHEMA},
    {"keys", offsetof(World, keys), &KEY_SCHEMA},
    {"events", offsetof(World, events), &EVENT_SCHEMA},
    {"data", offsetof(World, data), &DATA_MEMBER_SCHEMA},
    {"dice", offsetof(World, dice), &DICE_SCHEMA},
    {"axes", offsetof(World, axes), &PLAYER_AXIS_SCHEMA},
    {0},
};

static void visit_rows(const Array *rows, const Schema *schema, RowVisitor *visit, void *user) {
    if (rows->count && schema->properties) {
        visit(user, schema, rows->items, rows->count);
    }
}

static void visit_tables(const Table *tables, const void *owner, RowVisitor *visit, void *user) {
    for (const Table *table = tables; table->name; table++) {
        visit_rows(table_rows(table, owner), table->schema, visit, user);
    }
}

void world_visit(const World *world, RowVisitor *visit, void *user) {
    for (uint32_t i = 0; i < world->scene_count; i++) {
        const Scene *scene = &world->scenes[i];
        visit_rows(&scene->objects.any, &OBJECT_SCHEMA, visit, user);
        ARRAY_EACH(object, &scene->objects) {
            Array own = {.items = scene->pool.items + object->own, .count = 1};
            visit_rows(&own, &object->type->own, visit, user);
            visit_rows(&object->items, &object->type->item, visit, user);
        }
        visit_tables(SCENE_TABLES, scene, visit, user);
    }
    visit_tables(WORLD_TABLES, world, visit, user);
    visit(user, &WORLD_SCHEMA, (World *)world, 1);
}

uint32_t rows_lower_bound(const Array *rows, size_t row_size, uint32_t owner) {
    const char *items = rows->items;
    uint32_t at = 0;
    LOWER_BOUND(at, rows->count, i, *(const uint32_t *)(items + i * row_size) < owner)
    return at;
}

Self scene_add_object(World *world, Scene *scene, const ObjectType *type) {
    uint32_t own = scene->pool.count;
    // Even a type without a struct takes a word, so that the pool is never NULL.
    if (!ARRAY_EXTEND(&scene->pool, type_words(type)) || !ARRAY_EXTEND(&scene->objects, 1)) {
        return (Self){0};
    }
    Self self = scene_self(scene, scene->objects.count - 1);
    Object *object = self.object;
    schema_initialise(&OBJECT_SCHEMA, object);
    object->type = type;
    object->own = own;
    object->origin_x = object->origin_y = type->origin;
    object->body = object->controller = object->effects = NO_INDEX;
    schema_initialise(&type->own, self_own(self));
    world->revision++;
    dirty_list_note(self);
    return self;
}

bool scene_list_object(Scene *scene, uint32_t object) {
    Object *objects = scene->objects.items, *newest = &objects[object];
    newest->first_child = newest->last_child = newest->next_sibling = NO_INDEX;
    if (newest->parent != NO_INDEX) {
        Object *parent = &objects[newest->parent];
        uint32_t *link = parent->last_child == NO_INDEX ? &parent->first_child
                                                        : &objects[parent->last_child].next_sibling;
        *link = parent->last_child = object;
    }
    return (!newest->type->step || ARRAY_PUSH(&scene->steppers, object)) &&
           (!newest->type->solids || ARRAY_PUSH(&scene->tilemaps, object)) &&
           (!newest->type->item.size || ARRAY_PUSH(&scene->item_owners, object));
}

bool scene_relist(World *world, Scene *scene) {
    Object *objects = scene->objects.items;
    scene->steppers.count = scene->tilemaps.count = scene->item_owners.count = scene->dead_count =
        0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        objects[i].body = objects[i].controller = objects[i].effects = NO_INDEX;
        scene->dead_count += objects[i].dead;
        if (!scene_list_object(scene, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        objects[scene->bodies.items[i].object].body = i;
    }
    for (uint32_t i = 0; i < scene->controllers.count; i++) {
        objects[scene->controllers.items[i].object].controller = i;
    }
    for (uint32_t i = 0; i < scene->effects.count; i++) {
        objects[scene->effects.items[i].object].effects = i;
    }
    tweens_tidy(world, scene);
    world->revision++;
    return true;
}

void scene_clear(Scene *scene) {
    ARRAY_EACH(object, &scene->objects) {
        if (object->items.items) {
            array_free(&object->items);
        }
    }
    for (const Table *table = SCENE_TABLES; table->name; table++) {
        table_rows(table, scene)->count = 0;
    }
    scene->objects.count = scene->pool.count = scene->steppers.count = scene->tilemaps.count =
        scene->item_owners.count = 0;
}
