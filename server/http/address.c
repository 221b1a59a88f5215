#include "server/http/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct HostPort {
    char host[256];   // Without brackets.
    const char *port; // NULL if there is none.
} HostPort;

static bool split(const char *text, HostPort *out) {
    bool is_bracketed = text[0] == '[';
    const char *host = text + is_bracketed;
    size_t length = strcspn(host, is_bracketed ? "]" : ":");
    if (length >= sizeof out->host || (is_bracketed && !host[length])) {
        return false;
    }
    snprintf(out->host, sizeof out->host, "%.*s", (int)length, host);
    const char *rest = host + length + is_bracketed;
    out->port = *rest ? rest + 1 : NULL;
    return !*rest || (*rest == ':' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

static bool is_loopback_number(const char *host) {
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, host, &v4) == 1) {
        return ntohl(v4.s_addr) >> 24 == 127;
    }
    return inet_pton(AF_INET6, host, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}

bool address_host_is_loopback(const char *host) {
    HostPort parts;
    return split(host, &parts) &&
           (is_loopback_number(parts.host) || strcasecmp(parts.host, "localhost") == 0);
}

static int listen_at(const struct addrinfo *place, bool loopback_only, char *url, size_t url_size,
                     Error *err) {
    char host[INET6_ADDRSTRLEN] = "", port[8] = "";
    getnameinfo(place->ai_addr, place->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    if (loopback_only && !is_loopback_number(host)) {
        error_set(err, ERROR_PARAMETER,
                  "other machines could reach it: give --token, or --public to let anyone in");
        return -1;
    }
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), yes = 1;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(fd, place->ai_addr, place->ai_addrlen) != 0 || listen(fd, 4096) != 0) {
        error_set(err, ERROR_UNAVAILABLE, "%s", strerror(errno));
        close(fd);
        return -1;
    }
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    getsockname(fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    snprintf(url, url_size, place->ai_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host,
             port);
    return fd;
}

int address_listen(const char *address, bool loopback_only, char *url, size_t url_size,
                   Error *err) {
    HostPort parts;
    if (!split(address, &parts) || !parts.port || strtoul(parts.port, NULL, 10) > 65535) {
        error_set(err, ERROR_PARAMETER, "expected HOST:PORT, such as 127.0.0.1:8080");
        return -1;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *places;
    int failure = getaddrinfo(*parts.host ? parts.host : "0.0.0.0", parts.port, &hints, &places);
    if (failure) {
        error_set(err, ERROR_PARAMETER, "%s", gai_strerror(failure));
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next) {
        fd = listen_at(place, loopback_only, url, url_size, err);
    }
    freeaddrinfo(places);
    return fd;
}
