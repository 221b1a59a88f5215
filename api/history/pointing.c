#include "api/history/pointing.h"

#include "core/sim/look.h"
#include "core/sim/world/players.h"

typedef struct Pointing {
    Sight sight;
    World *world;
    bool has_camera;
    Affine to_world;
    const char *name; // Of the player whose pointer is `at`; or NULL.
    Point at;
} Pointing;

// An input may give only one coordinate, or none, and the pointer keeps the rest.
static void move(Pointing *pointing, const char *name, const Value *pointer) {
    if (!pointing->name || strcmp(pointing->name, name) != 0) {
        const World *world = pointing->world;
        const Player *player = player_find(world, atoms_find_string(&world->atoms, name));
        pointing->name = name;
        pointing->at = player && !isnan(player->x) ? (Point){player->x, player->y} : (Point){0};
    }
    const Value *x = value_get(pointer, "x"), *y = value_get(pointer, "y");
    pointing->at = (Point){x ? x->number : pointing->at.x, y ? y->number : pointing->at.y};
}

static bool fill(Pointing *pointing, Value *input, Arena *arena, Error *err) {
    const char *name = input_owner(input);
    const Value *given = name ? value_get(input, "pointer") : NULL;
    if (!given) {
        return true;
    }
    move(pointing, name, given);
    if (value_get(given, "worldX") || value_get(given, "worldY")) {
        return true;
    }
    if (!pointing->has_camera &&
        !sight_to_world(&pointing->sight, world_scene(pointing->world), &pointing->to_world, err)) {
        return false;
    }
    pointing->has_camera = true;
    Point in_world = affine_apply(&pointing->to_world, pointing->at);
    Value pointer = *given;
    return !isfinite(in_world.x) || !isfinite(in_world.y) ||
           (value_put(&pointer, "worldX", value_number(in_world.x), arena) &&
            value_put(&pointer, "worldY", value_number(in_world.y), arena) &&
            value_put(input, "pointer", pointer, arena)) ||
           error_no_memory(err);
}

bool pointing_fill(Step *step, World *world, const char *view, const char *player, Arena *arena,
                   Error *err) {
    Pointing pointing = {.world = world};
    bool ok = sight_open(&pointing.sight, world_document(world), view, player, err);
    for (uint32_t i = 0; ok && i < step->commands.count; i++) {
        ok = fill(&pointing, &step->commands.items[i], arena, err);
    }
    sight_close(&pointing.sight);
    return ok;
}
