#include "server/sessions/log/recording.h"

enum { TAIL_RECORDS = 2048, TAIL_BYTES = 1 << 20 };

bool log_each_step(SessionLog *log, int64_t last, const Halt *halt, StepVisitor *visit, void *user,
                   Error *err) {
    Arena arena = {0};
    bool good = true;
    for (int64_t seq = 0; good && seq < last;) {
        Rope page = {0};
        good = halt_check(halt, err) && session_log_records(log, seq, last, &page, err);
        for (uint32_t i = 0; good && i < page.pieces.count; i++, seq++) {
            Step step;
            arena_reset(&arena);
            good = step_unpack(&step, page.pieces.items[i], &arena, err) && visit(user, &step, err);
        }
        rope_free(&page);
    }
    arena_free(&arena);
    return good;
}

Tail log_gather_tail(SessionLog *log, int64_t last) {
    Tail tail = {.last = last};
    bool good = true;
    for (int64_t seq = last > TAIL_RECORDS ? last - TAIL_RECORDS : 0; good && seq < last;) {
        Rope page = {0};
        good = session_log_records(log, seq, last, &page, &(Error){0}) &&
               rope_append_rope(&tail.records, &page);
        seq += page.pieces.count;
        rope_free(&page);
        while (tail.records.size > TAIL_BYTES) {
            rope_drop(&tail.records, 1);
        }
    }
    if (!good) {
        rope_free(&tail.records);
    }
    return tail;
}
