// A document, the commands that were added to it, and a world that runs them as if they were at
// the end of its timeline. Checkpoints let it go back a little: for late input, and to undo a step.
// What lies before the oldest checkpoint is forgotten. One thread at a time may use a history.
#pragma once

#include "api/state/state.h"
#include "core/base/blob.h"
#include "core/base/progress.h"

typedef struct History History;

// Takes `world`, also on failure. `window` is how many ticks back a command may still be added.
History *history_create(World *world, int64_t window, Error *err);
History *history_copy(const History *history, Error *err); // Shares the checkpoints.
// A history that begins at this one's world, and has none of its commands.
History *history_branch(const History *history, int64_t window, Error *err);
void history_destroy(History *history); // Accepts NULL.

void history_check(const History *history); // Asserts its invariants.

// To be looked at only after history_advance has arrived.
World *history_world(const History *history);
int64_t history_first_tick(const History *history); // The earliest that it can give.
int64_t history_told_tick(const History *history);  // Up to which its events so far stand.
int64_t history_work_ns(const History *history);    // Spent on simulating, in all.

// Adds a list of checked commands, each with its `tick`. One at `strict_tick` must find what it
// names, or history_advance fails with a pointer into "/commands"; -1 for none.
bool history_add(History *history, const Value *commands, int64_t strict_tick, Error *err);

// Works for about a millisecond toward `tick`, which may lie behind the world. `events`, which may
// be NULL, is told what happens, and is rewound if a command has been added in its past.
Progress history_advance(History *history, int64_t tick, StateWriter *events, const Halt *halt,
                         Errors *errors);
// The same, all the way, and keeping the result. Of several errors it gives the first.
bool history_seek(History *history, int64_t tick, const Halt *halt, Error *err);

// One of these follows what was added and advanced. After history_undo, which cannot fail, the
// next advance finds the way back.
void history_keep(History *history);
void history_undo(History *history);

// Takes away a command that equals each of the list, which is in the order that they were waiting
// in. None may have run in a kept advance.
bool history_drop(History *history, const Value *commands, Error *err);
// The same, for an advance that may yet be undone: history_undo brings them back.
bool history_withdraw(History *history, const Value *commands, Error *err);
// The tick of the last `leave` after `tick` and up to `now`; or else `tick`.
int64_t history_after_leaves(const History *history, int64_t tick, int64_t now);
// The command in which the last advance failed, if it had been kept for a tick after `tick`.
const Blob *history_culprit(const History *history, int64_t tick);

// The commands for ticks after `tick`, as a list in `arena`; with a `player`, only their inputs.
bool history_waiting(const History *history, int64_t tick, const char *player, Arena *arena,
                     Value *out, Error *err);
// How many those inputs count as, by input_weight.
size_t history_waiting_inputs(const History *history, int64_t tick, const char *player);
// What groups_list gives.
bool history_groups(const History *history, Arena *arena, Value *out, Error *err);

// Makes the world, which has arrived, a checkpoint. So a snapshot keeps it as it is.
bool history_checkpoint(History *history, Error *err);

// The command's player; NULL unless it has that verb.
const char *command_player(const Value *command, const char *verb);
const char *input_owner(const Value *command); // Its player; NULL unless it is an `input`.
// What a player's message or input counts as against their limits: 1, and more if it is large.
size_t input_weight(size_t bytes);
