#include "core/sim/bodies/group_trees.h"

#include "core/base/memory.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"

enum {
    FEW_MEMBERS = 16,    // So many are as quick to walk as to search.
    WALKS_PER_BUILD = 3, // About what a tree costs to build.
    WORK_PER_CHANGE = 4, // For an item that is put into a tree.
};

typedef struct GroupTree {
    GroupKey key;
    DirtyMark mark;
    uint32_t walks; // The tree is built once these are more than WALKS_PER_BUILD.
    Tree tree;
} GroupTree;

typedef struct GroupTrees {
    uint64_t edition; // Of the dirty list. All trees lapse with it.
    ARRAY(GroupTree) all;
    uint32_t used;           // The rest of `all` only keeps storage.
    ARRAY(uint32_t) by_slot; // Indices into `all`; one counts only if that tree has the slot's key.
} GroupTrees;

static void trees_destroy(void *data) {
    GroupTrees *trees = data;
    ARRAY_EACH(each, &trees->all) {
        tree_free(&each->tree);
    }
    ARRAY_FREE(&trees->all);
    ARRAY_FREE(&trees->by_slot);
    mem_free(trees);
}

static size_t slot_of(GroupKey key) {
    return (size_t)key.group * FOOTPRINT_COUNT + key.footprint;
}

static GroupTree *find(GroupKey key) {
    const World *world = key.scene->world;
    const GroupTrees *trees = world->queries.data;
    if (!trees || slot_of(key) >= trees->by_slot.count ||
        trees->by_slot.items[slot_of(key)] >= trees->used) {
        return NULL;
    }
    GroupTree *found = &trees->all.items[trees->by_slot.items[slot_of(key)]];
    return slot_of(found->key) == slot_of(key) && dirty_list_reaches(world, found->mark) ? found
                                                                                         : NULL;
}

static GroupTree *make(GroupKey key) {
    World *world = key.scene->world;
    if (!world->queries.data) {
        world->queries = (Workspace){MEM_NEW(GroupTrees), trees_destroy};
    }
    GroupTrees *trees = world->queries.data;
    if (!trees) {
        return NULL;
    }
    DirtyMark mark = dirty_list_mark(world);
    trees->used = trees->edition == mark.edition ? trees->used : 0;
    trees->edition = mark.edition;
    size_t slots = trees->by_slot.count, slot = slot_of(key);
    if ((slot >= slots &&
         !array_splice(&trees->by_slot.any, sizeof(uint32_t), slots, 0, slot + 1 - slots)) ||
        (trees->used == trees->all.count && !ARRAY_PUSH(&trees->all, (GroupTree){0}))) {
        return NULL;
    }
    trees->by_slot.items[slot] = trees->used;
    GroupTree *made = &trees->all.items[trees->used++];
    *made = (GroupTree){.key = key, .mark = mark, .tree = made->tree};
    return made;
}

bool group_walked(GroupKey key, uint32_t members) {
    if (members <= FEW_MEMBERS) {
        return true;
    }
    GroupTree *group = find(key);
    group = group ? group : make(key);
    if (group) {
        group->walks = group->key.scene == key.scene ? group->walks + 1 : 1;
        group->key = key;
    }
    return group;
}

static bool append(GroupTree *group, uint32_t object) {
    Box box;
    bool is_there = footprint_of(scene_self(group->key.scene, object), group->key.footprint, &box);
    return tree_append(&group->tree, object, is_there ? &box : NULL);
}

static bool fill(GroupTree *group, int64_t *work) {
    World *world = group->key.scene->world;
    Handle handle;
    bool ok = true;
    tree_clear(&group->tree);
    group->mark = dirty_list_mark(world);
    for (uint32_t place = 0; ok && world_next_member(world, group->key.group, &place, &handle);) {
        ok = &world->scenes[handle.scene] != group->key.scene || append(group, handle.object);
        *work += WORK_PER_CHANGE;
    }
    return ok && tree_build(&group->tree);
}

// A container's children move with it.
static bool refresh(GroupTree *group, uint32_t object, int64_t *work) {
    Self self = scene_self(group->key.scene, object);
    uint32_t item = tree_find(&group->tree, object);
    Box box;
    bool ok =
        item == NO_ITEM ||
        tree_move(&group->tree, item, footprint_of(self, group->key.footprint, &box) ? &box : NULL);
    *work += WORK_PER_CHANGE;
    for (uint32_t child = self.object->first_child; ok && child != NO_INDEX;
         child = self.scene->objects.items[child].next_sibling) {
        ok = refresh(group, child, work);
    }
    return ok;
}

// The dirty list has new objects in order of creation, so they join the tree in order of their ids.
static bool catch_up(GroupTree *group, int64_t *work) {
    World *world = group->key.scene->world;
    const Tree *tree = &group->tree;
    bool ok = true;
    for (Handle handle; ok && dirty_list_read(world, &group->mark, &handle);) {
        Self self = world_self(world, handle);
        if (self.scene != group->key.scene) {
            continue;
        }
        bool is_newer =
            !tree->items.count || handle.object > tree->items.items[tree->items.count - 1].id;
        // One that had died before the tree was filled is not in it, and need not be.
        if (is_newer && !self.object->dead &&
            target_includes((Target){&group->key.group, 1}, self)) {
            ok = append(group, handle.object);
        }
        ok = ok && refresh(group, handle.object, work);
    }
    return ok;
}

bool group_tree(GroupKey key, const Tree **out, int64_t *work) {
    GroupTree *group = find(key);
    *out = NULL;
    if (!group || group->key.scene != key.scene || group->walks < WALKS_PER_BUILD) {
        return true;
    }
    World *world = key.scene->world;
    bool is_current = group->walks > WALKS_PER_BUILD &&
                      world->dirty.changed.count - group->mark.next <= group->tree.items.count;
    group->walks = WALKS_PER_BUILD + 1;
    if (!(is_current ? catch_up : fill)(group, work)) {
        dirty_list_reset(world);
        return false;
    }
    *out = &group->tree;
    return true;
}
