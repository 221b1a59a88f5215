#include "api/files/assets_read.h"
#include "api/json/parse.h"
#include "api/problem/problem.h"
#include "api/tiled/xml.h"
#include "core/base/memory.h"
#include "core/sim/world/scene.h"
#include "tests/api/tiled/maps.h"

// The cells 1, 0, 6, packed in each way.
#define PLAIN "AQAAAAAAAAAGAAAA"
#define ZLIB "eJxjZIAANiAGAAAwAAg="
#define GZIP "H4sIAAAAAAACA2NkgAA2IAYA3NUbxQwAAAA="
#define ZSTD "KLUv/SAMYQAAAQAAAAAAAAAGAAAA"

#define PACKED(compression, data)                                                         \
    "<layer name='ground'><data encoding='base64' compression='" compression "'>\n " data \
    "\n</data></layer>"
#define JSON_MAP(layer)                                                                           \
    ((Sample){"m.tmj",                                                                            \
              "{'width': 3, 'height': '1', 'tilewidth': 1, 'tileheight': 1, 'unknown': {}, "      \
              "'tilesets': [{'firstgid': 1, 'image': 't.png', 'tilewidth': 1, 'tileheight': 1}]," \
              "'layers': [{'type': 'tilelayer', 'name': 'ground', " layer "}]}"})

Test(tiled, every_encoding_gives_the_same_tiles) {
    const Sample maps[] = {
        MAP(3, 1, TILES LAYER("\r\n1, 0,\r\n6\r\n")),
        MAP(3, 1, TILES "<layer><data><tile gid='1'/><tile/><tile gid='6'/></data></layer>"),
        MAP(3, 1, TILES PACKED("", PLAIN)),
        MAP(3, 1, TILES PACKED("zlib", ZLIB)),
        MAP(3, 1, TILES PACKED("gzip", GZIP)),
        MAP(3, 1, TILES PACKED("zstd", ZSTD)),
        JSON_MAP("'data': [1, '0', -2147483642]"),
        JSON_MAP("'encoding': 'base64', 'compression': 'zstd', 'data': '" ZSTD "'"),
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        expect_letters(SAMPLES(maps[i], LETTERS), "a.f");
    }
}

