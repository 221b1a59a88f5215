#include "core/base/maths.h"
#include "core/codec/animated/compositor.h"

#include <gif_lib.h>
#include <string.h>

typedef struct Pass {
    int first_row, step;
} Pass;

// Each ends at the pass with no step.
static const Pass IN_ORDER[] = {{0, 1}, {0}};
static const Pass INTERLACED[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}};

static int on_read(GifFileType *gif, GifByteType *out, int count) {
    return decoding_take(gif->UserData, out, (size_t)count) ? count : 0;
}

static bool fail(Decoding *decoding, int code) {
    const char *why = GifErrorString(code);
    return decoding_damaged(decoding, why ? why : "it is damaged");
}

// A file that is read frame by frame.
typedef struct Gif {
    Decoding *decoding;
    Compositor *compositor; // NULL if only the first frame is wanted.
    GifFileType *file;
    GraphicsControlBlock control; // Of the frame at hand.
    uint32_t plays;               // 0 for ever.
} Gif;

// Opens the file from its start, for `read`.
static bool read_through(Decoding *decoding, Compositor *compositor, bool (*read)(Gif *)) {
    int code = 0;
    decoding->at = 0;
    Gif gif = {decoding, compositor, DGifOpen(decoding, on_read, &code), .plays = 1};
    if (!gif.file) {
        return fail(decoding, code);
    }
    bool ok = read(&gif);
    DGifCloseFile(gif.file, &code);
    return ok;
}

// Skips an extension, but for a frame's control block and Netscape's count of repeats.
static bool read_extension(Gif *gif) {
    int code = 0;
    GifByteType *block = NULL;
    if (!DGifGetExtension(gif->file, &code, &block)) {
        return false;
    }
    if (block && code == GRAPHICS_EXT_FUNC_CODE) {
        DGifExtensionToGCB(block[0], block + 1, &gif->control);
    }
    bool is_loop =
        block && code == APPLICATION_EXT_FUNC_CODE && block[0] == 11 &&
        (memcmp(block + 1, "NETSCAPE2.0", 11) == 0 || memcmp(block + 1, "ANIMEXTS1.0", 11) == 0);
    while (block) {
        if (!DGifGetExtensionNext(gif->file, &block)) {
            return false;
        }
        if (is_loop && block && block[0] >= 3 && block[1] == 1) {
            uint32_t repeats = block[2] | (uint32_t)block[3] << 8;
            gif->plays = repeats ? repeats + 1 : 0;
        }
    }
    return true;
}

// Reads up to the next frame's pixels. False at the end, and after a failure, which is then in the
// decoding. Once there is a frame, the file may end without its trailer, or with other bytes.
static bool next_frame(Gif *gif, bool is_first) {
    Decoding *decoding = gif->decoding;
    gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    for (GifRecordType type;;) {
        if (!is_first &&
            (decoding->at == decoding->size ||
             (decoding->bytes[decoding->at] != ',' && decoding->bytes[decoding->at] != '!'))) {
            return false;
        }
        if (!DGifGetRecordType(gif->file, &type)) {
            break;
        }
        if (type == TERMINATE_RECORD_TYPE) {
            return decoding_damaged(decoding, "it has no frame");
        }
        if (type == IMAGE_DESC_RECORD_TYPE && DGifGetImageHeader(gif->file)) {
            return true;
        }
        if (type != EXTENSION_RECORD_TYPE || !read_extension(gif)) {
            break;
        }
    }
    return fail(decoding, gif->file->Error);
}

static bool check_frame(const Gif *gif) {
    const GifImageDesc *frame = &gif->file->Image;
    if (!frame->ColorMap && !gif->file->SColorMap) {
        return decoding_damaged(gif->decoding, "it has no palette");
    }
    return (frame->Width && frame->Height) || decoding_damaged(gif->decoding, "a frame is empty");
}

// As in a browser, the screen grows to hold a first frame that overhangs it.
static IntRect screen_of(const GifFileType *file) {
    return (IntRect){0, 0, maths_max_int(file->Image.Left + file->Image.Width, file->SWidth),
                     maths_max_int(file->Image.Top + file->Image.Height, file->SHeight)};
}

