// A realtime session is played out at random, with takeovers that set its clock back, and a reader
// follows it through a cursor as a stream does.
#include "api/history/snapshot.h"
#include "api/json/fields.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/hash.h"
#include "server/sessions/log/cursor.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { NODE = 1, TTL_MS = 3600000, SEEDS = 40, MOVES = 300, LOST_TICKS_MAX = 150 };

// When the ball gathers a coin depends on every key that was pressed before.
static const char LEVEL[] =
    "{'width': 200, 'height': 100, 'physics': {'overlaps': [['ball', 'coins']]}, 'objects': ["
    " {'id': 'ball', 'type': 'circle', 'radius': 5, 'x': 100, 'y': 50,"
    "  'body': {'collideWorldBounds': true}, 'controller': {'type': 'topDown'}},"
    " {'id': 'west', 'group': 'coins', 'type': 'circle', 'radius': 9, 'x': 70, 'y': 50, 'body': "
    "{}},"
    " {'id': 'east', 'group': 'coins', 'type': 'circle', 'radius': 9, 'x': 130, 'y': 50, 'body': "
    "{}}"
    "], 'rules': [{'on': 'timer', 'every': 2000, 'commands': [{'do': 'emit', 'name': 'bell'}]}]}";

typedef struct Play {
    Store *store;
    Recording recording;
    Lease lease;
    Rng rng;
    Position at, stored;
    int64_t snapshots;
} Play;

typedef struct Reader {
    Cursor cursor;
    StateWriter *writer;
    int64_t tick;
    Arena arena;
    Value events; // Those that stand.
    const char *hash;
} Reader;

static void play_begin(Play *play, uint64_t seed, int64_t window) {
    Error err;
    *play = (Play){.rng.seed = seed, .store = store_open("memory", 0, false, &err)};
    World *world = world_of(LEVEL);
    play->recording = (Recording){session_log_create(play->store, NULL, "game", NULL, NULL),
                                  document_retain(world_document(world)), window};
    world_destroy(world);

    StoreSnapshot first = {.bytes = snapshot_pack(NULL, NULL, &err)};
    StoreSession stored = {.settings = first.bytes, .owner = NODE, .ttl_ms = TTL_MS};
    cr_assert(store_join(play->store, NODE, TTL_MS, &err) &&
                  store_session_create(play->store, "game", &stored,
                                       &(StoreDocument){.text = {"doc", "{}", 2}}, &first, 1, &err),
              "%s", err.message);
    play->lease = (Lease){"game", NODE, stored.token};
    session_log_identify(play->recording.log, first.bytes);
    blob_release(first.bytes);
}

static void play_end(Play *play) {
    store_close(play->store);
    session_log_release(play->recording.log);
    document_release((Document *)play->recording.document);
}

static void play_store(Play *play, StoreWrite write) {
    write.lease = play->lease;
    write.position = play->stored = play->at;
    write.ttl_ms = TTL_MS;
    store_session_write(play->store, (StoreWrite *[]){&write}, 1);
    cr_assert_eq(write.result.code, ERROR_NONE, "%s", write.result.message);
}

static void play_command(Play *play) {
    int64_t window = play->recording.window;
    int64_t tick = play->at.tick - window + rng_below(&play->rng, (uint32_t)window + 9);
    uint32_t keys = rng_below(&play->rng, 4);
    char text[256];
    snprintf(
        text, sizeof text,
        "[{\"tick\": %d, \"do\": \"input\", \"keys\": {\"ArrowLeft\": %s, \"ArrowRight\": %s}},"
        " {\"tick\": %d, \"do\": \"emit\", \"name\": \"step %d\"}]",
        (int)(tick > 0 ? tick : 0), keys & 1 ? "true" : "false", keys & 2 ? "true" : "false",
        (int)play->at.tick, (int)play->at.seq);
    Arena arena = {0};
    Step step = step_at(play->at.tick);
    cr_assert(json_parse(text, strlen(text), &LIMITS_DEFAULT, &arena, &step.commands, &(Error){0}));
    Blob *record = step_pack(&step);
    play->at.seq++;
    play_store(play, (StoreWrite){.records = &record, .record_count = 1});
    blob_release(record);
    arena_free(&arena);
}

static void play_snapshot(Play *play) {
    Cursor cursor = cursor_begin(play->recording);
    cr_assert(cursor_seek(&cursor, play->at, NULL, &(Errors){0}));
    StoreSnapshot snapshot = {.number = ++play->snapshots,
                              .from = {play->at.seq, history_first_tick(cursor.history)},
                              .bytes = snapshot_pack(cursor.history, NULL, &(Error){0})};
    play_store(play, (StoreWrite){.snapshot = snapshot});
    blob_release(snapshot.bytes);
    cursor_free(&cursor);
}

static void play_move(Play *play) {
    uint32_t kind = rng_below(&play->rng, 40);
    if (kind < 2) {
        play->at.tick -= rng_below(&play->rng, LOST_TICKS_MAX);
        play->at.tick = play->at.tick > play->stored.tick ? play->at.tick : play->stored.tick;
    } else if (kind < 3) {
        play_snapshot(play);
    } else if (kind < 10) {
        play_command(play);
    } else {
        play->at.tick += rng_below(&play->rng, 20);
    }
    session_log_show(play->recording.log, play->at);
}

