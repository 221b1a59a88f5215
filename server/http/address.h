// Hosts and ports.
#pragma once

#include "core/base/error.h"

// Listens on "HOST:PORT", "[IPV6]:PORT" or ":PORT" (every IPv4 address). Returns the socket, or -1,
// and writes where it really listens into `url`.
int address_listen(const char *address, bool loopback_only, char *url, size_t url_size, Error *err);

// Whether a `Host` header names this machine in a way that no DNS answer can change.
bool address_host_is_loopback(const char *host);
