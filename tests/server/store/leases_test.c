#include "tests/server/store/stores.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ANN = 101, BOB = 202, MINUTE_MS = 60000 };

static Blob *blob_of(const char *text) {
    return blob_copy(text, strlen(text));
}

static void join_both(Store *store, Error *err) {
    cr_assert(store_join(store, ANN, MINUTE_MS, err) && store_join(store, BOB, MINUTE_MS, err));
}

static void let_lapse(Store *store, NodeId node, Error *err) {
    cr_assert(store_renew(store, node, 1, err));
    usleep(5000);
}

// Ann's, unless its session is NULL: then it was refused.
static Lease create(Store *store, const char *id, StoreSession session, int64_t most, Error *err) {
    StoreItem file = item_of("file", "f");
    StoreSnapshot first = {.bytes = blob_of("first")};
    session.settings = blob_of("settings");
    session.owner = ANN;
    session.ttl_ms = session.ttl_ms ? session.ttl_ms : MINUTE_MS;
    bool made = store_session_create(
        store, id, &session, &(StoreDocument){item_of("doc", "{}"), &file, 1}, &first, most, err);
    blob_release(first.bytes);
    blob_release(session.settings);
    return (Lease){made ? id : NULL, ANN, session.token};
}

static Lease create_durable(Store *store, const char *id, Error *err) {
    Lease lease = create(store, id, (StoreSession){.durable = true}, 100, err);
    cr_assert_not_null(lease.session, "%s", err->message);
    return lease;
}

static StoreSession claim(Store *store, const char *id, NodeId node, Error *err) {
    StoreSession session;
    cr_assert(store_session_claim(store, id, node, &session, err), "%s", err->message);
    expect_blob(session.settings, "settings");
    return session;
}

// `record` and `snapshot` may be NULL.
static bool write_one(Store *store, StoreWrite write, const char *record, const char *snapshot,
                      Error *err) {
    Blob *records[] = {record ? blob_of(record) : NULL};
    write.records = records;
    write.record_count = record != NULL;
    write.snapshot.bytes = snapshot ? blob_of(snapshot) : NULL;
    write.ttl_ms = write.ttl_ms ? write.ttl_ms : MINUTE_MS;
    store_session_write(store, (StoreWrite *[]){&write}, 1);
    blob_release(records[0]);
    blob_release(write.snapshot.bytes);
    *err = write.result;
    return !err->code;
}

static bool append(Store *store, Lease lease, int64_t seq, const char *record, Error *err) {
    return write_one(store, (StoreWrite){.lease = lease, .position = {seq, 10 * seq}}, record, NULL,
                     err);
}

static Identity known_as(const char *id) {
    static const Blob SETTINGS = {.size = sizeof "settings" - 1, .bytes = (uint8_t *)"settings"};
    return (Identity){id, &SETTINGS};
}

static void expect_log(Store *store, const char *id, int64_t after, size_t most, const char *text) {
    Rope log = {0};
    Error err = {0};
    cr_assert(store_session_log(store, known_as(id), after, most, &log, &err), "%s", err.message);
    expect_blob(rope_flatten(&log), text);
    rope_free(&log);
}

STORE_TEST(a_session_is_its_owners_until_that_lets_go) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    cr_expect_eq(claim(store, "s", BOB, err).owner, ANN);
    cr_assert(write_one(store, (StoreWrite){.lease = lease, .position = {1, 7}, .release = true},
                        "a", NULL, err));

    StoreSession taken = claim(store, "s", BOB, err);
    cr_expect_eq(taken.owner, BOB);
    cr_expect(taken.position.seq == 1 && taken.position.tick == 7);
    cr_expect(taken.durable && !taken.realtime && taken.ttl_ms > 0 && taken.ttl_ms <= MINUTE_MS);
    cr_expect_str_eq(taken.document.text, "doc");
    EXPECT_REFUSED(append(store, lease, 2, "b", err), ERROR_GONE);
}

