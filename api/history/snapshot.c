#include "api/history/snapshot.h"

#include "api/history/inside.h"
#include "api/json/fields.h"
#include "core/base/system/version.h"
#include "core/sim/step.h"
#include "core/sim/world/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

enum { PLAIN_BYTES_MAX = 64 << 10, FAST_LEVEL = 1 };

static const char HEADING[] = "engine ";

static bool save_from(const History *history, const Checkpoint *checkpoint, Arena *arena,
                      Value *out, Error *err) {
    Value world, commands, groups;
    *out = (Value){.type = VALUE_MAP};
    return world_save(checkpoint_world(history, checkpoint), arena, &world, err) &&
           entries_unpack(history, checkpoint->at.next, 0, arena, &commands, err) &&
           history_groups(history, arena, &groups, err) &&
           ((value_put(out, "tick", value_whole(checkpoint->at.tick), arena) &&
             value_put(out, "world", world, arena) && value_put(out, "groups", groups, arena) &&
             value_put(out, "commands", commands, arena)) ||
            error_no_memory(err));
}

// The oldest checkpoint and every command since, as a tree in `arena` that borrows from `history`.
// If the world itself is a later checkpoint, the member "present" is such a tree for that one, with
// its "tick".
static bool history_save(const History *history, Arena *arena, Value *out, Error *err) {
    Value present;
    return save_from(history, history->checkpoints.items, arena, out, err) &&
           (history->checkpoints.count == 1 || !is_at_last_checkpoint(history) ||
            (save_from(history, last_checkpoint(history), arena, &present, err) &&
             (value_put(out, "present", present, arena) || error_no_memory(err))));
}

static bool take_saved(History *history, const Value *saved, Error *err) {
    Value groups = field_list(saved, "groups"), commands = field_list(saved, "commands");
    if (!(groups_note(&history->groups, &groups) || error_no_memory(err)) ||
        !history_add(history, &commands, -1, err)) {
        return false;
    }
    history_keep(history);
    return true;
}

// A tree that has no "world" stands for the document at tick 0.
static History *history_load(const Document *document, const Value *saved, int64_t window,
                             Error *err) {
    const Value *snapshot = value_get(saved, "world");
    uint64_t seed =
        value_get(saved, "seed") ? seed_parse(field_text(saved, "seed")) : document->seed;
    World *world = snapshot ? world_load(document, snapshot, err)
                            : world_create_seeded(document, seed, NULL, err);
    History *history = world ? history_create(world, window, err) : NULL;
    if (history && !take_saved(history, saved, err)) {
        history_destroy(history);
        return NULL;
    }
    return history;
}

// Most of a large tree is the same few names, over and over.
static void add_tree(Buffer *out, const Value *tree) {
    Buffer plain = {0};
    value_pack(tree, &plain);
    char *room = plain.size > PLAIN_BYTES_MAX ? buffer_room(out, plain.size) : NULL;
    size_t size = room ? ZSTD_compress(room, plain.size, plain.bytes, plain.size, FAST_LEVEL) : 0;
    if (room && !ZSTD_isError(size)) {
        out->size += size;
    } else {
        buffer_add(out, plain.bytes, plain.size);
    }
    out->failed |= plain.failed;
    buffer_free(&plain);
}

static bool unpack_tree(const Blob *stored, Arena *arena, Value *tree, Error *err) {
    size_t start = snapshot_engine(stored) > 1 ? strcspn((const char *)stored->bytes, "\n") + 1 : 0;
    Blob rest = {.bytes = stored->bytes + start,
                 .size = start < stored->size ? stored->size - start : 0};
    unsigned long long size = ZSTD_getFrameContentSize(rest.bytes, rest.size);
    if (size == ZSTD_CONTENTSIZE_ERROR) {
        return fields_unpack(&rest, arena, tree, err);
    }
    Blob *plain = blob_create(size);
    if (!plain) {
        return error_no_memory(err);
    }
    if (ZSTD_decompress(plain->bytes, plain->size, rest.bytes, rest.size) != size) {
        plain->size = 0; // Which is refused as any other damage is.
    }
    bool is_read = fields_unpack(plain, arena, tree, err);
    blob_release(plain);
    return is_read;
}

static Blob *pack(Value saved, const LogSummary *summary, Arena *arena, Error *err) {
    Value tree = {.type = VALUE_MAP};
    Buffer out = {0};
    buffer_printf(&out, "%s%d\n", HEADING, ENGINE_NUMBER);
    out.failed |= !value_put(&tree, "history", saved, arena) ||
                  (summary && !summary_save(summary, arena, &tree));
    add_tree(&out, &tree);
    Blob *packed = blob_from_buffer(&out);
    if (!packed) {
        error_no_memory(err);
    }
    return packed;
}

Blob *snapshot_pack(const History *history, const LogSummary *summary, Error *err) {
    Arena arena = {0};
    Value saved = {.type = VALUE_MAP};
    bool is_saved = !history || history_save(history, &arena, &saved, err);
    Blob *packed = is_saved ? pack(saved, summary, &arena, err) : NULL;
    arena_free(&arena);
    return packed;
}

Blob *snapshot_pack_start(SeedText seed, Error *err) {
    Arena arena = {0};
    Member member = {"seed", value_string(seed.text)};
    Blob *packed = pack((Value){VALUE_MAP, *seed.text != 0, .members = &member}, NULL, &arena, err);
    arena_free(&arena);
    return packed;
}

bool snapshot_start_seed(const Blob *packed, SeedText *out, Error *err) {
    Arena arena = {0};
    Value tree;
    bool ok = unpack_tree(packed, &arena, &tree, err);
    snprintf(out->text, sizeof out->text, "%s",
             ok ? field_text(value_get(&tree, "history"), "seed") : "");
    arena_free(&arena);
    return ok;
}

int64_t snapshot_engine(const Blob *packed) {
    const char *text = (const char *)packed->bytes;
    bool has_heading = strncmp(text, HEADING, strlen(HEADING)) == 0;
    return has_heading ? strtoll(text + strlen(HEADING), NULL, 10) : 1;
}

History *snapshot_unpack(const Blob *packed, const Document *document, int64_t window, int64_t tick,
                         LogSummary *summary, Error *err) {
    int64_t engine = snapshot_engine(packed);
    if (engine > ENGINE_NUMBER) {
        error_set(err, ERROR_UNAVAILABLE,
                  "the session is run by engine %lld, and this node has the older engine %d",
                  (long long)engine, ENGINE_NUMBER);
        return NULL;
    }
    Arena arena = {0};
    Value tree;
    History *history = NULL;
    if (unpack_tree(packed, &arena, &tree, err) &&
        (!summary || summary_load(summary, &tree) || error_no_memory(err))) {
        const Value *saved = value_get(&tree, "history"), *present = value_get(saved, "present");
        if (engine != ENGINE_NUMBER && present && field_number(present, "tick") <= tick) {
            saved = present;
        }
        history = history_load(document, saved, window, err);
    }
    arena_free(&arena);
    return history;
}
