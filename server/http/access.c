#include "server/http/access.h"

#include "server/base/digest.h"
#include "server/http/address.h"

#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <string.h>

enum { SIGNATURE_DIGITS = 2 * SHA256_DIGEST_SIZE };

// Digests are compared, so the time taken tells neither a token's bytes nor its length.
static bool has_token(const Config *config, const char *authorization) {
    if (!authorization || strncasecmp(authorization, "Bearer ", 7) != 0) {
        return false;
    }
    Digest given = digest_of(authorization + 7 + strspn(authorization + 7, " "));
    int matches = 0;
    ARRAY_EACH(token, &config->tokens) {
        Digest wanted = digest_of(*token);
        matches |= memeql_sec(&given, &wanted, sizeof given);
    }
    return matches;
}

// The `?` or `&` before the first `sig`, or NULL.
static const char *find_signature(const char *target) {
    const char *mark = strchr(target, '?');
    while (mark && strncmp(mark + 1, "sig=", 4) != 0) {
        mark = strchr(mark + 1, '&');
    }
    return mark;
}

static bool is_signed(const Config *config, const char *target, const char *mark) {
    const char *digits = mark + strlen("&sig=");
    uint8_t given[BASE16_DECODE_LENGTH(SIGNATURE_DIGITS)], wanted[SHA256_DIGEST_SIZE];
    size_t size = 0;
    struct base16_decode_ctx hex;
    base16_decode_init(&hex);
    if (strlen(digits) != SIGNATURE_DIGITS ||
        !base16_decode_update(&hex, &size, given, SIGNATURE_DIGITS, digits) ||
        size != sizeof wanted) {
        return false;
    }
    int matches = 0;
    ARRAY_EACH(key, &config->signing_keys) {
        struct hmac_sha256_ctx hmac;
        hmac_sha256_set_key(&hmac, strlen(*key), (const uint8_t *)*key);
        hmac_sha256_update(&hmac, (size_t)(mark - target), (const uint8_t *)target);
        hmac_sha256_digest(&hmac, sizeof wanted, wanted);
        matches |= memeql_sec(given, wanted, sizeof wanted);
    }
    return matches;
}

// Either scheme will do: a proxy in front may be the one that speaks TLS.
static bool is_own_origin(const char *origin, const char *host) {
    const char *authority = strstr(origin, "://");
    return authority && host && strcasecmp(authority + 3, host) == 0;
}

static const char *find_allowed_origin(const Config *config, const char *origin) {
    ARRAY_EACH(allowed, &config->cors) {
        if (strcmp(*allowed, "*") == 0 || strcasecmp(*allowed, origin) == 0) {
            return *allowed;
        }
    }
    return NULL;
}

bool access_check(const Config *config, const Credentials *credentials, AccessGrant *grant,
                  Error *err) {
    const char *origin = credentials->origin;
    *grant = (AccessGrant){.origin = origin ? find_allowed_origin(config, origin) : NULL};
    // A web page can point a name of its own at loopback, and would then count as our origin.
    if (!config->tokens.count && !config->is_public && credentials->host &&
        !address_host_is_loopback(credentials->host)) {
        return error_set(err, ERROR_FORBIDDEN,
                         "the Host is not loopback, which needs --token or --public");
    }
    const char *mark = credentials->may_be_signed ? find_signature(credentials->target) : NULL;
    if (mark) {
        grant->origin = "*";
        grant->is_signed = is_signed(config, credentials->target, mark);
        return grant->is_signed || error_set(err, ERROR_FORBIDDEN, "the link's signature is wrong");
    }
    if (origin && !grant->origin && !is_own_origin(origin, credentials->host)) {
        return error_set(err, ERROR_FORBIDDEN,
                         "a request from another Origin needs --cors or a signed link");
    }
    if (credentials->needs_token && config->tokens.count &&
        !has_token(config, credentials->authorization)) {
        return error_set(err, ERROR_UNAUTHORIZED,
                         credentials->authorization ? "the token is wrong"
                                                    : "expected Authorization: Bearer and a token");
    }
    return true;
}
