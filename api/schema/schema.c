#include "api/schema/schema.h"

#include "api/json/fields.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/schema/tables.h"
#include "core/base/system/embedded.h"

#include <stdio.h>

extern const EmbeddedFile DOCUMENT_SCHEMA[], SCHEMA_MEANINGS[];

static const char DEFINITIONS[] = "#/$defs/";

// Where in the schema the copy has got to.
typedef struct Place {
    const char *base;      // What references to definitions begin with.
    const Value *meanings; // All of meanings.json.
    const char *holder;    // The key, definition, type or command that is being described.
    bool is_test;          // Within an "if", which stays exact.
} Place;

static void write_schema(Buffer *out, const Value *schema, Place place, const char *meaning);

// The member `inner` of the member `key`, or NULL.
static const Value *find_within(const Value *map, const char *key, const char *inner) {
    return value_find(value_find(map, key), inner);
}

// In a key such as "body.mass", the holder is the part before the last dot.
static const char *meaning_of(Place place, const char *key) {
    char holder[64];
    const char *dot = strrchr(key, '.');
    if (dot) {
        const char *start = dot;
        while (start > key && start[-1] != '.') {
            start--;
        }
        snprintf(holder, sizeof holder, "%.*s", (int)(dot - start), start);
        key = dot + 1;
    }
    const Value *meaning = find_within(place.meanings, dot ? holder : place.holder, key);
    meaning = meaning ? meaning : find_within(place.meanings, "*", key);
    return meaning ? meaning->string : NULL;
}

// A key that is not required may be null, which means its default.
static void write_optional(Buffer *out, const Value *schema, Place place, const char *meaning) {
    if (schema->type == VALUE_MAP) {
        json_begin_object(out);
        json_member_list(out, "anyOf");
        write_schema(out, schema, place, meaning);
        json_write_comma(out);
        json_write_value(out, &VALUE_MAP_OF({"type", value_string("null")}));
        json_end_list(out);
        json_end_object(out);
    } else if (meaning && schema->type == VALUE_BOOL && schema->flag) {
        json_write_value(out, &VALUE_MAP_OF({"description", value_string(meaning)}));
    } else {
        json_write_value(out, schema);
    }
}

// An "enum" has no room for descriptions, so its values are listed again with theirs.
static void write_described_values(Buffer *out, const Value *values, Place place) {
    const Value *meanings = value_find(place.meanings, place.holder);
    if (!meanings || meanings->members[0].key[0] != '=') {
        return;
    }
    json_member_list(out, "anyOf");
    for (uint32_t i = 0; i < values->count; i++) {
        char key[64];
        snprintf(key, sizeof key, "=%s", values->items[i].string);
        const Value *meaning = value_find(meanings, key);
        json_item_object(out);
        json_member_string(out, "const", values->items[i].string);
        if (meaning) {
            json_member_string(out, "description", meaning->string);
        }
        json_end_object(out);
    }
    json_end_list(out);
}

static void write_keyword(Buffer *out, const Member *keyword, Place place) {
    const Value *value = &keyword->value;
    if (strcmp(keyword->key, "$ref") == 0) {
        json_member_format(out, "$ref", "%s%s", place.base, value->string + strlen(DEFINITIONS));
        return;
    }
    if (!place.is_test && strcmp(keyword->key, "enum") == 0) {
        write_described_values(out, value, place);
    }
    json_write_key(out, keyword->key);
    if (!place.is_test && strcmp(keyword->key, "additionalProperties") == 0) {
        write_optional(out, value, place, NULL);
    } else if (!place.is_test && strcmp(keyword->key, "properties") == 0) {
        json_begin_object(out);
        VALUE_EACH_MEMBER(member, value) {
            Place inner = place;
            inner.holder = member->key;
            json_write_key(out, member->key);
            write_optional(out, &member->value, inner, meaning_of(place, member->key));
        }
        json_end_object(out);
    } else {
        place.is_test |= strcmp(keyword->key, "if") == 0;
        write_schema(out, value, place, NULL);
    }
}

// Copies a schema, adding what holds everywhere in a document: nulls and free keys. `meaning`,
// which may be NULL, is its description unless it has one.
static void write_schema(Buffer *out, const Value *schema, Place place, const char *meaning) {
    if (schema->type == VALUE_LIST) {
        json_begin_list(out);
        for (uint32_t i = 0; i < schema->count; i++) {
            json_write_comma(out);
            write_schema(out, &schema->items[i], place, NULL);
        }
        json_end_list(out);
    } else if (schema->type == VALUE_MAP) {
        const Value *types = find_within(find_within(schema, "if", "properties"), "type", "enum");
        const Value *verb = find_within(value_find(schema, "properties"), "do", "const");
        place.holder = types ? types->items[0].string : verb ? verb->string : place.holder;
        json_begin_object(out);
        if (meaning && !value_find(schema, "description")) {
            json_member_string(out, "description", meaning);
        }
        for (uint32_t i = 0; i < schema->count; i++) {
            write_keyword(out, &schema->members[i], place);
        }
        if ((value_find(schema, "additionalProperties") ||
             value_find(schema, "unevaluatedProperties")) &&
            !value_find(schema, "patternProperties")) {
            json_member_value(out, "patternProperties",
                              &VALUE_MAP_OF({"^\\$(comment|schema)$", value_bool(true)}));
        }
        json_end_object(out);
    } else {
        json_write_value(out, schema);
    }
}

static void write_members(Buffer *out, const Value *definitions, Place place) {
    for (uint32_t i = 0; i < definitions->count; i++) {
        place.holder = definitions->members[i].key;
        json_write_key(out, place.holder);
        write_schema(out, &definitions->members[i].value, place, NULL);
    }
}

static bool parse_embedded(const EmbeddedFile *file, Arena *arena, Value *value) {
    Error err;
    return json_parse(file->bytes, file->size, &LIMITS_DEFAULT, arena, value, &err);
}

void schema_write_definitions(const Engine *engine, const char *base, Buffer *out) {
    Arena arena = {0};
    Buffer text = {0};
    Value written, generated, meanings;
    Error err;
    schema_write_tables(engine, &text);
    if (!text.failed &&
        json_parse(text.bytes, text.size, &LIMITS_DEFAULT, &arena, &generated, &err) &&
        parse_embedded(DOCUMENT_SCHEMA, &arena, &written) &&
        parse_embedded(SCHEMA_MEANINGS, &arena, &meanings)) {
        Place place = {.base = base, .meanings = &meanings};
        write_members(out, &written, place);
        write_members(out, &generated, place);
    } else {
        out->failed = true;
    }
    buffer_free(&text);
    arena_free(&arena);
}

void schema_write(const Engine *engine, Buffer *out) {
    json_begin_object(out);
    json_member_string(out, "$schema", "https://json-schema.org/draft/2020-12/schema");
    json_member_string(out, "title", "Flipbook document");
    json_member_format(out, "$ref", "%sdocument", DEFINITIONS);
    json_member_object(out, "$defs");
    schema_write_definitions(engine, DEFINITIONS, out);
    json_end_object(out);
    json_end_line(out);
}
