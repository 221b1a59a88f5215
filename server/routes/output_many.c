// /frames and /states. The answer begins as late as it can, so that an early failure gets its own
// status. A short movie is held until it is whole, and then has a length and can be cached.
// So is any movie whose format gives no bytes before its last frame.
#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/http/compression/gzip.h"
#include "server/http/compression/negotiate.h"
#include "server/http/stream.h"
#include "server/outputs/framing.h"
#include "server/outputs/movie_job.h"
#include "server/routes/answer.h"

#include <stdlib.h>

enum {
    HEARTBEAT_MS = 15000,
    REPEAT_MS = 100,
    GUNZIP_MS = 250, // From a gzipped stream's error record to its abort.
    HELD_BYTES_MAX = 16 << 20,
    HELD_MS_MAX = 10000, // Well within the patience of proxies.
    MOVIE_BACKLOG_MAX = 2,
};

_Static_assert((int)HEARTBEAT_MS > (int)COMPRESSOR_PAUSE_MS,
               "a state after a heartbeat stands alone");

typedef struct Series {
    Sink sink;
    Outputs *outputs;
    Request *request;
    Feed *feed; // NULL once it has ended.
    Freshness freshness;
    const Framing *framing;
    Answer answer; // Its bytes are those that have not gone to the stream.
    Timing timing;
    int64_t held_until_ns;
    bool is_realtime, has_begun;
    bool is_head_ready; // The request is a HEAD, and its headers are known.
    Timer idle;
    // Chromium shows a part only once the next has begun. So when no next comes soon, an <img>
    // gets the same part again.
    bool repeats_parts;
    Rope repeat;
    GzipWriter gzip;     // If the sink has `wrap`.
    bool is_interrupted; // Something other than a state was the last to go into `gzip`.
    MovieJob *movie;
    Error failure; // Of its own, which the feed does not know.
} Series;

static const char *media_type(const Series *series) {
    const char *special = series->framing->media_type;
    return special ? special : FORMAT_INFO[series->answer.format].media_type;
}

// Takes the buffer's bytes.
static void add_buffer(Series *series, Buffer *buffer) {
    if ((buffer->size || buffer->failed) &&
        !rope_append(&series->answer.bytes, blob_from_buffer(buffer))) {
        error_no_memory(&series->failure);
    }
}

// Replaces `text` by what the stream must be sent for it.
static Buffer *encode(Series *series, Buffer *text) {
    if (series->sink.wrap) {
        Buffer bytes = {0};
        gzip_add_plain(&series->gzip, text, &bytes);
        series->is_interrupted = true;
        buffer_free(text);
        *text = bytes;
    }
    return text;
}

static void add_text(Series *series, const char *text) {
    if (text) {
        Buffer bytes = {0};
        buffer_add_string(&bytes, text);
        add_buffer(series, encode(series, &bytes));
    }
}

static void describe(Series *series) {
    answer_describe(series->request, &series->freshness, &series->answer, false);
    if (series->framing->wrap) {
        reply_header(series->request, "Vary", "Accept-Encoding");
    }
    if (series->sink.wrap) {
        reply_header(series->request, "Content-Encoding", "gzip");
    }
}

static void send_text(Series *series, const char *text) {
    if (text) {
        Buffer bytes = {0};
        buffer_add_string(&bytes, text);
        stream_write_buffer(series->request, encode(series, &bytes));
    }
}

static bool has_room(Series *series) {
    return (!series->has_begun || stream_has_room(series->request)) &&
           (!series->movie || movie_job_backlog(series->movie) < MOVIE_BACKLOG_MAX);
}

static void on_room(void *user) {
    Series *series = user;
    if (series->feed && has_room(series)) {
        feed_resume(series->feed);
    }
}

// Sends what is held, and begins the answer if need be. After a failure that may be half an item.
static void flush(Series *series) {
    Request *request = series->request;
    const MovieWriter *writer = FORMAT_INFO[series->answer.format].movie;
    if (series->failure.code || (writer && writer->is_written_last)) {
        return;
    }
    if (!series->has_begun) {
        series->has_begun = true;
        describe(series);
        reply_timing(request, &series->timing);
        stream_begin(request, media_type(series), series->is_realtime, on_room);
        if (series->sink.wrap) {
            Buffer header = {0};
            gzip_begin(&header);
            stream_write_buffer(request, &header);
        }
        send_text(series, series->framing->opening);
    }
    stream_write(request, &series->answer.bytes);
    if (series->framing->heartbeat || series->repeat.size) {
        loop_start_timer_in(series->outputs->loop, &series->idle,
                            series->repeat.size ? REPEAT_MS : HEARTBEAT_MS);
    }
}

static void send_error_record(Series *series, const Errors *errors) {
    Buffer record = {0};
    buffer_add_string(&record, series->framing->error_head);
    json_begin_object(&record);
    json_write_key(&record, "error");
    problem_write_for(&record, errors, series->request->is_signed);
    json_end_object(&record);
    buffer_add_string(&record, series->framing->tail);
    stream_write_buffer(series->request, encode(series, &record));
}

