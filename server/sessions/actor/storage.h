// Keeps an owner's world and the store in step: reads it back, logs steps, and takes snapshots.
#pragma once

#include "server/sessions/session.h"

// Makes sure that there is `own.history`. If a later engine has run the session, it also leaves.
Progress storage_load(Session *session, Errors *errors);
void storage_leave(Session *session); // Saves what makes the session quick to load, and lets go.

// All that can fail in logging `step`. `*record` is NULL for one that only passes time.
bool storage_prepare(Session *session, const Step *step, Blob **record, Error *err);
// The history has taken `step`. Takes `record`, and finishes `call`, if any, once that is safe.
void storage_commit(Session *session, const Step *step, Blob *record, Call *call);

// Applies and logs a step of the server's own, which passes no time.
bool storage_record(Session *session, const Step *step, Error *err);
// After an advance has failed and been undone: drops the waiting command that it failed in, if that
// is an input or `drops_any`. Returns how many it has dropped. If none, it explains `failure`.
uint32_t storage_drop_failed_command(Session *session, Error *failure, bool drops_any);