STORE_TEST(a_node_whose_lease_has_lapsed_can_change_nothing) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    cr_assert(append(store, lease, 1, "a", err));
    let_lapse(store, ANN, err);

    StoreSession session;
    EXPECT_REFUSED(append(store, lease, 2, "stale", err), ERROR_GONE);
    EXPECT_REFUSED(store_session_delete(store, &lease, err), ERROR_GONE);
    EXPECT_REFUSED(store_session_claim(store, "s", ANN, &session, err), ERROR_GONE);
    EXPECT_REFUSED(create(store, "t", (StoreSession){0}, 100, err).session, ERROR_GONE);
    EXPECT_REFUSED(store_renew(store, ANN, MINUTE_MS, err), ERROR_GONE);
    cr_assert(append(store, (Lease){"s", BOB, claim(store, "s", BOB, err).token}, 2, "b", err));
    expect_log(store, "s", 0, 9, "ab");
}

STORE_TEST(a_new_claim_fences_the_same_nodes_earlier_writes) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    claim(store, "s", ANN, err);
    EXPECT_REFUSED(append(store, lease, 1, "a", err), ERROR_GONE);
}

STORE_TEST(a_record_that_is_written_twice_is_there_once) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    cr_assert(append(store, lease, 1, "a", err) && append(store, lease, 1, "a", err));
    cr_assert(append(store, lease, 2, "b", err) && append(store, lease, 3, "c", err));
    expect_log(store, "s", 0, 9, "abc");
    expect_log(store, "s", 1, 1, "b");
    Rope none = {0};
    EXPECT_REFUSED(store_session_log(store, known_as("s"), 3, 9, &none, err), ERROR_NOT_FOUND);
}

STORE_TEST(a_write_that_would_leave_a_gap_in_the_log_changes_nothing) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    cr_assert(append(store, lease, 1, "a", err));
    EXPECT_REFUSED(append(store, lease, 3, "c", err), ERROR_CONFLICT);
    EXPECT_REFUSED(append(store, lease, 2, NULL, err), ERROR_CONFLICT);
    StoreSession session = claim(store, "s", BOB, err);
    cr_expect(session.position.seq == 1 && session.position.tick == 10);
    cr_assert(append(store, lease, 2, "b", err));
    expect_log(store, "s", 0, 9, "ab");
}

STORE_TEST(a_reader_of_an_earlier_session_by_that_id_finds_nothing) {
    join_both(store, err);
    cr_assert(append(store, create_durable(store, "s", err), 1, "a", err));
    Blob *other = blob_of("other settings");
    Identity earlier = {"s", other};
    EXPECT_REFUSED(store_session_log(store, earlier, 0, 9, &(Rope){0}, err), ERROR_NOT_FOUND);
    EXPECT_REFUSED(
        store_session_snapshot(store, earlier, (Position){9, 9}, &(StoreSnapshot){0}, err),
        ERROR_NOT_FOUND);
    blob_release(other);
}

// Only over a network can one write overtake another.
static void a_write_that_arrives_after_later_ones_changes_nothing(Store *store, Error *err) {
    join_both(store, err);
    Lease lease = create_durable(store, "s", err);
    cr_assert(append(store, lease, 1, "a", err) && append(store, lease, 2, "b", err));
    const Position late[] = {{1, 10}, {1, 25}, {2, 19}};
    for (size_t i = 0; i < COUNT_OF(late); i++) {
        cr_assert(write_one(store,
                            (StoreWrite){.lease = lease, .position = late[i], .release = true},
                            NULL, NULL, err));
    }
    StoreSession session = claim(store, "s", BOB, err);
    cr_expect(session.owner == ANN && session.position.seq == 2 && session.position.tick == 20);
}

STORE_TEST_ON(IN_REDIS, redis_store, a_write_that_arrives_after_later_ones_changes_nothing)

STORE_TEST(one_write_that_fails_does_not_fail_its_group) {
    join_both(store, err);
    Blob *small = blob_of("a"), *huge = blob_create(2 * (size_t)SMALL_STORE_BYTES);
    memset(huge->bytes, 0, huge->size);
    StoreWrite good = {create_durable(store, "good", err), {1, 1}, &small, 1, .ttl_ms = MINUTE_MS};
    StoreWrite full = {create_durable(store, "full", err), {1, 1}, &huge, 1, .ttl_ms = MINUTE_MS};
    StoreWrite fenced = good;
    fenced.lease.token++;
    store_session_write(store, (StoreWrite *[]){&fenced, &full, &good}, 3);

    cr_expect_eq(fenced.result.code, ERROR_GONE);
    cr_expect_eq(full.result.code, ERROR_STORE_FULL);
    cr_expect_eq(good.result.code, ERROR_NONE);
    expect_log(store, "good", 0, 9, "a");
    cr_expect_eq(claim(store, "full", ANN, err).position.tick, 0);
    blob_release(small);
    blob_release(huge);
}

