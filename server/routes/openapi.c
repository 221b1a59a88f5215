// The server's descriptions of itself.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/schema/lua_definitions.h"
#include "api/schema/schema.h"
#include "core/base/system/embedded.h"
#include "core/base/system/version.h"
#include "server/routes/table.h"

#include <ctype.h>
#include <stdio.h>

extern const EmbeddedFile OPENAPI_PARTS[];

static const char SCHEMAS[] = "#/components/schemas/";
static const Value ANYTHING = {.type = VALUE_MAP};

static void write_members(Buffer *out, const Value *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        json_member_value(out, map->members[i].key, &map->members[i].value);
    }
}

static void write_choices(Buffer *out, const ParamInfo *info, unsigned uses) {
    json_member_list(out, "enum");
    for (const char *const *choice = info->choices; choice && *choice; choice++) {
        json_item_string(out, *choice);
    }
    for (int format = 0; info->kind == PARAM_FORMAT && format < FORMAT_COUNT; format++) {
        if (FORMAT_INFO[format].uses & (uses & USE_STEP ? USE_FRAME : uses)) {
            json_item_string(out, FORMAT_INFO[format].name);
        }
    }
    json_end_list(out);
}

// Writes the member `key` as an object whose one member is a text.
static void write_pair(Buffer *out, const char *key, const char *name, const char *head,
                       const char *tail) {
    json_member_object(out, key);
    json_member_format(out, name, "%s%s", head, tail);
    json_end_object(out);
}

static void write_parameter(Buffer *out, const ParamInfo *info, unsigned uses) {
    // An object in a query is spread over parameters of its own, which is what `set.*` is.
    static const char *const TYPES[] = {
        [PARAM_NUMBER] = "number", [PARAM_WHOLE] = "integer",   [PARAM_BOOL] = "boolean",
        [PARAM_CHOICE] = "string", [PARAM_FORMAT] = "string",   [PARAM_TEXT] = "string",
        [PARAM_NAMES] = "array",   [PARAM_OVERRIDE] = "object",
    };
    static const struct {
        const char *name, *pattern;
    } SPREAD[] = {
        [OVERRIDE_PROPERTY] = {"overrides", "^set\\."},
        [OVERRIDE_DATA] = {"data", "^data\\."},
        [OVERRIDE_ASSET] = {"assets", "^assets\\."},
    };
    bool is_spread = param_is_prefix(info);
    json_item_object(out);
    json_member_string(out, "in", "query");
    json_member_string(out, "name", is_spread ? SPREAD[info->override].name : info->name);
    json_member_string(out, "description", info->help);
    if (info->kind == PARAM_NAMES) {
        json_member_bool(out, "explode", false);
    }
    json_member_object(out, "schema");
    json_member_string(out, "type",
                       TYPES[info->override == OVERRIDE_SEED ? PARAM_TEXT : info->kind]);
    if (info->kind == PARAM_NUMBER || info->kind == PARAM_WHOLE) {
        json_member_number(out, "minimum", info->min);
        json_member_number(out, "maximum", info->max);
    } else if (info->kind == PARAM_CHOICE || info->kind == PARAM_FORMAT) {
        write_choices(out, info, uses);
    } else if (info->kind == PARAM_NAMES) {
        write_pair(out, "items", "type", "string", "");
    } else if (is_spread) {
        write_pair(out, "propertyNames", "pattern", SPREAD[info->override].pattern, "");
    }
    json_end_objects(out, 2);
}

