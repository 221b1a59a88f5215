// A random sample of a run's frames or movies. They are decoded after the run, where it costs no
// latency.
#pragma once

#include "clients/cli/load/measure/tally.h"

typedef struct SampledFrame {
    Buffer bytes;
    long width, height; // As its headers say.
    bool is_raw;
} SampledFrame;

typedef struct Sample {
    SampledFrame *frames;
    size_t capacity;
    uint64_t seen;
    unsigned short random[3];
} Sample;

bool sample_init(Sample *sample, size_t capacity);
// Where the frame that is about to arrive is to be kept, or NULL if it is not wanted.
SampledFrame *sample_pick(Sample *sample);
// Counts the frames that decode to their size and those that don't, and frees the sample.
void sample_finish(Sample *sample, Tally *tally);
