#include "core/base/system/version.h"

const char *version_string(void) {
    return FLIPBOOK_VERSION;
}
