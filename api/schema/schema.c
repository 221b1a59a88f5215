#include "api/schema/schema.h"

#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/schema/tables.h"
#include "core/base/system/embedded.h"

extern const EmbeddedFile DOCUMENT_SCHEMA[];

static const char DEFINITIONS[] = "#/$defs/";

static void write_schema(Buffer *out, const Value *schema, const char *base, bool is_test);

// A key that is not required may be null, which means its default.
static void write_optional(Buffer *out, const Value *schema, const char *base) {
    if (schema->type != VALUE_MAP) {
        write_schema(out, schema, base, false);
        return;
    }
    json_begin_object(out);
    json_member_list(out, "anyOf");
    write_schema(out, schema, base, false);
    json_item_object(out);
    json_member_string(out, "type", "null");
    json_end_object(out);
    json_end_list(out);
    json_end_object(out);
}

static void write_keyword(Buffer *out, const Member *keyword, const char *base, bool is_test) {
    const Value *value = &keyword->value;
    if (strcmp(keyword->key, "$ref") == 0) {
        json_member_format(out, "$ref", "%s%s", base, value->string + strlen(DEFINITIONS));
        return;
    }
    json_write_key(out, keyword->key);
    if (!is_test && strcmp(keyword->key, "additionalProperties") == 0) {
        write_optional(out, value, base);
    } else if (!is_test && strcmp(keyword->key, "properties") == 0) {
        json_begin_object(out);
        for (uint32_t i = 0; i < value->count; i++) {
            json_write_key(out, value->members[i].key);
            write_optional(out, &value->members[i].value, base);
        }
        json_end_object(out);
    } else {
        write_schema(out, value, base, is_test || strcmp(keyword->key, "if") == 0);
    }
}

// Copies a schema, adding what holds everywhere in a document: nulls and free keys. The test of an
// "if" stays exact.
static void write_schema(Buffer *out, const Value *schema, const char *base, bool is_test) {
    if (schema->type == VALUE_LIST) {
        json_begin_list(out);
        for (uint32_t i = 0; i < schema->count; i++) {
            json_write_comma(out);
            write_schema(out, &schema->items[i], base, is_test);
        }
        json_end_list(out);
    } else if (schema->type == VALUE_MAP) {
        json_begin_object(out);
        for (uint32_t i = 0; i < schema->count; i++) {
            write_keyword(out, &schema->members[i], base, is_test);
        }
        if ((value_find(schema, "additionalProperties") ||
             value_find(schema, "unevaluatedProperties")) &&
            !value_find(schema, "patternProperties")) {
            json_member_object(out, "patternProperties");
            json_member_bool(out, "^\\$(comment|schema)$", true);
            json_end_object(out);
        }
        json_end_object(out);
    } else {
        json_write_value(out, schema);
    }
}

static void write_members(Buffer *out, const Value *definitions, const char *base) {
    for (uint32_t i = 0; i < definitions->count; i++) {
        json_write_key(out, definitions->members[i].key);
        write_schema(out, &definitions->members[i].value, base, false);
    }
}

void schema_write_definitions(const Engine *engine, const char *base, Buffer *out) {
    Arena arena = {0};
    Buffer text = {0};
    Value written, generated;
    Error err;
    schema_write_tables(engine, &text);
    if (!text.failed &&
        json_parse(text.bytes, text.size, &LIMITS_DEFAULT, &arena, &generated, &err) &&
        json_parse(DOCUMENT_SCHEMA->bytes, DOCUMENT_SCHEMA->size, &LIMITS_DEFAULT, &arena, &written,
                   &err)) {
        write_members(out, &written, base);
        write_members(out, &generated, base);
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