static void write_responses(Buffer *out, const Route *route, const Value *about) {
    const char *answer = value_get_text(about, "answer"), *media = value_get_text(about, "media");
    json_member_object(out, "responses");
    write_pair(out, "default", "$ref", "#/components/responses/", "Problem");
    json_member_object(out, value_get_text(about, "status"));
    json_member_string(out, "description", "Done");
    json_member_object(out, "content");
    if (answer) {
        json_member_object(out, "application/json");
        write_pair(out, "schema", "$ref", SCHEMAS, answer);
        json_end_object(out);
    } else if (media) {
        json_member_value(out, media, &ANYTHING);
    }
    for (int format = 0; route->source && !answer && format < FORMAT_COUNT; format++) {
        if (FORMAT_INFO[format].uses & route->uses) {
            json_member_value(out, FORMAT_INFO[format].media_type, &ANYTHING);
        }
    }
    json_end_objects(out, 3);
}

static bool takes_values(const Route *route) {
    return route->source && route->takes_body && strstr(route->path, "{id}");
}

// An output is named for its source and itself, as in "documentFrame".
static void write_id(Buffer *out, const Route *route, const Value *about) {
    const char *output = strrchr(route->path, '/') + 1, *source = route->path + strlen("/v1/");
    if (!route->source || source == output) {
        json_member_string(out, "operationId",
                           route->source ? output : value_get_text(about, "id"));
    } else {
        json_member_format(out, "operationId", "%.*s%c%s%s", (int)strcspn(source, "/") - 1, source,
                           toupper((unsigned char)*output), output + 1,
                           takes_values(route) ? "WithValues" : "");
    }
}

static void write_operation(Buffer *out, const Route *route, const Value *about) {
    char method[16] = "";
    for (size_t i = 0; route->method[i] && i + 1 < sizeof method; i++) {
        method[i] = (char)tolower((unsigned char)route->method[i]);
    }
    json_member_object(out, method);
    write_id(out, route, about);
    json_member_string(out, "summary", value_get_text(about, "summary"));
    if (route->is_public) {
        json_member_value(out, "security", &(Value){.type = VALUE_LIST});
    }
    json_member_list(out, "parameters");
    if (strstr(route->path, "{id}")) {
        json_item_object(out);
        json_member_string(out, "in", "path");
        json_member_string(out, "name", "id");
        json_member_bool(out, "required", true);
        write_pair(out, "schema", "type", "string", "");
        json_end_object(out);
    }
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (info->uses & route->uses) {
            write_parameter(out, info, route->uses);
        }
    }
    json_end_list(out);
    if (route->takes_body) {
        write_pair(out, "requestBody", "$ref", "#/components/requestBodies/",
                   takes_values(route) ? "Values"
                   : route->source     ? "Document"
                                       : value_get_text(about, "body"));
    }
    write_responses(out, route, about);
    json_end_object(out);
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
        json_member_object(out, route->path);
        for (const Route *each = route; each->path; each++) {
            if (strcmp(each->path, route->path) == 0) {
                write_operation(out, each, about_route(operations, each));
            }
        }
        json_end_object(out);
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
        json_begin_object(&out);
        json_member_string(&out, "openapi", "3.1.0");
        json_member_object(&out, "info");
        json_member_string(&out, "title", "Flipbook");
        json_member_string(&out, "version", version_string());
        json_end_object(&out);
        json_member_value(&out, "security", value_get(&parts, "security"));
        json_member_object(&out, "paths");
        write_paths(&out, value_get(&parts, "operations"));
        json_end_object(&out);
        json_member_object(&out, "components");
        write_members(&out, value_get(&parts, "components"));
        json_member_object(&out, "schemas");
        write_members(&out, value_get(&parts, "schemas"));
        schema_write_definitions(request->context, SCHEMAS, &out);
        json_end_objects(&out, 3);
    }
    arena_free(&arena);
    reply_json(request, 200, &out);
}

void schema_get(Request *request) {
    Buffer out = {0};
    schema_write(request->context, &out);
    reply_buffer(request, 200, "application/schema+json", &out);
}

void lua_definitions_get(Request *request) {
    Buffer out = {0};
    lua_definitions_write(request->context, &out);
    reply_buffer(request, 200, "text/plain; charset=utf-8", &out);
}
