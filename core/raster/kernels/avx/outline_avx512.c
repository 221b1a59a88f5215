#include "core/raster/kernels/outline_vector.h"

const OutlineKernels OUTLINE_AVX512 = {sweep, shade, lay};
