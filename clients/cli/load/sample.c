#include "clients/cli/load/sample.h"

#include "core/base/memory.h"
#include "core/codec/decode.h"

#include <stdlib.h>

bool sample_init(Sample *sample, size_t capacity) {
    *sample = (Sample){.frames = mem_zeroed(capacity + 1, sizeof(SampledFrame)), .random = {1}};
    sample->capacity = sample->frames ? capacity : 0;
    return sample->frames != NULL;
}

// Reservoir sampling: every frame of the run is equally likely to be there at its end.
SampledFrame *sample_pick(Sample *sample) {
    uint64_t place = sample->seen++;
    if (place >= sample->capacity) {
        place = (uint64_t)(erand48(sample->random) * (double)sample->seen);
    }
    return place < sample->capacity ? &sample->frames[place] : NULL;
}

static bool is_sound(const SampledFrame *frame, bool is_raw) {
    if (is_raw) {
        return frame->bytes.size == 4 * (size_t)frame->width * (size_t)frame->height;
    }
    Error err;
    Image *image = image_decode(frame->bytes.bytes, frame->bytes.size, &LIMITS_DEFAULT, &err);
    bool sound = image && image->width == frame->width && image->height == frame->height;
    image_release(image);
    return sound;
}

void sample_finish(Sample *sample, bool is_raw, Tally *tally) {
    for (size_t i = 0; i < sample->capacity; i++) {
        SampledFrame *frame = &sample->frames[i];
        if (frame->bytes.size && !frame->bytes.failed) {
            tally->decoded++;
            tally->undecodable += !is_sound(frame, is_raw);
        }
        buffer_free(&frame->bytes);
    }
    mem_free(sample->frames);
}
