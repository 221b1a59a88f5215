// What every document in a process shares. core/objects/registry.h makes one; then it is read-only.
#pragma once

#include "core/base/array.h"
#include "core/base/limits.h"

typedef struct Font Font;
typedef struct ObjectType ObjectType;

enum { TYPES_MAX = 63 }; // So that a set of types, the camera's too, fits 64 bits.

typedef struct Engine {
    Limits limits;
    bool refuses_scripts; // Documents that have Lua.
    const ObjectType *types[TYPES_MAX];
    uint32_t type_count;
    ARRAY(Font *) fonts;     // The built-in one, then the server's.
    struct TextCache *texts; // Shared by every text, and thread-safe.
    uint64_t key;            // Covers the engine number, the fonts and the plugins.
} Engine;

const ObjectType *engine_find_type(const Engine *engine, const char *name); // Or NULL.
