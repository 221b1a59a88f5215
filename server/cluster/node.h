// This daemon among the users of its store: it keeps its lease alive, clears away sessions that
// have expired, and takes over realtime ones that nobody runs. Any thread may call.
#pragma once

#include "server/sessions/sessions.h"
#include "server/store/leases.h"

typedef struct Node Node;

Node *node_create(Sessions *sessions, Error *err); // Joins the store, unless that is away.
bool node_start(Node *node, Error *err);
// Both accept NULL.
void node_stop_adopting(Node *node); // Once the sessions are draining, waits for what is under way.
void node_destroy(Node *node);       // Gives up the lease.

NodeId node_id(const Node *node); // It changes when a lease has lapsed.
// Whether the lease is `id`'s and certainly still good. A node that was frozen finds out here.
bool node_holds(const Node *node, NodeId id);

// Turns the store's word for a lease that has lapsed into one that tells a client to try again.
void node_explain(Error *err);
