#include "core/physics/tree.h"

// An item, while a branch is being built.
typedef struct TreeSeed {
    double centre[AXIS_COUNT];
    uint32_t item;
} TreeSeed;

static const Box NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void cover(TreeNode *node, const Box *box, uint32_t count, uint32_t least_id) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        node->box.min[axis] = maths_min(node->box.min[axis], box->min[axis]);
        node->box.max[axis] = maths_max(node->box.max[axis], box->max[axis]);
    }
    node->count += count;
    node->least_id = least_id < node->least_id ? least_id : node->least_id;
}

// Sums up a node from its children, or a leaf from its first `count` items.
static void refit(Tree *tree, TreeNode *node) {
    TreeNode sum = {.box = NOWHERE, .least_id = NO_ITEM};
    for (uint32_t i = 0; node->children && i < 2; i++) {
        const TreeNode *child = &tree->nodes.items[node->children + i];
        cover(&sum, &child->box, child->count, child->least_id);
    }
    for (uint32_t i = 0; !node->children && i < node->count; i++) {
        const TreeItem *item = &tree->items.items[node->items[i]];
        cover(&sum, &item->box, 1, item->id);
    }
    node->box = sum.box;
    node->count = sum.count;
    node->least_id = sum.least_id;
}

// With at most four fifths in one child, 2^32 items are less than TREE_DEPTH_MAX deep.
static bool is_lopsided(uint64_t first, uint64_t second) {
    return first > 4 * second || second > 4 * first;
}

