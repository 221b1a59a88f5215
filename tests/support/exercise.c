#include "tests/support/exercise.h"

#include "api/document/commands/live.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/sim/step.h"
#include "core/sim/world/snapshot.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

void insist(bool is_kept, const char *promise) {
    if (!is_kept) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

void exercise_read_file(const char *path, Buffer *out) {
    FILE *file = fopen(path, "rb");
    insist(file, path);
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        buffer_add(out, chunk, size);
    }
    insist(!ferror(file) && !fclose(file), path);
}

static bool conclude(bool ok, Errors *errors, Error *err) {
    insist(ok == (errors->count == 0), "there are errors exactly when something fails");
    if (!ok) {
        *err = errors->first;
    }
    errors_free(errors);
    return ok;
}

World *exercise_read(const Engine *engine, const void *text, size_t size, const FilesDesc *parts,
                     const Halt *halt, Error *err) {
    Files *files = files_create(parts ? parts : &(FilesDesc){0}, &engine->limits);
    if (!files) {
        error_no_memory(err);
        return NULL;
    }
    World *world = NULL;
    Errors errors = {0};
    DocumentDesc desc = {.text = text, .size = size, .files = files, .halt = halt, .world = &world};
    Document *document = document_read(engine, &desc, &errors);
    conclude(document, &errors, err);
    document_release(document);
    files_destroy(files);
    return world;
}

typedef struct Waiter {
    sem_t done;
    Error *err;
    bool ok;
} Waiter;

static void on_rendered(void *user, Picture *picture, const Error *err) {
    Waiter *waiter = user;
    waiter->ok = !err;
    if (err) {
        *waiter->err = *err;
    } else {
        rope_free(&picture->bytes);
    }
    sem_post(&waiter->done);
}

bool exercise_picture(World *world, Renderer *renderer, const ViewDesc *view, Encoding encoding,
                      const Halt *halt, Error *err) {
    DrawList *list = draw_list_create();
    Waiter waiter = {.err = err};
    if (!list) {
        return error_no_memory(err);
    }
    if (world_draw(world, view, list, err)) {
        sem_init(&waiter.done, 0, 0);
        render_start(renderer, &(RenderDesc){.list = list,
                                             .encoding = encoding,
                                             .halt = halt,
                                             .done = on_rendered,
                                             .user = &waiter});
        while (sem_wait(&waiter.done) != 0) {
            // A signal came first.
        }
        sem_destroy(&waiter.done);
    }
    draw_list_destroy(list);
    return waiter.ok;
}

bool exercise_state(World *world, const StateFilter *filter, Error *err) {
    StateWriter *writer = state_writer_create(world_document(world)->engine, filter, err);
    if (!writer) {
        return false;
    }
    Buffer out = {0};
    Arena arena = {0};
    Value tree;
    state_write(writer, world, &out);
    bool ok = out.failed ? error_no_memory(err)
                         : json_parse(out.bytes, out.size, &LIMITS_DEFAULT, &arena, &tree, err);
    insist(ok || err->code == ERROR_MEMORY || err->code == ERROR_LIMIT, "a state is JSON");
    arena_free(&arena);
    buffer_free(&out);
    state_writer_destroy(writer);
    return ok;
}

// Prints both snapshots if the hashes differ, for a diff to show where.
static void insist_same(const World *world, const World *twin, const char *promise) {
    bool is_same = world_hash(world) == world_hash(twin);
    for (int i = 0; i < 2 && !is_same; i++) {
        Arena arena = {0};
        Buffer text = {0};
        Value snapshot = {0};
        world_save(i ? twin : world, &arena, &snapshot, &(Error){0});
        json_write_value(&text, &snapshot);
        (void)fprintf(stderr, "%s\n", buffer_string(&text));
        buffer_free(&text);
        arena_free(&arena);
    }
    insist(is_same, promise);
}

static World *restored(const World *world, Error *err) {
    Arena arena = {0};
    Value snapshot;
    World *twin = world_save(world, &arena, &snapshot, err)
                      ? world_load(world_document(world), &snapshot, err)
                      : NULL;
    insist(twin || err->code == ERROR_MEMORY, twin ? "" : err->message);
    arena_free(&arena);
    return twin;
}

bool exercise_twins(World *world, const Halt *halt, Error *err) {
    World *copy = world_copy(world, err), *loaded = copy ? restored(world, err) : NULL;
    bool ok = loaded;
    for (int i = 0; ok && i < 2; i++) {
        insist_same(world, copy, "a copy has the same hash");
        insist_same(world, loaded, "a restored snapshot has the same hash");
        ok = i || (world_step(world, halt, err) && world_step(copy, halt, err) &&
                   world_step(loaded, halt, err));
    }
    world_destroy(copy);
    world_destroy(loaded);
    return ok;
}

bool exercise_commands(World *world, const Value *commands, const Halt *halt, Error *err) {
    Errors errors = {0};
    uint64_t hash = world_hash(world);
    bool ok = live_check(world, commands, NULL, NULL, &errors);
    insist(world_hash(world) == hash, "checking commands changes nothing");
    for (uint32_t i = 0; ok && i < commands->count; i++) {
        const Value *command = &commands->items[i];
        bool is_scheduled = live_tick(world_document(world), command) >= 0;
        ok = live_run(world, command, PATH_INDEX(NULL, i), is_scheduled, halt, &errors);
    }
    return conclude(ok, &errors, err);
}
