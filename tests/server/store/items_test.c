#include "tests/server/store/stores.h"

#include <stdio.h>
#include <unistd.h>

static bool put_asset(Store *store, const char *id, const char *text, Error *err) {
    StoreItem asset = item_of(id, text);
    return store_put_asset(store, &asset, 0, err);
}

static bool put_document(Store *store, const char *id, StoreItem a, StoreItem b, Error *err) {
    StoreItem files[] = {a, b};
    return store_put_document(store, &(StoreDocument){item_of(id, "{}"), files, 2}, err);
}

STORE_TEST(any_bytes_come_back_as_they_went_in) {
    static const char BYTES[] = "\0\r\n\xFF'%b$3";
    cr_assert(store_put_asset(store, &(StoreItem){"odd", BYTES, sizeof BYTES}, 0, err));
    cr_assert(put_asset(store, "empty", "", err));

    Blob *odd = store_get(store, STORE_ASSET, "odd", err);
    cr_assert_eq(odd->size, sizeof BYTES);
    cr_expect_arr_eq(odd->bytes, BYTES, sizeof BYTES);
    blob_release(odd);
    expect_blob(store_get(store, STORE_ASSET, "empty", err), "");
    EXPECT_REFUSED(store_get(store, STORE_DOCUMENT, "odd", err), ERROR_NOT_FOUND);
    EXPECT_REFUSED(store_has(store, STORE_ASSET, "it's *", err), ERROR_NOT_FOUND);
    cr_expect_str_eq(err->message, "there is no asset \"it's *\"");
}

STORE_TEST(what_is_deleted_is_gone_however_often_it_was_stored) {
    cr_assert(put_asset(store, "a", "x", err) && put_asset(store, "a", "x", err));
    cr_assert(store_delete(store, STORE_ASSET, "a", err));
    EXPECT_REFUSED(store_has(store, STORE_ASSET, "a", err), ERROR_NOT_FOUND);
    EXPECT_REFUSED(store_delete(store, STORE_ASSET, "a", err), ERROR_NOT_FOUND);
}

STORE_TEST(a_document_keeps_its_files_and_takes_along_those_that_nothing_else_keeps) {
    cr_assert(put_asset(store, "uploaded", "u", err));
    cr_assert(put_document(store, "one", item_of("uploaded", NULL), item_of("shared", "s"), err));
    cr_assert(put_document(store, "two", item_of("shared", "s"), item_of("shared", "s"), err));
    cr_expect_str_eq(listed(store, STORE_ASSET, "", 8), "uploaded ");
    EXPECT_REFUSED(store_delete(store, STORE_ASSET, "uploaded", err), ERROR_CONFLICT);

    cr_assert(store_delete(store, STORE_DOCUMENT, "one", err));
    expect_blob(store_get(store, STORE_ASSET, "shared", err), "s");
    cr_assert(store_delete(store, STORE_DOCUMENT, "two", err));
    EXPECT_REFUSED(store_has(store, STORE_ASSET, "shared", err), ERROR_NOT_FOUND);
    cr_expect(store_delete(store, STORE_ASSET, "uploaded", err));
}

STORE_TEST(a_file_that_is_uploaded_later_outlives_its_document) {
    cr_assert(put_document(store, "d", item_of("a", "x"), item_of("b", "y"), err));
    cr_assert(put_asset(store, "a", "x", err));
    cr_assert(store_delete(store, STORE_DOCUMENT, "d", err));
    cr_expect(store_has(store, STORE_ASSET, "a", err));
    cr_expect_not(store_has(store, STORE_ASSET, "b", err));
}

STORE_TEST(a_document_with_a_missing_file_leaves_nothing_behind) {
    EXPECT_REFUSED(put_document(store, "d", item_of("a", "x"), item_of("b", NULL), err),
                   ERROR_NOT_FOUND);
    cr_expect_str_eq(err->message, "there is no asset \"b\"");
    cr_expect_not(store_has(store, STORE_DOCUMENT, "d", err));
    cr_expect_not(store_has(store, STORE_ASSET, "a", err));
}

