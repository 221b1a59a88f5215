// A k-d tree of boxes, for searches that have no bound on their reach: the nearest, or the first on
// a ray. Its items may move, come and go. A branch that has grown lopsided is built anew, as in a
// scapegoat tree, so no order of changes makes it deep.
#pragma once

#include "core/base/array.h"
#include "core/physics/box.h"

#define NO_ITEM UINT32_MAX

enum { TREE_LEAF_ITEMS = 8, TREE_DEPTH_MAX = 128 };

typedef struct TreeItem {
    Box box;
    uint32_t id;   // The caller's.
    uint32_t leaf; // NO_ITEM while it has no box.
} TreeItem;

typedef struct TreeNode {
    Box box;                  // Around all its items.
    uint32_t count, least_id; // Of all its items.
    uint32_t parent;
    uint32_t children; // The index of the first of two; 0 for a leaf.
    union {
        uint32_t items[TREE_LEAF_ITEMS];
        struct {
            double split; // An item whose centre is before this on `axis` joins the first child.
            int axis;
        };
    };
} TreeNode;

// Zero is empty. Storage is kept from one use to the next.
typedef struct Tree {
    ARRAY(TreeItem) items; // By id.
    ARRAY(TreeNode) nodes; // The root is the first.
    ARRAY(struct TreeSeed) seeds;
} Tree;

// Clear, append, build; then append, move and search at will. A box is finite, or NULL for an item
// that no search finds. These return false when memory runs out; the tree must then be cleared.
void tree_clear(Tree *tree);
bool tree_append(Tree *tree, uint32_t id, const Box *box); // `id` is above all that it has.
bool tree_build(Tree *tree);
bool tree_move(Tree *tree, uint32_t item, const Box *box);
uint32_t tree_find(const Tree *tree, uint32_t id); // The index of its item, or NO_ITEM.
void tree_free(Tree *tree);

// A search for the item with the lowest score, and of equal ones the lowest id.
typedef struct TreeBest {
    double score; // Starts at INFINITY, which is also the score of a miss.
    uint32_t id;
} TreeBest;

// No more than the score of anything within `box`.
typedef double TreeBound(const void *user, const Box *box);
// Scores an item, and offers it to the search's TreeBest.
typedef void TreeVisit(void *user, uint32_t id, const Box *box);

static inline bool tree_would_improve(const TreeBest *best, double score, uint32_t id) {
    return score < best->score || (score == best->score && score < INFINITY && id < best->id);
}

static inline void tree_offer(TreeBest *best, double score, uint32_t id) {
    if (tree_would_improve(best, score, id)) {
        *best = (TreeBest){score, id};
    }
}

// Visits the items that could improve on `best`. Returns how many nodes and items it has looked at.
// It is inline so that `bound` and `visit` are too.
__attribute__((always_inline)) static inline int64_t tree_search(const Tree *tree,
                                                                 const TreeBest *best,
                                                                 TreeBound *bound, TreeVisit *visit,
                                                                 void *user) {
    struct {
        const TreeNode *node;
        double bound;
    } stack[TREE_DEPTH_MAX];
    int64_t steps = 0;
    stack[0].node = tree->nodes.items;
    stack[0].bound = 0;
    for (int top = 0; top >= 0; top--) {
        const TreeNode *node = stack[top].node;
        double least = stack[top].bound;
        while (node->children && tree_would_improve(best, least, node->least_id)) {
            const TreeNode *pair = &tree->nodes.items[node->children];
            const double bounds[] = {pair[0].count ? bound(user, &pair[0].box) : INFINITY,
                                     pair[1].count ? bound(user, &pair[1].box) : INFINITY};
            int near = bounds[0] == bounds[1] ? pair[1].least_id < pair[0].least_id
                                              : bounds[1] < bounds[0];
            stack[top].node = &pair[!near];
            stack[top++].bound = bounds[!near];
            node = &pair[near];
            least = bounds[near];
            steps++;
        }
        if (tree_would_improve(best, least, node->least_id)) {
            for (uint32_t i = 0; i < node->count; i++) {
                const TreeItem *item = &tree->items.items[node->items[i]];
                visit(user, item->id, &item->box);
            }
            steps += node->count;
        }
    }
    return steps;
}
