#include "tests/server/store/stores.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/resource.h>

static const StoreItem ASSET = {"a", "x", 1};

static void expect_unopened(const char *location, const char *words) {
    Error err = {0};
    cr_assert_null(store_open(location, 0, false, &err), "%s", location);
    cr_expect_not_null(strstr(err.message, words), "it said: %s", err.message);
    cr_expect_null(strstr(err.message, "secret"), "it said: %s", err.message);
}

static void run_sql(const char *path, const char *statements) {
    sqlite3 *db;
    cr_assert_eq(sqlite3_open(path, &db), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(db, statements, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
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
    cr_assert(store_put_asset(store, &ASSET, 0, err));

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, before.rlim_max});
    bool stored = store_put_asset(store, &(StoreItem){"b", large, sizeof large}, 0, err);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_REFUSED(stored, ERROR_STORE_FULL);

    cr_expect(store_put_asset(store, &(StoreItem){"c", large, sizeof large}, 0, err));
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
        cr_expect(store_put_asset(store, &ASSET, 0, &(Error){0}));
        store_close(store);
    }
    place_remove(&place);
}

Test(redis_store, a_later_format_is_refused) {
    Place place = place_make(IN_REDIS);
    place_tell_redis(&place, "SET flipbook:format 2");
    expect_unopened(place.location, "later release");
    place_remove(&place);
}

Test(redis_store, it_is_unavailable_while_redis_is_away_and_returns_with_the_next_lease) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    place_stop_redis(&place);
    EXPECT_REFUSED(store_put_asset(store, &ASSET, 0, err), ERROR_UNAVAILABLE);
    cr_expect_not(store_is_reachable(store));
    Store *late = place_open(&place, 0);

    place_start_redis(&place, NULL);
    cr_assert(store_join(store, 1, 1000, err) && store_join(late, 2, 1000, err));
    cr_expect(store_is_reachable(store) && store_put_asset(store, &ASSET, 0, err));
    cr_expect(store_has(late, STORE_ASSET, "a", err));
    store_close(late);
    store_close(store);
    place_remove(&place);
}

Test(redis_store, at_its_maxmemory_it_is_full_and_can_still_be_emptied) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    cr_assert(store_put_asset(store, &ASSET, 0, err));
    place_tell_redis(&place, "CONFIG SET maxmemory 1");
    EXPECT_REFUSED(store_put_asset(store, &(StoreItem){"b", "y", 1}, 0, err), ERROR_STORE_FULL);
    cr_expect(store_join(store, 1, 1000, err), "%s", err->message);
    cr_expect(store_delete(store, STORE_ASSET, "a", err), "%s", err->message);
    store_close(store);
    place_remove(&place);
}

Test(redis_store, one_that_could_lose_steps_is_refused_by_the_settings_name_unless_relaxed) {
    const char *const wrong[][5] = {{"--appendonly", "no", [4] = "`appendonly yes`"},
                                    {"--appendfsync", "everysec", [4] = "`appendfsync always`"},
                                    {"--no-appendfsync-on-rewrite", "yes", [4] = "rewrite no`"},
                                    {"--maxmemory-policy", "volatile-lru", [4] = "noeviction`"},
                                    {"--rename-command", "CONFIG", "hidden", [4] = "CONFIG GET"}};
    Place place = place_make(IN_REDIS);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        place_stop_redis(&place);
        place_start_redis(&place, wrong[i]);
        expect_unopened(place.location, wrong[i][4]);
        Store *store = store_open(place.location, 0, true, &(Error){0});
        cr_expect(store && store_put_asset(store, &ASSET, 0, &(Error){0}));
        store_close(store);
    }
    place_remove(&place);
}

Test(redis_store, one_that_comes_back_or_is_changed_to_be_unfit_is_away_until_that_is_put_right) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    place_stop_redis(&place);
    Store *late = place_open(&place, 0);
    place_start_redis(&place, (const char *[]){"--appendfsync", "no", NULL});
    EXPECT_REFUSED(store_put_asset(store, &ASSET, 0, err), ERROR_UNAVAILABLE);
    EXPECT_REFUSED(store_join(late, 1, 1000, err), ERROR_UNAVAILABLE);
    cr_expect(strstr(err->message, "appendfsync") && !store_is_reachable(late));

    place_tell_redis(&place, "CONFIG SET appendfsync always");
    cr_assert(store_join(late, 1, 60000, err) && store_put_asset(late, &ASSET, 0, err));
    place_tell_redis(&place, "CONFIG SET maxmemory-policy allkeys-lru");
    EXPECT_REFUSED(store_renew(late, 1, 60000, err), ERROR_UNAVAILABLE);
    cr_expect_not(store_is_reachable(late));
    store_close(late);
    store_close(store);
    place_remove(&place);
}

#define FIT_USER \
    "ACL SETUSER ann reset on >secret ~flipbook:* &flipbook:* +@all -@dangerous +config|get"

Test(redis_store, a_user_who_lacks_a_permission_is_told_which) {
    const char *const lacking[][2] = {
        {FIT_USER " resetchannels", "&flipbook:*"}, {FIT_USER " -subscribe", "refuses SUBSCRIBE"},
        {FIT_USER " -evalsha", "evalsha"},          {FIT_USER " -rpush", "+rpush"},
        {FIT_USER " resetkeys", "~flipbook:*"},     {FIT_USER " -config", "+config|get"}};
    Place place = place_make(IN_REDIS);
    snprintf(place.location, sizeof place.location, "redis://ann:secret@127.0.0.1:%d", place.port);
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        place_tell_redis(&place, lacking[i][0]);
        expect_unopened(place.location, lacking[i][1]);
    }
    place_tell_redis(&place, FIT_USER);
    Store *store = place_open(&place, 0);
    cr_expect(store_put_asset(store, &ASSET, 0, &(Error){0}) && store_listen(store, 7));
    place_tell_redis(&place, FIT_USER " resetchannels");
    cr_expect_not(store_listen(store, 8));
    store_close(store);
    place_remove(&place);
}

Test(redis_store, a_call_that_is_not_answered_in_time_fails_alone) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    kill(place.redis, SIGSTOP);
    EXPECT_REFUSED(store_put_asset(store, &ASSET, 0, err), ERROR_UNAVAILABLE);
    kill(place.redis, SIGCONT);
    cr_expect(store_is_reachable(store) && store_put_asset(store, &ASSET, 0, err));
    store_close(store);
    place_remove(&place);
}

Test(redis_store, a_large_call_is_given_longer) {
    enum { SIZE = 60 << 20 };
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    void *bytes = calloc(1, SIZE);
    place_tell_redis(&place, "CLIENT PAUSE 3000");
    cr_expect(store_put_asset(store, &(StoreItem){"a", bytes, SIZE}, 0, err), "%s", err->message);
    free(bytes);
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
