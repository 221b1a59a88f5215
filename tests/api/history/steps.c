#include "tests/api/history/steps.h"

#include "api/json/parse.h"

bool schedule_step(History *history, int64_t tick, const char *body, Arena *arena, Step *out,
                   Errors *errors) {
    Value tree;
    Error err;
    StepTerms terms = {world_document(history_world(history)), .tick = tick, .window = WINDOW};
    return json_parse(body, strlen(body), &terms.document->engine->limits, arena, &tree, &err) &&
           step_read(out, &tree, &terms, arena, errors) &&
           history_seek(history, tick, NULL, &err) &&
           step_schedule(out, history, &terms, arena, errors);
}

bool try_step(History *history, int64_t tick, const char *body, Errors *errors) {
    Arena arena = {0};
    Step step;
    Error err;
    bool done = schedule_step(history, tick, body, &arena, &step, errors) &&
                history_add(history, &step.commands, tick, &err) &&
                (history_seek(history, step.to, NULL, &err) || errors_push(errors, &err));
    arena_free(&arena);
    return done;
}