// Hoare's selection: no seed before `middle` is then beyond any from there on.
static void select_middle(TreeSeed *seeds, int64_t count, int64_t middle, int axis) {
    uint64_t scatter = 1;
    for (int64_t low = 0, high = count - 1; low < high;) {
        scatter = scatter * 0x9E3779B97F4A7C15U + 1;
        double pivot = seeds[low + (int64_t)(scatter >> 33) % (high - low + 1)].centre[axis];
        int64_t i = low, j = high;
        while (i <= j) {
            for (; seeds[i].centre[axis] < pivot; i++) {
            }
            for (; seeds[j].centre[axis] > pivot; j--) {
            }
            if (i <= j) {
                TreeSeed seed = seeds[i];
                seeds[i++] = seeds[j];
                seeds[j--] = seed;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static Box extent_of(const TreeSeed *seeds, uint32_t count) {
    Box extent = NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            extent.min[axis] = maths_min(extent.min[axis], seeds[i].centre[axis]);
            extent.max[axis] = maths_max(extent.max[axis], seeds[i].centre[axis]);
        }
    }
    return extent;
}

static int longer_axis(const Box *box) {
    return box_size(box, AXIS_Y) > box_size(box, AXIS_X);
}

// Halves `region`, which holds the seeds, in one pass. If that leaves them lopsided, shrinks it to
// fit and halves their number. Returns how many come first.
static uint32_t divide(TreeNode *node, TreeSeed *seeds, uint32_t count, Box *region) {
    int axis = node->axis = longer_axis(region);
    double split = node->split = box_centre(region, axis);
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        TreeSeed seed = seeds[i];
        bool is_before = seeds[i].centre[axis] < split;
        seeds[i] = seeds[before];
        seeds[before] = seed;
        before += is_before;
    }
    if (is_lopsided(before, count - before)) {
        *region = extent_of(seeds, count);
        before = count / 2;
        node->axis = longer_axis(region);
        select_middle(seeds, count, before, node->axis);
        node->split = seeds[before].centre[node->axis];
    }
    return before;
}

// There is room for the nodes.
static void grow(Tree *tree, uint32_t index, TreeSeed *seeds, uint32_t count, Box region) {
    TreeNode *node = &tree->nodes.items[index];
    node->count = count;
    node->children = count > TREE_LEAF_ITEMS ? tree->nodes.count : 0;
    if (node->children) {
        tree->nodes.count += 2;
        tree->nodes.items[node->children].parent = index;
        tree->nodes.items[node->children + 1].parent = index;
        uint32_t before = divide(node, seeds, count, &region);
        Box second = region;
        region.max[node->axis] = second.min[node->axis] = node->split;
        grow(tree, node->children, seeds, before, region);
        grow(tree, node->children + 1, seeds + before, count - before, second);
    }
    for (uint32_t i = 0; !node->children && i < count; i++) {
        node->items[i] = seeds[i].item;
        tree->items.items[seeds[i].item].leaf = index;
    }
    refit(tree, node);
}

static void sow(Tree *tree, uint32_t item) {
    const Box *box = &tree->items.items[item].box;
    tree->seeds.items[tree->seeds.count++] =
        (TreeSeed){{box_centre(box, AXIS_X), box_centre(box, AXIS_Y)}, item};
}

static void sow_branch(Tree *tree, const TreeNode *node) {
    for (uint32_t i = 0; i < (node->children ? 2 : node->count); i++) {
        if (node->children) {
            sow_branch(tree, &tree->nodes.items[node->children + i]);
        } else {
            sow(tree, node->items[i]);
        }
    }
}

// A leaf that is grown has at least two items, so there are fewer nodes than seeds.
static bool grow_seeds(Tree *tree, uint32_t index) {
    if (!ARRAY_RESERVE(&tree->nodes, (size_t)tree->nodes.count + tree->seeds.count)) {
        return false;
    }
    grow(tree, index, tree->seeds.items, tree->seeds.count,
         extent_of(tree->seeds.items, tree->seeds.count));
    return true;
}

bool tree_build(Tree *tree) {
    tree->seeds.count = tree->nodes.count = 0;
    if (!ARRAY_RESERVE(&tree->seeds, tree->items.count) ||
        !ARRAY_PUSH(&tree->nodes, (TreeNode){.parent = NO_ITEM})) {
        return false;
    }
    for (uint32_t i = 0; i < tree->items.count; i++) {
        if (tree->items.items[i].leaf != NO_ITEM) {
            sow(tree, i);
        }
    }
    return grow_seeds(tree, 0);
}

static void refit_upward(Tree *tree, uint32_t index) {
    for (; index != NO_ITEM; index = tree->nodes.items[index].parent) {
        refit(tree, &tree->nodes.items[index]);
    }
}

static void take_out(Tree *tree, uint32_t item) {
    uint32_t index = tree->items.items[item].leaf, at = 0;
    TreeNode *leaf = &tree->nodes.items[index];
    while (leaf->items[at] != item) {
        at++;
    }
    leaf->items[at] = leaf->items[--leaf->count];
    tree->items.items[item].leaf = NO_ITEM;
    refit_upward(tree, index);
}

static bool put_in(Tree *tree, uint32_t item) {
    TreeItem *own = &tree->items.items[item];
    TreeNode *nodes = tree->nodes.items;
    uint32_t index = 0, scapegoat = NO_ITEM;
    while (nodes[index].children) {
        TreeNode *node = &nodes[index], *pair = &nodes[node->children];
        if (scapegoat == NO_ITEM && is_lopsided(pair[0].count, pair[1].count)) {
            scapegoat = index;
        }
        cover(node, &own->box, 1, own->id);
        double centre = box_centre(&own->box, node->axis);
        index = node->children +
                (centre == node->split ? pair[1].count < pair[0].count : centre > node->split);
    }
    own->leaf = index;
    if (nodes[index].count < TREE_LEAF_ITEMS) {
        nodes[index].items[nodes[index].count] = item;
        cover(&nodes[index], &own->box, 1, own->id);
        return true;
    }
    // A branch that is built anew leaves its old nodes behind, until they are too many.
    if (tree->nodes.count > 2 * tree->items.count) {
        return tree_build(tree);
    }
    if (!ARRAY_RESERVE(&tree->seeds, tree->items.count)) {
        return false;
    }
    index = scapegoat == NO_ITEM ? index : scapegoat;
    tree->seeds.count = 0;
    sow(tree, item);
    sow_branch(tree, &nodes[index]);
    return grow_seeds(tree, index);
}

bool tree_move(Tree *tree, uint32_t item, const Box *box) {
    TreeItem *own = &tree->items.items[item];
    if (own->leaf != NO_ITEM) {
        if (box && box_contains(box, &own->box) && box_contains(&own->box, box)) {
            return true;
        }
        take_out(tree, item);
    }
    if (box) {
        own->box = *box;
    }
    return !box || put_in(tree, item);
}

bool tree_append(Tree *tree, uint32_t id, const Box *box) {
    bool is_built = tree->nodes.count;
    return ARRAY_PUSH(&tree->items, (TreeItem){box ? *box : NOWHERE, id, box ? 0 : NO_ITEM}) &&
           (!is_built || !box || put_in(tree, tree->items.count - 1));
}

uint32_t tree_find(Tree *tree, uint32_t id) {
    const TreeItem *items = tree->items.items;
    uint32_t at = 0, count = tree->items.count;
    if (tree->found + 1 < count && items[tree->found + 1].id == id) {
        return ++tree->found;
    }
    // Without a branch on the comparison, which could not be predicted.
    for (; count > 1; count -= count / 2) {
        at += items[at + count / 2].id <= id ? count / 2 : 0;
    }
    tree->found = at;
    return count && items[at].id == id ? at : NO_ITEM;
}

void tree_clear(Tree *tree) {
    tree->items.count = tree->nodes.count = 0;
}

void tree_free(Tree *tree) {
    ARRAY_FREE(&tree->items);
    ARRAY_FREE(&tree->nodes);
    ARRAY_FREE(&tree->seeds);
}
