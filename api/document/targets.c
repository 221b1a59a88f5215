#include "api/document/targets.h"

#include "core/base/text/utf8.h"
#include "core/sim/world/directory.h"

const Symbol SYMBOL_ANYTHING = {ALL_TYPES, .is_id = true, .has_body = true, .has_controller = true};

static uint64_t type_bit(const Engine *engine, const ObjectType *type) {
    for (uint32_t i = 0; i < engine->type_count; i++) {
        if (engine->types[i] == type) {
            return UINT64_C(1) << i;
        }
    }
    return type == &CAMERA_TYPE ? CAMERA_BIT : 0;
}

static bool names_something(const Symbol *symbol) {
    return symbol->is_id || symbol->is_group;
}

static void merge(Symbol *into, Symbol more) {
    into->is_late = names_something(into) ? into->is_late : more.is_late;
    into->types |= more.types;
    into->is_listed |= more.is_listed;
    into->is_id |= more.is_id;
    into->is_group |= more.is_group;
    into->has_body |= more.has_body;
    into->has_controller |= more.has_controller;
}

static Symbol *symbol_to_fill(Reader *reader, Atom atom) {
    if (!reader->live) {
        Named *named = document_declare((Document *)reader->reading.document, atom);
        return named ? &named->symbol : NULL;
    }
    size_t count = reader->spawned.count;
    bool there = atom < count ||
                 array_splice(&reader->spawned.any, sizeof(Symbol), count, 0, atom + 1 - count);
    return atom && there ? &reader->spawned.items[atom] : NULL;
}

static bool declare(Reader *reader, const Value *name, Symbol symbol) {
    if (!value_is(name, VALUE_STRING)) {
        return true;
    }
    Symbol *known = symbol_to_fill(reader, reader_atom(reader, name->string));
    if (known) {
        merge(known, symbol);
    }
    return known || errors_no_memory(reader->reading.errors);
}

bool symbols_declare(void *user, WrittenObject object) {
    Reader *reader = user;
    const Document *document = reader->reading.document;
    Layers layers;
    layers_find(document, object.map, NULL, NULL, &layers);
    const Value *id = layers_get(&layers, "id", NULL), *groups = layers_get(&layers, "group", NULL);
    const ObjectType *type = layers_type(&layers, document->engine);
    // Without a type it is a mistake, or a prefab to be completed: neither should limit its users.
    Symbol symbol = {.types = type ? type_bit(document->engine, type) : ALL_TYPES,
                     .is_late = object.is_late};
    symbol.has_controller = !type || layers_get(&layers, "controller", NULL);
    symbol.has_body = symbol.has_controller || layers_get(&layers, "body", NULL);
    Symbol member = symbol;
    symbol.is_id = member.is_group = true;
    bool ok = declare(reader, id, symbol) && declare(reader, groups, member);
    for (uint32_t i = 0; ok && value_is(groups, VALUE_LIST) && i < groups->count; i++) {
        ok = declare(reader, &groups->items[i], member);
    }
    return ok && reader_may_go_on(reader);
}

static Symbol abilities_of(Self self) {
    const Object *object = self.object;
    return (Symbol){type_bit(self.scene->world->document->engine, object->type),
                    .has_body = object->body != NO_INDEX,
                    .has_controller = object->controller != NO_INDEX};
}

// For a group this tells only that it is a group: few callers need to know its members.
static Symbol find_in_world(World *world, Atom name) {
    Self holder = world_find_id(world, name);
    Symbol symbol = holder.object ? abilities_of(holder) : (Symbol){0};
    symbol.is_id = holder.object;
    symbol.is_group = !holder.object && world_has_group(world, name);
    return symbol;
}

// A replay must accept what its session did, and knows only what was really spawned.
static bool merge_live_members(Reader *reader, Atom group, Symbol *known) {
    Handles members = {0};
    bool ok = world_find(reader->live, (Target){&group, 1}, NULL, &members);
    ARRAY_EACH(member, &members) {
        merge(known, abilities_of(world_self(reader->live, *member)));
    }
    ARRAY_FREE(&members);
    return ok || errors_no_memory(reader->reading.errors);
}

bool name_is_numbered(const char *name) {
    return name[0] == '_' && name[1] > '0' && !name[1 + strspn(name + 1, "0123456789")];
}

Symbol symbols_find(const Reading *reading, Atom name) {
    const Reader *reader = (const Reader *)reading;
    if (reader->is_lenient || name_is_numbered(atoms_string(reading->atoms, name))) {
        return SYMBOL_ANYTHING;
    }
    Symbol symbol = document_named(reading->document, name)->symbol;
    if (reader->live) {
        merge(&symbol, name < reader->spawned.count ? reader->spawned.items[name] : (Symbol){0});
        merge(&symbol, find_in_world(reader->live, name));
    }
    return symbol;
}

