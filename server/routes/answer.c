#include "server/routes/answer.h"

#include "core/base/maths.h"
#include "server/base/libraries.h"
#include "server/http/byte_range.h"
#include "server/sources/source.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_AGE_S = 3600 };

typedef struct EntityTag {
    char text[36]; // With its quotes.
} EntityTag;

static EntityTag tag_of(const Freshness *freshness) {
    EntityTag tag;
    snprintf(tag.text, sizeof tag.text, "\"%016" PRIx64 "%016" PRIx64 "\"", freshness->key.words[0],
             freshness->key.words[1]);
    return tag;
}

void answer_confirm_source(Request *request, void (*then)(Request *request)) {
    const SourceType *source = request->route->source;
    if (source->confirm) {
        source->confirm(answer_outputs(request)->sources, request, then);
    } else {
        then(request);
    }
}

static Freshness find_freshness(const Request *request) {
    const Params *params = &request->params;
    // What a realtime stream holds depends on its reader, and a resumed one on a header.
    if (!request->route->source->confirm || request->route->takes_body ||
        params->pace == PACE_REALTIME ||
        (params->format == FORMAT_SSE && request_header(request, "Last-Event-ID"))) {
        return (Freshness){0};
    }
    const Engine *engine = answer_outputs(request)->engine;
    Buffer key = {0};
    buffer_add(&key, &engine->key, sizeof engine->key);
    buffer_add(&key, &(uint64_t){libraries_key()}, sizeof(uint64_t));
    // The one limit that changes a result, rather than refusing it.
    buffer_add(&key, &engine->limits.particles, sizeof(int64_t));
    params_write_key(params, &key);
    Digester digester = digester_start();
    digester_add_string(&digester, request->id);
    digester_add(&digester, key.bytes, key.size);
    bool has_key = !key.failed;
    buffer_free(&key);

    double lasts_s = isnan(params->expires) ? MAX_AGE_S : params_seconds_left(params);
    Freshness freshness = {
        .is_cacheable = true,
        // Only a signed link holds its own right to be read, so only that may be in a shared cache.
        .is_public = request->is_signed && params->is_public,
        .key = digester_end(&digester),
        .max_age_s = (int)maths_clamp(lasts_s, 0, MAX_AGE_S),
    };
    return has_key ? freshness : (Freshness){0};
}

static void add_cache_headers(Request *request, const Freshness *freshness, bool is_hit) {
    Outputs *outputs = answer_outputs(request);
    if (!freshness->is_cacheable) {
        return;
    }
    // Weak, because the same pixels compress to other bytes on another kind of CPU.
    reply_header(request, "ETag", "W/%s", tag_of(freshness).text);
    const char *scope = freshness->is_public ? "public, " : outputs->is_private ? "private, " : "";
    reply_header(request, "Cache-Control", "%smax-age=%d", scope, freshness->max_age_s);
    reply_header(request, "Flipbook-Cache", is_hit ? "hit" : "miss");
    outputs->frames.finished.stats.hits += is_hit;
    outputs->frames.finished.stats.misses += !is_hit;
}

bool answer_from_cache(Request *request, Freshness *freshness) {
    FrameCache *frames = &answer_outputs(request)->frames;
    *freshness = find_freshness(request);
    if (!freshness->is_cacheable) {
        return false;
    }
    // This comes before no-cache, which fetch() adds to every request that has If-None-Match.
    const char *known = request_header(request, "If-None-Match");
    if (known && (strcmp(known, "*") == 0 || strstr(known, tag_of(freshness).text))) {
        add_cache_headers(request, freshness, true);
        const Answer *kept = frame_cache_find(frames, freshness->key);
        reply_not_modified(request, kept ? kept->bytes.size : 0);
        return true;
    }
    const Answer *answer =
        request->params.skips_cache ? NULL : frame_cache_find(frames, freshness->key);
    if (answer) {
        answer_send(request, freshness, answer, NULL);
    }
    return answer;
}

void answer_describe(Request *request, const Freshness *freshness, const Answer *answer,
                     bool is_hit) {
    add_cache_headers(request, freshness, is_hit);
    reply_header(request, "Flipbook-Tick", "%" PRId64, answer->tick);
    if (answer->width) {
        reply_header(request, "Flipbook-Width", "%d", answer->width);
        reply_header(request, "Flipbook-Height", "%d", answer->height);
    }
    if (answer->warning.glyphs.count) {
        reply_header(request, "Flipbook-Warning", "%s", warning_text(&answer->warning).text);
    }
    if (answer->takes_ranges) {
        reply_header(request, "Accept-Ranges", "bytes");
    }
    if (answer->format == FORMAT_SSE) {
        reply_header(request, "Vary", "Last-Event-ID");
    }
}

void answer_send(Request *request, const Freshness *freshness, const Answer *answer,
                 const Timing *timing) {
    Rope body = {0};
    if (!rope_append_rope(&body, &answer->bytes)) {
        reply_no_memory(request);
        return;
    }
    answer_describe(request, freshness, answer, !timing);
    reply_timing(request, timing ? timing : &(Timing){0});
    const char *media_type = FORMAT_INFO[answer->format].media_type;
    if (answer->takes_ranges) {
        reply_byte_range(request, media_type, &body);
    } else {
        reply_rope(request, 200, media_type, &body);
    }
}
