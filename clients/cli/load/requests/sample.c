#include "clients/cli/load/requests/sample.h"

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

// Whether an MP4's boxes fill the file exactly, and include its index and its pictures.
static bool is_whole_mp4(const uint8_t *bytes, size_t size) {
    bool has_index = false, has_pictures = false;
    while (size >= 8) {
        size_t box = (size_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
        if (box < 8 || box > size) {
            return false;
        }
        has_index |= memcmp(bytes + 4, "moov", 4) == 0;
        has_pictures |= memcmp(bytes + 4, "mdat", 4) == 0;
        bytes += box;
        size -= box;
    }
    return !size && has_index && has_pictures;
}

// Of an animated image, the first frame is decoded. Of a video, only the container is looked at.
static bool is_sound(const SampledFrame *frame) {
    const char *bytes = frame->bytes.bytes;
    size_t size = frame->bytes.size;
    if (frame->is_raw) {
        size_t frame_size = 4 * (size_t)frame->width * (size_t)frame->height;
        return frame_size && size % frame_size == 0;
    }
    if (size >= 8 && memcmp(bytes + 4, "ftyp", 4) == 0) {
        return is_whole_mp4((const uint8_t *)bytes, size);
    }
    if (size >= 4 &&
        memcmp(bytes, "\x1A\x45\xDF\xA3", 4) == 0) { // WebM, which must have a cluster.
        return memmem(bytes, size, "\x1F\x43\xB6\x75", 4) != NULL;
    }
    Error err;
    Image *image = image_decode(bytes, size, &LIMITS_DEFAULT, &err);
    bool sound = image && image->width == frame->width && image->height == frame->height;
    image_release(image);
    return sound;
}

void sample_finish(Sample *sample, Tally *tally) {
    for (size_t i = 0; i < sample->capacity; i++) {
        SampledFrame *frame = &sample->frames[i];
        if (frame->bytes.size && !frame->bytes.failed) {
            tally->decoded++;
            tally->undecodable += !is_sound(frame);
        }
        buffer_free(&frame->bytes);
    }
    mem_free(sample->frames);
}
