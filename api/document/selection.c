#include "api/document/selection.h"

#include "core/base/text/suggest.h"
#include "core/model/phaser_words.h"

#include <stdio.h>

typedef struct Selection {
    uint32_t count;
    Selector selectors[TYPES_MAX + 2];
    bool is_known[TYPES_MAX + 2]; // Whether the subjects are known to have it.
} Selection;

// The types that the subjects can have, for `index` from 0 to TYPES_MAX; NULL for a gap.
static const ObjectType *type_at(const Reader *reader, const Subjects *subjects, uint32_t index,
                                 bool *is_known) {
    const Engine *engine = reader->reading.document->engine;
    *is_known = subjects->type || (subjects->known.types >> index & 1);
    if (subjects->type) {
        return index == 0 ? subjects->type : NULL;
    }
    return index < engine->type_count        ? engine->types[index]
           : index == TYPES_MAX && *is_known ? &CAMERA_TYPE
                                             : NULL;
}

static bool has_part(const Subjects *subjects, const Property *row) {
    return row->part == PART_BODY ? subjects->known.has_body
                                  : row->part != PART_CONTROLLER || subjects->known.has_controller;
}

// Whether a type has a row of its own in place of this one, as a plugin's may.
static bool is_overridden(const Engine *engine, const Property *row) {
    for (uint32_t i = 0; row->part == PART_EFFECTS && i < engine->type_count; i++) {
        if (type_find_property(engine->types[i], row->name) != row) {
            return true;
        }
    }
    return false;
}

static void select_rows(const Reader *reader, const Subjects *subjects, const char *name,
                        Selection *out) {
    out->count = 0;
    // A row that all types share is found once, through a type with none of its own.
    static const ObjectType BARE;
    const Property *shared = subjects->type ? NULL : type_find_property(&BARE, name);
    shared = shared && is_overridden(reader->reading.document->engine, shared) ? NULL : shared;
    if (shared) {
        out->is_known[0] = (subjects->known.types & ALL_TYPES) && has_part(subjects, shared);
        out->selectors[out->count++] = (Selector){NULL, shared};
    }
    for (uint32_t i = shared ? TYPES_MAX : 0; i <= (subjects->type ? 0 : TYPES_MAX); i++) {
        bool is_known;
        const ObjectType *type = type_at(reader, subjects, i, &is_known);
        const Property *row = type ? type_find_property(type, name) : NULL;
        if (row) {
            out->is_known[out->count] = is_known && has_part(subjects, row);
            out->selectors[out->count++] = (Selector){type, row};
        }
    }
}

bool subjects_have(const Reader *reader, const Subjects *subjects, const char *name) {
    Selection selection;
    select_rows(reader, subjects, name, &selection);
    return selection.count > 0;
}

void subjects_each_row(const Reader *reader, const Subjects *subjects, RowOffer *offer,
                       void *user) {
    for (uint32_t i = 0; i <= TYPES_MAX; i++) {
        bool is_known;
        const ObjectType *type = type_at(reader, subjects, i, &is_known);
        const Property *tables[TYPE_TABLES_MAX];
        for (size_t k = 0, count = type && is_known ? type_tables(type, tables) : 0; k < count;
             k++) {
            for (const Property *row = tables[k]; row->name; row++) {
                if (!(row->flags & PROPERTY_INTERNAL)) {
                    offer(user, type, row);
                }
            }
        }
    }
}

typedef struct Hint {
    Suggestion suggestion;
    const char *name;
    size_t prefix; // How much of the name is the objects that its key is nested in.
    bool is_dotted;
    char best[96];
    const char *advice;
} Hint;

static void offer_name(Hint *hint, const char *known) {
    char key[sizeof hint->best];
    snprintf(key, sizeof key, "%.*s", (int)(hint->is_dotted ? strlen(known) : strcspn(known, ".")),
             known);
    hint->advice = hint->advice ? hint->advice : phaser_advice(hint->suggestion.wrong, key);
    suggestion_offer(&hint->suggestion, key);
    if (hint->suggestion.best == key) {
        hint->suggestion.best = memcpy(hint->best, key, sizeof key);
    }
}

static void offer_row(void *user, const ObjectType *type, const Property *row) {
    (void)type;
    Hint *hint = user;
    if (strncmp(row->name, hint->name, hint->prefix) == 0) {
        offer_name(hint, row->name + hint->prefix);
    }
}

