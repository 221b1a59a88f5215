// Changing bytes mostly breaks the syntax. So an input that is JSON is usually changed as a tree,
// which takes the fuzzer past the parser and into what the values mean.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/hash.h"
#include "core/sim/world/object.h"
#include "tests/fuzz/fuzz.h"

#include <float.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static Value odd_number(Rng *rng) {
    static const double ODD[] = {0,      1,          2,      0.5,    16,      255,         4096,
                                 65536,  1e-9,       1e6,    1e9,    1e15,    1e300,       0x1p31,
                                 0x1p32, 0x1p32 - 1, 0x1p53, 0x1p63, DBL_MAX, DBL_TRUE_MIN};
    double size = rng_below(rng, 3) ? ODD[rng_below(rng, COUNT_OF(ODD))] : rng_below(rng, 2000);
    return value_number(rng_below(rng, 4) ? size : -size);
}

// The last part of some property's name.
static const char *some_key(Rng *rng) {
    const Engine *engine = fuzz_engine();
    const Property *tables[TYPE_TABLES_MAX];
    size_t table_count = type_tables(engine->types[rng_below(rng, engine->type_count)], tables);
    const Property *table = tables[rng_below(rng, (uint32_t)table_count)];
    uint32_t count = 0;
    while (table[count].name) {
        count++;
    }
    const char *name = count ? table[rng_below(rng, count)].name : "x", *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

// Shares nothing with `value`, so that it may be put inside it.
static Value deep_copy(const Value *value, Arena *arena) {
    Buffer packed = {0};
    Value copy = {0};
    value_pack(value, &packed);
    bool ok = !packed.failed && value_unpack(packed.bytes, packed.size, arena, &copy);
    buffer_free(&packed);
    return ok ? copy : (Value){0};
}

static void change_container(Value *node, const Value *donor, Rng *rng, Arena *arena) {
    uint32_t at = rng_below(rng, node->count);
    if (node->count && !rng_below(rng, 4)) {
        node->count--;
        if (node->type == VALUE_LIST) {
            node->items[at] = node->items[node->count];
        } else {
            node->members[at] = node->members[node->count];
        }
    } else if (node->type == VALUE_LIST) {
        value_append(node, deep_copy(node->count ? &node->items[at] : donor, arena), arena);
    } else if (donor->type == VALUE_MAP && donor->count && rng_below(rng, 2)) {
        const Member *member = &donor->members[rng_below(rng, donor->count)];
        value_put(node, member->key, deep_copy(&member->value, arena), arena);
    } else {
        value_put(node, some_key(rng), rng_below(rng, 4) ? odd_number(rng) : value_bool(true),
                  arena);
    }
}

static void change_tree(Value *tree, Rng *rng, Arena *arena) {
    Nodes nodes = {0};
    fuzz_list_nodes(tree, &nodes);
    Value *node = nodes.items[rng_below(rng, nodes.count)], *donor = node;
    for (int tries = rng_below(rng, 8) ? 20 : 1; tries > 0; tries--) {
        donor = nodes.items[rng_below(rng, nodes.count)];
        tries = donor->type == node->type ? 0 : tries;
    }
    if (node->type == VALUE_STRING || !rng_below(rng, 8)) {
        *node = deep_copy(donor, arena);
    } else if (node->type >= VALUE_LIST) {
        change_container(node, donor, rng, arena);
    } else {
        *node = node->type == VALUE_BOOL ? value_bool(!node->flag) : odd_number(rng);
    }
    ARRAY_FREE(&nodes);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Rng rng = {.seed = seed};
    Arena arena = {0};
    Buffer text = {0};
    Value tree;
    if (rng_below(&rng, 6) && json_parse(data, size, &LIMITS_DEFAULT, &arena, &tree, &(Error){0})) {
        change_tree(&tree, &rng, &arena);
        json_write_value(&text, &tree);
    }
    if (text.size && text.size <= room && !text.failed) {
        size = text.size;
        memcpy(data, text.bytes, size);
    } else {
        size = LLVMFuzzerMutate(data, size, room);
    }
    buffer_free(&text);
    arena_free(&arena);
    return size;
}
