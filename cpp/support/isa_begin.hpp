// Opens the part of a *.isa.cpp file that may use its instruction set: see support/isa.hpp.

// clang-format off
#if defined(GAMECHEST_AVX512) && defined(GAMECHEST_EMULATE_AVX512)
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define GAMECHEST_ISA avx512
#elif defined(GAMECHEST_AVX512)
#include <immintrin.h>
#define GAMECHEST_ISA avx512
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx512vnni"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx512vnni")
// GCC 12 warns about the deliberately undefined values inside its own intrinsics.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#elif defined(GAMECHEST_AVX2)
#include <immintrin.h>
#define GAMECHEST_ISA avx2
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2")
#endif
#else
#define GAMECHEST_ISA plain
#endif
// clang-format on

namespace gamechest::GAMECHEST_ISA {
#if defined(GAMECHEST_AVX512)
constexpr int kVectorBytes = 64;
#elif defined(GAMECHEST_AVX2)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif
}  // namespace gamechest::GAMECHEST_ISA