static bool refuse_unknown(Reader *reader, const Subjects *subjects, const char *name,
                           const Path *path, Use use) {
    if (!reader_may_go_on(reader)) {
        return false;
    }
    size_t length = strlen(name), key_length = path->key ? strlen(path->key) : length;
    Hint hint = {.name = name,
                 .prefix = key_length < length ? length - key_length : 0,
                 .is_dotted = use != USE_MAKE};
    hint.suggestion.wrong = name + hint.prefix;
    for (const char *const *key = subjects->other_keys; !hint.prefix && key && *key; key++) {
        offer_name(&hint, *key);
    }
    subjects_each_row(reader, subjects, offer_row, &hint);
    if (hint.advice) {
        return phaser_refuse(&reader->reading, ERROR_KEY, path, "key", name + hint.prefix,
                             hint.advice);
    }
    return reading_unknown(&reader->reading, ERROR_KEY, path, "key", name + hint.prefix,
                           hint.suggestion.best);
}

static const char *objection_to(const Property *row, Use use) {
    if (use == USE_TEST) {
        return row->kind->show && !row->parts[0] ? NULL : "is not in state, so it cannot be tested";
    }
    if (row->flags & PROPERTY_READ_ONLY) {
        return "can only be read";
    }
    if (use != USE_MAKE && (row->flags & PROPERTY_FIXED)) {
        return "can only be given when the object is made";
    }
    if (use == USE_EXPRESSION && row->kind == &KIND_DATA) {
        return "cannot be bound: write it in a rule's `run`";
    }
    if (use == USE_TWEEN && row->kind->mixing == MIX_NEVER) {
        return "cannot be tweened: it is no number or colour";
    }
    return use == USE_RATE_OR_BIND && row->kind->mixing != MIX_NUMBER ? "is no number" : NULL;
}

typedef struct Attempt {
    const Path *path;
    Use use;
    SelectorReader *read;
    const void *user;
} Attempt;

static bool attempt(Reader *reader, const Attempt *how, const Selector *selector) {
    const Property *row = selector->property;
    const char *objection = objection_to(row, how->use);
    if (objection) {
        return errors_add(reader->reading.errors, ERROR_KEY, how->path, "\"%s\" %s", row->name,
                          objection);
    }
    if (!row->parts[0]) {
        return how->read(reader, selector, how->user);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(row->parts); i++) {
        const ObjectType *type =
            selector->type ? selector->type : reader->reading.document->engine->types[0];
        ok = how->read(reader, &(Selector){selector->type, type_find_property(type, row->parts[i])},
                       how->user);
    }
    return ok;
}

// A value that one type refuses may suit another, so each is first tried without reporting.
static bool attempt_quietly(Reader *reader, const Attempt *how, const Selector *selector) {
    Errors *errors = reader->reading.errors, muted = {0};
    reader->reading.errors = &muted;
    bool ok = attempt(reader, how, selector);
    reader->reading.errors = errors;
    if (muted.count && muted.first.code == ERROR_MEMORY) {
        errors_no_memory(errors);
    }
    errors_free(&muted);
    return ok;
}

bool selection_read(Reader *reader, const Subjects *subjects, const char *name, const Path *path,
                    Use use, SelectorReader *read, const void *user) {
    Selection selection;
    select_rows(reader, subjects, name, &selection);
    Attempt how = {path, use, read, user};
    const Selector *first_known = NULL;
    bool ok = false;
    for (uint32_t i = 0; i < selection.count; i++) {
        const Selector *selector = &selection.selectors[i];
        first_known = !first_known && selection.is_known[i] ? selector : first_known;
        ok |=
            selection.count > 1 && attempt_quietly(reader, &how, selector) && selection.is_known[i];
    }
    if (first_known) {
        return ok || attempt(reader, &how, first_known);
    }
    if (selection.count == 0) {
        return refuse_unknown(reader, subjects, name, path, use);
    }
    Part part = selection.selectors[0].property->part;
    return errors_add(reader->reading.errors, ERROR_KEY, path, "the target has no %s\"%s\"",
                      part == PART_BODY         ? "body, and so no "
                      : part == PART_CONTROLLER ? "controller, and so no "
                                                : "",
                      name);
}
