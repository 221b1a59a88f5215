#include "core/codec/animated/compositor.h"

#include <webp/decode.h>
#include <webp/demux.h>

// Fills the decoding's image with the frame, from pixel `start` on.
static bool read_frame(Decoding *decoding, const WebPDemuxer *demuxer, const WebPIterator *frame,
                       size_t start) {
    Image *image = decoding->image;
    size_t room = ((size_t)image->width * (size_t)image->height - start) * sizeof(Color);
    if (!WebPDecodeRGBAInto(frame->fragment.bytes, frame->fragment.size,
                            (uint8_t *)(image->pixels + start), room,
                            image->width * (int)sizeof(Color))) {
        return decoding_damaged(decoding, "its pixel data is damaged");
    }
    WebPChunkIterator profile;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &profile)) {
        decoding_apply_profile(decoding, profile.chunk.bytes, profile.chunk.size, SAMPLES_RGBA);
        WebPDemuxReleaseChunkIterator(&profile);
    }
    return !decoding->err->code;
}

// To the demuxer a still picture is an animation of one frame, which it has checked to lie within
// the canvas. Chromium does not turn a WebP by its EXIF data.
static bool read_first_frame(Decoding *decoding, const WebPDemuxer *demuxer) {
    size_t width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
    size_t height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
    if (!decoding_sized(decoding, width, height) ||
        !decoding_reserve(decoding, width * height * sizeof(Color))) {
        return false;
    }
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, 1, &frame)) {
        return decoding_damaged(decoding, "it has no frame");
    }
    size_t start = (size_t)frame.y_offset * width + (size_t)frame.x_offset;
    bool decoded = read_frame(decoding, demuxer, &frame, start);
    WebPDemuxReleaseIterator(&frame);
    return decoded;
}

// NULL after a failure.
static WebPDemuxer *open_file(Decoding *decoding) {
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    WebPData data = {.bytes = decoding->bytes, .size = decoding->size};
    WebPDemuxer *demuxer = WebPDemuxPartial(&data, &state);
    if (demuxer && state == WEBP_DEMUX_DONE) {
        return demuxer;
    }
    if (state == WEBP_DEMUX_PARSE_ERROR) {
        decoding_damaged(decoding, "its chunks are damaged");
    } else {
        decoding_cut_off(decoding);
    }
    WebPDemuxDelete(demuxer);
    return NULL;
}

bool decode_webp(Decoding *decoding) {
    WebPDemuxer *demuxer = open_file(decoding);
    bool decoded = demuxer && read_first_frame(decoding, demuxer);
    WebPDemuxDelete(demuxer);
    return decoded;
}

// As in a browser, a disposed frame leaves clear pixels, whatever the file's background colour.
static bool add_patch(Compositor *compositor, const WebPDemuxer *demuxer,
                      const WebPIterator *frame) {
    Decoding decoding = compositor->decoding;
    Image *patch = decoding.image = image_create(frame->width, frame->height);
    if (!patch) {
        return error_no_memory(decoding.err);
    }
    PatchControl control = {frame->x_offset, frame->y_offset, frame->duration,
                            frame->dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
                                                                                 : DISPOSAL_KEEP,
                            frame->blend_method == WEBP_MUX_NO_BLEND};
    bool ok = read_frame(&decoding, demuxer, frame, 0);
    decoded_premultiply(patch, 0);
    ok = ok && compositor_add(compositor, patch, &control);
    image_release(patch);
    return ok;
}

static bool read_all_frames(Compositor *compositor, const WebPDemuxer *demuxer) {
    size_t width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
    size_t height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
    compositor->out->plays = WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT);
    bool ok =
        compositor_begin(compositor, width, height, WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT)) &&
        decoding_reserve(&compositor->decoding, width * height * sizeof(Color));
    WebPIterator frame = {0};
    for (bool has_more = ok && WebPDemuxGetFrame(demuxer, 1, &frame); has_more;) {
        ok = add_patch(compositor, demuxer, &frame);
        has_more = ok && WebPDemuxNextFrame(&frame);
    }
    WebPDemuxReleaseIterator(&frame);
    return ok;
}

bool compositor_read_webp(Compositor *compositor) {
    WebPDemuxer *demuxer = open_file(&compositor->decoding);
    bool ok = demuxer && (WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT) < 2 ||
                          read_all_frames(compositor, demuxer));
    WebPDemuxDelete(demuxer);
    return ok;
}
