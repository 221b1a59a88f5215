#include "core/raster/kernels/blur_vector.h"

static inline Vector widen_part(CellPixels pixels, int part) {
    Pixel pixel = pixels[part];
    return widen(&pixel);
}

static inline CellPixels narrow_cell(const BlurCell *cell) {
    uint16x8_t low = vmovn_high_u32(vmovn_u32(rounded_part(cell, 0)), rounded_part(cell, 1));
    uint16x8_t high = vmovn_high_u32(vmovn_u32(rounded_part(cell, 2)), rounded_part(cell, 3));
    return (CellPixels)vmovn_high_u16(vmovn_u16(low), high);
}

const BlurKernels BLUR_NEON = {spread, box, gather};
