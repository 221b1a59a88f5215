#include "api/params/params.h"

const FormatInfo FORMAT_INFO[FORMAT_COUNT] = {
    [FORMAT_NONE] = {"", "", .has_compression = true}, // A step without a picture ignores that.
    [FORMAT_PNG] = {"png", "image/png", USE_FRAME, PICTURE_PNG, .has_compression = true},
    [FORMAT_JPEG] = {"jpeg", "image/jpeg", USE_FRAME, PICTURE_JPEG, .has_quality = true},
    [FORMAT_MULTIPART] = {"multipart", "multipart/x-mixed-replace", USE_FRAMES, PICTURE_PNG,
                          .has_compression = true},
    [FORMAT_RGBA] = {"rgba", "application/octet-stream", USE_FRAME | USE_FRAMES, PICTURE_RGBA},
    [FORMAT_APNG] = {"apng", "image/apng", USE_FRAMES, PICTURE_RGBA, .movie = &APNG_WRITER,
                     .has_compression = true},
    [FORMAT_GIF] = {"gif", "image/gif", USE_FRAMES, PICTURE_RGBA, .movie = &GIF_WRITER,
                    .fps_max = 50},
    [FORMAT_JSON] = {"json", "application/json", USE_STATE},
    [FORMAT_NDJSON] = {"ndjson", "application/x-ndjson", USE_STATES},
    [FORMAT_SSE] = {"sse", "text/event-stream", USE_STATES},
};
