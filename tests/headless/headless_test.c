// A program that links only flipbook_document, as a build for a browser would.
#include "api/document/read.h"
#include "api/plugins/setup.h"
#include "api/run/playhead.h"
#include "core/codec/movie.h"
#include "core/objects/registry.h"
#include "core/render/render.h"

#include <criterion/criterion.h>

// A weak reference pulls nothing from a library, and is NULL unless something else has.
#pragma weak renderer_create
#pragma weak movie_create

Test(headless, a_document_is_read_and_played_with_no_renderer_or_encoder_linked) {
    cr_expect_not(renderer_create || movie_create);

    const char text[] = "{\"tickRate\": 10, \"objects\": [{\"id\": \"ball\", \"type\": \"circle\","
                        " \"radius\": 1, \"rates\": {\"x\": 5}}]}";
    Error err;
    Errors errors = {0};
    Engine *engine = engine_set_up(&(EngineSetup){.limits = &LIMITS_DEFAULT}, &err);
    cr_assert_not_null(engine, "%s", err.message);
    Files *files = files_create(&(FilesDesc){0}, &LIMITS_DEFAULT);
    Playhead playhead = {0};
    DocumentDesc desc = {
        .text = text, .size = strlen(text), .files = files, .world = &playhead.world};
    Document *document = document_read(engine, &desc, &errors);
    cr_assert_not_null(document, "%s", errors.first.message);

    while (playhead_advance(&playhead, 40, NULL, NULL, &err) == PROGRESS_MORE) {
    }
    cr_assert_not_null(playhead.world, "%s", err.message);
    StateWriter *writer = state_writer_create(engine, &(StateFilter){0}, &err);
    Buffer state = {0};
    state_write(writer, playhead.world, &state);
    cr_expect(strstr(buffer_string(&state), "\"x\":20,"), "%s", buffer_string(&state));

    buffer_free(&state);
    state_writer_destroy(writer);
    world_destroy(playhead.world);
    document_release(document);
    files_destroy(files);
    engine_destroy(engine);
}
