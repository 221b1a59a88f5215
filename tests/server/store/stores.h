// Runs one test against each kind of store.
#pragma once

#include "server/store/leases.h"

#include <criterion/criterion.h>
#include <sys/types.h>

typedef enum Kind { IN_MEMORY, IN_FILE, IN_REDIS } Kind;

// A place for a store: a new folder, or a Redis server of the test's own on loopback.
typedef struct Place {
    Kind kind;
    char location[128], folder[64];
    int port;
    pid_t redis;
} Place;

Place place_make(Kind kind);
void place_remove(Place *place);
Store *place_open(const Place *place, int64_t max_bytes);

// Each option and its value, then NULL. It listens on the place's port, with the settings that a
// store needs.
void place_start_redis(Place *place, const char *const *options);
void place_stop_redis(Place *place);
void place_tell_redis(const Place *place, const char *command); // Which must succeed.

enum { SMALL_STORE_BYTES = 1 << 20 };

#define STORE_TEST_ON(kind, suite, name)                      \
    Test(suite, name, .timeout = 60) {                        \
        Place place = place_make(kind);                       \
        Store *store = place_open(&place, SMALL_STORE_BYTES); \
        name(store, &(Error){0});                             \
        store_close(store);                                   \
        place_remove(&place);                                 \
    }

// The body that follows has `store` and `err`.
#define STORE_TEST(name)                         \
    static void name(Store *store, Error *err);  \
    STORE_TEST_ON(IN_MEMORY, memory_store, name) \
    STORE_TEST_ON(IN_FILE, sqlite_store, name)   \
    STORE_TEST_ON(IN_REDIS, redis_store, name)   \
    static void name(Store *store, Error *err)

#define EXPECT_REFUSED(call, expected)                                  \
    do {                                                                \
        cr_assert_not(call);                                            \
        cr_assert_eq(err->code, expected, "it said: %s", err->message); \
    } while (0)

static inline StoreItem item_of(const char *id, const char *text) {
    return (StoreItem){id, text, text ? strlen(text) : 0};
}

// The ids of a page, with a space after each, and "+" if there are more.
const char *listed(Store *store, StoreKind kind, const char *after, size_t capacity);
void expect_blob(Blob *blob, const char *text); // Releases it.
