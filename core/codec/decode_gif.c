#include "core/codec/decode_format.h"

#include <gif_lib.h>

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

// Skips an extension, but for the index that it makes transparent.
static bool read_extension(GifFileType *gif, int *transparent) {
    int code = 0;
    GifByteType *block = NULL;
    if (!DGifGetExtension(gif, &code, &block)) {
        return false;
    }
    GraphicsControlBlock control;
    if (block && code == GRAPHICS_EXT_FUNC_CODE &&
        DGifExtensionToGCB(block[0], block + 1, &control)) {
        *transparent = control.TransparentColor;
    }
    while (block) {
        if (!DGifGetExtensionNext(gif, &block)) {
            return false;
        }
    }
    return true;
}

static bool read_frame(Decoding *decoding, GifFileType *gif, int transparent) {
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    if (!map || !frame->Width || !frame->Height) {
        return decoding_damaged(decoding, map ? "its first frame is empty" : "it has no palette");
    }
    Color palette[256] = {0};
    for (int i = 0; i < map->ColorCount && i < 256; i++) {
        GifColorType color = map->Colors[i];
        palette[i] = i == transparent ? 0 : color_rgba(color.Red, color.Green, color.Blue, 255);
    }
    // As in a browser, the screen grows to hold a first frame that overhangs it.
    int right = frame->Left + frame->Width, bottom = frame->Top + frame->Height;
    if (!decoding_sized(decoding, (size_t)(right > gif->SWidth ? right : gif->SWidth),
                        (size_t)(bottom > gif->SHeight ? bottom : gif->SHeight)) ||
        !decoding_reserve(decoding, (size_t)frame->Width)) {
        return false;
    }
    GifPixelType *indices = decoding->scratch;
    for (const Pass *pass = frame->Interlace ? INTERLACED : IN_ORDER; pass->step; pass++) {
        for (int y = frame->Top + pass->first_row; y < bottom; y += pass->step) {
            if (!halt_check(decoding->desc->halt, decoding->err) ||
                !DGifGetLine(gif, indices, frame->Width)) {
                return fail(decoding, gif->Error);
            }
            Color *row = decoding->image->pixels + (size_t)y * decoding->image->width + frame->Left;
            for (int x = 0; x < frame->Width; x++) {
                row[x] = palette[indices[x]];
            }
        }
    }
    return true;
}

static bool read_first_frame(Decoding *decoding, GifFileType *gif) {
    int transparent = NO_TRANSPARENT_COLOR;
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &type)) {
        if (type == TERMINATE_RECORD_TYPE) {
            return decoding_damaged(decoding, "it has no frame");
        }
        if (type == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif)) {
            return read_frame(decoding, gif, transparent);
        }
        if (type != EXTENSION_RECORD_TYPE || !read_extension(gif, &transparent)) {
            break;
        }
    }
    return fail(decoding, gif->Error);
}

bool decode_gif(Decoding *decoding) {
    int code = 0;
    GifFileType *gif = DGifOpen(decoding, on_read, &code);
    if (!gif) {
        return fail(decoding, code);
    }
    bool decoded = read_first_frame(decoding, gif);
    DGifCloseFile(gif, &code);
    return decoded;
}