// Beyond ASCII all counts as a letter, but for the blocks of spaces, signs and pictures. So a
// script that Unicode adds later needs no new release.
static bool is_name_character(int32_t point) {
    static const int32_t SIGNS[][2] = {
        {0x7B, 0xA9},     {0xAB, 0xB4},     {0xB6, 0xB9},       {0xBB, 0xBF},     {0xD7, 0xD7},
        {0xF7, 0xF7},     {0x2000, 0x200B}, {0x200E, 0x2BFF},   {0x2E00, 0x2E7F}, {0x3000, 0x3004},
        {0x3008, 0x3020}, {0xE000, 0xF8FF}, {0xFE10, 0xFE6F},   {0xFEFF, 0xFF0F}, {0xFF1A, 0xFF20},
        {0xFF5B, 0xFF65}, {0xFFE0, 0xFFFF}, {0x1F000, 0x1FBFF},
    };
    if (point <= 'z') {
        return point >= 'a' || (point >= 'A' && point <= 'Z') || (point >= '0' && point <= '9') ||
               point == '-' || point == '_';
    }
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (point >= SIGNS[i][0] && point <= SIGNS[i][1]) {
            return false;
        }
    }
    return true;
}

static bool is_well_formed(const Value *name) {
    if (name->type != VALUE_STRING || name->count == 0 || name->string[0] == '_' ||
        strcmp(name->string, CAMERA_TYPE.name) == 0) {
        return false;
    }
    for (size_t at = 0; at < name->count;) {
        if (!is_name_character(utf8_next(name->string, name->count, &at))) {
            return false;
        }
    }
    return true;
}

bool name_read(Reader *reader, const Value *name, const Path *path, bool is_id, Atom *out) {
    if (!is_well_formed(name)) {
        return reading_expected(
            &reader->reading, path,
            "a name of letters, digits, - and _ that neither begins with _ nor is \"camera\"",
            name);
    }
    if (!(*out = reader_atom(reader, name->string))) {
        return false;
    }
    // In a session a name may pass from one use to the other, and its replay must still be read.
    Symbol symbol = symbols_find(&reader->reading, *out);
    if (symbol.is_id && symbol.is_group && !symbol.is_listed && (reader->live || !symbol.is_late)) {
        return errors_add(reader->reading.errors, ERROR_REFERENCE, path,
                          "%s is also the name of %s", value_show(name).text,
                          is_id ? "a group" : "an object");
    }
    return true;
}

void names_declare(Reader *reader, const Value *names, const Path *path) {
    if (names && names->type != VALUE_LIST) {
        reading_expected(&reader->reading, path, "a list of ids and groups", names);
        return;
    }
    Symbol symbol = SYMBOL_ANYTHING;
    symbol.is_group = symbol.is_listed = true;
    for (uint32_t i = 0; names && i < names->count && reader_may_go_on(reader); i++) {
        Atom name;
        if (name_read(reader, &names->items[i], PATH_INDEX(path, i), true, &name)) {
            declare(reader, &names->items[i], symbol);
        }
    }
}

// $a or $b: whatever the rule's own filter lets through.
static bool read_event_object(Reader *reader, Atom name, const Path *path, Symbol *known) {
    const Rule *rule = reader->rule;
    if (!rule || !(name == ATOM_A ? EVENT_INFO[rule->on].has_a || rule->has_each
                                  : EVENT_INFO[rule->on].has_b)) {
        return errors_add(reader->reading.errors, ERROR_REFERENCE, path,
                          "\"%s\" can only be used in a rule whose event has that object",
                          name == ATOM_A ? "$a" : "$b");
    }
    Target filter = name == ATOM_A ? rule->a : rule->b;
    ARRAY_EACH(each, &filter) {
        merge(known, symbols_find(&reader->reading, *each));
    }
    merge(known, filter.count ? (Symbol){0} : SYMBOL_ANYTHING);
    return true;
}

static bool read_one(Reader *reader, const Value *name, const Path *path, bool takes_camera,
                     Atom *out, Symbol *known) {
    Reading *reading = &reader->reading;
    if (!value_is(name, VALUE_STRING)) {
        return reading_expected(reading, path, "an id, a group, or a list of them", name);
    }
    *out = reader_atom(reader, name->string);
    if (*out == ATOM_A || *out == ATOM_B) {
        return read_event_object(reader, *out, path, known);
    }
    if (*out == ATOM_CAMERA) {
        known->types |= CAMERA_BIT;
        return takes_camera || reading_expected(reading, path, "an id or a group", name);
    }
    Symbol symbol = symbols_find(reading, *out);
    merge(known, symbol);
    if (symbol.is_group && reader->live) {
        return merge_live_members(reader, *out, known);
    }
    return *out &&
           (names_something(&symbol) ||
            (reader_may_go_on(reader) &&
             reading_unknown(reading, ERROR_REFERENCE, path, "target", name->string,
                             document_nearest(reading->document, NAMES_TARGET, name->string))));
}

bool target_read(Reader *reader, const Value *target, const Path *path, bool takes_camera,
                 Target *out, Symbol *known) {
    bool is_list = value_is(target, VALUE_LIST) && target->count;
    *known = (Symbol){0};
    out->items = reader_alloc(reader, is_list ? target->count : 1, sizeof(Atom));
    out->count = !out->items ? 0 : is_list ? target->count : 1;
    bool ok = out->items;
    for (uint32_t i = 0; i < out->count; i++) {
        ok &= read_one(reader, is_list ? &target->items[i] : target,
                       is_list ? PATH_INDEX(path, i) : path, takes_camera, &out->items[i], known);
    }
    if (!ok) {
        // What uses a wrong target can still be checked for mistakes of its own.
        *known = SYMBOL_ANYTHING;
        known->types |= CAMERA_BIT;
    }
    return ok;
}
