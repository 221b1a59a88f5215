#include "core/codec/libraries.h"

#include <stdio.h>

#include <avif/avif.h>
#include <gif_lib.h>
#include <jpeglib.h>
#include <lcms2.h>
#include <png.h>
#include <webp/decode.h>

void codec_list_libraries(Libraries *libraries) {
    libraries_add(libraries, "libpng", "%s", png_get_libpng_ver(NULL));
    int webp = WebPGetDecoderVersion();
    libraries_add(libraries, "libwebp", "%d.%d.%d", webp >> 16, webp >> 8 & 0xFF, webp & 0xFF);
    libraries_add(libraries, "libavif", "%s", avifVersion());
    int lcms = cmsGetEncodedCMMversion();
    libraries_add(libraries, "lcms2", "%d.%d", lcms / 1000, lcms % 1000 / 10);

    // These two cannot be asked, so their versions are those that were compiled against.
    int jpeg = LIBJPEG_TURBO_VERSION_NUMBER;
    libraries_add(libraries, "libjpeg-turbo", "%d.%d.%d", jpeg / 1000000, jpeg / 1000 % 1000,
                  jpeg % 1000);
    libraries_add(libraries, "giflib", "%d.%d.%d", GIFLIB_MAJOR, GIFLIB_MINOR, GIFLIB_RELEASE);
}
