#include "core/raster/kernels/rounded_vector.h"

const RoundedKernels ROUNDED_AVX2 = {lay};
