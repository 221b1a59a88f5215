// The widest vectors that the including file is built for. V(name) is an intrinsic at that width.
#pragma once

#ifdef __aarch64__
#include <arm_neon.h>
typedef uint32x4_t Vector;
typedef float32x4_t Floats;
typedef float64x2_t Doubles;
#define V(intrinsic) neon_##intrinsic
#elif defined(__AVX512F__)
#include <immintrin.h>
typedef __m512i Vector;
typedef __m512 Floats;
typedef __m512d Doubles;
#define V(intrinsic) _mm512_##intrinsic
#define BROADCAST_128 _mm512_broadcast_i32x4
#else
#include <immintrin.h>
typedef __m256i Vector;
typedef __m256 Floats;
typedef __m256d Doubles;
#define V(intrinsic) _mm256_##intrinsic
#define BROADCAST_128 _mm256_broadcastsi128_si256
#endif
