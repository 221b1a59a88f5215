// The handlers that tell about the service itself. None waits in a queue.
#include "api/json/write.h"
#include "core/base/system/cpu.h"
#include "core/base/system/version.h"
#include "server/base/libraries.h"
#include "server/routes/table.h"
#include "server/store/store.h"


void service_health(Request *request) {
    Buffer body = {0};
    json_begin_object(&body);
    json_member_string(&body, "status", "ok");
    json_end_line(&body);
    reply_json(request, 200, &body);
}

// A full queue does not count: taking busy nodes out would only overload the rest.
void service_readiness(Request *request) {
    if (http_is_draining(request->http)) {
        reply_problem(request, ERROR_UNAVAILABLE, "the server is shutting down");
    } else if (!store_is_reachable(request->context)) {
        reply_problem(request, ERROR_UNAVAILABLE, "the store is away");
    } else if (store_is_disk_full(request->context)) {
        reply_problem(request, ERROR_UNAVAILABLE, "the store's disk is full");
    } else {
        service_health(request);
    }
}

void service_info(Request *request) {
    const Config *config = request->config;
    Buffer body = {0};
    buffer_printf(&body,
                  "{\"version\":\"%s\",\"engine\":%d,\"isa\":\"%s\",\"threads\":%" PRId64
                  ",\"libraries\":",
                  version_string(), ENGINE_NUMBER, cpu_level_name(cpu_level()), config->threads);
    libraries_write(&body);
    buffer_add_string(&body, ",\"limits\":{");
    for (const LimitInfo *info = LIMIT_INFO; info->name; info++) {
        write_limit(&body, info->name,
                    *(const int64_t *)((const char *)&config->limits + info->offset));
    }
    write_limit(&body, "max-queue", config->max_queue);
    write_limit(&body, "max-queue-ms", config->max_queue_ms);
    write_limit(&body, "max-connections", config->max_connections);
    write_limit(&body, "memory-mb", config->memory_mb);
    buffer_add_string(&body, "}}\n");
    reply_json(request, 200, &body);
}
