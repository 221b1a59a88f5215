#include "tests/support/worlds.h"

#include "api/document/commands/live.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/state/state.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

static Arena kept; // Each test is a process of its own.

const Engine *test_engine(void) {
    static Engine *engine;
    Error err;
    if (!engine) {
        cr_assert_not_null(engine = engine_create(&LIMITS_DEFAULT, &err), "%s", err.message);
    }
    return engine;
}

static char *with_quotes(const char *text, char from, char to) {
    char *copy = arena_string(&kept, text, strlen(text));
    for (char *quote = copy; (quote = strchr(quote, from));) {
        *quote = to;
    }
    return copy;
}

static World *read_world(const Engine *engine, const char *text, size_t size, Error *err) {
    World *world = NULL;
    Errors errors = {0};
    Files *files =
        files_create(&(FilesDesc){.folder = PROJECT_DIR "/examples", .folder_is_trusted = true},
                     &engine->limits);
    DocumentDesc desc = {.text = text, .size = size, .files = files, .world = &world};
    document_release(document_read(engine, &desc, &errors));
    *err = errors.first;
    errors_free(&errors);
    files_destroy(files);
    return world;
}

static World *sound_world(const char *text, size_t size) {
    Error err;
    World *world = read_world(test_engine(), text, size, &err);
    cr_assert_not_null(world, "%s: %s", err.pointer, err.message);
    return world;
}

World *world_of(const char *json) {
    return sound_world(with_quotes(json, '\'', '"'), strlen(json));
}

World *world_of_example(const char *name) {
    enum { SIZE_MAX_OF_EXAMPLE = 1 << 20 };
    char path[512], *text = arena_alloc(&kept, SIZE_MAX_OF_EXAMPLE, 1);
    snprintf(path, sizeof path, PROJECT_DIR "/examples/%s", name);
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    size_t size = fread(text, 1, SIZE_MAX_OF_EXAMPLE, file);
    fclose(file);
    return sound_world(text, size);
}

void step_to(World *world, int64_t tick) {
    Error err;
    cr_assert(world_seek(world, tick, NULL, &err), "%s: %s", err.pointer, err.message);
}

static Value parsed(const char *text, size_t size) {
    Value value;
    Error err;
    cr_assert(json_parse(text, size, &LIMITS_DEFAULT, &kept, &value, &err), "%s in %s", err.message,
              text);
    return value;
}

static bool try_commands(World *world, const char *json, Error *err) {
    Value commands = parsed(with_quotes(json, '\'', '"'), strlen(json));
    Errors errors = {0};
    bool ok = live_check(world, &commands, NULL, NULL, &errors);
    for (uint32_t i = 0; ok && i < commands.count; i++) {
        ok = live_run(world, &commands.items[i], PATH_INDEX(NULL, i), false, NULL, &errors);
    }
    *err = errors.first;
    errors_free(&errors);
    return ok;
}

void run_commands(World *world, const char *json) {
    Error err;
    cr_assert(try_commands(world, json, &err), "%s: %s", err.pointer, err.message);
}

Error refusal_of_commands(World *world, const char *json) {
    Error err;
    cr_assert_not(try_commands(world, json, &err), "accepted: %s", json);
    return err;
}

const Value *state_at(World *world, const char *path) {
    Error err;
    Buffer text = {0};
    StateWriter *writer = state_writer_create(world->document->engine, &(StateFilter){0}, &err);
    state_write(writer, world, &text);
    Value state = parsed(buffer_string(&text), text.size);
    buffer_free(&text);
    state_writer_destroy(writer);

    const Value *at = arena_copy(&kept, &state, sizeof state);
    at = *path == '/' ? at : value_find(at, "objects");
    char *rest = arena_string(&kept, path, strlen(path)) + (*path == '/');
    for (const char *key; at && (key = strsep(&rest, ".")) && *key;) {
        size_t index = strtoul(key, NULL, 10);
        at = at->type != VALUE_LIST ? value_find(at, key)
             : index < at->count    ? &at->items[index]
                                    : NULL;
    }
    return at;
}

double number_at(World *world, const char *path) {
    const Value *value = state_at(world, path);
    cr_assert(value_is(value, VALUE_NUMBER), "%s is %s", path, value_show(value).text);
    return value->number;
}

const char *json_at(World *world, const char *path) {
    const Value *value = state_at(world, path);
    if (!value) {
        return "absent";
    }
    Buffer text = {0};
    json_write_value(&text, value);
    const char *copy = with_quotes(buffer_string(&text), '"', '\'');
    buffer_free(&text);
    return copy;
}

static Error refusal_by(const Engine *engine, const char *json, int64_t tick) {
    Error err;
    World *world = read_world(engine, with_quotes(json, '\'', '"'), strlen(json), &err);
    cr_assert(!world || !world_seek(world, tick, NULL, &err), "accepted: %s", json);
    world_destroy(world);
    return err;
}

Error refusal(const char *json, int64_t tick) {
    return refusal_by(test_engine(), json, tick);
}

Error refusal_within(const Limits *limits, const char *json, int64_t tick) {
    Error err;
    Engine *engine = engine_create(limits, &err);
    err = refusal_by(engine, json, tick);
    engine_destroy(engine);
    return err;
}
