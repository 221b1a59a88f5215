// The server's descriptions of itself.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/schema/schema.h"
#include "core/base/system/embedded.h"
#include "core/base/system/version.h"
#include "server/routes/table.h"

#include <ctype.h>
#include <stdio.h>

extern const EmbeddedFile OPENAPI_PARTS[];

static const char SCHEMAS[] = "#/components/schemas/";

static const char *text_of(const Value *map, const char *key) {
    const Value *text = value_get(map, key);
    return text ? text->string : NULL;
}

static void write_members(Buffer *out, const Value *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        json_write_key(out, map->members[i].key);
        json_write_value(out, &map->members[i].value);
    }
}

static void write_choices(Buffer *out, const ParamInfo *info, unsigned uses) {
    buffer_add_string(out, "\"type\":\"string\",\"enum\":[");
    for (const char *const *choice = info->choices; choice && *choice; choice++) {
        json_write_comma(out);
        json_write_string(out, *choice);
    }
    for (int format = 0; info->kind == PARAM_FORMAT && format < FORMAT_COUNT; format++) {
        if (FORMAT_INFO[format].uses & (uses & USE_STEP ? USE_FRAME : uses)) {
            json_write_comma(out);
            json_write_string(out, FORMAT_INFO[format].name);
        }
    }
    buffer_add_char(out, ']');
}

static void write_parameter(Buffer *out, const ParamInfo *info, unsigned uses) {
    json_write_comma(out);
    buffer_printf(out, "{\"in\":\"query\",\"name\":\"%s\",\"description\":",
                  info->kind == PARAM_OVERRIDE ? "overrides" : info->name);
    json_write_string(out, info->help);
    buffer_add_string(out, info->kind == PARAM_NAMES ? ",\"explode\":false,\"schema\":{"
                                                     : ",\"schema\":{");
    if (info->kind == PARAM_NUMBER || info->kind == PARAM_WHOLE) {
        buffer_printf(out, "\"type\":\"%s\",\"minimum\":%.16g,\"maximum\":%.16g",
                      info->kind == PARAM_WHOLE ? "integer" : "number", info->min, info->max);
    } else if (info->kind == PARAM_CHOICE || info->kind == PARAM_FORMAT) {
        write_choices(out, info, uses);
    } else {
        // An object in a query is spread over parameters of its own, which is what `set.*` is.
        buffer_add_string(
            out, info->kind == PARAM_BOOL    ? "\"type\":\"boolean\""
                 : info->kind == PARAM_NAMES ? "\"type\":\"array\",\"items\":{\"type\":\"string\"}"
                 : info->kind == PARAM_TEXT
                     ? "\"type\":\"string\""
                     : "\"type\":\"object\",\"propertyNames\":{\"pattern\":\"^set\\\\.\"}");
    }
    buffer_add_string(out, "}}");
}

static void write_responses(Buffer *out, const Route *route, const Value *about) {
    const char *answer = text_of(about, "answer"), *media = text_of(about, "media");
    buffer_printf(out,
                  ",\"responses\":{\"default\":{\"$ref\":\"#/components/responses/Problem\"},"
                  "\"%s\":{\"description\":\"Done\",\"content\":{",
                  text_of(about, "status"));
    if (answer) {
        buffer_printf(out, "\"application/json\":{\"schema\":{\"$ref\":\"%s%s\"}}", SCHEMAS,
                      answer);
    } else if (media) {
        buffer_printf(out, "\"%s\":{}", media);
    }
    for (int format = 0; route->source && !answer && format < FORMAT_COUNT; format++) {
        if (FORMAT_INFO[format].uses & route->uses) {
            json_write_key(out, FORMAT_INFO[format].media_type);
            buffer_add_string(out, "{}");
        }
    }
    buffer_add_string(out, "}}}");
}

