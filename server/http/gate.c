// The one gate that every request passes, before any of its body is read.
#include "server/http/access.h"
#include "server/http/exchange.h"
#include "server/http/query.h"
#include "server/http/router.h"

#include <inttypes.h>
#include <stdlib.h>

static const char EXPOSED_HEADERS[] =
    "ETag, Location, Retry-After, Server-Timing, X-Request-Id, Flipbook-Tick, Flipbook-Width, "
    "Flipbook-Height, Flipbook-Cache, Flipbook-Reused, Flipbook-Warning";
static const char ALLOWED_HEADERS[] = "Authorization, Cache-Control, Content-Encoding, "
                                      "Content-Type, If-None-Match, Last-Event-ID, X-Request-Id";

typedef struct FramingHeaders {
    int lengths, encodings, hosts;
} FramingHeaders;

static enum MHD_Result count_header(void *counts, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    FramingHeaders *framing = counts;
    framing->lengths += strcasecmp(name, "Content-Length") == 0;
    framing->hosts += strcasecmp(name, "Host") == 0;
    if (strcasecmp(name, "Transfer-Encoding") == 0) {
        // Any other coding leaves the body's end unknown, just as a second framing does.
        framing->encodings += value && strcasecmp(value, "chunked") == 0 ? 1 : 2;
    }
    return MHD_YES;
}

// A proxy in front could see such a request end elsewhere than we do.
static bool check_framing(Exchange *exchange) {
    FramingHeaders framing = {0};
    MHD_get_connection_values(exchange->connection->mhd, MHD_HEADER_KIND, count_header, &framing);
    const char *fault = NULL;
    if (framing.lengths + framing.encodings > 1) {
        fault = "expected either one Content-Length or Transfer-Encoding: chunked";
    } else if (framing.hosts > 1 || (!framing.hosts && !exchange->is_http_1_0)) {
        fault = "expected one Host header";
    }
    if (fault) {
        exchange->must_close = true;
        reply_problem(&exchange->request, ERROR_REQUEST, "%s", fault);
    }
    return !fault;
}

static void allow_origin(Request *request, const char *origin) {
    if (request->config->cors.count) {
        reply_header(request, "Vary", "Origin");
    }
    if (origin) {
        reply_header(request, "Access-Control-Allow-Origin", "%s", origin);
        reply_header(request, "Access-Control-Expose-Headers", "%s", EXPOSED_HEADERS);
        reply_header(request, "Timing-Allow-Origin", "%s", origin);
    }
}

// Returns whether the request goes on: a browser's preflight ends here too.
static bool check_access(Exchange *exchange, const Match *match) {
    Request *request = &exchange->request;
    bool is_preflight = strcmp(exchange->method, "OPTIONS") == 0 &&
                        request_header(request, "Access-Control-Request-Method");
    const Route *route = is_preflight ? match->get : match->route;
    bool is_nowhere = !match->route && !*match->allow && strncmp(exchange->path, "/v1", 3) != 0;
    Credentials credentials = {
        .host = request_header(request, "Host"),
        .origin = request_header(request, "Origin"),
        .authorization = request_header(request, "Authorization"),
        .target = buffer_string(&exchange->connection->target),
        .may_be_signed = route && route->uses & USE_LINK,
        .needs_token = !is_preflight && !match->is_public && !is_nowhere,
    };
    AccessGrant grant;
    Error err;
    bool is_allowed = access_check(request->config, &credentials, &grant, &err);
    allow_origin(request, grant.origin);
    request->is_signed = grant.is_signed;
    if (!is_allowed) {
        reply_error(request, &err);
    } else if (is_preflight) {
        reply_header(request, "Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE");
        reply_header(request, "Access-Control-Allow-Headers", "%s", ALLOWED_HEADERS);
        reply_header(request, "Access-Control-Max-Age", "7200");
        reply_empty(request, MHD_HTTP_NO_CONTENT);
    }
    return !exchange->is_answered;
}

static bool check_route(Exchange *exchange, const Match *match) {
    Request *request = &exchange->request;
    if (!match->route) {
        Value path = value_string(exchange->path);
        if (*match->allow) {
            reply_header(request, "Allow", "%s", match->allow);
            reply_problem(request, ERROR_METHOD, "%s takes %s", value_show(&path).text,
                          match->allow);
        } else {
            reply_problem(request, ERROR_NOT_FOUND, "there is nothing at %s",
                          value_show(&path).text);
        }
        return false;
    }
    if (match->id && !(request->id = arena_string(&exchange->arena, match->id, match->id_length))) {
        reply_no_memory(request);
        return false;
    }
    return true;
}