static void destroy(Series *series) {
    loop_stop_timer(series->outputs->loop, &series->idle);
    rope_free(&series->repeat);
    movie_job_destroy(series->movie);
    rope_free(&series->answer.bytes);
    mem_free(series);
}

// With a `failure` it aborts the transfer.
static void close_stream(Series *series) {
    stream_end(series->request, series->failure.code);
    destroy(series);
}

static void on_abort_due(Timer *timer) {
    close_stream(CONTAINER_OF(timer, Series, idle));
}

// Both of these destroy the series, now or later.
static void fail_stream(Series *series, const Errors *errors) {
    if (series->framing->error_head) {
        send_error_record(series, errors);
    }
    series->failure.code = errors->first.code;
    if (!series->sink.wrap || series->failure.code == ERROR_CANCELLED) {
        close_stream(series);
        return;
    }
    // A client such as fetch() gunzips in the background, and drops that work when it is aborted.
    series->request->on_gone = NULL;
    series->idle.fire = on_abort_due;
    loop_start_timer_in(series->outputs->loop, &series->idle, GUNZIP_MS);
}

static void end_stream(Series *series) {
    send_text(series, series->framing->closing);
    if (series->sink.wrap) {
        Buffer trailer = {0};
        gzip_end(&series->gzip, &trailer);
        stream_write_buffer(series->request, &trailer);
    }
    close_stream(series);
}

static void answer_whole(Series *series, const Errors *errors) {
    Request *request = series->request;
    if (series->is_head_ready) {
        describe(series);
        stream_answer_head(request, media_type(series));
    } else if (errors) {
        reply_errors(request, errors);
    } else if (series->movie) {
        if (series->freshness.is_cacheable) {
            frame_cache_put(&series->outputs->frames, series->freshness.key, &series->answer);
        }
        answer_send(request, &series->freshness, &series->answer, &series->timing);
    } else {
        reply_empty(request, 204); // Nothing was left, and this stops an EventSource from asking.
    }
}

static void finish(Series *series, const Errors *errors) {
    http_close_stream(series->request->http, series->request->is_signed);
    Errors own = {.count = 1, .reported = 1, .first = series->failure};
    errors = series->failure.code ? &own : errors;
    if (!series->has_begun) {
        answer_whole(series, errors);
        destroy(series);
    } else if (errors) {
        fail_stream(series, errors);
    } else {
        end_stream(series);
    }
}

// Ends it if it has failed, or if the feed has ended and the movie has caught up.
static void settle(Series *series) {
    if (series->feed && series->failure.code) {
        feed_stop(series->feed);
    } else if (!series->feed && (series->failure.code || !movie_job_backlog(series->movie))) {
        finish(series, NULL);
    }
}

static void on_idle(Timer *timer) {
    Series *series = CONTAINER_OF(timer, Series, idle);
    rope_free(&series->answer.bytes);
    series->answer.bytes = series->repeat;
    series->repeat = (Rope){0};
    add_text(series, series->framing->heartbeat);
    flush(series);
    settle(series);
}

static void on_encoded(void *user, Buffer *bytes, int64_t encode_ns, const Error *err) {
    Series *series = user;
    if (err) {
        series->failure = *err;
    }
    series->timing.encode_ns += encode_ns;
    add_buffer(series, bytes);
    if (series->has_begun || series->answer.bytes.size > HELD_BYTES_MAX ||
        clock_ns() > series->held_until_ns) {
        flush(series);
    }
    on_room(series);
    settle(series);
}

static void on_gone(void *user) {
    Series *series = user;
    error_set(&series->failure, ERROR_CANCELLED, "the client has gone");
    settle(series);
}

static bool begin(Sink *sink, const Document *document, const Range *range, int64_t first_item,
                  Error *err) {
    Series *series = CONTAINER_OF(sink, Series, sink);
    const Params *params = feed_params(series->feed);
    series->answer.tick = range_tick(range, first_item);
    MovieDesc movie = {0};
    if (params->uses & USE_FRAMES && !range_movie(range, params, document, &movie, err)) {
        return false;
    }
    series->answer.width = movie.width;
    series->answer.height = movie.height;
    const Pools *pools = series->outputs->pools;
    movie.ffmpeg = series->outputs->ffmpeg;
    movie.threads = pool_threads(pools->compute) / pool_threads(pools->videos);
    if (movie.writer && !movie_check(&movie, err)) {
        return false;
    }
    if (series->request->is_head) {
        series->is_head_ready = true;
        feed_stop(series->feed);
    } else if (format_is_movie(params->format)) {
        series->held_until_ns = clock_ns() + (int64_t)HELD_MS_MAX * MS_NS;
        series->movie = movie_job_create(series->outputs, &movie, on_encoded, series, err);
        return series->movie;
    }
    return true;
}

