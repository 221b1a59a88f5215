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
    json_begin_object(&body);
    json_member_string(&body, "version", version_string());
    json_member_number(&body, "engine", ENGINE_NUMBER);
    json_member_string(&body, "isa", cpu_level_name(cpu_level()));
    json_member_number(&body, "threads", (double)config->threads);
    json_write_key(&body, "libraries");
    libraries_write(&body);
    json_member_object(&body, "limits");
    for (const LimitInfo *info = LIMIT_INFO; info->name; info++) {
        json_member_number(&body, info->name, (double)limit_value(&config->limits, info->offset));
    }
    json_member_number(&body, "max-queue", (double)config->max_queue);
    json_member_number(&body, "max-queue-ms", (double)config->max_queue_ms);
    json_member_number(&body, "max-connections", (double)config->max_connections);
    json_member_number(&body, "max-videos", (double)config->max_videos);
    json_member_number(&body, "memory-mb", (double)config->memory_mb);
    json_end_object(&body);
    json_end_line(&body);
    reply_json(request, 200, &body);
}