static void read_cache_control(Request *request) {
    const char *control = request_header(request, "Cache-Control");
    // Browsers say no-cache in every WebSocket handshake, and mean nothing by it.
    if (control && strcasestr(control, "no-cache") && !(request->route->uses & USE_SOCKET)) {
        request->params.skips_cache = true;
        request->params.draws_afresh = !strcasestr(control, "reuse");
    }
}

static bool check_params(Exchange *exchange, const char *ending) {
    Request *request = &exchange->request;
    Query query = {0};
    Error err;
    // People and probes put all sorts of things behind the address of a page.
    if (request->route->is_public) {
        return true;
    }
    if (!query_read(buffer_string(&exchange->connection->target), &exchange->arena, &query, &err) ||
        !params_read(&request->params, request->route->uses, query.arguments, query.count, ending,
                     &err)) {
        reply_error(request, &err);
    } else if (params_seconds_left(&request->params) <= 0) {
        reply_problem(request, ERROR_FORBIDDEN, "the link has expired");
    }
    read_cache_control(request);
    request->arguments = query.arguments;
    request->argument_count = query.count;
    return !exchange->is_answered;
}

static bool check_service(Exchange *exchange) {
    Request *request = &exchange->request;
    const HttpServer *http = request->http;
    if (request->route->is_public) {
        return true;
    }
    if (http->is_draining) {
        reply_problem(request, ERROR_UNAVAILABLE, "the server is shutting down");
    } else if (http->connection_count > http->max_connections) {
        exchange->must_close = true;
        reply_problem(request, ERROR_UNAVAILABLE,
                      "more than %" PRId64 " connections are open (--max-connections)",
                      http->max_connections);
    }
    return !exchange->is_answered;
}

static void check_body(Exchange *exchange) {
    Request *request = &exchange->request;
    const char *coding = request_header(request, "Content-Encoding");
    const char *length = request_header(request, "Content-Length");
    exchange->is_gzipped =
        coding && (strcasecmp(coding, "gzip") == 0 || strcasecmp(coding, "x-gzip") == 0);
    if (coding && !exchange->is_gzipped && strcasecmp(coding, "identity") != 0) {
        Value shown = value_string(coding);
        reply_problem(request, ERROR_REQUEST, "Content-Encoding: expected gzip, got %s",
                      value_show(&shown).text);
    } else if ((!length || gate_check_size(exchange, strtod(length, NULL))) &&
               request->route->queue) {
        gate_has_room(exchange, request->route->queue);
    }
}

void gate_check(Exchange *exchange, const char *version) {
    exchange->is_http_1_0 = strcmp(version, "HTTP/1.0") == 0;
    // libmicrohttpd ends a path at an encoded NUL, which would make it another path.
    const char *target = buffer_string(&exchange->connection->target);
    bool is_cut = memmem(target, strcspn(target, "?"), "%00", 3);
    const HttpDesc *uses = &exchange->request.http->uses;
    Match match = router_match(uses->routes, exchange->method, is_cut ? "" : exchange->path);
    exchange->request.route = match.route;
    exchange->request.context = match.route ? uses->contexts[match.route->context] : NULL;
    if (check_framing(exchange) && check_access(exchange, &match) &&
        check_route(exchange, &match) && check_params(exchange, match.ending) &&
        check_service(exchange) && match.route->takes_body) {
        check_body(exchange);
    }
}

bool gate_check_size(Exchange *exchange, double bytes) {
    Error err;
    if (LIMIT_CHECK(&exchange->request.config->limits, body_bytes, bytes, &err)) {
        return !exchange->request.route->takes_body || upload_expect(exchange, bytes);
    }
    err.code = ERROR_TOO_LARGE;
    reply_error(&exchange->request, &err);
    return false;
}

bool gate_has_room(Exchange *exchange, Queue queue) {
    HttpServer *http = exchange->request.http;
    Error err;
    if (!admission_has_room(&http->queues[queue], http->uses.config, clock_ns(), &err)) {
        reply_error(&exchange->request, &err);
        return false;
    }
    if (queue == QUEUE_STEPS) {
        uploads_make_room(http, true);
    }
    if (!http_has_memory(http)) {
        reply_no_memory(&exchange->request);
    }
    return !exchange->is_answered;
}
