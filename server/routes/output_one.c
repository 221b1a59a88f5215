// /frame and /state. Identical requests for a stored document wait for the same render, which is
// cancelled when the last of them has gone.
#include "core/base/memory.h"
#include "server/outputs/feed.h"
#include "server/routes/answer.h"

typedef struct Waiter {
    struct Job *job;
    LIST_ENTRY(Waiter) link;
    Request *request;
    Freshness freshness;
    bool is_first; // It asked for the render.
} Waiter;

typedef struct Job {
    Sink sink;
    FrameCache *cache;
    Feed *feed;
    LruEntry entry; // Among those under way, while others may join.
    bool is_cacheable;
    LIST_HEAD(, Waiter) waiters;
} Job;

static void close_to_joiners(Job *job) {
    if (job->entry.is_listed) {
        lru_remove(&job->cache->under_way, &job->entry);
    }
}

// Returns its request, which is to be answered.
static Request *remove_waiter(Waiter *waiter) {
    Request *request = waiter->request;
    LIST_REMOVE(waiter, link);
    mem_free(waiter);
    return request;
}

static void on_gone(void *user) {
    Waiter *waiter = user;
    Job *job = waiter->job;
    // The last waiter keeps its place in the admission queue until the work has really stopped.
    if (LIST_FIRST(&job->waiters) == waiter && !LIST_NEXT(waiter, link)) {
        close_to_joiners(job);
        feed_stop(job->feed);
    } else {
        reply_problem(remove_waiter(waiter), ERROR_CANCELLED, "the client has gone");
    }
}

static bool put(Sink *sink, Item *item) {
    Job *job = CONTAINER_OF(sink, Job, sink);
    Answer answer = {
        .format = feed_params(job->feed)->format,
        .tick = item->tick,
        .width = item->picture.width,
        .height = item->picture.height,
        .warning = item->warning,
    };
    Blob *pieces[] = {item->state};
    answer.bytes = item->state ? (Rope){.pieces = {.items = pieces, .count = 1}, item->state->size}
                               : item->picture.bytes;
    close_to_joiners(job);
    if (job->is_cacheable) {
        frame_cache_put(job->cache, job->entry.key, &answer);
    }
    while (!LIST_EMPTY(&job->waiters)) {
        Waiter waiter = *LIST_FIRST(&job->waiters);
        answer_send(remove_waiter(LIST_FIRST(&job->waiters)), &waiter.freshness, &answer,
                    waiter.is_first ? &item->timing : NULL);
    }
    return true;
}

static void end(Sink *sink, const Errors *errors) {
    Job *job = CONTAINER_OF(sink, Job, sink);
    close_to_joiners(job);
    while (!LIST_EMPTY(&job->waiters)) {
        Request *request = remove_waiter(LIST_FIRST(&job->waiters));
        if (errors) {
            reply_errors(request, errors);
        } else {
            reply_problem(request, ERROR_NOT_FOUND, "the session has ended");
        }
    }
    mem_free(job);
}

static Job *start_job(Request *request, const Freshness *freshness) {
    Job *job = mem_alloc(sizeof(Job));
    if (!job) {
        return NULL;
    }
    *job = (Job){
        .sink = {.put = put, .end = end},
        .cache = &answer_outputs(request)->frames,
        .entry = {.key = freshness->key},
        .is_cacheable = freshness->is_cacheable,
    };
    job->feed = feed_start(request->context, request, &request->params, request->route->source,
                           &job->sink, -1);
    if (!job->feed) {
        mem_free(job);
        return NULL;
    }
    return job;
}

static void serve(Request *request) {
    Freshness freshness;
    if (answer_from_cache(request, &freshness)) {
        return;
    }
    Lru *under_way = &answer_outputs(request)->frames.under_way;
    LruEntry *same = freshness.is_cacheable ? lru_find(under_way, freshness.key) : NULL;
    bool is_first = !same || request->params.skips_cache;
    if (is_first && !request_admit(request, QUEUE_WORK)) {
        return;
    }
    Waiter *waiter = mem_alloc(sizeof(Waiter));
    Job *job = !waiter    ? NULL
               : is_first ? start_job(request, &freshness)
                          : CONTAINER_OF(same, Job, entry);
    if (!job) {
        mem_free(waiter);
        reply_no_memory(request);
        return;
    }
    if (freshness.is_cacheable && !same) {
        lru_add(under_way, &job->entry); // Without memory for that, it is only not shared.
    }
    *waiter =
        (Waiter){.request = request, .freshness = freshness, .is_first = is_first, .job = job};
    LIST_INSERT_HEAD(&job->waiters, waiter, link);
    request->on_gone = on_gone;
    request->user = waiter;
}

void output_one(Request *request) {
    answer_confirm_source(request, serve);
}
