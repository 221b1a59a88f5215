// GIF, through giflib. Each frame has a colour table of its own.
#include "core/codec/movie/indexer.h"

#include <gif_lib.h>

enum { FIELD_MAX = 0xFFFF };

typedef struct Gif {
    GifFileType *file;
    Buffer *out; // During a call; else NULL.
    Indexer indexer;
} Gif;

static int gif_output(GifFileType *file, const GifByteType *bytes, int size) {
    Buffer *out = ((Gif *)file->UserData)->out;
    if (out) {
        buffer_add(out, bytes, (size_t)size);
    }
    return size;
}

// The extension counts the plays after the first, and a file without it plays once.
static bool write_head(Gif *gif, const MovieDesc *desc) {
    if (!(gif->file = EGifOpen(gif, gif_output, NULL))) {
        return false;
    }
    int repeats = desc->plays > FIELD_MAX ? FIELD_MAX : desc->plays - (desc->plays > 0);
    const GifByteType loop[] = {1, (GifByteType)repeats, (GifByteType)(repeats >> 8)};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, desc->width, desc->height, 8, 0, NULL) &&
           (desc->plays == 1 || (EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
                                 EGifPutExtensionBlock(gif->file, 11, "NETSCAPE2.0") &&
                                 EGifPutExtensionBlock(gif->file, sizeof loop, loop) &&
                                 EGifPutExtensionTrailer(gif->file)));
}

static bool write_frame_head(Gif *gif, const Indexed *frame, int64_t delay) {
    GraphicsControlBlock control = {
        .DisposalMode = frame->erases ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = (int)delay,
        .TransparentColor = NO_TRANSPARENT_COLOR,
    };
    GifColorType colors[INDEXED_COLORS_MAX] = {0};
    for (int i = 0; i < frame->color_count; i++) {
        Color color = frame->colors[i];
        colors[i] = (GifColorType){color_channel(color, 0), color_channel(color, 1),
                                   color_channel(color, 2)};
        control.TransparentColor = color == COLOR_CLEAR ? i : control.TransparentColor;
    }
    int bits = GifBitSize(frame->color_count);
    ColorMapObject table = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    GifByteType extension[4];
    int size = (int)EGifGCBToExtension(&control, extension);
    IntRect area = frame->area;
    return EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, size, extension) &&
           EGifPutImageDesc(gif->file, area.x, area.y, area.width, area.height, false, &table);
}

// giflib can fail only for lack of memory, since its output never does.
static bool write_frame(Gif *gif, const Shot *shot, const Halt *halt, Error *err) {
    const Indexed *frame = &gif->indexer.frame;
    if ((!shot->previous && !write_head(gif, shot->desc)) ||
        !write_frame_head(gif, frame, shot->delay)) {
        return error_no_memory(err);
    }
    int width = frame->area.width;
    for (int y = 0; y < frame->area.height; y++) {
        if (!EGifPutLine(gif->file, frame->indices.items + (size_t)y * width, width)) {
            return error_no_memory(err);
        }
        if (!halt_check(halt, err)) {
            return false;
        }
    }
    if (!shot->next) {
        EGifCloseFile(gif->file, NULL);
        gif->file = NULL;
    }
    return true;
}

static bool gif_write(void *self, const Shot *shot, const Halt *halt, Buffer *out, Error *err) {
    Gif *gif = self;
    gif->out = out;
    bool ok = indexer_take(&gif->indexer, shot, halt, err) && write_frame(gif, shot, halt, err);
    gif->out = NULL;
    return ok;
}

static void gif_release(void *self) {
    Gif *gif = self;
    if (gif->file) {
        EGifCloseFile(gif->file, NULL);
    }
    indexer_free(&gif->indexer);
}

const MovieWriter GIF_WRITER = {
    .name = "a GIF",
    .unit_ms = 10,
    .shortest_delay = 2,
    .longest_delay = FIELD_MAX,
    .state_size = sizeof(Gif),
    .write = gif_write,
    .release = gif_release,
};