static void expect_snapshot(Store *store, Position limit, const char *text) {
    StoreSnapshot found;
    cr_assert(store_session_snapshot(store, known_as("s"), limit, &found, &(Error){0}));
    cr_expect(found.from.seq <= limit.seq && found.from.tick <= limit.tick);
    expect_blob(found.bytes, text);
}

STORE_TEST(the_latest_snapshot_within_both_limits_is_found) {
    join_both(store, err);
    StoreWrite write = {.lease = create_durable(store, "s", err)};
    const char *names[] = {"one", "two", "three"};
    for (int64_t n = 1; n <= 3; n++) {
        write.position = (Position){n, n * 1000000000000};
        write.snapshot = (StoreSnapshot){.number = n + 8, .from = write.position};
        write.dropped = n == 3 ? 9 : 0;
        cr_assert(write_one(store, write, "r", names[n - 1], err));
    }
    expect_snapshot(store, (Position){3, INT64_MAX}, "three");
    expect_snapshot(store, (Position){2, INT64_MAX}, "two");
    expect_snapshot(store, (Position){3, 2999999999999}, "two");
    expect_snapshot(store, (Position){1, INT64_MAX}, "first");
}

STORE_TEST(a_session_keeps_its_document_and_takes_it_along_unless_that_was_stored_itself) {
    join_both(store, err);
    Lease one = create_durable(store, "one", err), two = create_durable(store, "two", err);
    cr_expect_str_eq(listed(store, STORE_DOCUMENT, "", 8), "");
    cr_expect_str_eq(listed(store, STORE_SESSION, "", 1), "one +");
    EXPECT_REFUSED(store_delete(store, STORE_DOCUMENT, "doc", err), ERROR_CONFLICT);
    cr_assert(store_session_delete(store, &one, err) && store_has(store, STORE_ASSET, "file", err));
    cr_assert(store_session_delete(store, &two, err));
    cr_expect_not(store_has(store, STORE_ASSET, "file", err));

    one = create_durable(store, "one", err);
    cr_assert(store_put_document(store, &(StoreDocument){.text = item_of("doc", NULL)}, err));
    cr_assert(store_session_delete(store, &one, err));
    cr_expect(store_has(store, STORE_ASSET, "file", err));
}

STORE_TEST(an_id_in_use_and_a_session_too_many_are_refused) {
    join_both(store, err);
    create_durable(store, "s", err);
    EXPECT_REFUSED(create(store, "s", (StoreSession){0}, 100, err).session, ERROR_CONFLICT);
    EXPECT_REFUSED(create(store, "t", (StoreSession){0}, 1, err).session, ERROR_LIMIT);
    cr_expect_not_null(create(store, "t", (StoreSession){0}, 2, err).session);
}

STORE_TEST(a_free_session_that_has_expired_is_gone_and_gives_up_its_id_and_its_place) {
    join_both(store, err);
    const char *ids[] = {"a", "b"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        StoreWrite write = {
            create_durable(store, ids[i], err), {1, 1}, .ttl_ms = -1, .release = true};
        cr_assert(write_one(store, write, "old", NULL, err));
    }
    cr_expect_str_eq(listed(store, STORE_SESSION, "", 8), "");
    Lease again = create(store, "a", (StoreSession){0}, 1, err);
    cr_assert(again.session && append(store, again, 1, "new", err), "%s", err->message);
    expect_log(store, "a", 0, 9, "new");
    StoreSession session;
    EXPECT_REFUSED(store_session_claim(store, "b", BOB, &session, err), ERROR_NOT_FOUND);
}

