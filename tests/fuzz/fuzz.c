#include "tests/fuzz/fuzz.h"

#include "core/base/memory.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"

enum { WORK_MS = 300, SAMPLE_TICK = 40 };

const Engine *fuzz_engine(void) {
    static Engine *engine;
    if (!engine) {
        Limits limits = LIMITS_DEFAULT;
        limits.image_pixels = 1 << 20;
        limits.decoded_bytes = 16 << 20;
        limits.objects = limits.tweens = limits.particles = 500;
        limits.tiles = 1 << 16;
        limits.iterations = 500;
        limits.pairs = limits.rule_commands = 5000;
        mem_set_budget(256 << 20);
        engine = engine_create(&limits, &(Error){0});
        insist(engine, "the engine starts");
    }
    return engine;
}

Renderer *fuzz_renderer(void) {
    static Renderer *renderer;
    if (!renderer) {
        Pool *pool = pool_create(1, &(Error){0});
        renderer = pool ? renderer_create(pool, 1 << 20) : NULL;
        insist(renderer, "the renderer starts");
    }
    return renderer;
}

const FilesDesc *fuzz_files(void) {
    static const FilesDesc FILES = {.folder = PROJECT_DIR "/examples"};
    return &FILES;
}

const Halt *fuzz_halt(void) {
    static Halt halt;
    halt_allow_ms(&halt, WORK_MS);
    return &halt;
}

World *fuzz_sample_world(void) {
    static World *sample;
    Error err = {0};
    if (!sample) {
        Buffer text = {0};
        exercise_read_file(PROJECT_DIR "/tests/fuzz/corpus/document/everything.json", &text);
        sample = exercise_read(fuzz_engine(), text.bytes, text.size, fuzz_files(), NULL, &err);
        insist(sample && world_seek(sample, SAMPLE_TICK, NULL, &err), err.message);
        buffer_free(&text);
    }
    World *world = world_copy(sample, &err);
    insist(world, err.message);
    return world;
}

static bool look_at(World *world, bool debug, const Halt *halt, Error *err) {
    return exercise_picture(world, fuzz_renderer(), &(ViewDesc){.debug = debug}, (Encoding){0},
                            halt, err) &&
           exercise_state(world, &(StateFilter){0}, err);
}

void fuzz_play(World *world) {
    if (!world) {
        return;
    }
    Error err = {0};
    const Halt *halt = fuzz_halt();
    bool ok = exercise_twins(world, halt, &err) && look_at(world, false, halt, &err) &&
              world_seek(world, world_tick(world) + SAMPLE_TICK, halt, &err) &&
              exercise_twins(world, halt, &err) && look_at(world, true, halt, &err);
    insist(ok || (err.code != ERROR_NONE && err.code != ERROR_INTERNAL && err.message[0]),
           "a failure says why");
    world_destroy(world);
}

void fuzz_list_nodes(Value *tree, Nodes *nodes) {
    insist(ARRAY_PUSH(nodes, tree), "there is memory for the list");
    for (uint32_t i = 0; tree->type >= VALUE_LIST && i < tree->count; i++) {
        fuzz_list_nodes(tree->type == VALUE_LIST ? &tree->items[i] : &tree->members[i].value,
                        nodes);
    }
}

void fuzz_play_with_input(const char *document, const uint8_t *data, size_t size) {
    File input = {"input", blob_copy(data, size)};
    insist(input.bytes, "there is room for the input");
    FilesDesc files = *fuzz_files();
    files.parts = &input;
    files.part_count = 1;
    fuzz_play(
        exercise_read(fuzz_engine(), document, strlen(document), &files, fuzz_halt(), &(Error){0}));
    blob_release(input.bytes);
}
