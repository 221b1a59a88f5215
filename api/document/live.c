#include "api/document/live.h"

#include "api/document/layers.h"
#include "api/document/targets.h"
#include "core/sim/commands.h"
#include "core/sim/directory.h"
#include "core/sim/lifecycle.h"

// A change that could only fail when its tick came would stop the session there for good.
static void check_tile_change(World *world, const Command *command, const Atoms *atoms,
                              const Path *path, Errors *errors) {
    Handles targets = {0};
    if (!world_find(world, command->target, NULL, &targets)) {
        errors_no_memory(errors);
    }
    ARRAY_EACH (target, &targets) {
        Self self = world_self(world, *target);
        const ObjectType *type = self.object->type;
        Error err;
        if (type->check_tile && !type->check_tile(self, &command->tile, atoms, &err)) {
            errors_push_at(errors, path, &err);
        }
    }
    ARRAY_FREE(&targets);
}

bool live_check(World *world, const Value *commands, const Path *path, const Value *waiting,
                size_t waiting_count, Errors *errors) {
    // Its names go in a pool of their own, so that commands which are refused leave no trace.
    Atoms atoms = {.parent = &world->atoms};
    Arena arena = {0};
    Reader reader = {
        .reading = {world->document, &atoms, errors, symbols_find}, .arena = &arena, .live = world};
    size_t reported = errors->reported;
    uint32_t count = value_is(commands, VALUE_LIST) ||
                             reading_expected(&reader.reading, path, "a list of commands", commands)
                         ? commands->count
                         : 0;
    for (size_t i = 0; count && i < waiting_count + count; i++) {
        objects_visit_command(i < count ? &commands->items[i] : &waiting[i - count],
                              symbols_declare, &reader);
    }
    for (uint32_t i = 0; i < count && reader_may_go_on(&reader); i++) {
        const Value *written = &commands->items[i];
        Command command = {0};
        if (command_read(&reader, written, PATH_INDEX(path, i), true, &command) &&
            command.verb == DO_SET_TILE && live_tick(world->document, written) > world->tick) {
            check_tile_change(world, &command, &atoms, PATH_INDEX(path, i), errors);
        }
        arena_reset(&arena);
    }
    reader_finish(&reader);
    arena_free(&arena);
    atoms_free(&atoms);
    return errors->reported == reported;
}

int64_t live_tick(const Document *document, const Value *command) {
    const Value *tick = value_get(command, "tick"), *at = value_get(command, "at");
    return tick ? (int64_t)tick->number : at ? document_tick_at_or_after(document, at->number) : -1;
}

static bool may_run_now(World *world, const Command *command, const Path *path, Errors *errors) {
    Atom taken = command->verb == DO_SPAWN ? object_taken_id(world, command->object) : 0;
    Value id = value_string(atoms_string(&world->atoms, taken));
    return !taken || errors_add(errors, ERROR_REFERENCE, PATH_KEY(PATH_KEY(path, "object"), "id"),
                                "the id %s is in use", value_show(&id).text);
}

bool live_run(World *world, const Value *command, const Path *path, bool scheduled,
              const Halt *halt, Errors *errors) {
    Arena arena = {0};
    Reader reader = {.reading = {world->document, &world->atoms, errors, symbols_find},
                     .arena = &arena,
                     .halt = halt,
                     .live = world,
                     .is_lenient = true};
    size_t reported = errors->reported;
    Command read = {0};
    Error err;
    bool ok = command_read(&reader, command, path, true, &read) && errors->reported == reported &&
              (scheduled || may_run_now(world, &read, path, errors)) &&
              (world_command(world, &read, halt, &err) || errors_push(errors, &err));
    reader_finish(&reader);
    arena_free(&arena);
    return ok;
}

bool live_knows_target(World *world, const char *name) {
    Atom atom = atoms_find_string(&world->atoms, name);
    Symbol symbol = document_named(world->document, atom)->symbol;
    return symbol.is_id || symbol.is_group || atom == ATOM_CAMERA || name_is_numbered(name) ||
           world_find_id(world, atom).object || world_has_group(world, atom);
}
