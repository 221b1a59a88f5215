// The cells that `setTile` has changed: a tilemap's items.
//
// Edits lie in two sorted runs. The second run is short, so inserting there is cheap however many
// edits there are; when it is full it is merged into the first. The count gives the runs' lengths.
#pragma once

#include "core/base/array.h"
#include "core/model/property.h"

// In place of a layer's index, for a cell whose solidity was given outright.
#define EDIT_COLLISION UINT32_MAX

// Sorted by row, column and layer.
typedef struct Edit {
    uint32_t row, column; // Counted from -CELL_FARTHEST.
    uint32_t layer;
    uint32_t value; // A TileCell, or a Solidity.
} Edit;

typedef struct EditRun {
    Edit *begin, *end;
} EditRun;

enum { EDIT_RUNS = 2 };

extern const Property EDIT_PROPERTIES[];

Edit edit_at(int column, int row, uint32_t layer, uint32_t value);
int edit_column(const Edit *edit);
int edit_row(const Edit *edit);
bool edit_is_before(const Edit *a, const Edit *b);

EditRun edits_run(const Array *edits, int which);
Edit *edit_run_seek(EditRun run, Edit key); // The first that does not come before `key`.

const Edit *edits_find(const Array *edits, int column, int row, uint32_t layer); // Or NULL.
bool edits_touch(const Array *edits, int column, int row);                       // In any layer.
void edits_put(Array *edits, Edit edit); // The array has room for one more.
bool edits_are_sorted(const Array *edits);
