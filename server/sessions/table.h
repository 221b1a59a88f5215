// The sessions that are in this node's memory, by id, and the thread that fires their timers.
#pragma once

#include "server/sessions/session.h"

typedef struct SessionTable SessionTable;

SessionTable *table_create(Error *err);
void table_destroy(SessionTable *table); // Once it is empty. Accepts NULL.
uint32_t table_count(SessionTable *table);
void table_fire_all(SessionTable *table);

// Has the session's timer fire at `origin_ns` plus whole periods. One that is missed is left out.
void table_set_timer(Session *session, double period_ns, int64_t origin_ns);
// Takes the session out, if mailbox_close agrees.
bool table_remove(Session *session, bool is_forced, Calls *left);

// A CALL_ADOPT that nobody waits for, unless the node is draining. `user` is the Sessions.
void sessions_adopt(void *user, const char *id);
