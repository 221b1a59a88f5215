#include "api/document/commands/command_check.h"

#include "api/document/targets.h"
#include "core/objects/texture.h"
#include "core/sim/world/directory.h"

enum { ANYONE = 0 }; // Stands for every id and group.

// An object with this id or group may show this texture, or be this tilemap.
typedef struct Candidate {
    Atom name, texture;
    const ObjectSpec *map;
    uint32_t order; // Of maps, so that which of them an error speaks of is always the same.
} Candidate;

// A command may give this texture to an object with this id or group.
typedef struct TextureChange {
    Atom name, texture;
} TextureChange;

// A command that is to be checked once all objects are known.
typedef struct PendingCommand {
    Command command;
    Target names;            // Its target, with what $a and $b may be in their place.
    const Assignment *frame; // NULL for a `setTile`.
    Atom texture;            // That it sets along with the frame, or 0.
} PendingCommand;

typedef ARRAY(Atom) AtomList;

static void check_memory(Reader *reader, bool has_memory) {
    if (!has_memory) {
        errors_no_memory(reader->reading.errors);
    }
}

static Atom texture_of_animation(const Reader *reader, Atom name) {
    const Animation *animation = document_named(reader->reading.document, name)->animation;
    return animation ? animation->texture : 0;
}

// The texture that an assignment may bring into view, or 0.
static Atom texture_of(const Reader *reader, const Assignment *assignment) {
    const Kind *kind = assignment->selector.property->kind;
    return kind == &KIND_TEXTURE     ? (Atom)assignment->value
           : kind == &KIND_ANIMATION ? texture_of_animation(reader, (Atom)assignment->value)
                                     : 0;
}

static void add_candidates(Reader *reader, const ObjectSpec *spec, Candidate candidate) {
    CommandCheck *check = &reader->command_check;
    candidate.order = candidate.map ? check->candidates.count : 0;
    bool ok = ARRAY_PUSH(&check->candidates, candidate);
    candidate.name = spec->id;
    ok = ok && (!candidate.name || ARRAY_PUSH(&check->candidates, candidate));
    ARRAY_EACH(group, &spec->groups) {
        candidate.name = *group;
        ok = ok && ARRAY_PUSH(&check->candidates, candidate);
    }
    check_memory(reader, ok);
}

void command_check_note_object(Reader *reader, const ObjectSpec *spec, bool is_in_prefab) {
    if (spec->type && spec->type->check_tile) {
        if (!is_in_prefab) {
            add_candidates(reader, spec, (Candidate){.map = spec});
        }
        return;
    }
    ARRAY_EACH(assignment, &spec->changes.assignments) {
        Atom texture = texture_of(reader, assignment);
        if (texture) {
            add_candidates(reader, spec, (Candidate){.texture = texture});
        }
    }
}

static bool add_name(const Reader *reader, Atom name, AtomList *names) {
    // Which object will get a number is known only in a running world.
    bool is_open = !reader->live && name_is_numbered(atoms_string(reader->reading.atoms, name));
    return ARRAY_PUSH(names, is_open ? ANYONE : name);
}

static Target names_of(Reader *reader, Target target) {
    AtomList names = {0};
    bool ok = true;
    ARRAY_EACH(name, &target) {
        Target meant = *name == ATOM_A   ? reader->rule->a
                       : *name == ATOM_B ? reader->rule->b
                                         : (Target){name, 1};
        ok = ok && (meant.count || ARRAY_PUSH(&names, ANYONE));
        ARRAY_EACH(each, &meant) {
            ok = ok && add_name(reader, *each, &names);
        }
    }
    Target kept = {0};
    check_memory(reader, ok && READER_KEEP(reader, &names, &kept));
    ARRAY_FREE(&names);
    return kept;
}

static void add_texture_changes(Reader *reader, Target target, Atom texture) {
    Target names = texture ? names_of(reader, target) : (Target){0};
    ARRAY_EACH(name, &names) {
        check_memory(reader, ARRAY_PUSH(&reader->command_check.texture_changes,
                                        (TextureChange){*name, texture}));
    }
}

void command_check_note_command(Reader *reader, const Command *command, bool needs_check) {
    PendingCommand pending = {.command = *command};
    if (command->verb == DO_PLAY) {
        add_texture_changes(reader, command->target, texture_of_animation(reader, command->name));
    }
    bool sets_objects = command->verb == DO_SET && command->target.count;
    for (uint32_t i = 0; sets_objects && i < command->changes.assignments.count; i++) {
        const Assignment *each = &command->changes.assignments.items[i];
        const Kind *kind = each->selector.property->kind;
        add_texture_changes(reader, command->target, texture_of(reader, each));
        pending.texture = kind == &KIND_TEXTURE ? (Atom)each->value : pending.texture;
        pending.frame = kind == &KIND_FRAME && each->op == OP_SET ? each : pending.frame;
    }
    if (needs_check && (pending.frame || command->verb == DO_SET_TILE)) {
        pending.names = names_of(reader, command->target);
        check_memory(reader, ARRAY_PUSH(&reader->command_check.pending, pending));
    }
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->name != b->name         ? COMPARE(a->name, b->name)
           : a->texture != b->texture ? COMPARE(a->texture, b->texture)
                                      : COMPARE(a->order, b->order);
}

