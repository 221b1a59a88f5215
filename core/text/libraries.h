#pragma once

#include "core/base/system/libraries.h"

// Adds the libraries that decide how a text is laid out and drawn.
void text_list_libraries(Libraries *libraries);
