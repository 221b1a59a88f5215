// A tile layer's cells. Those of an infinite map are kept in aligned blocks, and only where there
// are tiles, whatever the chunks in the file look like.
#include "api/tiled/encodings.h"
#include "api/tiled/reader.h"

#include <stdlib.h>

enum { BLOCK = 16, KNOWN_TILES = 256 };

typedef struct Block {
    int column, row;
    TileCell *cells;
} Block;

typedef struct CellReader {
    MapReader *reader;
    MapLayer *layer;
    CellEncoding encoding;
    int column, row;             // By which the layer is moved.
    TileCell known[KNOWN_TILES]; // Ids that have been found to exist.
    ARRAY(TileCell) scratch;
    Atoms places; // Atom n is the column and row of block n - 1.
    ARRAY(Block) blocks;
} CellReader;

static int read_place(const Node *node, const char *key) {
    return (int)node_whole(node, key, 0, -CELL_FARTHEST / 4.0, CELL_FARTHEST / 4.0);
}

static bool count_cells(MapReader *reader, const Node *node, double more) {
    reader->cells += more;
    return node_ok(node) && LIMIT_CHECK(reader->loader->limits, tiles, reader->cells, node->err);
}

// Checks that every tile exists, and widens the layer's reach to hold it.
static void survey(CellReader *cells, const Node *data, IntRect area, const TileCell *all) {
    const TileMap *map = cells->reader->map;
    size_t count = cells->reader->file ? (size_t)area.width * (size_t)area.height : 0;
    for (size_t i = 0; i < count; i++) {
        TileCell id = all[i] & CELL_ID;
        if (!id || cells->known[id % KNOWN_TILES] == id) {
            continue;
        }
        TileRef tile = tile_map_find(map, id);
        Frame frame;
        if (!tile.set || !tile_picture(tile, &frame)) {
            node_fail(data, "column %d, row %d holds tile %u, which no tileset has",
                      area.x + (int)(i % area.width), area.y + (int)(i / area.width), id);
            return;
        }
        cells->known[id % KNOWN_TILES] = id;
        cells->layer->reach = tile_reach_with(map, cells->layer->reach, tile.set, frame.size);
    }
}

static void read_finite(CellReader *cells, const Node *node, IntRect area) {
    Loader *loader = cells->reader->loader;
    size_t count = (size_t)area.width * (size_t)area.height;
    if (!count_cells(cells->reader, node, (double)count) || !count || !cells->reader->file) {
        return;
    }
    Node data = node_member(node, "data");
    TileChunk *chunk = loader_alloc(loader, node, 1, sizeof *chunk);
    TileCell *all = loader_alloc(loader, node, count, sizeof *all);
    if (all && cell_encoding_read(cells->encoding, &data, all, count)) {
        survey(cells, &data, area, all);
        *chunk = (TileChunk){area.x, area.y, all};
        cells->layer->grid = (TileGrid){area.width, area.height, chunk, 1};
    }
}

static Block *block_for(CellReader *cells, const Node *node, int column, int row) {
    Loader *loader = cells->reader->loader;
    int place[2] = {column & ~(BLOCK - 1), row & ~(BLOCK - 1)};
    Atom atom = atoms_add(&cells->places, place, sizeof place);
    if (atom > cells->blocks.count) {
        // Thin chunks must not take far more memory than the tiles that they declare.
        double held = (double)atom * BLOCK * BLOCK;
        if (!LIMIT_CHECK(loader->limits, tiles, held, node->err)) {
            return NULL;
        }
        Block block = {place[0], place[1],
                       loader_alloc(loader, node, BLOCK * BLOCK, sizeof(TileCell))};
        atom = block.cells && ARRAY_PUSH(&cells->blocks, block) ? atom : 0;
    }
    if (!atom) {
        node_no_memory(node);
        return NULL;
    }
    return &cells->blocks.items[atom - 1];
}

static void read_chunk(CellReader *cells, const Node *node, IntRect area) {
    size_t count = (size_t)area.width * (size_t)area.height;
    Node data = node_member(node, "data");
    if (!count_cells(cells->reader, node, (double)count) || !count ||
        !loader_check(cells->reader->loader, 0, node->err) ||
        !(ARRAY_RESERVE(&cells->scratch, count) || node_no_memory(node)) ||
        !cell_encoding_read(cells->encoding, &data, cells->scratch.items, count)) {
        return;
    }
    survey(cells, &data, area, cells->scratch.items);
    const TileCell *cell = cells->scratch.items;
    for (int row = area.y; node_ok(node) && row < area.y + area.height; row++) {
        const Block *block = NULL;
        for (int column = area.x; column < area.x + area.width; column++, cell++) {
            if (!(*cell & CELL_ID)) {
                continue;
            }
            if (!block || column >= block->column + BLOCK) {
                block = block_for(cells, node, column, row);
            }
            if (!block) {
                return;
            }
            block->cells[(row - block->row) * BLOCK + (column - block->column)] = *cell;
        }
    }
}

static int compare_chunks(const void *first, const void *second) {
    const TileChunk *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static IntRect read_area(const CellReader *cells, const Node *node, double width, double height) {
    IntRect area = {cells->column, cells->row, 0, 0};
    area.width = (int)node_whole(node, "width", width, 0, CELL_FARTHEST / 4.0);
    area.height = (int)node_whole(node, "height", height, 0, CELL_FARTHEST / 4.0);
    return area;
}

static void read_infinite(CellReader *cells, const Node *node, IntRect whole) {
    Node list = node_list(node, "chunks");
    for (uint32_t i = 0; i < node_count(&list); i++) {
        Node chunk = node_at(&list, i);
        IntRect area = read_area(cells, &chunk, NODE_REQUIRED, NODE_REQUIRED);
        area.x += read_place(&chunk, "x");
        area.y += read_place(&chunk, "y");
        read_chunk(cells, &chunk, area);
    }
    // An empty layer of an infinite map has blank data, or none.
    const Value *data = list.value ? NULL : value_get(node->value, "data");
    if (value_is(data, VALUE_STRING) ? data->string[strspn(data->string, " \t\r\n")]
                                     : data && (data->type != VALUE_LIST || data->count)) {
        read_chunk(cells, node, whole);
    }
    uint32_t count = cells->blocks.count;
    TileChunk *chunks = loader_alloc(cells->reader->loader, node, count, sizeof *chunks);
    if (chunks) {
        for (uint32_t i = 0; i < count; i++) {
            const Block *block = &cells->blocks.items[i];
            chunks[i] = (TileChunk){block->column, block->row, block->cells};
        }
        qsort(chunks, count, sizeof *chunks, compare_chunks);
        cells->layer->grid = (TileGrid){BLOCK, BLOCK, chunks, count};
    }
}

void tiled_read_cells(MapReader *reader, const Node *node, MapLayer *layer) {
    CellReader cells = {.reader = reader, .layer = layer, .encoding = cell_encoding_of(node)};
    cells.column = read_place(node, "x");
    cells.row = read_place(node, "y");
    IntRect area = read_area(&cells, node, reader->columns, reader->map->rows);
    if (reader->map->infinite || value_get(node->value, "chunks")) {
        read_infinite(&cells, node, area);
    } else {
        read_finite(&cells, node, area);
    }
    ARRAY_FREE(&cells.scratch);
    ARRAY_FREE(&cells.blocks);
    atoms_free(&cells.places);
}
