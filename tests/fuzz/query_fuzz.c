// The input is a decoded query, which is tried on every route, with the sample world.
#include "api/params/range.h"
#include "tests/fuzz/fuzz.h"

enum { ARGUMENTS_MAX = 32 };

static size_t split(char *query, Argument arguments[ARGUMENTS_MAX]) {
    size_t count = 0;
    for (char *value; count < ARGUMENTS_MAX && (value = strsep(&query, "&\n"));) {
        const char *name = strsep(&value, "=");
        arguments[count] = (Argument){name, value};
        count += name[0] != '\0';
    }
    return count;
}

static void try_overrides(const Params *params) {
    static const char TEXT[] =
        "{\"objects\": [{\"id\": \"hero\", \"type\": \"text\", \"body\": {}}]}";
    Errors errors = {0};
    Buffer standalone = {0};
    DocumentDesc desc = {.text = TEXT,
                         .size = sizeof TEXT - 1,
                         .files = files_create(fuzz_files(), &fuzz_engine()->limits),
                         .overrides = params->overrides,
                         .override_count = params->override_count,
                         .standalone = &standalone};
    document_release(document_read(fuzz_engine(), &desc, &errors));
    files_destroy(desc.files);
    buffer_free(&standalone);
    errors_free(&errors);
}

static void answer(const Params *params, World *world) {
    Error err = {0};
    Range range;
    MovieDesc movie;
    Buffer key = {0};
    params_write_key(params, &key);
    buffer_free(&key);
    if (!params_check_targets(params, world, &err) ||
        !range_resolve(params, world_document(world), 0, false, &range, &err)) {
        return;
    }
    insist(range.count < 2 || range_tick(&range, 0) <= range_tick(&range, 1), "ticks do not fall");
    range_item_after(&range, world_tick(world));
    if (format_is_movie(params->format)) {
        range_movie(&range, params, world_document(world), &movie, &err);
    }
    if (params->uses & (USE_FRAME | USE_FRAMES)) {
        ViewDesc view = params_view(params);
        exercise_picture(world, fuzz_renderer(), &view, params_encoding(params), fuzz_halt(), &err);
    } else {
        StateFilter filter = params_filter(params);
        exercise_state(world, &filter, &err);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Argument arguments[ARGUMENTS_MAX];
    size_t count = split(arena_string(&arena, (const char *)data, size), arguments);
    World *world = fuzz_sample_world();
    for (unsigned use = USE_FRAME; use <= USE_LIST; use *= 2) {
        Params params;
        if (params_read(&params, use | USE_DOCUMENT | USE_LINK, arguments, count, NULL,
                        &(Error){0})) {
            if (use & (USE_FRAME | USE_FRAMES | USE_STATE | USE_STATES)) {
                answer(&params, world);
            }
            if (params.override_count) {
                try_overrides(&params);
            }
        }
        params_free(&params);
    }
    world_destroy(world);
    arena_free(&arena);
    return 0;
}
