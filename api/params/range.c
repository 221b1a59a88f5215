#include "api/params/range.h"

#include "core/base/maths.h"

#include <math.h>

enum { MOVIE_FPS = 25, MOVIE_FPS_LEAST = 16, VIDEO_FPS = 30, GIF_UNITS_A_SECOND = 100 };

// Beyond every limit, and still a whole number that a double holds exactly.
static const double TICK_MAX = 0x1p53;

// A time that is meant to lie on a tie or on the range's end may miss it by a few roundings.
static double slack(double ticks) {
    return 1e-9 + ticks * 0x1p-50;
}

static double nearest_tick(double ticks) {
    ticks = maths_min(ticks, TICK_MAX);
    return floor(ticks + 0.5 + maths_min(slack(ticks), 0.25));
}

// A place that is given in ms or as a tick, in ticks.
static double place(double ms, double tick, double otherwise, const Document *document) {
    return !isnan(ms) ? ms * document->tick_rate / 1000 : !isnan(tick) ? tick : otherwise;
}

int64_t range_tick(const Range *range, int64_t item) {
    return (int64_t)nearest_tick(range->origin + (double)item * range->stride);
}

int64_t range_item_after(const Range *range, int64_t tick) {
    double guess = floor(((double)tick + 0.5 - range->origin) / range->stride);
    int64_t item = (int64_t)maths_clamp(guess - 1, 0, TICK_MAX);
    for (int tries = 0; tries < 4 && range_tick(range, item) <= tick; tries++) {
        item++;
    }
    return item;
}

// Motion steps evenly only if a movie's frames are a whole number of ticks apart. Where a smooth
// enough rate allows it, that is also a whole number of a GIF's units of delay.
static double movie_stride(double tick_rate) {
    double usual = maths_max(round(tick_rate / MOVIE_FPS), 1);
    for (int ticks = (int)usual; tick_rate / ticks >= MOVIE_FPS_LEAST; ticks++) {
        if (fmod(ticks * GIF_UNITS_A_SECOND, tick_rate) == 0) {
            return ticks;
        }
    }
    return usual;
}

static bool resolve_stride(const Params *params, double tick_rate, Range *range, Error *err) {
    double fps = params->fps;
    if (isnan(fps) && isnan(params->every) && format_is_video(params->format)) {
        fps = maths_min(VIDEO_FPS, tick_rate);
    }
    if (isnan(fps)) {
        double usual = format_is_movie(params->format) ? movie_stride(tick_rate) : 1;
        range->origin = nearest_tick(range->origin);
        range->stride = isnan(params->every) ? usual : params->every;
        range->fps = tick_rate / range->stride;
    } else {
        range->stride = tick_rate / fps;
        range->fps = fps;
    }
    if (fps > tick_rate) {
        return error_set(err, ERROR_PARAMETER, "fps: expected at most the tick rate, %g, got %g",
                         tick_rate, fps);
    }
    const FormatInfo *format = params_format(params);
    if (format->fps_max && range->fps > format->fps_max) {
        return error_set(err, ERROR_PARAMETER, "%s has at most %d frames a second, got %g",
                         format->movie->name, format->fps_max, range->fps);
    }
    return true;
}

static bool resolve_many(const Params *params, const Document *document, int64_t now, Range *range,
                         Error *err) {
    double start = place(params->from, params->from_tick, (double)now, document);
    double end = place(params->to, params->to_tick, INFINITY, document);
    *range = (Range){.origin = start, .count = RANGE_ENDLESS};
    if (end <= start) {
        return error_set(err, ERROR_PARAMETER,
                         "the range is empty: it starts at tick %g and ends before tick %g", start,
                         end);
    }
    if (!resolve_stride(params, document->tick_rate, range, err)) {
        return false;
    }
    if (isinf(end)) {
        return true;
    }
    range->duration_ms = (end - start) * 1000 / document->tick_rate;
    double items = ceil((end - slack(end) - range->origin) / range->stride);
    range->count = (int64_t)maths_clamp(items, 1, TICK_MAX);
    // An item that is due before `toTick` may still be nearest to it.
    if (range->count > 1 && (double)range_tick(range, range->count - 1) >= params->to_tick) {
        range->count--;
    }
    return params->pace != PACE_FAST ||
           LIMIT_CHECK(&document->engine->limits, range_items, range->count, err);
}

bool range_resolve(const Params *params, const Document *document, int64_t now, bool is_live,
                   Range *range, Error *err) {
    if (!params_check_view(params, document, err)) {
        return false;
    }
    if (params->uses & (USE_FRAME | USE_STATE)) {
        *range = (Range){
            .origin = place(params->t, params->tick, (double)now, document),
            .stride = 1,
            .count = 1,
            .fps = document->tick_rate,
        };
    } else if (!resolve_many(params, document, now, range, err)) {
        return false;
    }
    int64_t furthest = range_tick(range, range->count == RANGE_ENDLESS ? 0 : range->count - 1);
    return is_live || LIMIT_CHECK(&document->engine->limits, seek_seconds,
                                  (double)furthest / document->tick_rate, err);
}

bool range_movie(const Range *range, const Params *params, const Document *document,
                 MovieDesc *movie, Error *err) {
    ViewDesc view = params_view(params);
    Layout layout;
    if (!layout_resolve(&view.size, document->width, document->height, &document->engine->limits,
                        &layout, err)) {
        return false;
    }
    *movie = (MovieDesc){
        .writer = params_format(params)->movie,
        .width = layout.width,
        .height = layout.height,
        .frames = range->count,
        .fps = range->fps,
        .duration_ms = range->duration_ms,
        .plays = isnan(params->loop) ? 0 : (int)params->loop,
        .transparent = background_is_translucent(view.background, document),
        .best = params->compression,
        .dither = params->dither,
        .quality = params_encoding(params).quality,
    };
    return true;
}
