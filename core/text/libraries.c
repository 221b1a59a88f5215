#include "core/text/libraries.h"

#include "core/text/fonts/freetype.h"

#include <fribidi.h>
#include <hb.h>
#include <linebreak.h>
#include <string.h>

static void add_freetype(Libraries *libraries) {
    FT_Library library = NULL;
    FT_Int major = FREETYPE_MAJOR, minor = FREETYPE_MINOR, patch = FREETYPE_PATCH;
    if (FT_Init_FreeType(&library) == 0) {
        FT_Library_Version(library, &major, &minor, &patch);
        FT_Done_FreeType(library);
    }
    libraries_add(libraries, "freetype", "%d.%d.%d", major, minor, patch);
}

void text_list_libraries(Libraries *libraries) {
    add_freetype(libraries);
    libraries_add(libraries, "harfbuzz", "%s", hb_version_string());
    // FriBidi's text begins "(GNU FriBidi) 1.0.8\n".
    const char *fribidi = fribidi_version_info + strcspn(fribidi_version_info, "0123456789");
    libraries_add(libraries, "fribidi", "%.*s", (int)strcspn(fribidi, "\n"), fribidi);
#ifdef UNIBREAK_VERSION
    int unibreak = unibreak_version;
#else
    int unibreak = linebreak_version;
#endif
    libraries_add(libraries, "libunibreak", "%d.%d", unibreak >> 8, unibreak & 0xFF);
}
