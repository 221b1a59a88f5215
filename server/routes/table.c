#include "server/routes/table.h"

#include "server/sources/source.h"

// clang-format off

// The four outputs of one source. The rest of the arguments go into each row.
#define OUTPUTS(method, prefix, more, ...)                                                      \
    {method, prefix "/frame", output_one, CONTEXT_OUTPUTS, USE_FRAME | (more), __VA_ARGS__},    \
    {method, prefix "/frames", output_many, CONTEXT_OUTPUTS, USE_FRAMES | (more), __VA_ARGS__}, \
    {method, prefix "/state", output_one, CONTEXT_OUTPUTS, USE_STATE | (more), __VA_ARGS__},    \
    {method, prefix "/states", output_many, CONTEXT_OUTPUTS, USE_STATES | (more), __VA_ARGS__}

#define BLOCKING .thread = ON_BLOCKING_POOL, .queue = QUEUE_WORK
#define VITAL_BLOCKING .thread = ON_BLOCKING_POOL, .is_vital = true
#define READING .thread = ON_READER_POOL, .queue = QUEUE_WORK, .takes_body = true

const Route ROUTES[] = {
    // These name no queue, because an answer from the cache needs no place in one.
    OUTPUTS("GET", "/v1/documents/{id}", USE_DOCUMENT | USE_LINK, .source = &SOURCE_STORED),
    OUTPUTS("POST", "/v1/documents/{id}", USE_DOCUMENT, .source = &SOURCE_STORED,
            .queue = QUEUE_WORK, .takes_body = true),
    OUTPUTS("POST", "/v1", USE_DOCUMENT, .source = &SOURCE_POSTED, .queue = QUEUE_WORK,
            .takes_body = true),

    {"POST", "/v1/assets", assets_post, CONTEXT_STORE, USE_UPLOAD, BLOCKING, .takes_body = true},
    {"GET", "/v1/assets/{id}", assets_get, CONTEXT_STORE, BLOCKING},
    {"DELETE", "/v1/assets/{id}", assets_delete, CONTEXT_STORE, VITAL_BLOCKING},
    {"POST", "/v1/documents", documents_post, CONTEXT_LIBRARY, USE_DOCUMENT, READING},
    {"GET", "/v1/documents", documents_list, CONTEXT_STORE, USE_LIST, BLOCKING},
    {"GET", "/v1/documents/{id}", documents_get, CONTEXT_STORE, BLOCKING},
    {"DELETE", "/v1/documents/{id}", documents_delete, CONTEXT_LIBRARY, VITAL_BLOCKING},
    {"POST", "/v1/check", documents_check, CONTEXT_LIBRARY, USE_DOCUMENT, READING},

    {"POST", "/v1/sessions/{id}/step", sessions_step, CONTEXT_SESSIONS, USE_STEP,
     .queue = QUEUE_STEPS, .takes_body = true},
    {"POST", "/v1/steps", sessions_steps, CONTEXT_SESSIONS, USE_STEP, .thread = ON_READER_POOL,
     .queue = QUEUE_STEPS, .takes_body = true},
    OUTPUTS("GET", "/v1/sessions/{id}", USE_LINK, .source = &SOURCE_SESSION),
    {"GET", "/v1/sessions/{id}/socket", sessions_socket, CONTEXT_SESSIONS,
     .uses = USE_SOCKET | USE_LINK},
    {"GET", "/v1/sessions/{id}/replay", sessions_replay, CONTEXT_SESSIONS, USE_REPLAY,
     .queue = QUEUE_WORK},
    {"GET", "/v1/sessions/{id}", sessions_get, CONTEXT_SESSIONS, .is_vital = true},
    {"DELETE", "/v1/sessions/{id}", sessions_delete, CONTEXT_SESSIONS, .is_vital = true},
    {"POST", "/v1/sessions", sessions_post, CONTEXT_SESSIONS, USE_CREATION, READING},
    {"GET", "/v1/sessions", sessions_list, CONTEXT_STORE, USE_LIST, BLOCKING},

    {"GET", "/", playground_get, .is_public = true},
    {"GET", "/playground/{id}", playground_get, .is_public = true},
    {"GET", "/healthz", service_health, .is_vital = true, .is_public = true},
    {"GET", "/readyz", service_readiness, CONTEXT_STORE, .is_vital = true, .is_public = true},
    {"GET", "/metrics", service_metrics, CONTEXT_METRICS, .is_vital = true},
    {"GET", "/v1/info", service_info, .context = CONTEXT_NONE},
    {"GET", "/v1/openapi.json", openapi_get, CONTEXT_ENGINE, BLOCKING},
    {"GET", "/v1/schema.json", schema_get, CONTEXT_ENGINE, BLOCKING},
    {"GET", "/v1/flipbook.lua", lua_definitions_get, CONTEXT_ENGINE, BLOCKING},
    {0},
};
