#include "api/document/commands/live.h"

#include "api/document/layers.h"
#include "api/document/targets.h"
#include "api/json/fields.h"
#include "core/sim/logic/commands.h"
#include "core/sim/step.h"
#include "core/sim/world/directory.h"

// The commands that wait may spawn what a new one names, or change its texture.
static void check_after(Reader *reader, const Value *waiting) {
    Errors *errors = reader->reading.errors, muted = {0};
    reader->reading.errors = &muted;
    reader->is_lenient = true;
    for (size_t i = 0; reader->command_check.pending.count && i < waiting->count; i++) {
        Command command = {0};
        if (command_read(reader, &waiting->items[i], NULL, true, &command)) {
            command_check_note_command(reader, &command, false);
        }
    }
    reader->reading.errors = errors;
    if (muted.count) {
        errors_push(errors, &muted.first); // The commands are valid, so memory has run out.
    }
    errors_free(&muted);
    command_check_run(reader);
}

static void declare_spawns(Reader *reader, const Value *commands) {
    VALUE_EACH_ITEM(command, commands) {
        objects_visit_command(command, symbols_declare, reader);
    }
}

bool live_check(World *world, const Value *commands, const Path *path, const LiveOthers *others,
                Errors *errors) {
    static const LiveOthers NONE;
    others = others ? others : &NONE;
    // The commands' names go in a pool of their own, so that refused commands leave no trace.
    Atoms atoms = {.parent = &world->atoms};
    Reader reader = {.reading = {world->document, &atoms, errors, symbols_find, NULL},
                     .arena = &reader.scratch,
                     .live = world};
    size_t reported = errors->reported;
    uint32_t count = value_is(commands, VALUE_LIST) ||
                             reading_expected(&reader.reading, path, "a list of commands", commands)
                         ? commands->count
                         : 0;
    if (count) {
        declare_spawns(&reader, commands);
        declare_spawns(&reader, &others->waiting);
        declare_spawns(&reader, &others->past);
    }
    for (uint32_t i = 0; i < count && reader_may_go_on(&reader); i++) {
        const Value *written = &commands->items[i];
        Command command = {0};
        // A command that is due now is checked by live_run, after those before it have run.
        if (command_read(&reader, written, PATH_INDEX(path, i), true, &command)) {
            command_check_note_command(&reader, &command,
                                       live_tick(world->document, written) > world->tick);
        }
    }
    check_after(&reader, &others->waiting);
    reader_finish(&reader);
    atoms_free(&atoms);
    return errors->reported == reported;
}

int64_t live_tick(const Document *document, const Value *command) {
    const Value *tick = value_get(command, "tick"), *at = value_get(command, "at");
    return tick ? (int64_t)tick->number : at ? document_tick_at_or_after(document, at->number) : -1;
}

// Reports what a scheduled command would pass over.
static void check_now(Reader *reader, const Command *command, const Path *path) {
    World *world = reader->live;
    Atom taken = command->verb == DO_SPAWN ? object_taken_id(world, command->object) : 0;
    if (taken) {
        errors_add(reader->reading.errors, ERROR_REFERENCE,
                   PATH_KEY(PATH_KEY(path, "object"), "id"), "the id %s is in use",
                   value_show_text(atoms_string(&world->atoms, taken)).text);
    }
    command_check_note_command(reader, command, true);
    command_check_run(reader);
}

bool live_run(World *world, const Value *command, const Path *path, bool scheduled,
              const Halt *halt, Errors *errors) {
    Reader reader = {.reading = {world->document, &world->atoms, errors, symbols_find, NULL},
                     .arena = &reader.scratch,
                     .halt = halt,
                     .live = world,
                     .is_lenient = true};
    size_t reported = errors->reported;
    Command read = {0};
    Error err;
    bool ok = command_read(&reader, command, path, true, &read);
    if (ok && !scheduled) {
        check_now(&reader, &read, path);
    }
    ok = ok && errors->reported == reported &&
         (world_command(world, &read, halt, &err) || errors_push(errors, &err));
    reader_finish(&reader);
    return ok;
}

Obeying live_obey(World *world, const Value *command, Error *err) {
    Errors errors = {0};
    // A target may be a group that has no member yet, but a texture must be there.
    Reader reader = {.reading = {world->document, &world->atoms, &errors, world_symbol, world},
                     .arena = &reader.scratch,
                     .halt = world->halt,
                     .live = world,
                     .is_lenient = true};
    Command read = {0};
    Obeying outcome = COMMAND_REFUSED;
    if (command_read(&reader, command, NULL, false, &read) && !errors.count) {
        outcome = command_run(world, &read, NULL, err) ? COMMAND_DONE : COMMAND_FAILED;
    } else {
        *err = errors.first;
    }
    // The command is in no document, so its pointer can only be a part of the message.
    if (outcome != COMMAND_DONE && err->has_pointer) {
        const char *verb = field_text(command, "do");
        error_prefix(err, "%s%s%s: ", verb, *err->pointer ? " at " : "", err->pointer);
        err->has_pointer = false;
        *err->pointer = '\0';
    }
    errors_free(&errors);
    reader_finish(&reader);
    return outcome;
}

bool live_knows_target(World *world, const char *name) {
    Atom atom = atoms_find_string(&world->atoms, name);
    Symbol symbol = document_named(world->document, atom)->symbol;
    return symbol.is_id || symbol.is_group || atom == ATOM_CAMERA || name_is_numbered(name) ||
           world_find_id(world, atom).object || world_has_group(world, atom);
}
