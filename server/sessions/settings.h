// What a session is created with, and keeps for life.
#pragma once

#include "core/model/seed.h"
#include "server/sessions/sessions.h"

typedef struct Settings {
    bool is_realtime, is_durable;
    int64_t rollback_ms, ttl_ms;
    Value set, data; // Maps.
    int64_t birth;   // Random. Tells a session from an earlier one of the same id.
} Settings;

// The body of POST /v1/sessions. It borrows from that tree.
typedef struct Creation {
    Settings settings;
    Value *document;    // An id, or a document; NULL for a fork.
    const char *parent; // The session to fork, or NULL.
    const char *id;     // Or NULL.
    SeedText seed;      // "" if the body has none.
    int64_t tick;       // For a fork, -1 stands for the parent's present.
} Creation;

bool creation_read(Creation *creation, const Value *body, const Limits *limits, Errors *errors);
bool session_id_check(const Value *map, const char *key, Errors *errors); // That member must exist.

Blob *settings_pack(const Settings *settings); // NULL when memory runs out.
bool settings_unpack(Settings *settings, const Blob *packed, Arena *arena, Error *err);

// Its `set`, then its `data`, in `arena`. False when memory runs out.
bool settings_overrides(const Settings *settings, Arena *arena, Overrides *out);
int64_t settings_window(const Settings *settings, const Document *document); // Ticks of rollback.
