// The input is a Tiled file: as the document, which may be a world, as a map that is played, and as
// a map's tileset and template.
#include "tests/fuzz/fuzz.h"

static const char PLAYED[] =
    "{\"width\": 64, \"height\": 64, \"assets\": {\"m\": \"input\"}, \"camera\": {\"zoom\": 0.7},"
    " \"prefabs\": {\"box\": {\"type\": \"rectangle\", \"body\": {\"velocityY\": 900}}},"
    " \"objects\": [{\"id\": \"m\", \"type\": \"tilemap\", \"map\": \"m\","
    "  \"solid\": {\"property\": \"solid\"}, \"spawn\": {\"coin\": \"box\"}}],"
    " \"timeline\": [{\"tick\": 2, \"do\": \"setTile\", \"target\": \"m\", \"column\": 1,"
    "  \"row\": 1, \"tile\": 1}]}";

static const char WITH_TILESET[] =
    "<map width='2' height='1' tilewidth='16' tileheight='16'><tileset firstgid='1' "
    "source='input'/><layer><data encoding='csv'>1,536870913</data></layer></map>";

static const char WITH_TEMPLATE[] =
    "<map width='2' height='2' tilewidth='16' tileheight='16'>"
    "<objectgroup><object template='input' x='8' y='24'/></objectgroup></map>";

static const char SMALL_MAP[] = "<map width='2' height='1' tilewidth='16' tileheight='16'/>";

// With a map beside it, for a world's patterns to find.
static void play_as_document(const uint8_t *data, size_t size) {
    File map = {"map-1-2.tmx", blob_create(sizeof SMALL_MAP - 1)};
    insist(map.bytes, "there is room for a small map");
    memcpy(map.bytes->bytes, SMALL_MAP, map.bytes->size);
    FilesDesc files = *fuzz_files();
    files.parts = &map;
    files.part_count = 1;
    fuzz_play(exercise_read(fuzz_engine(), data, size, &files, fuzz_halt(), &(Error){0}));
    blob_release(map.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    play_as_document(data, size);
    fuzz_play_with_input(PLAYED, data, size);
    fuzz_play_with_input(WITH_TILESET, data, size);
    fuzz_play_with_input(WITH_TEMPLATE, data, size);
    return 0;
}
