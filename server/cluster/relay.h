// Carries messages between nodes, through the shared store. Any thread may call, and none waits.
#pragma once

#include "server/cluster/message.h"
#include "server/cluster/node.h"

typedef struct Relay Relay;
typedef void MessageHandler(void *user, Blob *packed); // Takes `packed`.

Relay *relay_create(Store *store, ClusterNode *node, MessageHandler *on_message, void *user,
                    Error *err);
bool relay_listen(Relay *relay, Error *err);
// Both accept NULL.
void relay_stop_listening(Relay *relay);
void relay_destroy(Relay *relay); // Sends what is queued first.

// Whether an answer would reach this node. After it has joined the store, that takes a moment.
bool relay_is_listening(const Relay *relay);
int64_t relay_next_number(Relay *relay); // For a call that wants an answer.
// If such a call cannot be sent, the relay delivers an answer that says so. False when memory runs
// out.
bool relay_post(Relay *relay, NodeId to, Message *message);
