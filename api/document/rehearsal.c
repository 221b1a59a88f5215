#include "api/document/rehearsal.h"

#include "api/document/targets.h"
#include "core/objects/texture.h"
#include "core/sim/world/directory.h"

enum { ANYONE = 0 }; // The name that every object answers to.

// Something of this name may show this texture, or be this tilemap.
typedef struct Role {
    Atom name, texture;
    const ObjectSpec *map;
    uint32_t order; // Of maps, so that which of them an error speaks of is always the same.
} Role;

// A command may give this texture to something of this name.
typedef struct Swap {
    Atom name, texture;
} Swap;

typedef struct Cue {
    Command command;
    Target names;            // Its target, with what $a and $b may be in their place.
    const Assignment *frame; // NULL for a `setTile`.
    Atom texture;            // That it sets along with the frame, or 0.
} Cue;

typedef ARRAY(Atom) AtomList;

static void note(Reader *reader, bool is_noted) {
    if (!is_noted) {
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

static void add_roles(Reader *reader, const ObjectSpec *spec, Role role) {
    Rehearsal *rehearsal = &reader->rehearsal;
    role.order = role.map ? rehearsal->roles.count : 0;
    bool ok = ARRAY_PUSH(&rehearsal->roles, role);
    role.name = spec->id;
    ok = ok && (!role.name || ARRAY_PUSH(&rehearsal->roles, role));
    ARRAY_EACH(group, &spec->groups) {
        role.name = *group;
        ok = ok && ARRAY_PUSH(&rehearsal->roles, role);
    }
    note(reader, ok);
}

void rehearsal_note_object(Reader *reader, const ObjectSpec *spec, bool is_in_prefab) {
    if (spec->type && spec->type->check_tile) {
        if (!is_in_prefab) {
            add_roles(reader, spec, (Role){.map = spec});
        }
        return;
    }
    ARRAY_EACH(assignment, &spec->changes.assignments) {
        Atom texture = texture_of(reader, assignment);
        if (texture) {
            add_roles(reader, spec, (Role){.texture = texture});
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
    note(reader, ok && READER_KEEP(reader, &names, &kept));
    ARRAY_FREE(&names);
    return kept;
}

static void add_swaps(Reader *reader, Target target, Atom texture) {
    Target names = texture ? names_of(reader, target) : (Target){0};
    ARRAY_EACH(name, &names) {
        note(reader, ARRAY_PUSH(&reader->rehearsal.swaps, (Swap){*name, texture}));
    }
}

void rehearsal_note_command(Reader *reader, const Command *command, bool is_doubted) {
    Cue cue = {.command = *command};
    if (command->verb == DO_PLAY) {
        add_swaps(reader, command->target, texture_of_animation(reader, command->name));
    }
    for (uint32_t i = 0; command->verb == DO_SET && i < command->changes.assignments.count; i++) {
        const Assignment *each = &command->changes.assignments.items[i];
        const Kind *kind = each->selector.property->kind;
        add_swaps(reader, command->target, texture_of(reader, each));
        cue.texture = kind == &KIND_TEXTURE ? (Atom)each->value : cue.texture;
        cue.frame = kind == &KIND_FRAME && each->op == OP_SET ? each : cue.frame;
    }
    if (is_doubted && (cue.frame || command->verb == DO_SET_TILE)) {
        cue.names = names_of(reader, command->target);
        note(reader, ARRAY_PUSH(&reader->rehearsal.cues, cue));
    }
}

static int compare_roles(const void *left, const void *right) {
    const Role *a = left, *b = right;
    return a->name != b->name         ? (a->name > b->name) - (a->name < b->name)
           : a->texture != b->texture ? (a->texture > b->texture) - (a->texture < b->texture)
                                      : (a->order > b->order) - (a->order < b->order);
}

typedef LIST(Role) Roles;

static Roles roles_of(const Rehearsal *rehearsal, Atom name) {
    uint32_t first = rows_lower_bound(&rehearsal->roles.any, sizeof(Role), name),
             end = rows_lower_bound(&rehearsal->roles.any, sizeof(Role), name + 1);
    return first < end ? (Roles){rehearsal->roles.items + first, end - first} : (Roles){0};
}

// An object has several names, so a texture that is new under one of them may turn up under any.
static void find_strays(Reader *reader, AtomList *strays) {
    ARRAY_EACH(swap, &reader->rehearsal.swaps) {
        Roles roles = roles_of(&reader->rehearsal, swap->name);
        bool is_known = !reader->live && roles.count == 1 && roles.items->texture == swap->texture;
        for (uint32_t i = 0; !is_known && i < strays->count; i++) {
            is_known = strays->items[i] == swap->texture;
        }
        note(reader, is_known || ARRAY_PUSH(strays, swap->texture));
    }
}

// The search for one thing that can take a command.
typedef struct Audition {
    Reader *reader;
    const Cue *cue;
    bool is_taken;
    Error first; // Why the first that was tried cannot; it has no code if none was tried.
} Audition;

static void judge(Audition *audition, bool is_taken, const Error *err) {
    audition->is_taken |= is_taken;
    if (!is_taken && !audition->first.code) {
        audition->first = *err;
    }
}

static void try_texture(Audition *audition, Atom texture) {
    const Reading *reading = &audition->reader->reading;
    uint32_t index;
    Error err;
    if (texture && !audition->is_taken) {
        judge(audition,
              frame_resolve(reading->document, reading->atoms, texture, audition->cue->frame->value,
                            &index, &err),
              &err);
    }
}

static void try_role(Audition *audition, const Role *role) {
    Error err;
    if (audition->cue->frame) {
        try_texture(audition, role->texture);
    } else if (role->map && !audition->is_taken) {
        ObjectTrial trial = {.tile = &audition->cue->command.tile};
        judge(audition, reader_try(audition->reader, role->map, &trial, &err), &err);
    }
}

static void try_live_members(Audition *audition) {
    Reader *reader = audition->reader;
    const Cue *cue = audition->cue;
    Handles members = {0};
    note(reader, world_find(reader->live, cue->names, NULL, &members));
    for (uint32_t i = 0; i < members.count && !audition->is_taken; i++) {
        Self self = world_self(reader->live, members.items[i]);
        const ObjectType *type = self.object->type;
        const Property *frame = type_find_property(type, "frame");
        Error err;
        if (cue->frame && frame && frame->kind == &KIND_FRAME) {
            try_texture(audition, ((const Textured *)self_own(self))->texture);
        } else if (!cue->frame && type->check_tile) {
            judge(audition, type->check_tile(self, &cue->command.tile, reader->reading.atoms, &err),
                  &err);
        }
    }
    ARRAY_FREE(&members);
}

static void try_all(Audition *audition, const AtomList *strays) {
    Reader *reader = audition->reader;
    if (reader->live) {
        try_live_members(audition);
    }
    ARRAY_EACH(name, &audition->cue->names) {
        Roles roles = roles_of(&reader->rehearsal, *name);
        for (uint32_t i = 0; i < roles.count && !audition->is_taken && reader_may_go_on(reader);
             i++) {
            try_role(audition, &roles.items[i]);
        }
    }
    for (uint32_t i = 0; audition->cue->frame && audition->first.code && i < strays->count; i++) {
        try_texture(audition, strays->items[i]);
    }
}

void rehearsal_run(Reader *reader) {
    Rehearsal *rehearsal = &reader->rehearsal;
    AtomList strays = {0};
    if (rehearsal->cues.count) {
        ARRAY_SORT_UNIQUE(&rehearsal->roles, compare_roles);
        find_strays(reader, &strays);
    }
    for (uint32_t i = 0; i < rehearsal->cues.count && reader_may_go_on(reader); i++) {
        const Cue *cue = &rehearsal->cues.items[i];
        Audition audition = {.reader = reader, .cue = cue};
        if (cue->texture) {
            try_texture(&audition, cue->texture);
        } else {
            try_all(&audition, &strays);
        }
        if (!audition.is_taken && audition.first.code) {
            error_place(&audition.first, cue->frame ? cue->frame->pointer : cue->command.pointer);
            errors_push(reader->reading.errors, &audition.first);
        }
    }
    ARRAY_FREE(&strays);
}

void rehearsal_free(Rehearsal *rehearsal) {
    ARRAY_FREE(&rehearsal->roles);
    ARRAY_FREE(&rehearsal->swaps);
    ARRAY_FREE(&rehearsal->cues);
}