STORE_TEST(a_dead_nodes_realtime_sessions_are_orphans_and_those_not_durable_are_gone) {
    join_both(store, err);
    create(store, "live", (StoreSession){.durable = true, .realtime = true}, 9, err);
    create(store, "fleeting", (StoreSession){.realtime = true}, 9, err);
    create_durable(store, "manual", err);
    StoreId ids[4];
    StorePage page = {.ids = ids, .capacity = COUNT_OF(ids)};
    cr_assert(store_orphans(store, &page, err) && page.count == 0);

    store_leave(store, ANN);
    cr_assert(store_orphans(store, &page, err) && page.count == 1);
    cr_expect_str_eq(ids[0].text, "live");
    cr_expect_str_eq(listed(store, STORE_SESSION, "", 8), "live manual ");
    claim(store, "live", BOB, err);
    cr_expect(store_orphans(store, &page, err) && page.count == 0);
}

Test(sqlite_store, a_lease_ends_with_the_daemon_that_held_it) {
    Error err = {0};
    Place place = place_make(IN_FILE);
    Store *first = place_open(&place, 0), *second = place_open(&place, 0);
    cr_assert(store_join(first, ANN, MINUTE_MS, &err) && store_join(second, BOB, MINUTE_MS, &err));
    create_durable(first, "s", &err);
    cr_expect_eq(claim(second, "s", BOB, &err).owner, ANN);
    store_close(first);
    cr_expect_eq(claim(second, "s", BOB, &err).owner, BOB);
    store_close(second);
    place_remove(&place);
}

Test(redis_store, a_log_that_was_left_with_a_gap_goes_on_from_the_records_that_are_there) {
    Error *err = &(Error){0};
    Place place = place_make(IN_REDIS);
    Store *store = place_open(&place, 0);
    join_both(store, err);
    StoreWrite write = {.lease = create_durable(store, "s", err)};
    const char *records[] = {"a", "b", "c", "d", "e"};
    for (int64_t n = 1; n <= 5; n++) {
        write.position = (Position){n, n};
        write.snapshot = (StoreSnapshot){.number = n, .from = write.position};
        cr_assert(write_one(store, write, records[n - 1], records[n - 1], err));
    }
    place_tell_redis(&place, "LREM flipbook:log:s 1 b");

    StoreSession session = claim(store, "s", ANN, err);
    cr_expect_eq(session.position.seq, 4);
    expect_snapshot(store, (Position){4, 9}, "e");
    expect_snapshot(store, (Position){3, 9}, "first");
    cr_assert(append(store, (Lease){"s", ANN, session.token}, 5, "f", err));
    expect_log(store, "s", 0, 9, "acdef");
    store_close(store);
    place_remove(&place);
}

Test(sqlite_store, on_a_full_disk_sessions_are_read_and_deleted_also_after_a_restart) {
    Error *err = &(Error){0};
    Place place = place_make(IN_FILE);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
    Store *store = place_open(&place, 0);
    join_both(store, err);
    cr_assert(append(store, create_durable(store, "old", err), 1, "a", err));
    Lease lease = create_durable(store, "s", err);
    char record[301];
    snprintf(record, sizeof record, "%300s", "");
    int64_t seq = 0;
    while (append(store, lease, seq + 1, record, err)) {
        seq++;
    }
    cr_assert(err->code == ERROR_STORE_FULL && store_is_disk_full(store), "%s", err->message);
    cr_expect_gt(seq, 2000, "most of the file holds records");

    store_close(store);
    store = place_open(&place, 0);
    join_both(store, err);
    cr_expect(store_is_disk_full(store));
    for (int i = 0; i < 1000; i++) {
        claim(store, "old", ANN, err);
    }
    expect_log(store, "old", 0, 9, "a");
    StoreSession session = claim(store, "s", ANN, err);
    cr_expect_eq(session.position.seq, seq);
    cr_assert(store_session_delete(store, &(Lease){"s", ANN, session.token}, err));
    cr_expect_not(store_is_disk_full(store));
    lease = create_durable(store, "s", err);
    for (int64_t n = 1; n <= 2000; n++) {
        cr_assert(append(store, lease, n, record, err), "%s", err->message);
    }
    store_close(store);
    place_remove(&place);
}