STORE_TEST(a_document_may_have_thousands_of_files) {
    enum { COUNT = 4096 };
    static StoreId ids[COUNT];
    static StoreItem files[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snprintf(ids[i].text, sizeof(StoreId), "%d", i);
        files[i] = item_of(ids[i].text, ids[i].text);
    }
    cr_assert(store_put_document(store, &(StoreDocument){item_of("d", "{}"), files, COUNT}, err));
    expect_blob(store_get(store, STORE_ASSET, "4095", err), "4095");
    cr_assert(store_delete(store, STORE_DOCUMENT, "d", err));
    cr_expect_not(store_has(store, STORE_ASSET, "4095", err));
}

STORE_TEST(pages_follow_each_other_in_the_order_of_bytes) {
    const char *ids[] = {"b", "B", "a-2", "c", "a"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        cr_assert(store_put_document(store, &(StoreDocument){.text = item_of(ids[i], "{}")}, err));
    }
    cr_expect_str_eq(listed(store, STORE_DOCUMENT, "", 2), "B a +");
    cr_expect_str_eq(listed(store, STORE_DOCUMENT, "a", 2), "a-2 b +");
    cr_expect_str_eq(listed(store, STORE_DOCUMENT, "a-2", 2), "b c ");
    cr_expect_str_eq(listed(store, STORE_DOCUMENT, "c", 2), "");
}

STORE_TEST(a_full_store_refuses_evicts_nothing_and_has_room_again_after_a_deletion) {
    static char large[SMALL_STORE_BYTES * 6 / 10];
    memset(large, 'x', sizeof large - 1);
    cr_assert(put_asset(store, "first", large, err));
    EXPECT_REFUSED(put_asset(store, "second", large, err), ERROR_STORE_FULL);
    cr_expect_not_null(strstr(err->message, "--store-mb"));
    EXPECT_REFUSED(put_document(store, "d", item_of("a", "x"), item_of("second", large), err),
                   ERROR_STORE_FULL);
    cr_expect_not(store_has(store, STORE_ASSET, "a", err));
    cr_expect(put_asset(store, "first", large, err));
    expect_blob(store_get(store, STORE_ASSET, "first", err), large);

    cr_assert(store_delete(store, STORE_ASSET, "first", err));
    cr_expect(put_asset(store, "second", large, err), "%s", err->message);
}

static bool lend(Store *store, const char *id, int64_t ttl_ms, Error *err) {
    StoreItem asset = item_of(id, "x");
    return store_put_asset(store, &asset, ttl_ms, err);
}

static bool reap(Store *store, Error *err) {
    StoreId ids[1];
    return store_orphans(store, &(StorePage){.ids = ids, .capacity = 1}, err);
}

STORE_TEST(an_asset_goes_when_its_time_is_up_unless_something_keeps_it_longer) {
    enum { BRIEF_MS = 1, LONG_MS = 1000000 };
    cr_assert(lend(store, "brief", BRIEF_MS, err) && lend(store, "long", LONG_MS, err));
    cr_assert(lend(store, "long", BRIEF_MS, err) && store_use_asset(store, "long", err));
    cr_assert(put_asset(store, "first", "x", err) && lend(store, "first", BRIEF_MS, err));
    cr_assert(lend(store, "later", BRIEF_MS, err) && put_asset(store, "later", "x", err));
    cr_assert(put_document(store, "d", item_of("held", "x"), item_of("long", NULL), err));
    cr_assert(lend(store, "held", BRIEF_MS, err));
    usleep(5000);

    EXPECT_REFUSED(store_use_asset(store, "brief", err), ERROR_NOT_FOUND);
    cr_assert(reap(store, err));
    expect_blob(store_get(store, STORE_ASSET, "held", err), "x");
    cr_assert(store_delete(store, STORE_DOCUMENT, "d", err));
    EXPECT_REFUSED(store_has(store, STORE_ASSET, "held", err), ERROR_NOT_FOUND);
    cr_expect(store_use_asset(store, "first", err) && store_use_asset(store, "later", err));
    cr_expect(store_delete(store, STORE_ASSET, "long", err));
    EXPECT_REFUSED(store_has(store, STORE_ASSET, "long", err), ERROR_NOT_FOUND);
}

STORE_TEST(an_asset_whose_time_is_up_gives_its_room_back) {
    static const char LARGE[SMALL_STORE_BYTES * 2 / 3];
    cr_assert(store_put_asset(store, &(StoreItem){"a", LARGE, sizeof LARGE}, 1, err));
    usleep(5000);
    cr_assert(reap(store, err));
    cr_expect(store_put_asset(store, &(StoreItem){"b", LARGE, sizeof LARGE}, 0, err));
}
