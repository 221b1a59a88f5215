// The output formats, in one table. Routes, OpenAPI and the command line all take them from here.
#pragma once

#include "core/codec/movie/writer.h"
#include "core/render/render.h"

typedef enum Format {
    FORMAT_NONE,
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_WEBP,
    FORMAT_MULTIPART,
    FORMAT_RGBA,
    FORMAT_APNG,
    FORMAT_GIF,
    FORMAT_ANIMATED_WEBP,
    FORMAT_MP4,
    FORMAT_WEBM,
    FORMAT_JSON,
    FORMAT_NDJSON,
    FORMAT_SSE,
    FORMAT_COUNT,
} Format;

typedef struct FormatInfo {
    const char *name, *media_type;
    unsigned uses;         // ParamUse bits. Among an output's formats, the first is its default.
    PictureFormat picture; // What the renderer makes of each frame, band by band.
    // A format that the renderer cannot write takes PICTURE_RGBA, and has one of these two.
    // `encode` runs on the pool, and replaces the pixels of a still with its file.
    bool (*encode)(Picture *picture, Encoding encoding, const Halt *halt, Error *err);
    const MovieWriter *movie;
    int fps_max;                                   // Of a movie; 0 for no limit.
    bool has_quality, has_compression, has_dither; // Whether it takes the parameter of that name.
} FormatInfo;

extern const FormatInfo FORMAT_INFO[FORMAT_COUNT];

static inline bool format_is_movie(int format) {
    return FORMAT_INFO[format].movie;
}

static inline bool format_is_video(int format) {
    return format_is_movie(format) && FORMAT_INFO[format].movie->is_video;
}
