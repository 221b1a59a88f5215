#include "api/params/params.h"
#include "core/codec/webp_write.h"

enum { VIDEO_FPS_MAX = 240 };

static bool encode_webp(Picture *picture, Encoding encoding, const Halt *halt, Error *err) {
    Blob *pixels = rope_flatten(&picture->bytes);
    rope_free(&picture->bytes);
    if (!pixels) {
        return error_no_memory(err);
    }
    WebpDesc desc = {(const Color *)pixels->bytes, picture->width, picture->height,
                     encoding.quality, encoding.best};
    Buffer file = {0};
    bool ok =
        webp_write(&desc, halt, &file, err) &&
        (rope_append(&picture->bytes, blob_copy(file.bytes, file.size)) || error_no_memory(err));
    buffer_free(&file);
    blob_release(pixels);
    return ok;
}

const FormatInfo FORMAT_INFO[FORMAT_COUNT] = {
    [FORMAT_NONE] = {"", "", .has_compression = true}, // A step without a picture ignores that.
    [FORMAT_PNG] = {"png", "image/png", USE_FRAME, PICTURE_PNG, .has_compression = true},
    [FORMAT_JPEG] = {"jpeg", "image/jpeg", USE_FRAME, PICTURE_JPEG, .has_quality = true},
    [FORMAT_WEBP] = {"webp", "image/webp", USE_FRAME, PICTURE_RGBA, encode_webp,
                     .has_quality = true, .has_compression = true},
    [FORMAT_MULTIPART] = {"multipart", "multipart/x-mixed-replace", USE_FRAMES, PICTURE_PNG,
                          .has_compression = true},
    [FORMAT_RGBA] = {"rgba", "application/octet-stream", USE_FRAME | USE_FRAMES,
                     .picture = PICTURE_RGBA},
    [FORMAT_APNG] = {"apng", "image/apng", USE_FRAMES, PICTURE_RGBA, .movie = &APNG_WRITER,
                     .has_compression = true},
    [FORMAT_GIF] = {"gif", "image/gif", USE_FRAMES, PICTURE_RGBA, .movie = &GIF_WRITER,
                    .fps_max = 50, .has_dither = true},
    [FORMAT_ANIMATED_WEBP] = {"webp", "image/webp", USE_FRAMES, PICTURE_RGBA, .movie = &WEBP_WRITER,
                              .has_quality = true, .has_compression = true},
    [FORMAT_MP4] = {"mp4", "video/mp4", USE_FRAMES, PICTURE_RGBA, .movie = &MP4_WRITER,
                    .fps_max = VIDEO_FPS_MAX, .has_quality = true},
    [FORMAT_WEBM] = {"webm", "video/webm", USE_FRAMES, PICTURE_RGBA, .movie = &WEBM_WRITER,
                     .fps_max = VIDEO_FPS_MAX, .has_quality = true},
    [FORMAT_JSON] = {"json", "application/json", .uses = USE_STATE},
    [FORMAT_NDJSON] = {"ndjson", "application/x-ndjson", .uses = USE_STATES},
    [FORMAT_SSE] = {"sse", "text/event-stream", .uses = USE_STATES},
};
