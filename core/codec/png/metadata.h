// What the chunks before a PNG's pixels say of their colours and orientation. libpng's own rules
// for these chunks are not a browser's, and differ between its versions.
#pragma once

#include "core/codec/decode_format.h"

ExifOrientation png_orientation(const Decoding *decoding);
// Converts the decoded image to sRGB.
bool png_convert_colors(Decoding *decoding, Samples samples);