typedef LIST(Candidate) Candidates;

static Candidates candidates_named(const CommandCheck *check, Atom name) {
    uint32_t first = rows_lower_bound(&check->candidates.any, sizeof(Candidate), name),
             end = rows_lower_bound(&check->candidates.any, sizeof(Candidate), name + 1);
    return first < end ? (Candidates){check->candidates.items + first, end - first}
                       : (Candidates){0};
}

// Lists the textures that commands give to objects which did not begin with them. An object has an
// id and groups, so a texture that it gets under one of those names may turn up under any.
static void find_later_textures(Reader *reader, AtomList *later_textures) {
    ARRAY_EACH(change, &reader->command_check.texture_changes) {
        Candidates candidates = candidates_named(&reader->command_check, change->name);
        bool is_known =
            !reader->live && candidates.count == 1 && candidates.items->texture == change->texture;
        for (uint32_t i = 0; !is_known && i < later_textures->count; i++) {
            is_known = later_textures->items[i] == change->texture;
        }
        check_memory(reader, is_known || ARRAY_PUSH(later_textures, change->texture));
    }
}

// The search for one object that can take a command.
typedef struct TargetSearch {
    Reader *reader;
    const PendingCommand *pending;
    bool is_taken;
    Error first; // Why the first that was tried cannot; it has no code if none was tried.
} TargetSearch;

static void record_outcome(TargetSearch *search, bool is_taken, const Error *err) {
    search->is_taken |= is_taken;
    if (!is_taken && !search->first.code) {
        search->first = *err;
    }
}

static void try_texture(TargetSearch *search, Atom texture) {
    const Reading *reading = &search->reader->reading;
    uint32_t index;
    Error err;
    if (texture && !search->is_taken) {
        record_outcome(search,
                       frame_resolve(reading->document, reading->atoms, texture,
                                     search->pending->frame->value, &index, &err),
                       &err);
    }
}

static void try_candidate(TargetSearch *search, const Candidate *candidate) {
    Error err;
    if (search->pending->frame) {
        try_texture(search, candidate->texture);
    } else if (candidate->map && !search->is_taken) {
        ObjectTrial trial = {.tile = &search->pending->command.tile};
        record_outcome(search, reader_try(search->reader, candidate->map, &trial, &err), &err);
    }
}

static void try_live_members(TargetSearch *search) {
    Reader *reader = search->reader;
    const PendingCommand *pending = search->pending;
    Handles members = {0};
    check_memory(reader, world_find(reader->live, pending->names, NULL, &members));
    for (uint32_t i = 0; i < members.count && !search->is_taken; i++) {
        Self self = world_self(reader->live, members.items[i]);
        const ObjectType *type = self.object->type;
        const Property *frame = type_find_property(type, "frame");
        Error err;
        if (pending->frame && frame && frame->kind == &KIND_FRAME) {
            try_texture(search, ((const Textured *)self_own(self))->texture);
        } else if (!pending->frame && type->check_tile) {
            record_outcome(
                search, type->check_tile(self, &pending->command.tile, reader->reading.atoms, &err),
                &err);
        }
    }
    ARRAY_FREE(&members);
}

static void try_all(TargetSearch *search, const AtomList *later_textures) {
    Reader *reader = search->reader;
    if (reader->live) {
        try_live_members(search);
    }
    ARRAY_EACH(name, &search->pending->names) {
        Candidates candidates = candidates_named(&reader->command_check, *name);
        for (uint32_t i = 0; i < candidates.count && !search->is_taken && reader_may_go_on(reader);
             i++) {
            try_candidate(search, &candidates.items[i]);
        }
    }
    for (uint32_t i = 0; search->pending->frame && search->first.code && i < later_textures->count;
         i++) {
        try_texture(search, later_textures->items[i]);
    }
}

void command_check_run(Reader *reader) {
    CommandCheck *check = &reader->command_check;
    AtomList later_textures = {0};
    if (check->pending.count) {
        ARRAY_SORT_UNIQUE(&check->candidates, compare_candidates);
        find_later_textures(reader, &later_textures);
    }
    for (uint32_t i = 0; i < check->pending.count && reader_may_go_on(reader); i++) {
        const PendingCommand *pending = &check->pending.items[i];
        TargetSearch search = {.reader = reader, .pending = pending};
        if (pending->texture) {
            try_texture(&search, pending->texture);
        } else {
            try_all(&search, &later_textures);
        }
        if (!search.is_taken && search.first.code) {
            error_place(&search.first,
                        pending->frame ? pending->frame->pointer : pending->command.pointer);
            errors_push(reader->reading.errors, &search.first);
        }
    }
    ARRAY_FREE(&later_textures);
}

void command_check_free(CommandCheck *check) {
    ARRAY_FREE(&check->candidates);
    ARRAY_FREE(&check->texture_changes);
    ARRAY_FREE(&check->pending);
}