static Reader reader_of(Play *play) {
    return (Reader){.cursor = cursor_begin(play->recording),
                    .writer = state_writer_create(test_engine(), &(StateFilter){0}, &(Error){0}),
                    .events.type = VALUE_LIST};
}

static void reader_free(Reader *reader) {
    cursor_free(&reader->cursor);
    state_writer_destroy(reader->writer);
    arena_free(&reader->arena);
}

static void reader_read(Reader *reader, int64_t tick) {
    Cursor *cursor = &reader->cursor;
    Position goal = {session_log_status(cursor->recording.log).shown.seq, tick};
    Errors errors = {0};
    Error err;
    for (Progress progress = PROGRESS_MORE; progress != PROGRESS_DONE;) {
        progress = cursor_advance(cursor, goal, reader->writer, NULL, &errors);
        cr_assert_neq(progress, PROGRESS_FAILED, "%s", errors.first.message);
        cr_assert(progress != PROGRESS_BLOCKED || cursor_fetch(cursor, goal, NULL, &err), "%s",
                  err.message);
    }
    Buffer text = {0};
    Value state;
    state_write(reader->writer, history_world(cursor->history), &text);
    cr_assert(json_parse(text.bytes, text.size, &LIMITS_DEFAULT, &reader->arena, &state, &err));
    buffer_free(&text);

    Value *events = &reader->events, news = field_list(&state, "events");
    while (cursor->rewound_to >= 0 && events->count &&
           field_number(&events->items[events->count - 1], "tick") > cursor->rewound_to) {
        events->count--;
    }
    for (uint32_t i = 0; i < news.count; i++) {
        cr_assert(value_append(events, news.items[i], &reader->arena));
    }
    cursor->rewound_to = -1;
    reader->tick = tick;
    reader->hash = field_text(&state, "hash");
}

// The reader has what one would have who came afterwards, and knows of no takeover.
static void expect_true_story(Play *play, const Reader *reader) {
    Reader late = reader_of(play);
    reader_read(&late, 0);
    reader_read(&late, reader->tick);
    Buffer wanted = {0}, got = {0};
    json_write_value(&wanted, &late.events);
    json_write_value(&got, &reader->events);
    cr_expect_gt(late.events.count, 0);
    cr_expect_str_eq(buffer_string(&got), buffer_string(&wanted));
    cr_expect_str_eq(reader->hash, late.hash);
    buffer_free(&wanted);
    buffer_free(&got);
    reader_free(&late);
}

Test(cursor, a_reader_gets_every_true_event_once_however_the_clock_goes_back) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Play play;
        play_begin(&play, seed, (int64_t)seed % 3 * 12);
        Reader reader = reader_of(&play);
        reader_read(&reader, 0);
        int64_t every = 3 + (int64_t)seed % 5 * 9;
        for (int move = 0; move < MOVES; move++) {
            play_move(&play);
            while (reader.tick + every <= session_log_status(play.recording.log).shown.tick) {
                reader_read(&reader, reader.tick + every);
            }
        }
        reader_read(&reader, session_log_status(play.recording.log).shown.tick);
        expect_true_story(&play, &reader);
        reader_free(&reader);
        play_end(&play);
    }
}

Test(cursor, records_that_arrive_on_the_way_to_a_tick_have_no_event_told_twice) {
    enum { FAR = 200000 };
    Play play;
    play_begin(&play, 1, FAR);
    Reader reader = reader_of(&play);
    reader_read(&reader, 0);
    Cursor *cursor = &reader.cursor;
    while (world_tick(history_world(cursor->history)) < 1000) {
        cr_assert_eq(cursor_advance(cursor, (Position){0, FAR}, reader.writer, NULL, &(Errors){0}),
                     PROGRESS_MORE);
    }
    // It fetches one record, which makes only the first few ticks certain, and then hears of more.
    play.at.tick = FAR + 5;
    play_command(&play);
    cr_assert(cursor_fetch(cursor, (Position){1, FAR}, NULL, &(Error){0}));
    play_command(&play);
    session_log_show(play.recording.log, play.at);
    reader_read(&reader, FAR);
    expect_true_story(&play, &reader);
    reader_free(&reader);
    play_end(&play);
}

Test(cursor, a_session_may_end_at_a_tick_that_its_reader_has_passed) {
    for (int64_t lost = 1; lost < LOST_TICKS_MAX; lost += 7) {
        Play play;
        play_begin(&play, (uint64_t)lost, 0);
        Reader reader = reader_of(&play);
        reader_read(&reader, 0);
        for (; play.at.tick < 100; play.at.tick += 10) {
            play_command(&play);
        }
        session_log_show(play.recording.log, (Position){play.at.seq, play.at.tick + lost});
        reader_read(&reader, play.at.tick + lost);

        play_command(&play);
        session_log_show(play.recording.log, play.at);
        reader_read(&reader, play.at.tick);
        expect_true_story(&play, &reader);
        reader_free(&reader);
        play_end(&play);
    }
}