// An output is named for its source and itself, as in "documentFrame".
static void write_id(Buffer *out, const Route *route, const Value *about) {
    const char *output = strrchr(route->path, '/') + 1, *source = route->path + strlen("/v1/");
    if (!route->source) {
        buffer_printf(out, "\"operationId\":\"%s\"", text_of(about, "id"));
    } else if (source == output) {
        buffer_printf(out, "\"operationId\":\"%s\"", output);
    } else {
        buffer_printf(out, "\"operationId\":\"%.*s%c%s\"", (int)strcspn(source, "/") - 1, source,
                      toupper((unsigned char)*output), output + 1);
    }
}

static void write_operation(Buffer *out, const Route *route, const Value *about) {
    json_write_comma(out);
    buffer_add_char(out, '"');
    for (const char *letter = route->method; *letter; letter++) {
        buffer_add_char(out, (char)tolower((unsigned char)*letter));
    }
    buffer_add_string(out, "\":{");
    write_id(out, route, about);
    json_write_key(out, "summary");
    json_write_string(out, text_of(about, "summary"));
    buffer_add_string(out,
                      route->is_public ? ",\"security\":[],\"parameters\":[" : ",\"parameters\":[");
    if (strstr(route->path, "{id}")) {
        buffer_add_string(
            out,
            "{\"in\":\"path\",\"name\":\"id\",\"required\":true,\"schema\":{\"type\":\"string\"}}");
    }
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (info->uses & route->uses) {
            write_parameter(out, info, route->uses);
        }
    }
    buffer_add_char(out, ']');
    if (route->takes_body) {
        buffer_printf(out, ",\"requestBody\":{\"$ref\":\"#/components/requestBodies/%s\"}",
                      route->source ? "Document" : text_of(about, "body"));
    }
    write_responses(out, route, about);
    buffer_add_char(out, '}');
}

static const Value *about_route(const Value *operations, const Route *route) {
    char key[128];
    snprintf(key, sizeof key, "%s %s", route->method, route->path);
    return value_get(operations, route->source ? strrchr(route->path, '/') : key);
}

static bool is_first_of_its_path(const Route *route) {
    for (const Route *each = ROUTES; each->path && each != route; each++) {
        if (strcmp(each->path, route->path) == 0) {
            return false;
        }
    }
    return true;
}

static void write_paths(Buffer *out, const Value *operations) {
    for (const Route *route = ROUTES; route->path; route++) {
        if (!is_first_of_its_path(route) || !about_route(operations, route)) {
            continue;
        }
        json_write_key(out, route->path);
        buffer_add_char(out, '{');
        for (const Route *each = route; each->path; each++) {
            if (strcmp(each->path, route->path) == 0) {
                write_operation(out, each, about_route(operations, each));
            }
        }
        buffer_add_char(out, '}');
    }
}

void openapi_get(Request *request) {
    Arena arena = {0};
    Value parts;
    Error err;
    Buffer out = {0};
    out.failed = !json_parse(OPENAPI_PARTS->bytes, OPENAPI_PARTS->size, &LIMITS_DEFAULT, &arena,
                             &parts, &err);
    if (!out.failed) {
        buffer_printf(&out,
                      "{\"openapi\":\"3.1.0\",\"info\":{\"title\":\"Flipbook\",\"version\":\"%s\"},"
                      "\"security\":[{\"token\":[]},{}],\"paths\":{",
                      version_string());
        write_paths(&out, value_get(&parts, "operations"));
        buffer_add_string(&out, "},\"components\":{");
        write_members(&out, value_get(&parts, "components"));
        buffer_add_string(&out, ",\"schemas\":{");
        write_members(&out, value_get(&parts, "schemas"));
        schema_write_definitions(request->context, SCHEMAS, &out);
        buffer_add_string(&out, "}}}");
    }
    arena_free(&arena);
    reply_json(request, 200, &out);
}

void schema_get(Request *request) {
    Buffer out = {0};
    schema_write(request->context, &out);
    reply_buffer(request, 200, "application/schema+json", &out);
}