static void add_item(Series *series, const Item *item) {
    Rope *bytes = &series->answer.bytes;
    if (series->framing->write_head) {
        Buffer head = {0};
        series->framing->write_head(&head, item);
        add_buffer(series, &head);
    }
    if (item->state ? !rope_append(bytes, blob_retain(item->state))
                    : !rope_append_rope(bytes, &item->picture.bytes)) {
        error_no_memory(&series->failure);
    }
    add_text(series, series->framing->tail);
    rope_free(&series->repeat);
    if (series->repeats_parts && !rope_append_rope(&series->repeat, bytes)) {
        error_no_memory(&series->failure);
    }
}

static void add_deflated_item(Series *series, const Item *item) {
    Buffer bytes = {0};
    if (item->needs_previous && series->is_interrupted) {
        series->sink.wrap(&bytes, item->tick, item->state);
        encode(series, &bytes);
    } else {
        gzip_add_deflated(&series->gzip, deflated_of(item->deflated), &bytes);
    }
    series->is_interrupted = false;
    add_buffer(series, &bytes);
}

static bool put(Sink *sink, Item *item) {
    Series *series = CONTAINER_OF(sink, Series, sink);
    series->timing.queue_ns += item->timing.queue_ns;
    series->timing.simulate_ns += item->timing.simulate_ns;
    series->timing.render_ns += item->timing.render_ns;
    series->timing.encode_ns += item->timing.encode_ns;
    series->timing.bands += item->timing.bands;
    series->timing.reused_bands += item->timing.reused_bands;
    warning_merge(&series->answer.warning, &item->warning);
    if (!series->movie) {
        (item->deflated ? add_deflated_item : add_item)(series, item);
        flush(series);
    } else if (!movie_job_add(series->movie, &item->picture.bytes)) {
        error_no_memory(&series->failure);
    }
    settle(series);
    return has_room(series);
}

static void on_wait(Sink *sink) {
    Series *series = CONTAINER_OF(sink, Series, sink);
    flush(series);
    settle(series);
}

static void end(Sink *sink, const Errors *errors) {
    Series *series = CONTAINER_OF(sink, Series, sink);
    series->feed = NULL;
    if (errors || !series->movie) {
        finish(series, errors);
    } else {
        settle(series);
    }
}

static bool read_last_event(const Request *request, int64_t *tick, Error *err) {
    const char *id = request_header(request, "Last-Event-ID");
    *tick = -1;
    if (request->params.format != FORMAT_SSE || !id || !*id) {
        return true;
    }
    if (strlen(id) > 15 || id[strspn(id, "0123456789")]) {
        Value shown = value_string(id);
        return error_set(err, ERROR_REQUEST, "Last-Event-ID: expected a tick, got %s",
                         value_show(&shown).text);
    }
    *tick = strtoll(id, NULL, 10);
    return true;
}

// Whether the next request for the same URL will get the same video, as one that starts "now"
// won't.
static bool takes_ranges(const Request *request) {
    const Params *params = &request->params;
    return format_is_video(params->format) && !request->route->takes_body &&
           (params_have_start(params) || !request->route->source->latest);
}

static bool start_series(Request *request, const Freshness *freshness, int64_t after_tick) {
    Series *series = mem_alloc(sizeof(Series));
    if (!series) {
        return false;
    }
    const Params *params = &request->params;
    const char *accept = request_header(request, "Accept");
    *series = (Series){
        .sink = {.begin = begin, .put = put, .wait = on_wait, .end = end},
        .outputs = request->context,
        .request = request,
        .freshness = *freshness,
        .framing = &FRAMINGS[params->format],
        .answer = {.format = params->format, .takes_ranges = takes_ranges(request)},
        .is_realtime = params->pace == PACE_REALTIME,
        .idle = {.fire = on_idle},
        .repeats_parts = params->format == FORMAT_MULTIPART && !freshness->is_cacheable && accept &&
                         strstr(accept, "image/*"),
    };
    if (negotiate_gzip(request_header(request, "Accept-Encoding"))) {
        series->sink.wrap = series->framing->wrap;
    }
    series->feed = feed_start(series->outputs, request, &request->params, request->route->source,
                              &series->sink, after_tick);
    if (!series->feed) {
        mem_free(series);
        return false;
    }
    request->on_gone = on_gone;
    request->user = series;
    return true;
}

static void serve(Request *request) {
    Freshness freshness;
    int64_t after_tick;
    Error err;
    if (answer_from_cache(request, &freshness) || !request_admit(request, QUEUE_WORK)) {
        return;
    }
    if (!read_last_event(request, &after_tick, &err) ||
        !http_open_stream(request->http, request->is_signed, &err)) {
        reply_error(request, &err);
    } else if (!start_series(request, &freshness, after_tick)) {
        http_close_stream(request->http, request->is_signed);
        reply_no_memory(request);
    }
}

void output_many(Request *request) {
    answer_confirm_source(request, serve);
}
