#include "clients/cli/load/target.h"

#include "api/problem/problem.h"
#include "clients/cli/remote.h"
#include "core/objects/registry.h"

#include <inttypes.h>

void load_target_prepare(const LoadTarget *target, CURL *easy) {
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, target->headers);
    if (target->body.size || target->plan->mode == LOAD_SESSION) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)target->body.size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, target->body.size ? target->body.bytes : "");
    }
}

void load_target_url(const LoadTarget *target, size_t session, uint64_t index, Buffer *url) {
    const LoadPlan *plan = target->plan;
    if (plan->is_url) {
        buffer_add(url, plan->subject, strcspn(plan->subject, "#"));
    } else {
        url_add_server(url, plan);
        if (target->calls.sessions.count) {
            buffer_printf(url, "sessions/%s/", target->calls.sessions.items[session]);
        } else if (target->document_id) {
            buffer_printf(url, "documents/%s/", target->document_id);
        }
        buffer_add_string(url, LOAD_MODES[plan->mode].output);
    }
    ARRAY_EACH(param, &plan->params) {
        url_add_param(url, param->name, param->value);
    }
    Buffer value = {0};
    ARRAY_EACH(param, &plan->variation.params) {
        buffer_clear(&value);
        if (variation_value(&plan->variation, param, index, &value)) {
            url_add_param(url, param->name, buffer_string(&value));
        }
        url->failed |= value.failed;
    }
    buffer_free(&value);
    if (plan->span) {
        char tick[24];
        snprintf(tick, sizeof tick, "%" PRIu64, index % (uint64_t)plan->span);
        url_add_param(url, "tick", tick);
    }
}

bool load_complain(const Error *err) {
    terminal_say("flipbook load: %s", problem_detail(err).text);
    return false;
}

static bool complain_of_memory(void) {
    terminal_say("flipbook load: out of memory");
    return false;
}

static void write_document(const SourceFile *source, Buffer *form) {
    Arena arena = {0};
    FlipbookSource posted;
    if (remote_source(source, &arena, &posted)) {
        form_add_file(form, "document", &posted.document);
        for (size_t i = 0; i < posted.file_count; i++) {
            form_add_file(form, "file", &posted.files[i]);
        }
        form_end(form);
    } else {
        form->failed = true;
    }
    arena_free(&arena);
}

// The form of --file.
static bool write_assets(const LoadPlan *plan, Buffer *form) {
    ARRAY_EACH(flag, &plan->files) {
        const char *path = strchr(*flag, '=') + 1, *slash = strrchr(path, '/');
        Error err;
        Blob *bytes = disk_read(path, &err);
        if (!bytes) {
            return load_complain(&err);
        }
        Buffer asset = {0};
        buffer_add(&asset, *flag, strcspn(*flag, "="));
        form_add_file(form, buffer_string(&asset),
                      &(FlipbookFile){slash ? slash + 1 : path, bytes->bytes, bytes->size});
        buffer_free(&asset);
        blob_release(bytes);
    }
    if (plan->files.count) {
        form_end(form);
    }
    return true;
}

// Being busy or broken is for the run to measure, but there must be a server, and a right request.
static bool try_once(LoadTarget *target) {
    Buffer url = {0};
    load_target_url(target, 0, 0, &url);
    load_target_prepare(target, target->calls.easy);
    LoadCalls *calls = &target->calls;
    bool ok = calls_try(calls, buffer_string(&url)) ||
              (!status_is_mistake(calls->status) && (calls->status || target->document_id));
    buffer_free(&url);
    return ok;
}

static bool refuse_trial(const LoadCalls *calls) {
    terminal_say("flipbook load: a trial request %s: %s", calls->status ? "was refused" : "failed",
                 calls->detail);
    return false;
}

// Tells of the document's mistakes with their lines, as `flipbook check` does.
static bool refuse_document(LoadTarget *target, const SourceFile *source, Errors *ours) {
    Errors errors = {0};
    FlipbookError failure = calls_error(&target->calls);
    remote_errors(&failure, target->plan->server, &errors);
    remote_merge_errors(source->name, ours, &errors);
    source_report(source, &LIMITS_DEFAULT, ours);
    return false;
}

static bool send_document(LoadTarget *target, const SourceFile *source, Errors *ours) {
    const LoadPlan *plan = target->plan;
    if (plan->post) {
        write_document(source, &target->body);
        return target->body.failed ? complain_of_memory()
               : try_once(target)  ? true
               : ours->count       ? refuse_document(target, source, ours)
                                   : refuse_trial(&target->calls);
    }
    Buffer form = {0};
    write_document(source, &form);
    bool ok = (target->document_id = calls_store(&target->calls, &form)) != NULL;
    buffer_free(&form);
    for (int64_t i = 0; ok && plan->mode == LOAD_SESSION && i < plan->connections; i++) {
        ok = calls_start_session(&target->calls, target->document_id) != NULL;
    }
    if (!ok) {
        return refuse_document(target, source, ours);
    }
    if (plan->mode == LOAD_PLAYERS) {
        return cast_find(&target->cast, plan, source->text) || complain_of_memory();
    }
    return try_once(target) || refuse_trial(&target->calls);
}

static bool open_document(LoadTarget *target) {
    SourceFile source = {0};
    Error err;
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    bool ok = (engine && source_open(&source, target->plan->subject, &LIMITS_DEFAULT, &err)) ||
              load_complain(&err);
    if (ok) {
        // Read to find its files and lines. The server judges it, and may have plugins that we
        // lack.
        Errors ours = {0};
        source_read(&source, engine, NULL, 0, &ours);
        ok = send_document(target, &source, &ours);
        errors_free(&ours);
    }
    source_close(&source);
    engine_destroy(engine);
    return ok;
}

static struct curl_slist *request_headers(const LoadPlan *plan) {
    const char *more[4] = {0}, **next = more;
    if (plan->mode == LOAD_PLAYERS) {
        return calls_headers(plan, more);
    }
    *next++ = "Expect:"; // Or libcurl would spend a round trip on asking whether to send a body.
    if (!plan->cache) {
        *next++ = plan->reuse ? "Cache-Control: no-cache, reuse" : "Cache-Control: no-cache";
    }
    if (plan->post || plan->files.count) {
        *next = FORM_HEADER;
    }
    return calls_headers(plan, more);
}

bool load_target_open(LoadTarget *target, const LoadPlan *plan) {
    *target = (LoadTarget){.plan = plan, .headers = request_headers(plan)};
    bool has_calls = calls_open(&target->calls, plan);
    if (plan->mode == LOAD_SESSION) {
        buffer_add_string(&target->body, plan->step);
    } else if (!write_assets(plan, &target->body)) {
        return false;
    }
    if (!has_calls || !target->headers || target->body.failed) {
        return complain_of_memory();
    }
    return plan->is_url ? try_once(target) || refuse_trial(&target->calls) : open_document(target);
}

void load_target_close(LoadTarget *target) {
    calls_close(&target->calls);
    curl_slist_free_all(target->headers);
    buffer_free(&target->body);
    cast_free(&target->cast);
}
