#include "clients/cli/load/target.h"

#include "api/json/write.h"
#include "api/problem/problem.h"
#include "clients/cli/remote.h"
#include "clients/cli/terminal.h"
#include "core/objects/registry.h"

static const char *const OUTPUTS[] = {[LOAD_FRAME] = "frame",
                                      [LOAD_STATE] = "state",
                                      [LOAD_STREAM] = "frames",
                                      [LOAD_SESSION] = "step"};

// Returns the document's id.
static FlipbookData *store(FlipbookClient *client, const SourceFile *source) {
    Arena arena = {0};
    FlipbookSource posted;
    FlipbookData *id =
        remote_source(source, &arena, &posted) ? flipbook_store(client, &posted) : NULL;
    arena_free(&arena);
    return id;
}

static bool add_url(LoadTarget *target, const LoadPlan *plan, const FlipbookSource *source) {
    FlipbookData *url = flipbook_link(target->client, source, OUTPUTS[plan->mode], plan->params);
    if (url && ARRAY_PUSH(&target->urls, url)) {
        return true;
    }
    flipbook_free(url);
    return false;
}

static bool add_sessions(LoadTarget *target, const LoadPlan *plan, const char *document_id) {
    Buffer body = {0};
    json_begin_object(&body);
    json_member_string(&body, "document", document_id);
    // If the tester is killed, its sessions go away by themselves.
    json_member_number(&body, "ttl", 3600000);
    json_end_object(&body);
    bool ok = !body.failed && ARRAY_RESERVE(&target->sessions, (size_t)plan->connections);
    while (ok && target->sessions.count < plan->connections) {
        FlipbookData *id = flipbook_start(target->client, buffer_string(&body));
        ok = id && ARRAY_PUSH(&target->sessions, id) &&
             add_url(target, plan, &(FlipbookSource){.session_id = id->bytes});
    }
    buffer_free(&body);
    return ok;
}

// False if the server calls the request wrong. Being busy or broken is for the run to measure.
static bool try_once(LoadTarget *target, const LoadPlan *plan, const FlipbookSource *stored) {
    FlipbookClient *client = target->client;
    if (plan->mode == LOAD_STREAM) {
        flipbook_stream_close(flipbook_frames(client, stored, plan->params));
    } else if (plan->mode == LOAD_SESSION) {
        const char *id = target->sessions.items[0]->bytes;
        flipbook_free(flipbook_step(client, id, plan->step, plan->params));
    } else {
        flipbook_free((plan->mode == LOAD_FRAME ? flipbook_frame : flipbook_state)(client, stored,
                                                                                   plan->params));
    }
    const FlipbookError *error = flipbook_error(client);
    bool is_wrong = error && error->status / 100 == 4 && error->status != 429;
    if (is_wrong) {
        terminal_say("flipbook load: a trial request was refused: %s", error->detail);
    }
    return !is_wrong;
}

static void report_failure(const LoadTarget *target, const LoadPlan *plan, const SourceFile *source,
                           Errors *ours) {
    Errors errors = {0};
    if (target->client && flipbook_error(target->client)) {
        remote_errors(flipbook_error(target->client), plan->server, &errors);
    } else {
        errors_no_memory(&errors);
    }
    remote_merge_errors(source->name, ours, &errors);
    source_report(source, &LIMITS_DEFAULT, ours);
}

static bool prepare(LoadTarget *target, const LoadPlan *plan, const SourceFile *source,
                    Errors *ours) {
    target->client = flipbook_open(&(FlipbookOptions){.url = plan->server, .token = plan->token});
    FlipbookData *id = target->client ? store(target->client, source) : NULL;
    const FlipbookSource stored = {.document_id = id ? id->bytes : NULL};
    bool ok = id && (plan->mode == LOAD_SESSION ? add_sessions(target, plan, id->bytes)
                                                : add_url(target, plan, &stored));
    if (ok) {
        ok = try_once(target, plan, &stored);
    } else {
        report_failure(target, plan, source, ours);
    }
    flipbook_free(id);
    return ok;
}

bool load_target_open(LoadTarget *target, const LoadPlan *plan) {
    *target = (LoadTarget){0};
    SourceFile source = {0};
    Error err;
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    bool ok = engine && source_open(&source, plan->file, &LIMITS_DEFAULT, &err);
    if (ok) {
        // Read to find its files and lines. The server judges it, and may have plugins that we
        // lack.
        Errors ours = {0};
        source_read(&source, engine, NULL, 0, &ours);
        ok = prepare(target, plan, &source, &ours);
        errors_free(&ours);
    } else {
        terminal_say("flipbook load: %s", problem_detail(&err).text);
    }
    source_close(&source);
    engine_destroy(engine);
    return ok;
}

void load_target_close(LoadTarget *target) {
    bool answers = true;
    ARRAY_EACH(id, &target->sessions) {
        if (answers &&
            !flipbook_delete(target->client, &(FlipbookSource){.session_id = (*id)->bytes})) {
            answers = flipbook_error(target->client)->status != 0;
        }
        flipbook_free(*id);
    }
    ARRAY_EACH(url, &target->urls) {
        flipbook_free(*url);
    }
    ARRAY_FREE(&target->sessions);
    ARRAY_FREE(&target->urls);
    flipbook_close(target->client);
}
