#include "server/sessions/log/upgrade.h"

#include "api/history/snapshot.h"
#include "core/base/system/version.h"

// Walks back through the snapshots, which are few, to the one that serves `tick`.
static bool find_span(const Recording *recording, Position shown, int64_t tick, Verdict *span,
                      Error *err) {
    span->end = INT64_MAX;
    for (Position limit = shown;; limit.tick = span->end - 1) {
        StoreSnapshot snapshot;
        if (!session_log_snapshot(recording->log, limit, &snapshot, err)) {
            return false;
        }
        bool is_ours = snapshot_engine(snapshot.bytes) == ENGINE_NUMBER;
        blob_release(snapshot.bytes);
        if (snapshot.from.tick <= tick) {
            span->first = snapshot.from.tick;
            span->end = is_ours ? INT64_MAX : span->end;
            return true;
        }
        span->end = snapshot.from.tick;
    }
}

// The hash at the span's end, simulated from the snapshot that serves `start`.
static bool hash_from(const Recording *recording, int64_t seq, int64_t start, int64_t end,
                      uint64_t *hash, const Halt *halt, Error *err) {
    Cursor cursor = cursor_begin(*recording);
    Errors errors = {0};
    bool arrived = cursor_seek(&cursor, (Position){seq, start}, halt, &errors) &&
                   cursor_seek(&cursor, (Position){seq, end}, halt, &errors);
    *hash = arrived ? world_hash(history_world(cursor.history)) : 0;
    *err = errors.first;
    errors_free(&errors);
    cursor_free(&cursor);
    return arrived;
}

static bool judge(const Recording *recording, int64_t seq, Verdict *span, const Halt *halt,
                  Error *err) {
    uint64_t stored, simulated;
    if (!hash_from(recording, seq, span->end, span->end, &stored, halt, err)) {
        return false;
    }
    bool ran = hash_from(recording, seq, span->first, span->end, &simulated, halt, err);
    span->arrives = ran && simulated == stored;
    // Breaking a limit on the way counts as a different result, not as a failure.
    return ran || (err->code == ERROR_LIMIT && halt_check(halt, NULL));
}

bool upgrade_verify(const Recording *recording, int64_t tick, int64_t *end, const Halt *halt,
                    Error *err) {
    Position shown = session_log_status(recording->log).shown;
    Verdict span = session_log_verdict(recording->log);
    if (tick < span.first || tick >= span.end) {
        span.arrives = true;
        if (!find_span(recording, shown, tick, &span, err)) {
            return false;
        }
        if (span.end < INT64_MAX) {
            if (!judge(recording, shown.seq, &span, halt, err)) {
                return false;
            }
            session_log_keep_verdict(recording->log, span);
        }
    }
    *end = span.end;
    return span.arrives ||
           error_set(err, ERROR_GONE,
                     "ticks %lld to %lld were simulated by an earlier engine, and engine %d does "
                     "not reproduce them",
                     (long long)span.first, (long long)span.end - 1, ENGINE_NUMBER);
}
