#include "api/document/read.h"
#include "tests/support/expect.h"

static const char DOCUMENT[] = "{\"prefabs\": {\"p\": {\"id\": \"hero\", \"type\": \"circle\", "
                               "\"body\": {\"dragX\": 4}, \"data\": {\"name\": \"a\", \"n\": 1}}},"
                               " \"scenes\": {\"one\": {\"objects\": [{\"prefab\": \"p\", "
                               "\"scaleX\": 3}, {\"id\": \"title\", \"type\": \"text\"},"
                               " {\"id\": \"julia\", \"type\": \"fractal\", \"x0\": 1},"
                               " {\"prefab\": \"p\", \"id\": \"rival\"}]}}}";

static World *read_with(const Override *overrides, size_t count, Buffer *standalone, Error *err) {
    World *world = NULL;
    Errors errors = {0};
    Files *files = files_create(&(FilesDesc){0}, &LIMITS_DEFAULT);
    DocumentDesc desc = {DOCUMENT,
                         sizeof DOCUMENT - 1,
                         .files = files,
                         .overrides = overrides,
                         .override_count = count,
                         .standalone = standalone,
                         .world = &world};
    document_release(document_read(test_engine(), &desc, &errors));
    *err = errors.first;
    errors_free(&errors);
    files_destroy(files);
    return world;
}

Test(overrides, text_is_read_as_the_type_of_the_property_and_is_written_into_the_document) {
    Value seven = value_number(7);
    const Override OVERRIDES[] = {
        {"julia.cRe", "-.8", NULL, OVERRIDE_PROPERTY},
        {"julia.kind", "mandelbrot", NULL, OVERRIDE_PROPERTY},
        {"julia.palette", "[\"red\", 255]", NULL, OVERRIDE_PROPERTY},
        {"title.text", "123", NULL, OVERRIDE_PROPERTY},
        {"title.visible", "false", NULL, OVERRIDE_PROPERTY},
        {"title.color", "#f00", NULL, OVERRIDE_PROPERTY},
        {"hero.body.mass", "2", NULL, OVERRIDE_PROPERTY},
        {"hero.scale", "0.5", NULL, OVERRIDE_PROPERTY},
        {"hero.data.name", "42", NULL, OVERRIDE_PROPERTY},
        {"hero.data.n", "42", NULL, OVERRIDE_PROPERTY},
        {"hero.rates.x", "60", NULL, OVERRIDE_PROPERTY},
        {"camera.zoom", "2", NULL, OVERRIDE_PROPERTY},
        {"hero.y", .value = &seven},
    };
    Buffer standalone = {0};
    Error err;
    World *world = read_with(OVERRIDES, COUNT_OF(OVERRIDES), &standalone, &err);
    cr_assert_not_null(world, "%s", err.message);
    World *again = world_of(buffer_string(&standalone));
    cr_expect_eq(world_hash(again), world_hash(world));
    EXPECT_AT(world, 1, "julia.cRe", "-0.8", "title.text", "'123'", "title.visible", "false",
              "title.color", "'#ff0000'", "hero.body.mass", "2", "hero.body.dragX", "4",
              "hero.scaleX", "0.5", "hero.data", "{'name':'42','n':42}", "hero.x", "1", "hero.y",
              "7", "/camera.zoom", "2", "rival.y", "0", "rival.body.mass", "1");
    buffer_free(&standalone);
    world_destroy(again);
    world_destroy(world);
}

Test(overrides, a_wrong_one_is_named) {
    const char *const CASES[][4] = {
        {"nobody.x", "1", "", "\"nobody\""},
        {"hero", "1", "", "an id and a property"},
        {"hero.type", "text", "", "an id and a property"},
        {"title.x", "wide", "/scenes/one/objects/1/x", "\"wide\""},
        {"title.txet", "a", "/scenes/one/objects/1/txet", "\"text\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Error err;
        cr_assert_null(read_with(&(Override){CASES[i][0], .text = CASES[i][1]}, 1, NULL, &err));
        expect_error(err, CASES[i][2], CASES[i][3]);
    }
}
