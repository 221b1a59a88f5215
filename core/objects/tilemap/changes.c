// A tilemap's `changes`: its edits, as the `setTile` commands that would make them.
#include "core/objects/tilemap/tilemap.h"

enum { CHANGE_MEMBERS_MAX = 5 };

// The next edit of the two runs, in order.
static const Edit *take_edit(EditRun runs[EDIT_RUNS]) {
    bool is_second = runs[0].begin == runs[0].end ||
                     (runs[1].begin != runs[1].end && edit_is_before(runs[1].begin, runs[0].begin));
    return runs[is_second].begin++;
}

static bool show_changes(const Property *property, double value, const Showing *showing,
                         Value *out) {
    (void)property, (void)value;
    const Array *edits = &showing->self.object->items;
    Level level;
    *out = (Value){.type = VALUE_LIST};
    if (!edits->count || !level_open(showing->self, &level)) {
        return true;
    }
    out->items = ARENA_NEW(showing->scratch, Value, edits->count);
    Member *members =
        ARENA_NEW(showing->scratch, Member, (size_t)edits->count * CHANGE_MEMBERS_MAX);
    if (!out->items || !members) {
        return false;
    }
    EditRun runs[EDIT_RUNS] = {edits_run(edits, 0), edits_run(edits, 1)};
    const Edit *last = NULL;
    for (uint32_t i = 0; i < edits->count; i++) {
        const Edit *edit = take_edit(runs);
        // A cell's collision comes after its tiles, and joins the last of them.
        if (edit->layer != EDIT_COLLISION || !last || last->row != edit->row ||
            last->column != edit->column) {
            Value *added = &out->items[out->count++];
            *added = (Value){VALUE_MAP, .members = members + (size_t)i * CHANGE_MEMBERS_MAX};
            value_add(added, "column", value_number(edit_column(edit)));
            value_add(added, "row", value_number(edit_row(edit)));
        }
        Value *change = &out->items[out->count - 1];
        if (edit->layer == EDIT_COLLISION) {
            value_add(change, "collision", value_number(edit->value));
        } else {
            value_add(change, "tile",
                      value_number(edit->value ? edit->value - level.is_inline : -1.0));
            if (!level.is_inline && edit->layer < level.map->layer_count) {
                value_add(change, "layer", value_string(level.map->layers[edit->layer].name));
            }
        }
        last = edit;
    }
    return true;
}

const Kind KIND_TILE_CHANGES = {.name = "data", .storage = STORE_DOUBLE, .show = show_changes};
