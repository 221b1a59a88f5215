#include "server/sessions/log/fork.h"

#include "api/history/snapshot.h"
#include "api/json/fields.h"
#include "core/base/system/version.h"
#include "core/sim/world/scene.h"
#include "server/sessions/log/cursor.h"
#include "server/sessions/log/upgrade.h"

enum {
    PAGE_RECORDS = 4096,
    PAGE_BYTES = 1 << 20,
    UNFINISHED_TTL_MS = 10000, // So a copy that a crash has cut short soon goes.
};

typedef struct Copy {
    const Fork *fork;
    History *history;
    StoreWrite write;
    Rope page;
} Copy;

History *fork_history(const Fork *fork, History *present, int64_t window, Errors *errors) {
    Cursor cursor = cursor_begin(fork->parent);
    cursor.history = present;
    cursor.seq = fork->at.seq;
    cursor.verify = upgrade_verify;
    History *branch = NULL;
    Error err;
    if (cursor_seek(&cursor, fork->at, fork->halt, errors) &&
        !(branch = history_branch(cursor.history, window, &err))) {
        errors_push(errors, &err);
    }
    cursor_free(&cursor);
    return branch;
}

static bool flush(Copy *copy, Error *err) {
    copy->write.records = copy->page.pieces.items;
    copy->write.record_count = copy->page.pieces.count;
    copy->write.position.seq += copy->page.pieces.count;
    store_session_write(copy->fork->store, (StoreWrite *[]){&copy->write}, 1);
    rope_free(&copy->page);
    *err = copy->write.result;
    return !err->code;
}

// Keeps those of the list's commands that run after `tick`, or the others.
static void keep_commands(Value *commands, int64_t tick, bool keeps_later) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < commands->count; i++) {
        if ((field_number(&commands->items[i], "tick") > tick) == keeps_later) {
            commands->items[kept++] = commands->items[i];
        }
    }
    commands->count = kept;
}

// Of a step that came after the fork's tick, only the inputs that were put before it count. The
// record says that it was made a window earlier, so that it is true whatever the fork's own window.
static bool copy_step(void *user, Step *step, Error *err) {
    Copy *copy = user;
    int64_t tick = copy->fork->at.tick, from = step->from - copy->fork->parent.window;
    Step kept = step_at(from < 0 ? 0 : from < tick ? from : tick);
    kept.commands = step->commands;
    if (step->from > tick) {
        keep_commands(&kept.commands, tick, false);
    } else {
        kept.dropped = step->dropped;
    }
    if (!kept.commands.count && !kept.dropped.count) {
        return true;
    }
    if (!rope_append(&copy->page, step_pack(&kept))) {
        return error_no_memory(err);
    }
    keep_commands(&kept.commands, tick, true);
    if (!history_drop(copy->history, &kept.dropped, err) ||
        !history_add(copy->history, &kept.commands, -1, err)) {
        return false;
    }
    history_keep(copy->history);
    return (copy->page.pieces.count < PAGE_RECORDS && copy->page.size < PAGE_BYTES) ||
           flush(copy, err);
}

// No socket is open to a fork. So each player who has joined is disconnected, and noted as
// lingering in `summary`.
static bool disconnect_players(Copy *copy, LogSummary *summary, Error *err) {
    const World *world = history_world(copy->history);
    Step step = step_at(copy->fork->at.tick);
    Arena arena = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && world->document->has_presence && i < world->players.count; i++) {
        const Player *player = &world->players.items[i];
        const char *name = atoms_string(&world->atoms, player->name);
        Sender *sender = player->has_joined ? summary_sender(summary, name) : NULL;
        if (sender) {
            sender->presence = PRESENCE_LINGERING;
        }
        ok = (sender || !player->has_joined) &&
             (!player->is_connected || step_add(&step, "disconnect", name, &arena));
    }
    ok = (ok && (!step.commands.count || rope_append(&copy->page, step_pack(&step)))) ||
         error_no_memory(err);
    if (ok && step.commands.count) {
        ok = history_add(copy->history, &step.commands, -1, err) &&
             history_seek(copy->history, step.to, copy->fork->halt, err);
    }
    arena_free(&arena);
    return ok;
}

static bool copy_log(Copy *copy, StoreSession *stored, bool is_upgraded, Error *err) {
    const Fork *fork = copy->fork;
    StoreWrite *write = &copy->write;
    LogSummary summary = {0};
    bool copied = log_each_step(fork->parent.log, fork->at.seq, fork->halt, copy_step, copy, err) &&
                  disconnect_players(copy, &summary, err) &&
                  (write->snapshot.bytes = snapshot_pack(copy->history, &summary, err));
    summary_free(&summary);
    if (copied) {
        stored->position = (Position){write->position.seq + copy->page.pieces.count, fork->at.tick};
        write->snapshot.number = is_upgraded ? snapshot_number_after_upgrade(0) : 1;
        write->snapshot.from = stored->position;
        write->position.tick = fork->at.tick;
        write->ttl_ms = stored->ttl_ms;
        write->must_sync = stored->durable;
        copied = flush(copy, err);
    }
    blob_release(write->snapshot.bytes);
    rope_free(&copy->page);
    return copied;
}

bool fork_store(const Fork *fork, const char *id, StoreSession *stored, History *history,
                Error *err) {
    StoreSession unfinished = *stored;
    unfinished.position = (Position){0};
    unfinished.ttl_ms = UNFINISHED_TTL_MS;
    StoreDocument document = {.text.id = stored->document.text};
    StoreSnapshot first = {0};
    bool is_created = session_log_snapshot(fork->parent.log, (Position){0}, &first, err);
    bool is_upgraded = is_created && snapshot_engine(first.bytes) != ENGINE_NUMBER;
    first.number = 0;
    is_created =
        is_created && store_session_create(fork->store, id, &unfinished, &document, &first,
                                           fork->parent.document->engine->limits.sessions, err);
    blob_release(first.bytes);
    if (!is_created) {
        return false;
    }
    stored->token = unfinished.token;
    Copy copy = {
        fork, history,
        .write = {.lease = {id, stored->owner, stored->token}, .ttl_ms = UNFINISHED_TTL_MS}};
    if (copy_log(&copy, stored, is_upgraded, err)) {
        return true;
    }
    store_session_delete(fork->store, &copy.write.lease, &(Error){0});
    return false;
}
