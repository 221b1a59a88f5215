// Image files in: PNG, JPEG, WebP and GIF, told apart by their content.
#pragma once

#include "core/base/limits.h"
#include "core/draw/image.h"

bool image_is_known_format(const void *bytes, size_t size);
// Returns one reference to a sealed image. A size over a limit is refused before it is allocated.
Image *image_decode(const void *bytes, size_t size, const Limits *limits, Error *err);
