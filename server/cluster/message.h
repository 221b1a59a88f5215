// What nodes say to each other about a session. Releases that run side by side read each other's
// messages, so members may be added, and none may change its meaning.
#pragma once

#include "core/base/values/value.h"
#include "server/store/leases.h"

typedef enum MessageKind { MESSAGE_LOOK, MESSAGE_STEP, MESSAGE_DELETE } MessageKind;

typedef struct Message {
    bool is_call; // From a proxy to the owner. Else it is the owner's answer, or its news.
    const char *session;
    int64_t birth;
    NodeId from;
    int64_t engine; // The sender's. message_pack fills it in.
    int64_t number; // Pairs a call and its answer; 0 if nobody waits for one.

    // Of a call.
    MessageKind kind;
    bool follows;       // The sender wants to hear whenever the session moves.
    int64_t socket;     // The id of the one that it is from, or 0. A look from a socket seats it.
    const char *player; // That socket's; "" for none.
    Value seats;        // In a report of the sender's sockets, what seats_save gives; else null.
    Value arguments;    // The query, as a list of name, value, name, value.

    // Of an answer.
    Position position;
    bool has_moved, has_ended;
    bool has_lost_steps; // It has ended only to start over from what the store has.
    const char *key;
    Value errors;

    // A step's body; one byte and then the members of the answer; or with `has_ended` a Tail.
    const void *payload;
    size_t payload_size;
} Message;

// Texts and lists that are zero go as empty ones. NULL when memory runs out.
Blob *message_pack(const Message *message);
bool message_unpack(Message *message, const Blob *packed, Arena *arena); // Borrows from `packed`.

// The list lives in `arena`. False when memory runs out.
bool message_put_errors(Message *message, const Errors *errors, Arena *arena);
void message_get_errors(const Message *message, Errors *errors);
