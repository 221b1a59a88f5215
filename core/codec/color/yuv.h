// An AVIF's planes to Colors. libavif would do it in floats or through libyuv's kernels, and
// neither promises the same bits on every CPU.
#pragma once

#include "core/draw/color.h"

#include <avif/avif.h>

// A plane's part in red, green and blue: (sample - zero) x weight.
typedef struct YuvPlane {
    int64_t zero, weights[3];
} YuvPlane;

typedef struct Yuv {
    const avifImage *image;
    avifPixelFormatInfo format;
    YuvPlane planes[3];
} Yuv;

// Borrows `image`. False if its matrix coefficients are of a kind that is not read.
bool yuv_init(Yuv *yuv, const avifImage *image);
// Gives the first `count` pixels of row `y`, not premultiplied.
void yuv_row(const Yuv *yuv, int y, int count, Color *out);
