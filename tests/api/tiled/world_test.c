#include "api/document/read.h"
#include "core/base/memory.h"
#include "tests/api/tiled/maps.h"
#include "tests/support/worlds.h"

#define CELL(path, tile)                                                                   \
    ((Sample){path, "<map width='1' height='1' tilewidth='1' tileheight='1'>" TILES LAYER( \
                        #tile) "</map>"})
#define PATTERN(fields) ((Sample){"w/all.world", "{'patterns': [{" fields "}]}"})
#define BY_NAME "'regexp': '^m(-?\\\\d+)_(\\\\d+)\\\\.tmx$'"

Test(tiled_world, listed_maps_lie_where_they_say_and_later_ones_on_top) {
    expect_letters(SAMPLES({"all.world",
                            "{'type': 'world', 'maps': [{'fileName': 'one/a.tmx', 'x': -2, 'y': 5},"
                            " {'fileName': 'b.tmx', 'y': 6}, {'fileName': 'one/a.tmx', 'y': 6},"
                            " {'fileName': 'b.tmx', 'x': -1, 'y': 6}]}"},
                           CELL("one/a.tmx", 1), CELL("b.tmx", 2), LETTERS, {"one/t.png", "x"}),
                   "x../.bx");
}

Test(tiled_world, a_pattern_places_the_maps_beside_it_by_their_names) {
    expect_letters(SAMPLES(PATTERN(BY_NAME ", 'multiplierX': 2, 'offsetY': 9"),
                           CELL("w/m-1_0.tmx", 1), CELL("m0_1.tmx", 2), CELL("old/m5_5.tmx", 3),
                           CELL("w/m1_1.tmx.bak", 3), LETTERS),
                   "a../..b");
}

Test(tiled_world, a_mistake_names_the_file_the_place_and_the_cause) {
    const struct {
        Sample world;
        const char *message;
    } cases[] = {
        {{"w", "{'type': 'world'}"}, "w: the world has no maps"},
        {{"w", "{'maps': [{'x': 1}]}"}, "/maps/0/fileName: expected text"},
        {{"w", "{'maps': [{'fileName': 'lost.tmx'}]}"}, "w: lost.tmx: no such file"},
        {{"w", "{'maps': [{'fileName': 'bad.tmx'}]}"}, "w: bad.tmx: line 1"},
        {{NULL, "{'assets': {'a': 'data:,{%22type%22:%22world%22}'}}"}, "a Tiled world"},
        {PATTERN(BY_NAME), "its patterns match no file"},
        {PATTERN("'regexp': '(.)'"), "/patterns/0/regexp: expected two groups"},
        {PATTERN("'regexp': '(.'"), "missing closing parenthesis"},
        {PATTERN("'regexp': '^(a|aa?)+(a*)$'"), "match limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refused(SAMPLES(cases[i].world, {"bad.tmx", "<map"},
                               {"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab", ""}),
                       ERROR_FILE, cases[i].message);
    }
}

// Reads the first sample with the others as its parts, and fails the allocation of that number.
// Returns whether it never came.
static bool read_starved(const File *parts, size_t count, long allocation) {
    const Engine *engine = test_engine();
    size_t used = mem_used();
    DocumentDesc desc = {
        .text = parts->bytes->bytes, .size = parts->bytes->size, .name = parts->path};
    desc.files = files_create(&(FilesDesc){.parts = parts, .part_count = count}, &engine->limits);
    Errors errors = {0};
    mem_fail_after(allocation);
    Document *document = document_read(engine, &desc, &errors);
    bool spared = mem_fail_after(-1);
    cr_assert(document || (!spared && errors.first.code == ERROR_MEMORY), "allocation %ld: %s",
              allocation, errors.first.message);
    document_release(document);
    errors_free(&errors);
    files_destroy(desc.files);
    cr_assert_eq(mem_used(), used);
    return spared;
}

Test(tiled_world, each_allocation_may_fail_here_and_in_an_atlas) {
    const Sample jobs[][3] = {
        {PATTERN(BY_NAME), CELL("m0_0.tmx", 1), {"T.png", "a"}},
        {{"d", "{'assets': {'a': 'A'}}"},
         {"a", "{'image': 't.png', 'frames': {'go 0': {'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}}},"
               " 'animations': {'p': ['go 0']}, 'meta': {'frameTags': [{'name': 'go', 'from': 0, "
               "'to': 0}]}}"},
         LETTERS},
    };
    for (size_t job = 0; job < COUNT_OF(jobs); job++) {
        File parts[COUNT_OF(*jobs)];
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i] = (File){jobs[job][i].path, sample_blob(jobs[job][i])};
        }
        for (long allocation = 0; !read_starved(parts, COUNT_OF(parts), allocation);) {
            allocation++;
        }
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            blob_release(parts[i].bytes);
        }
    }
}
