#include "core/objects/tilemap/tilemap.h"

static bool wrap_inline_map(Level *level, const InlineMap *given, const Sheet *sheet) {
    Size cell = sheet_frame(sheet, 0).size;
    if (cell.width < 1 || cell.height < 1) {
        return false;
    }
    int width = (int)given->width, height = (int)given->height;
    Rect reach = {0, -cell.height, cell.width, cell.height};
    level->wrapper.set = (TileSet){.sheet = sheet, .fills_cell = true};
    level->wrapper.range = (TileRange){1, &level->wrapper.set};
    level->wrapper.chunk = (TileChunk){.cells = (const TileCell *)(given + 1)};
    level->wrapper.layer = (MapLayer){
        .name = "",
        .visible = true,
        .opacity = 1,
        .tint = COLOR_WHITE,
        .parallax = {1, 1},
        .grid = {width, height, &level->wrapper.chunk, given->has_tiles ? 1 : 0},
        .reach = reach,
    };
    level->wrapper.map = (TileMap){
        .tile_width = (int)cell.width,
        .tile_height = (int)cell.height,
        .extent = {0, 0, width, height},
        .filter = sheet->filter,
        .ranges = &level->wrapper.range,
        .range_count = 1,
        .reach = reach,
        .layers = &level->wrapper.layer,
        .layer_count = 1,
    };
    level->map = &level->wrapper.map;
    if (given->has_collision) {
        level->collision = (const uint8_t *)given + inline_map_size(given) - (size_t)width * height;
    }
    return true;
}

bool level_open(Self self, Level *level) {
    const Document *document = self.scene->world->document;
    const Tilemap *own = self_own(self);
    const Asset *asset = document_named(document, own->map)->asset;
    level->map = asset ? asset->map : NULL;
    level->own = own;
    level->document = document;
    level->atoms = &self.scene->world->atoms;
    level->edits = &self.object->items;
    level->is_inline = !asset;
    level->collision = NULL;
    if (asset) {
        return level->map != NULL;
    }
    size_t size = 0;
    const InlineMap *given = atoms_bytes(level->atoms, own->map, &size);
    const Asset *texture = document_named(document, own->texture)->asset;
    return size >= sizeof *given && given->width <= CELL_FARTHEST &&
           given->height <= CELL_FARTHEST && size == inline_map_size(given) && texture &&
           texture->sheet && wrap_inline_map(level, given, texture->sheet);
}

bool layer_is_named(const MapLayer *layer, const char *name) {
    while (layer && strcmp(layer->name, name) != 0) {
        layer = layer->group;
    }
    return layer != NULL;
}

bool level_has_layer(const Level *level, const MapLayer *layer) {
    Atom names = level->own->layers;
    while (names && layer && !names_include(level->atoms, names, layer->name)) {
        layer = layer->group;
    }
    return layer != NULL;
}

TileCell level_cell(const Level *level, uint32_t layer, int column, int row) {
    const Edit *edit = level->edits->count ? edits_find(level->edits, column, row, layer) : NULL;
    return edit ? edit->value : tile_grid_at(&level->map->layers[layer].grid, column, row);
}
