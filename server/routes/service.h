// The handlers that tell about the service itself. None waits in a queue.
#pragma once

#include "server/http/request.h"

void service_health(Request *request);
void service_readiness(Request *request);
void service_metrics(Request *request);
void service_info(Request *request);