// The decoding's scratch has a byte for each column.
static bool read_pixels(const Gif *gif, Color *out, size_t stride) {
    Decoding *decoding = gif->decoding;
    const GifImageDesc *frame = &gif->file->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->file->SColorMap;
    Color palette[256] = {0};
    for (int i = 0; i < map->ColorCount && i < 256; i++) {
        GifColorType color = map->Colors[i];
        palette[i] = i == gif->control.TransparentColor
                         ? 0
                         : color_rgba(color.Red, color.Green, color.Blue, 255);
    }
    GifPixelType *indices = decoding->scratch;
    for (const Pass *pass = frame->Interlace ? INTERLACED : IN_ORDER; pass->step; pass++) {
        for (int y = pass->first_row; y < frame->Height; y += pass->step) {
            if (!halt_check(decoding->desc->halt, decoding->err) ||
                !DGifGetLine(gif->file, indices, frame->Width)) {
                return fail(decoding, gif->file->Error);
            }
            for (int x = 0; x < frame->Width; x++) {
                out[(size_t)y * stride + (size_t)x] = palette[indices[x]];
            }
        }
    }
    return true;
}

static bool read_first_frame(Gif *gif) {
    Decoding *decoding = gif->decoding;
    if (!next_frame(gif, true) || !check_frame(gif)) {
        return false;
    }
    const GifImageDesc *frame = &gif->file->Image;
    IntRect screen = screen_of(gif->file);
    size_t stride = (size_t)screen.width;
    return decoding_sized(decoding, stride, (size_t)screen.height) &&
           decoding_reserve(decoding, (size_t)frame->Width) &&
           read_pixels(gif, decoding->image->pixels + (size_t)frame->Top * stride + frame->Left,
                       stride);
}

bool decode_gif(Decoding *decoding) {
    return read_through(decoding, NULL, read_first_frame);
}

// Goes through the file without inflating it, and begins the compositor.
static bool survey(Gif *gif) {
    Decoding *decoding = gif->decoding;
    IntRect screen = {0};
    size_t count = 0;
    double patch_bytes = 0; // Later frames may overhang the screen by any amount.
    for (; next_frame(gif, count == 0) && check_frame(gif); count++) {
        screen = count ? screen : screen_of(gif->file);
        patch_bytes += (double)gif->file->Image.Width * gif->file->Image.Height * sizeof(Pixel);
        GifByteType *block;
        do {
            if (!DGifGetCodeNext(gif->file, &block)) {
                return fail(decoding, gif->file->Error);
            }
        } while (block);
    }
    gif->compositor->out->plays = gif->plays;
    return !decoding->err->code &&
           compositor_begin(gif->compositor, (size_t)screen.width, (size_t)screen.height, count) &&
           LIMIT_CHECK(decoding->desc->limits, decoded_bytes, patch_bytes, decoding->err) &&
           decoding_reserve(decoding, UINT16_MAX);
}

// As in a browser, a disposed frame leaves clear pixels, whatever the file's background colour.
static bool add_patch(const Gif *gif) {
    const GifImageDesc *frame = &gif->file->Image;
    int mode = gif->control.DisposalMode;
    PatchControl control = {frame->Left, frame->Top, gif->control.DelayTime * 10.0,
                            mode == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
                            : mode == DISPOSE_PREVIOUS || mode == 4
                                ? DISPOSAL_RESTORE // Some old encoders wrote 4.
                                : DISPOSAL_KEEP,
                            false};
    Image *patch = image_create(frame->Width, frame->Height);
    bool ok = patch ? read_pixels(gif, patch->pixels, (size_t)frame->Width) &&
                          compositor_add(gif->compositor, patch, &control)
                    : error_no_memory(gif->decoding->err);
    image_release(patch);
    return ok;
}

static bool read_all_frames(Gif *gif) {
    while (next_frame(gif, gif->compositor->out->frames.count == 0) && add_patch(gif)) {
    }
    return !gif->decoding->err->code;
}

bool compositor_read_gif(Compositor *compositor) {
    return read_through(&compositor->decoding, compositor, survey) &&
           read_through(&compositor->decoding, compositor, read_all_frames);
}
