#include "server/outputs/outputs.h"
#include "server/routes/openapi.h"
#include "server/routes/playground.h"
#include "server/routes/service.h"
#include "server/routes/sessions.h"
#include "server/routes/stored.h"
#include "server/sources/source.h"

// clang-format off

// The four outputs of one source. The rest of the arguments go into each row.
#define OUTPUTS(method, prefix, more_uses, ...)                                     \
    {method, prefix "/frame", output_one, USE_FRAME | (more_uses), __VA_ARGS__},    \
    {method, prefix "/frames", output_many, USE_FRAMES | (more_uses), __VA_ARGS__}, \
    {method, prefix "/state", output_one, USE_STATE | (more_uses), __VA_ARGS__},    \
    {method, prefix "/states", output_many, USE_STATES | (more_uses), __VA_ARGS__}

#define CHORE .crew = CREW_CHORES, .queue = QUEUE_WORK
#define VITAL_CHORE .crew = CREW_CHORES, .is_vital = true
#define READING .crew = CREW_READERS, .queue = QUEUE_WORK, .takes_body = true

const Route ROUTES[] = {
    // These name no queue, because an answer from the cache needs no place in one.
    OUTPUTS("GET", "/v1/documents/{id}", USE_DOCUMENT | USE_LINK, .source = &SOURCE_STORED),
    OUTPUTS("POST", "/v1", USE_DOCUMENT, .source = &SOURCE_POSTED, .queue = QUEUE_WORK,
            .takes_body = true),

    {"POST", "/v1/assets", assets_post, CHORE, .takes_body = true},
    {"GET", "/v1/assets/{id}", assets_get, CHORE},
    {"DELETE", "/v1/assets/{id}", assets_delete, VITAL_CHORE},
    {"POST", "/v1/documents", documents_post, USE_DOCUMENT, READING},
    {"GET", "/v1/documents", documents_list, USE_LIST, CHORE},
    {"GET", "/v1/documents/{id}", documents_get, CHORE},
    {"DELETE", "/v1/documents/{id}", documents_delete, VITAL_CHORE},
    {"POST", "/v1/check", documents_check, USE_DOCUMENT, READING},

    {"POST", "/v1/sessions/{id}/step", sessions_step, USE_STEP, .queue = QUEUE_STEPS,
     .takes_body = true},
    OUTPUTS("GET", "/v1/sessions/{id}", USE_LINK, .source = &SOURCE_SESSION),
    {"GET", "/v1/sessions/{id}/socket", sessions_socket, .uses = USE_SOCKET | USE_LINK},
    {"GET", "/v1/sessions/{id}/replay", sessions_replay, USE_REPLAY, .queue = QUEUE_WORK},
    {"GET", "/v1/sessions/{id}", sessions_get, .is_vital = true},
    {"DELETE", "/v1/sessions/{id}", sessions_delete, .is_vital = true},
    {"POST", "/v1/sessions", sessions_post, READING},
    {"GET", "/v1/sessions", sessions_list, USE_LIST, CHORE},

    {"GET", "/", playground_get, .is_public = true},
    {"GET", "/playground/{id}", playground_get, .is_public = true},
    {"GET", "/healthz", service_health, .is_vital = true, .is_public = true},
    {"GET", "/readyz", service_readiness, .is_vital = true, .is_public = true},
    {"GET", "/metrics", service_metrics, .is_vital = true},
    {"GET", "/v1/info", service_info, .uses = 0},
    {"GET", "/v1/openapi.json", openapi_get, CHORE},
    {"GET", "/v1/schema.json", schema_get, CHORE},
    {0},
};
