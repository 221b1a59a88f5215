// The version of the Lua that is linked in.
#pragma once

#include "core/base/system/libraries.h"

void sandbox_list_libraries(Libraries *libraries);
