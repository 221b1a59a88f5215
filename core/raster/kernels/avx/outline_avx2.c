#include "core/raster/kernels/outline_vector.h"

const OutlineKernels OUTLINE_AVX2 = {sweep, shade, lay};
