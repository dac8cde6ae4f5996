// Choosing vector code at run time.
//
// A file named *.isa.cpp is compiled once for each instruction set, with GAMECHEST_PLAIN,
// GAMECHEST_AVX2 or GAMECHEST_AVX512 defined. It includes all that it shares with other files, then
// support/isa_begin.hpp, then puts its code in namespace gamechest::GAMECHEST_ISA, and ends with
// support/isa_end.hpp. Only the code in between may use the wider instructions, so the linker can
// never pick a copy of a shared inline function that this processor can't run.
//
// With the CMake option GAMECHEST_EMULATE_AVX512, SIMDe stands in for the AVX-512 intrinsics, so
// that a processor with only AVX2 can test that path. Such a build is slow, and is only for tests.
#pragma once

#include <string_view>
#include <vector>

#ifdef __x86_64__
#define GAMECHEST_DECLARE_PER_ISA(...) \
  namespace plain {                    \
  __VA_ARGS__                          \
  }                                    \
  namespace avx2 {                     \
  __VA_ARGS__                          \
  }                                    \
  namespace avx512 {                   \
  __VA_ARGS__                          \
  }
#define GAMECHEST_DISPATCH(...)                                                              \
  (::gamechest::active_isa() == ::gamechest::Isa::kAvx512 ? ::gamechest::avx512::__VA_ARGS__ \
   : ::gamechest::active_isa() == ::gamechest::Isa::kAvx2 ? ::gamechest::avx2::__VA_ARGS__   \
                                                          : ::gamechest::plain::__VA_ARGS__)
#else
#define GAMECHEST_DECLARE_PER_ISA(...) \
  namespace plain {                    \
  __VA_ARGS__                          \
  }
#define GAMECHEST_DISPATCH(...) (::gamechest::plain::__VA_ARGS__)
#endif

namespace gamechest {

enum class Isa { kPlain, kAvx2, kAvx512 };

// Throws std::runtime_error if the processor can't run even the plain code. Call it before any.
void require_baseline_instructions();

// The widest that the processor has, unless `use_isa` has chosen another.
Isa active_isa();

// Whether PEXT and PDEP take several cycles for each bit of the mask, as AMD's do before Zen 3.
extern const bool kHasSlowBitPacking;

std::string_view isa_name(Isa isa);
std::vector<Isa> supported_isas();

// Throws std::invalid_argument for an unknown name, or one that the processor lacks.
void use_isa(std::string_view name);

}  // namespace gamechest
