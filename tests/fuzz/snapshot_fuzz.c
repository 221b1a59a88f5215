// The input is a list of edits to the sample world's snapshot, each [n, value]: the nth value of
// the tree becomes that one. So the corpus stays useful when the tree gains rows. The same bytes
// are also read as a packed snapshot.
#include "api/json/parse.h"
#include "core/base/maths.h"
#include "core/sim/world/snapshot.h"
#include "tests/fuzz/fuzz.h"

static void edit(Value *snapshot, const Value *edits) {
    Nodes nodes = {0};
    fuzz_list_nodes(snapshot, &nodes);
    for (uint32_t i = 0; edits->type == VALUE_LIST && i < edits->count; i++) {
        const Value *pair = &edits->items[i];
        if (pair->type == VALUE_LIST && pair->count == 2 && pair->items[0].type == VALUE_NUMBER) {
            uint32_t n = (uint32_t)maths_clamp(pair->items[0].number, 0, UINT32_MAX);
            *nodes.items[n % nodes.count] = pair->items[1];
        }
    }
    ARRAY_FREE(&nodes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    World *sample = fuzz_sample_world();
    Arena arena = {0};
    Buffer packed = {0};
    Value snapshot, edits;
    Error err = {0};
    Value level = {VALUE_PACKED, (uint32_t)size, .packed = data};
    bool has_level = size && value_unpack_level(&level, &arena);
    if (value_unpack(data, size, &arena, &snapshot)) {
        insist(has_level && level.type == snapshot.type, "what unpacks whole does so by a level");
        fuzz_play(world_load(world_document(sample), &snapshot, &err));
    }
    if (json_parse(data, size, &fuzz_engine()->limits, &arena, &edits, &err)) {
        // Packing and unpacking gives a tree that shares nothing, and so may be changed.
        insist(world_save(sample, &arena, &snapshot, &err), err.message);
        value_pack(&snapshot, &packed);
        insist(value_unpack(packed.bytes, packed.size, &arena, &snapshot), "a snapshot unpacks");
        edit(&snapshot, &edits);
        fuzz_play(world_load(world_document(sample), &snapshot, &err));
    }
    buffer_free(&packed);
    arena_free(&arena);
    world_destroy(sample);
    return 0;
}
