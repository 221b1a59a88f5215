// What nodes say to each other about a session. Releases that run side by side read each other's
// messages, so members may be added, and none may change its meaning.
#pragma once

#include "server/sessions/call.h"

typedef struct Message {
    bool is_call; // From a mirror to the owner. Else it is the owner's answer, or its news.
    const char *session;
    int64_t birth;
    NodeId from;
    int64_t engine; // The sender's. message_pack fills it in.
    int64_t number; // Pairs a call and its answer; 0 if nobody waits for one.

    // Of a call.
    CallKind kind;
    bool follows;
    int64_t socket;     // The id of the one that it is from, or 0.
    Value seats;        // From seats_save, if it is only a report of those; else null.
    const char *player; // "" for none.
    Value arguments;    // The query, as a list of name, value, name, value.

    // Of an answer.
    Position position;
    bool has_moved, has_ended;
    bool has_lost_steps; // It has ended only to start over from what the store has.
    const char *key;
    Value errors;

    const void *payload; // A step's body, the text of the answer, or with `has_ended` a Tail.
    size_t payload_size;
} Message;

// Texts and lists that are zero go as empty ones. NULL when memory runs out.
Blob *message_pack(const Message *message);
bool message_unpack(Message *message, const Blob *packed, Arena *arena); // Borrows from `packed`.

// These live in `arena`, and return false when memory runs out.
bool message_put_params(Message *message, const Call *call, Arena *arena);
bool message_put_errors(Message *message, const Errors *errors, Arena *arena);
// Call params_free either way.
bool message_get_params(const Message *message, Params *params, Arena *arena, Error *err);
void message_get_errors(const Message *message, Errors *errors);
