#include "core/codec/decode_format.h"

#include <webp/decode.h>
#include <webp/demux.h>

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
    bool decoded = WebPDecodeRGBAInto(
        frame.fragment.bytes, frame.fragment.size, (uint8_t *)(decoding->image->pixels + start),
        (width * height - start) * sizeof(Color), (int)(width * sizeof(Color)));
    WebPDemuxReleaseIterator(&frame);
    if (!decoded) {
        return decoding_damaged(decoding, "its pixel data is damaged");
    }
    WebPChunkIterator profile;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &profile)) {
        decoding_apply_profile(decoding, profile.chunk.bytes, profile.chunk.size, SAMPLES_RGBA);
        WebPDemuxReleaseChunkIterator(&profile);
    }
    return !decoding->err->code;
}

bool decode_webp(Decoding *decoding) {
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    WebPData data = {.bytes = decoding->bytes, .size = decoding->size};
    WebPDemuxer *demuxer = WebPDemuxPartial(&data, &state);
    bool decoded = false;
    if (demuxer && state == WEBP_DEMUX_DONE) {
        decoded = read_first_frame(decoding, demuxer);
    } else if (state == WEBP_DEMUX_PARSE_ERROR) {
        decoding_damaged(decoding, "its chunks are damaged");
    } else {
        decoding_cut_off(decoding);
    }
    WebPDemuxDelete(demuxer);
    return decoded;
}