Test(tiled, a_mistake_names_the_file_the_place_and_the_cause) {
    const struct {
        Sample map;
        const char *message;
    } cases[] = {
        {MAP(3, 1, TILES LAYER("1,2")),
         "m.tmx: layer \"ground\": line 2, data: expected 3 tiles, found 2"},
        {JSON_MAP("'data': [1]"), "m.tmj: layer \"ground\": /layers/0/data: expected 3 tiles"},
        {JSON_MAP("'data': [1, 2, 1.5]"), "/layers/0/data/2: expected a whole number"},
        {JSON_MAP("'x': 0"), "expected the tiles"},
        {MAP(3, 1, TILES LAYER("1,x,2")), "cell 2 is \"x\""},
        {MAP(3, 1, TILES LAYER("1,2,7")), "column 2, row 0 holds tile 7, which no tileset has"},
        {MAP(2, 1, TILES PACKED("zlib", ZLIB)), "expected 2 tiles, found more"},
        {MAP(2, 1, TILES PACKED("zstd", ZSTD)), "expected 2 tiles, found more"},
        {MAP(4, 1, TILES PACKED("gzip", GZIP)), "expected 4 tiles, found 3"},
        {MAP(3, 1, TILES PACKED("zlib", "eJxjZGBg")), "they are cut off"},
        {MAP(3, 1, TILES PACKED("zstd", PLAIN)), "the compressed tiles cannot be read"},
        {MAP(3, 1, TILES PACKED("", "%%%%")), "not valid base64"},
        {MAP(3, 1, TILES PACKED("brotli", PLAIN)), "found \"brotli\""},
        {GRID("orientation='oblique'", 1, 1, 1, 1, ""), "line 1, orientation: expected one of"},
        {MAP(1, 1, "<layer name='a' opacity='0,5'/>"), "opacity: expected a number from 0 to 1"},
        {MAP(1, 1, "<group name='a' tintcolor='red'/>"), "tintcolor: expected a colour"},
        {MAP(1, 1, "<tileset firstgid='1' source='../s.tsx'/>"), "../s.tsx: no such file"},
        {MAP(1, 1, TILES TILES), "two tilesets have the firstgid 1"},
        {MAP(1, 1, TILES_WITH("<tile id='0'/><tile id='0'/>")), "tile 0 is described twice"},
        {MAP(1, 1,
             TILES_WITH(
                 "<tile id='0'><animation><frame tileid='6' duration='1'/></animation></tile>")),
         "shows tile 6, which does not exist"},
        {MAP(1, 1, TILES OBJECTS("<object gid='9'/>")), "tile 9, which no tileset has"},
        {MAP(1, 1, OBJECTS("<object><polygon points='0,0 1'/></object>")), "expected points"},
        {MAP(1, 1,
             OBJECTS("<object><properties><property name='n' type='int' "
                     "value='x'/></properties></object>")),
         "property \"n\""},
        {{"m.tmx", "<tileset/>"}, "its root is not \"map\" but \"tileset\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refused(SAMPLES(cases[i].map, LETTERS), ERROR_FILE, cases[i].message);
    }
}

Test(tiled, bad_xml_is_bad_syntax_in_the_document_and_a_bad_file_in_an_asset) {
    const Sample cut = {"m.tmx", "\n<map>\n<layer"};
    cr_expect_eq(expect_refused(SAMPLES(cut), ERROR_SYNTAX, "cut off").line, 3);
    expect_refused(SAMPLES(PLAY("", ""), cut), ERROR_FILE, "m.tmx: line 3, column 1");
    expect_refused(SAMPLES({NULL, "<!DOCTYPE map [<!ENTITY a 'aa'>]><map/>"}), ERROR_SYNTAX,
                   "declares entities");
}

static void expect_name(const char *xml, size_t size, const char *name_or_message) {
    Arena arena = {0};
    Value tree;
    Error err = {0};
    if (xml_parse(xml, size, &LIMITS_DEFAULT, &arena, &tree, &err)) {
        cr_expect_str_eq(value_get(&tree, "n")->string, name_or_message);
    } else {
        cr_expect(strstr(problem_detail(&err).text, name_or_message), "%s", err.message);
    }
    arena_free(&arena);
}

#define EXPECT_NAME(xml, name) expect_name(xml, sizeof(xml) - 1, name)

Test(tiled, xml_is_read_in_the_encodings_that_editors_save) {
    EXPECT_NAME("\xEF\xBB\xBF<?xml version='1.0' encoding='UTF-16'?><map n='é'/>", "é");
    EXPECT_NAME("<?xml version='1.0' encoding='ISO-8859-1'?><map n='\xE9'/>", "é");
    EXPECT_NAME("<?xml version='1.0' encoding='windows-1252'?><map n='\x80'/>", "€");
    EXPECT_NAME("\xFF\xFE<\0m\0 \0n\0=\0'\0\x16\x04'\0/\0>\0", "Ж");
    EXPECT_NAME("<map n='\xE9'/>", "this is not UTF-8");
    EXPECT_NAME("<?xml version='1.0' encoding='Shift_JIS'?><map n='\x82\xA0'/>", "\"Shift_JIS\"");
}

Test(tiled, a_map_over_a_limit_is_refused_before_its_memory_is_taken) {
    world_destroy(samples_world(SAMPLES(MAP(1, 1, "")))); // Starts the engine.
    mem_set_budget(mem_used() + (1 << 20));
    expect_refused(SAMPLES(PLAY("", ""), MAP(100000, 100000, PACKED("zlib", ZLIB))), ERROR_LIMIT,
                   "--max-tiles");
    Limits limits = LIMITS_DEFAULT;
    limits.nesting = 3;
    Error err;
    cr_expect_null(samples_try(SAMPLES(MAP(1, 1, "<a><a><a/></a></a>")), &limits, &err));
    cr_expect(strstr(problem_detail(&err).text, "--max-nesting"), "%s", err.message);
}

Test(tiled, chunks_a_million_cells_apart_take_the_memory_of_two) {
    World *world = samples_world(
        SAMPLES(PLAY("", ", 'camera': {'scrollX': 999998, 'scrollY': -1000000}"), LETTERS,
                GRID("infinite='1'", 0, 0, 1, 1,
                     TILES LAYER(CHUNK(0, 0, "1,2") CHUNK(999999, -1000000, "3,4")))));
    cr_expect_lt(world->document->assets->arena.bytes, 64 << 10);
    cr_expect_str_eq(world_letters(world, NULL), ".cd./....");
    world_destroy(world);
}

#define EXTERNAL_MAP                                                                 \
    ((Sample){"maps/m.tmx",                                                          \
              "<map width='3' height='1' tilewidth='1' tileheight='1'>"              \
              "<tileset firstgid='20' source='..\\my sets\\s.tsj'/>" LAYER("21,0,0") \
                  OBJECTS("<object template='../o.tx' x='1' y='1'/>"                 \
                          "<object template='../o.tx' gid='25' x='2' y='1'/>") "</map>"})
#define EXTERNAL_FILES                                                                           \
    {"my sets/s.tsj", "{'tilewidth': 1, 'tileheight': 1, 'image': 't.png', 'tiles': {'2': {}}, " \
                      "'tileproperties': {'2': {'a': ['b']}, '0': {}}}"},                        \
        {"my sets/t.png", "abc/def"}, {                                                          \
        "o.tx", "<template><tileset firstgid='1' source='my sets/s.tsj'/><object gid='3'>"       \
                "<properties><property name='a'>b</property></properties></object></template>"   \
    }

Test(tiled, tilesets_and_templates_find_their_files_from_their_own_folders) {
    expect_letters(SAMPLES(EXTERNAL_MAP, EXTERNAL_FILES), "bcf");
}

Test(tiled, each_allocation_may_fail) {
    const Sample samples[] = {
        {NULL, "{'assets': {'a': 'maps/m.tmx', 'b': 'm.tmx', 'c': 'atlas'}, 'files': "
               "{'atlas': 'data:,{%22frames%22:[{%22frame%22:{%22x%22:0,%22y%22:0,%22w%22:1,"
               "%22h%22:1}}],%22image%22:%22t.png%22}'}}"},
        EXTERNAL_MAP,
        EXTERNAL_FILES,
        LETTERS,
        GRID("infinite='1'", 3, 1, 1, 1, TILES PACKED("zlib", ZLIB) LAYER(CHUNK(-1, 0, "1,2")))};
    File parts[COUNT_OF(samples)];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        parts[i] = (File){samples[i].path, sample_blob(samples[i])};
    }
    Arena arena = {0};
    Value document;
    const Limits *limits = &LIMITS_DEFAULT;
    cr_assert(json_parse(parts->bytes->bytes, parts->bytes->size, limits, &arena, &document,
                         &(Error){0}));
    size_t used = mem_used();
    bool spared = false;
    for (long count = 0; !spared; count++) {
        Files *files =
            files_create(&(FilesDesc){.parts = parts, .part_count = COUNT_OF(parts)}, limits);
        Errors errors = {0};
        mem_fail_after(count);
        assets_release(assets_read(&document, NULL, files, limits, NULL, &errors));
        spared = mem_fail_after(-1);
        cr_assert_eq(errors.first.code, spared ? ERROR_NONE : ERROR_MEMORY, "allocation %ld: %s",
                     count, errors.first.message);
        errors_free(&errors);
        files_destroy(files);
        cr_assert_eq(mem_used(), used);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        blob_release(parts[i].bytes);
    }
    arena_free(&arena);
}
