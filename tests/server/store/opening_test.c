#include "tests/server/store/stores.h"

#include <hiredis/hiredis.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/resource.h>

static const StoreItem ASSET = {"a", "x", 1};

static void expect_unopened(const char *location, const char *words) {
    Error err = {0};
    cr_assert_null(store_open(location, 0, &err), "%s", location);
    cr_expect_not_null(strstr(err.message, words), "it said: %s", err.message);
    cr_expect_null(strstr(err.message, "secret"), "it said: %s", err.message);
}

static void run_sql(const char *path, const char *statements) {
    sqlite3 *db;
    cr_assert_eq(sqlite3_open(path, &db), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(db, statements, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void run_redis(const Place *place, const char *command) {
    redisContext *redis = redisConnect("127.0.0.1", place->port);
    redisReply *reply = redisCommand(redis, command);
    cr_assert(reply && reply->type != REDIS_REPLY_ERROR);
    freeReplyObject(reply);
    redisFree(redis);
}

Test(opening, a_location_that_is_none_of_the_three_is_refused_without_quoting_it) {
    const char *wrong[] = {"",
                           "rediss://:secret@127.0.0.1",
                           "redis://:secret@",
                           "redis://:secret@127.0.0.1:99999",
                           "redis://127.0.0.1/first",
                           "redis://127.0.0.1?password=secret",
                           "redis://[::1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        expect_unopened(wrong[i], "redis://");
    }
}

Test(opening, a_file_that_is_not_ours_or_is_of_a_later_format_is_refused) {
    Place place = place_make(IN_FILE);
    store_close(place_open(&place, 0));
    run_sql(place.location, "PRAGMA user_version = 2");
    expect_unopened(place.location, "later release");

    remove(place.location);
    run_sql(place.location, "CREATE TABLE invoices (total)");
    expect_unopened(place.location, "not a Flipbook store");

    FILE *file = fopen(place.location, "w");
    fputs("Notes that are long enough to be taken for a header.", file);
    fclose(file);
    expect_unopened(place.location, "not a database");
    expect_unopened(place.folder, place.folder);
    place_remove(&place);
}

Test(sqlite_store, a_full_disk_is_an_error_and_loses_nothing) {
    static char large[1 << 20];
    Error *err = &(Error){0};
    Place place = place_make(IN_FILE);
    Store *store = place_open(&place, 0);
    cr_assert(store_put_asset(store, &ASSET, err));

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, before.rlim_max});
    bool stored = store_put_asset(store, &(StoreItem){"b", large, sizeof large}, err);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_REFUSED(stored, ERROR_STORE_FULL);

    cr_expect(store_put_asset(store, &(StoreItem){"c", large, sizeof large}, err));
    store_close(store);
    store = place_open(&place, 0);
    cr_expect_str_eq(listed(store, STORE_ASSET, "", 8), "a c ");
    store_close(store);
    place_remove(&place);
}

Test(redis_store, a_password_and_a_database_come_from_the_url) {
    Place place = place_make(IN_REDIS);
    place_stop_redis(&place);
    place_start_redis(&place, (const char *[]){"--requirepass", "secret@/:", NULL});
    char url[128];
    expect_unopened(place.location, "Redis refuses");
    snprintf(url, sizeof url, "redis://:secret@127.0.0.1:%d", place.port);
    expect_unopened(url, "Redis refuses");

    const char *logins[] = {":secret%40%2F:", "default:secret@/:"};
    for (int i = 0; i < 2; i++) {
        snprintf(place.location, sizeof place.location, "redis://%s@127.0.0.1:%d/%d", logins[i],
                 place.port, i + 1);
        Store *store = place_open(&place, 0);
        cr_expect_str_eq(listed(store, STORE_ASSET, "", 8), "");
        cr_expect(store_put_asset(store, &ASSET, &(Error){0}));
        store_close(store);
    }
    place_remove(&place);
}

Test(redis_store, a_later_format_is_refused) {
    Place place = place_make(IN_REDIS);
    run_redis(&place, "SET flipbook:format 2");
    expect_unopened(place.location, "later release");
    place_remove(&place);
}

Test(redis_store, it_is_unavailable_while_redis_is_away_and_returns_with_the_next_lease) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    place_stop_redis(&place);
    EXPECT_REFUSED(store_put_asset(store, &ASSET, err), ERROR_UNAVAILABLE);
    cr_expect_not(store_is_reachable(store));
    Store *late = place_open(&place, 0);

    place_start_redis(&place, NULL);
    cr_assert(store_join(store, 1, 1000, err) && store_join(late, 2, 1000, err));
    cr_expect(store_is_reachable(store) && store_put_asset(store, &ASSET, err));
    cr_expect(store_has(late, STORE_ASSET, "a", err));
    store_close(late);
    store_close(store);
    place_remove(&place);
}

Test(redis_store, at_its_maxmemory_it_is_full_and_can_still_be_emptied) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    cr_assert(store_put_asset(store, &ASSET, err));
    run_redis(&place, "CONFIG SET maxmemory 1");
    EXPECT_REFUSED(store_put_asset(store, &(StoreItem){"b", "y", 1}, err), ERROR_STORE_FULL);
    cr_expect(store_join(store, 1, 1000, err), "%s", err->message);
    cr_expect(store_delete(store, STORE_ASSET, "a", err), "%s", err->message);
    store_close(store);
    place_remove(&place);
}

Test(redis_store, messages_reach_a_node_that_listens_in_order) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    EXPECT_REFUSED(store_send(store, 7, "early", 5, err), ERROR_NOT_FOUND);
    cr_assert(store_listen(store, 7));
    cr_assert_null(store_receive(store, 1));
    cr_assert(store_send(store, 7, "one", 3, err) && store_send(store, 7, "two", 3, err));
    expect_blob(store_receive(store, 10000), "one");
    expect_blob(store_receive(store, 10000), "two");
    store_close(store);
    place_remove(&place);
}
