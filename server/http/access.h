// Who may do what: tokens, signed links, and the checks of Host and Origin.
#pragma once

#include "server/base/config.h"

// What a request says about itself. A header that is absent is NULL.
typedef struct Credentials {
    const char *host, *origin, *authorization;
    const char *target; // The path and query, as sent.
    bool may_be_signed; // Its route takes signed links.
    bool needs_token;
} Credentials;

typedef struct AccessGrant {
    bool is_signed;
    const char *origin; // For Access-Control-Allow-Origin, or NULL. Borrowed from the config.
} AccessGrant;

// Fills `grant` either way, so that a page can read why it was refused. A link's expiry is a
// parameter like any other, and is not looked at here.
bool access_check(const Config *config, const Credentials *credentials, AccessGrant *grant,
                  Error *err);
