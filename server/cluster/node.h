// This daemon among the users of its store: it keeps its lease alive, clears away sessions that
// have expired, and takes over realtime ones that nobody runs. Any thread may call.
#pragma once

#include "server/store/leases.h"

typedef struct ClusterNode ClusterNode;

typedef void OrphanHandler(void *user, const char *session);

ClusterNode *node_create(Store *store, Error *err); // Joins the store, unless that is away.
// Starts its thread, which calls `adopt` for each realtime session that nobody runs.
bool node_start(ClusterNode *node, OrphanHandler *adopt, void *user, Error *err);
void node_finish_adopting(ClusterNode *node); // Waits for a call of `adopt` that is under way.
void node_destroy(ClusterNode *node);         // Gives up the lease. Accepts NULL.

NodeId node_id(const ClusterNode *node); // It changes when a lease has lapsed.
// Whether the lease is `id`'s and certainly still good. A node that was frozen finds out here.
bool node_holds(const ClusterNode *node, NodeId id);

// Turns the store's word for a lease that has lapsed into one that tells a client to try again.
void node_explain(Error *err);
