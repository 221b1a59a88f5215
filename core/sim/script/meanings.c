#include "core/sim/script/meanings.h"

#include <stdio.h>

// A PartNumber tells the first row that lies in the part, and how many of the dotted words of that
// row's name are the part's.
enum { DEPTHS = 8, TABLES = 8, ROWS = (1 << PART_BITS) / DEPTHS / TABLES };
_Static_assert((int)TYPE_TABLES_MAX <= TABLES, "a PartNumber has room for each table");

// The keys that are no properties, from MEANS_ID on.
static const char *const SPECIAL[] = {"id", "type", "alive", "group", "parent"};

FullName full_name(const ObjectType *type, PartNumber within, const char *key) {
    const Property *tables[TYPE_TABLES_MAX];
    type_tables(type, tables);
    const char *start =
        within ? tables[within / DEPTHS % TABLES][within / DEPTHS / TABLES].name : "";
    const char *end = start;
    for (int word = 0; word < within % DEPTHS; word++) {
        end = strchr(end, '.') + 1;
    }
    FullName name;
    snprintf(name.text, sizeof name.text, "%.*s%s", (int)(end - start), start, key);
    return name;
}

static bool is_named_within(const Property *row, const char *prefix) {
    return !(row->flags & PROPERTY_INTERNAL) && strncmp(row->name, prefix, strlen(prefix)) == 0;
}

static void find_part(Meaning *meaning, const char *name) {
    const Property *tables[TYPE_TABLES_MAX];
    size_t depth = 1;
    for (const char *at = name; *at; at++) {
        depth += *at == '.';
    }
    for (size_t i = 0, count = type_tables(meaning->type, tables); depth < DEPTHS && i < count;
         i++) {
        for (size_t at = 0; at < ROWS && tables[i][at].name; at++) {
            const Property *row = &tables[i][at];
            if (!(row->flags & PROPERTY_INTERNAL) && property_is_within(row->name, name)) {
                meaning->kind = MEANS_PART;
                meaning->row = row;
                meaning->part = (PartNumber)((at * TABLES + i) * DEPTHS + depth);
                return;
            }
        }
    }
}

Meaning meaning_look_up(const ObjectType *type, PartNumber within, const char *key) {
    Meaning meaning = {key, type, within, .kind = MEANS_NOTHING};
    for (size_t i = 0; !within && i < COUNT_OF(SPECIAL); i++) {
        if (strcmp(key, SPECIAL[i]) == 0) {
            meaning.kind = (uint8_t)(MEANS_ID + i);
            return meaning;
        }
    }
    FullName name = full_name(type, within, key);
    const Property *row = type_find_property(type, name.text);
    if (!row || property_stands_for_group(row)) {
        find_part(&meaning, name.text);
        return meaning;
    }
    meaning.kind = MEANS_ROW;
    meaning.row = row;
    meaning.is_number = !row->parts[0] && (row->kind == &KIND_NUMBER || row->kind == &KIND_WHOLE);
    meaning.is_bare = meaning.is_number && row->kind == &KIND_NUMBER &&
                      (row->part == PART_OBJECT || row->part == PART_BODY) && !row->get &&
                      !row->set && row->min == 0 && row->max == 0 && !row->limit;
    meaning.is_writable = !(row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED));
    return meaning;
}

const Meaning *meaning_recall_further(Meaning *first, const ObjectType *type, PartNumber within,
                                      const char *name) {
    Meaning *place = first;
    while (place->key && !meaning_is_of(place, type, within, name) &&
           place < first + MEANING_PROBES - 1) {
        place++;
    }
    if (!meaning_is_of(place, type, within, name)) {
        *place = meaning_look_up(type, within, name);
    }
    return place;
}

void meaning_suggest(const ObjectType *type, PartNumber within, Suggestion *suggestion) {
    const Property *tables[TYPE_TABLES_MAX];
    FullName prefix = full_name(type, within, "");
    for (size_t i = 0; !within && i < COUNT_OF(SPECIAL); i++) {
        suggestion_offer(suggestion, SPECIAL[i]);
    }
    for (size_t i = 0, count = type_tables(type, tables); i < count; i++) {
        for (const Property *row = tables[i]; row->name; row++) {
            if (is_named_within(row, prefix.text)) {
                suggestion_offer(suggestion, row->name + strlen(prefix.text));
            }
        }
    }
}
