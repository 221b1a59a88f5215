#include "core/objects/tilemap/edits.h"

#include "core/model/assets/tile_map.h"

// Snapshots keep edits in their order, so this never changes.
enum { SHORT_RUN = 512 };

const Property EDIT_PROPERTIES[] = {
    {FIELD(Edit, row, "row", KIND_UINT32)},
    {FIELD(Edit, column, "column", KIND_UINT32)},
    {FIELD(Edit, layer, "layer", KIND_UINT32)},
    {FIELD(Edit, value, "value", KIND_UINT32)},
    {0},
};

Edit edit_at(int column, int row, uint32_t layer, uint32_t value) {
    return (Edit){(uint32_t)row + CELL_FARTHEST, (uint32_t)column + CELL_FARTHEST, layer, value};
}

int edit_column(const Edit *edit) {
    return (int)(edit->column - CELL_FARTHEST);
}

int edit_row(const Edit *edit) {
    return (int)(edit->row - CELL_FARTHEST);
}

bool edit_is_before(const Edit *a, const Edit *b) {
    if (a->row != b->row) {
        return a->row < b->row;
    }
    return a->column != b->column ? a->column < b->column : a->layer < b->layer;
}

EditRun edits_run(const Array *edits, int which) {
    Edit *all = edits->items;
    if (!all) {
        return (EditRun){0};
    }
    Edit *split = all + (edits->count - edits->count % SHORT_RUN);
    return which ? (EditRun){split, all + edits->count} : (EditRun){all, split};
}

Edit *edit_run_seek(EditRun run, Edit key) {
    uint32_t at = 0;
    LOWER_BOUND(at, (uint32_t)(run.end - run.begin), i, edit_is_before(&run.begin[i], &key))
    return at ? run.begin + at : run.begin; // An empty run may be NULL.
}

// An edit from `first` to `last`, both included.
static Edit *find_between(const Array *edits, Edit first, Edit last) {
    for (int which = 0; which < EDIT_RUNS; which++) {
        EditRun run = edits_run(edits, which);
        Edit *edit = edit_run_seek(run, first);
        if (edit != run.end && !edit_is_before(&last, edit)) {
            return edit;
        }
    }
    return NULL;
}

const Edit *edits_find(const Array *edits, int column, int row, uint32_t layer) {
    Edit key = edit_at(column, row, layer, 0);
    return find_between(edits, key, key);
}

bool edits_touch(const Array *edits, int column, int row) {
    return find_between(edits, edit_at(column, row, 0, 0), edit_at(column, row, UINT32_MAX, 0));
}

static void merge_runs(Edit *all, size_t count) {
    Edit recent[SHORT_RUN];
    size_t old = count - SHORT_RUN;
    memcpy(recent, all + old, sizeof recent);
    for (size_t left = SHORT_RUN; left;) {
        bool from_old = old && edit_is_before(&recent[left - 1], &all[old - 1]);
        all[--count] = from_old ? all[--old] : recent[--left];
    }
}

void edits_put(Array *edits, Edit edit) {
    Edit *place = find_between(edits, edit, edit);
    if (place) {
        *place = edit;
        return;
    }
    EditRun recent = edits_run(edits, 1);
    place = edit_run_seek(recent, edit);
    memmove(place + 1, place, (size_t)(recent.end - place) * sizeof *place);
    *place = edit;
    if (++edits->count % SHORT_RUN == 0) {
        merge_runs(edits->items, edits->count);
    }
}

bool edits_are_sorted(const Array *edits) {
    for (int which = 0; which < EDIT_RUNS; which++) {
        EditRun run = edits_run(edits, which);
        for (const Edit *edit = run.begin; edit != run.end; edit++) {
            if (edit->row >= 2U * CELL_FARTHEST || edit->column >= 2U * CELL_FARTHEST ||
                (edit != run.begin && !edit_is_before(edit - 1, edit))) {
                return false;
            }
        }
    }
    return true;
}
