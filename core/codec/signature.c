#include "core/codec/signature.h"

#include "core/base/array.h"

#include <avif/avif.h>
#include <string.h>

static bool is_avif(const uint8_t *bytes, size_t size) {
    return avifPeekCompatibleFileType(&(avifROData){bytes, size});
}

// An SVG may open with a byte-order mark, a declaration and comments. A web page may hold one.
static bool is_svg(const uint8_t *bytes, size_t size) {
    char head[4096] = "";
    size_t length = 0;
    for (size_t i = 0; i < size && i < sizeof head - 1; i++) {
        if (bytes[i] > ' ' && bytes[i] < 0x80) { // This makes ASCII of UTF-16 too.
            head[length++] = (char)bytes[i];
        }
    }
    const char *tag = head[0] == '<' ? head : NULL;
    while (tag && (tag[1] == '?' || tag[1] == '!') && strncasecmp(tag, "<!DOCTYPEhtml", 13) != 0) {
        tag = strncmp(tag, "<!--", 4) == 0 ? strstr(tag, "-->") : tag;
        tag = tag ? strchr(tag + 1, '<') : NULL;
    }
    return tag && strncmp(tag, "<svg", 4) == 0;
}

static bool is_targa(const uint8_t *bytes, size_t size) {
    static const char FOOTER[] = "TRUEVISION-XFILE.";
    return size >= sizeof FOOTER &&
           memcmp(bytes + size - sizeof FOOTER, FOOTER, sizeof FOOTER) == 0;
}

#define START(text) .start = (text), .start_size = sizeof(text) - 1
#define AS_PNG " (export it as PNG)"
#define AS_JPEG " (export it as JPEG)"

static const Signature SIGNATURES[] = {
    {START("\x89PNG"), "PNG", decode_png},
    {START("\xFF\xD8\xFF"), "JPEG", decode_jpeg},
    {START("RIFF????WEBP"), "WebP", decode_webp},
    {START("GIF8?a"), "GIF", decode_gif},
    {START("????ftypavi"), "AVIF", decode_avif},
    {START("????ftyp"), "AVIF", decode_avif, is_avif},
    {START("BM"), "BMP", decode_bmp},

    {START(""), "an SVG image (export it as PNG, at the size that it is shown)", NULL, is_svg},
    {START("version https://git-lfs"), "a Git LFS pointer (run `git lfs pull`)"},
    {START("????ftyphe"), "a HEIC image" AS_JPEG},
    {START("????ftypm?f1"), "a HEIC image" AS_JPEG},
    {START("????ftyp"), "a video (export its frames as a sprite sheet)"},
    {START("\x1A\x45\xDF\xA3"), "a video (export its frames as a sprite sheet)"},
    {START("II*\0"), "a TIFF image or a camera's raw file" AS_PNG},
    {START("MM\0*"), "a TIFF image or a camera's raw file" AS_PNG},
    {START("\xFF\x0A"), "a JPEG XL image" AS_PNG},
    {START("\0\0\0\x0CJXL "), "a JPEG XL image" AS_PNG},
    {START("\0\0\0\x0CjP  "), "a JPEG 2000 image" AS_PNG},
    {START("8BPS"), "a Photoshop PSD file" AS_PNG},
    {START("gimp xcf"), "a GIMP XCF file" AS_PNG},
    {START("PDN3"), "a Paint.NET file" AS_PNG},
    {START("%PDF"), "a PDF or Illustrator file" AS_PNG},
    {START("qoif"), "a QOI image" AS_PNG},
    {START("DDS "), "a DDS texture" AS_PNG},
    {START("\xABKTX"), "a KTX texture" AS_PNG},
    {START("v/1\x01"), "an OpenEXR image" AS_PNG},
    {START(""), "a TGA image" AS_PNG, NULL, is_targa},
    {START("????\xE0\xA5"), "an Aseprite file (export it as a sprite sheet)"},
    {START("\0\0\1\0"), "an ICO icon" AS_PNG},
    {START("PK\x03\x04"), "a ZIP archive (unpack it; or, from Krita, export it as PNG)"},
    {START("<"), "markup, such as a web page (save the image itself)"},
};

const Signature *signature_find(const uint8_t *bytes, size_t size) {
    for (const Signature *kind = SIGNATURES; kind < SIGNATURES + COUNT_OF(SIGNATURES); kind++) {
        size_t at = 0;
        while (at < kind->start_size && at < size &&
               (kind->start[at] == '?' || (uint8_t)kind->start[at] == bytes[at])) {
            at++;
        }
        if (at == kind->start_size && (!kind->confirm || kind->confirm(bytes, size))) {
            return kind;
        }
    }
    return NULL;
}
