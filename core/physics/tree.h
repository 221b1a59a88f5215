// A k-d tree of boxes, for searches that have no bound on their reach: the nearest, or the first on
// a ray. Its items may move, come and go. A branch that has grown lopsided is built anew, as in a
// scapegoat tree, so no order of changes makes it deep.
#pragma once

#include "core/base/array.h"
#include "core/physics/box.h"

#include <float.h>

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
    uint32_t found; // The latest result of tree_find, whose successor is mostly asked for next.
} Tree;

// Clear, append, build; then append, move and search at will. A box is finite, or NULL for an item
// that no search finds. These return false when memory runs out; the tree must then be cleared.
void tree_clear(Tree *tree);
bool tree_append(Tree *tree, uint32_t id, const Box *box); // `id` is above all that it has.
bool tree_build(Tree *tree);
bool tree_move(Tree *tree, uint32_t item, const Box *box);
uint32_t tree_find(Tree *tree, uint32_t id); // The index of its item, or NO_ITEM.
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
// It is inline so that `bound` and `visit` are too. `from` is NULL, unless all items are points and
// their scores are their squared distances from it.
__attribute__((always_inline)) static inline int64_t
tree_search(const Tree *tree, const double *from, const TreeBest *best, TreeBound *bound,
            TreeVisit *visit, void *user) {
    struct {
        const TreeNode *node;
        double bound;
    } stack[TREE_DEPTH_MAX];
    const TreeNode *node = tree->nodes.items;
    int top = 0;
    // The splits alone lead to the leaf around a point, far more quickly than the boxes do.
    for (; from && node->children; top++) {
        double beyond = from[node->axis] - node->split;
        stack[top].node = &tree->nodes.items[node->children + !(beyond > 0)];
        stack[top].bound = maths_min(beyond * beyond, DBL_MAX);
        node = &tree->nodes.items[node->children + (beyond > 0)];
    }
    stack[top].node = node;
    stack[top].bound = 0;
    int64_t steps = top;
    for (; top >= 0; top--) {
        if (stack[top].bound > best->score || !stack[top].node->count) {
            continue;
        }
        node = stack[top].node;
        double least = bound(user, &node->box);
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
