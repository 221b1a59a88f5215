#include "core/raster/kernels/outline_vector.h"

const OutlineKernels OUTLINE_NEON = {sweep, shade, lay};
