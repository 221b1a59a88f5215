// The global names that stand for parts of the world.
#include "core/sim/script/run.h"

#include "core/sim/world/directory.h"
#include "core/sim/world/players.h"

static int objects_index(lua_State *lua) {
    World *world = run_of(lua)->world;
    Atom id = lua_type(lua, 2) == LUA_TSTRING ? run_find_name(lua, 2) : 0;
    sandbox_charge(lua, 4);
    Self self = world_find_id(world, id);
    self.object ? object_push(lua, self_handle(self)) : lua_pushnil(lua);
    return 1;
}

static int objects_newindex(lua_State *lua) {
    return luaL_error(lua, "`objects` can only be read: use spawn and destroy");
}

static int objects_keys(lua_State *lua) {
    const World *world = run_of(lua)->world;
    lua_Integer count = 0;
    lua_newtable(lua);
    for (const Scene *scene = world->scenes; scene < world->scenes + world->scene_count; scene++) {
        sandbox_charge(lua, 4 * (int64_t)scene->objects.count);
        ARRAY_EACH(object, &scene->objects) {
            if (object->id && !object->dead) {
                lua_pushstring(lua, atoms_string(&world->atoms, object->id));
                lua_rawseti(lua, -2, ++count);
            }
        }
    }
    return 1;
}

const SandboxType OBJECTS_TYPE = {"table", objects_index, objects_newindex, .keys = objects_keys,
                                  .is_table = true};

// An empty map with room for `most` members, which lasts for the run.
static Value open_map(lua_State *lua, size_t most) {
    Value map = {VALUE_MAP, .members = ARENA_NEW(&run_of(lua)->opened, Member, most)};
    run_need(lua, map.members);
    sandbox_charge(lua, 8 * (int64_t)most);
    return map;
}

static void add(Value *map, const char *key, Value value) {
    map->members[map->count++] = (Member){key, value};
}

// A copy, since the world's atoms move as they grow.
static const char *name_of(lua_State *lua, Atom atom) {
    Run *run = run_of(lua);
    const char *name = atoms_string(&run->world->atoms, atom);
    name = arena_string(&run->opened, name, strlen(name));
    run_need(lua, name);
    return name;
}

static Value show_player(lua_State *lua, const World *world, uint32_t index) {
    const Player *player = &world->players.items[index];
    uint32_t first = player_first_key(world, index), end = player_first_key(world, index + 1);
    Value shown = open_map(lua, 4), keys = open_map(lua, end - first);
    for (const Key *key = world->keys.items + first; first++ < end; key++) {
        if (key->down || key->pressed) {
            add(&keys, name_of(lua, key->name), value_bool(true));
        }
    }
    add(&shown, "keys", keys);
    PlayerAxes rows = player_axes(world, index);
    Value axes = open_map(lua, rows.count);
    ARRAY_EACH(axis, &rows) {
        add(&axes, name_of(lua, axis->name), value_number(axis->value));
    }
    add(&shown, "axes", axes);
    add(&shown, "connected", value_bool(player->is_connected));
    if (!isnan(player->x)) {
        Value pointer = open_map(lua, 5);
        add(&pointer, "x", value_number(player->x));
        add(&pointer, "y", value_number(player->y));
        add(&pointer, "down", value_bool(player->down));
        if (!isnan(player->world_x)) {
            add(&pointer, "worldX", value_number(player->world_x));
            add(&pointer, "worldY", value_number(player->world_y));
        }
        add(&shown, "pointer", pointer);
    }
    return shown;
}

static void push_players(lua_State *lua, Run *run) {
    if (!run->has_players) {
        const World *world = run->world;
        Value *players = ARENA_NEW(&run->opened, Value, 1);
        run_need(lua, players);
        *players = open_map(lua, world->players.count);
        for (uint32_t i = 0; i < world->players.count; i++) {
            add(players, name_of(lua, world->players.items[i].name), show_player(lua, world, i));
        }
        json_push(lua, players, 0);
        lua_rawseti(lua, LUA_REGISTRYINDEX, REGISTRY_PLAYERS);
        run->has_players = true;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_PLAYERS);
}

void globals_prepare(lua_State *lua) {
    for (int place = REGISTRY_ROOTS; place <= REGISTRY_ROOT_NUMBERS; place++) {
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, place);
    }
    sandbox_new(lua, LUA_WORLD_DATA, 0, 0);
    lua_rawseti(lua, LUA_REGISTRYINDEX, REGISTRY_WORLD_DATA);
    sandbox_new(lua, LUA_OBJECTS, 0, 0);
    lua_rawseti(lua, LUA_REGISTRYINDEX, REGISTRY_OBJECTS);
}

int global_get(lua_State *lua) {
    enum { DATA, OBJECTS, PLAYERS, CAMERA, TICK, TIME, DELTA, SCENE, UNKNOWN };
    static const char *const NAMES[] = {"data", "objects", "players", "camera",
                                        "tick", "time",    "delta",   "scene"};
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    int which = DATA;
    while (which < UNKNOWN && (name[0] != NAMES[which][0] || strcmp(name, NAMES[which]) != 0)) {
        which++;
    }
    if (which == UNKNOWN) {
        lua_pushnil(lua);
        return 1;
    }
    Run *run = run_of(lua);
    const World *world = run->world;
    const Scene *scene = world_scene(world);
    switch (which) {
    case DATA:
    case OBJECTS:
        lua_rawgeti(lua, LUA_REGISTRYINDEX, which == DATA ? REGISTRY_WORLD_DATA : REGISTRY_OBJECTS);
        break;
    case PLAYERS:
        push_players(lua, run);
        break;
    case CAMERA:
        object_push(lua, (Handle){world->current, scene->camera});
        break;
    case TICK:
        lua_pushinteger(lua, world->tick);
        break;
    case SCENE:
        lua_pushstring(lua, atoms_string(&world->atoms, scene->spec->name));
        break;
    default:
        sandbox_push_number(lua, document_time(world->document, which == TIME ? scene->clock : 1));
    }
    return 1;
}
