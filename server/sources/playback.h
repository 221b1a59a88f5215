// What the sources of documents share: a playhead on the cached document's checkpoints.
#pragma once

#include "api/run/playhead.h"
#include "server/documents/library.h"
#include "server/sources/source.h"

typedef struct Playback {
    Source source;
    Task task; // For opening it, on the readers.
    CachedDocument *cached;
    Playhead playhead;
} Playback;

Overrides playback_overrides(const Playback *playback);
// Ends the opening. Takes `cached`, or if that is NULL, `errors`.
void playback_opened(Playback *playback, CachedDocument *cached, Errors *errors);

// For a SourceType whose struct starts with a Playback.
Progress playback_advance(Source *source, int64_t tick, StateWriter *events, Error *err);
void playback_finish(Source *source);
void playback_close(Source *source);
