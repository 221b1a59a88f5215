// Pieces of TMX for tests. TILES has the tiles 1 to 6, of one pixel each: the letters a to f.
#pragma once

#include "tests/support/letters.h"

#include <criterion/criterion.h>

#define TILESET(attributes, width, height, inner)                                       \
    "<tileset firstgid='1' tilewidth='" #width "' tileheight='" #height "' " attributes \
    "><image source='t.png'/>" inner "</tileset>"
#define TILES_WITH(inner) TILESET("", 1, 1, inner)
#define TILES TILES_WITH("")
#define LETTERS ((Sample){"t.png", "abc/def"})

#define GRID(attributes, columns, rows, width, height, inner)                            \
    ((Sample){"m.tmx", "<map width='" #columns "' height='" #rows "' tilewidth='" #width \
                       "' tileheight='" #height "' " attributes ">\n" inner "</map>"})
#define MAP(columns, rows, inner) GRID("", columns, rows, 1, 1, inner)
#define LAYER_WITH(attributes, cells) \
    "<layer " attributes "><data encoding='csv'>" cells "</data></layer>"
#define LAYER(cells) LAYER_WITH("name='ground'", cells)
#define CHUNK(x, y, cells) "<chunk x='" #x "' y='" #y "' width='2' height='1'>" cells "</chunk>"
#define OBJECTS(objects) "<objectgroup name='things'>" objects "</objectgroup>"

// A document with a view of 4 x 2, and a tilemap `level` of m.tmx.
#define PLAY(tilemap, more)                                                                      \
    ((Sample){NULL,                                                                              \
              "{'width': 4, 'height': 2, 'background': 'transparent', 'pixelArt': true, "        \
              "'assets': {'m': 'm.tmx'}, 'objects': [{'id': 'level', 'type': 'tilemap', 'map': " \
              "'m'" tilemap "}]" more "}"})
