#include "support/isa.hpp"

#include <atomic>
#include <stdexcept>
#include <string>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace gamechest {
namespace {

#ifdef __x86_64__
// CPUID is read directly: __builtin_cpu_supports denies every feature of a processor whose maker
// the compiler doesn't know, such as Hygon or Zhaoxin.
bool has_features(unsigned leaf, unsigned in_ebx, unsigned in_ecx) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx) && (ebx & in_ebx) == in_ebx &&
         (ecx & in_ecx) == in_ecx;
}

// Bits of XCR0. Vector registers are usable only if the system saves them when it switches threads.
constexpr unsigned kAvxRegisters = 0x06;
[[maybe_unused]] constexpr unsigned kAvx512Registers = 0xE6;

bool system_saves(unsigned registers) {
  if (!has_features(1, 0, bit_OSXSAVE | bit_AVX)) return false;
  unsigned low, high;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return (low & registers) == registers;
}
#endif

std::atomic<Isa> chosen_isa = supported_isas().back();

}  // namespace

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas = {Isa::kPlain};
#ifdef __x86_64__
  if (!system_saves(kAvxRegisters) || !has_features(7, bit_AVX2 | bit_BMI | bit_BMI2, 0)) {
    return isas;
  }
  isas.push_back(Isa::kAvx2);
#ifdef GAMECHEST_EMULATE_AVX512
  isas.push_back(Isa::kAvx512);
#else
  if (system_saves(kAvx512Registers) &&
      has_features(7, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL,
                   bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VPOPCNTDQ | bit_AVX512VNNI)) {
    isas.push_back(Isa::kAvx512);
  }
#endif
#endif
  return isas;
}

void require_baseline_instructions() {
#ifdef __x86_64__
  if (!has_features(1, 0, bit_POPCNT)) {
    throw std::runtime_error(
        "gamechest needs the POPCNT instruction, and this processor lacks it. A virtual machine "
        "may be hiding it: give that the host's processor type, as with QEMU's -cpu host");
  }
#endif
}

Isa active_isa() { return chosen_isa.load(std::memory_order_relaxed); }

const bool kHasSlowBitPacking = [] {
  unsigned signature = 0;
#ifdef __x86_64__
  unsigned unused;
  __get_cpuid(1, &signature, &unused, &unused, &unused);
#endif
  const unsigned family = (signature >> 8 & 15) + (signature >> 20 & 255);
  return family >= 0x15 && family <= 0x18;  // From Excavator to Hygon's copy of Zen.
}();

std::string_view isa_name(Isa isa) {
  return isa == Isa::kAvx512 ? "avx512" : isa == Isa::kAvx2 ? "avx2" : "plain";
}

void use_isa(std::string_view name) {
  std::string choices;
  for (const Isa isa : supported_isas()) {
    if (name == isa_name(isa)) return chosen_isa.store(isa);
    choices += (choices.empty() ? "" : ", ") + std::string(isa_name(isa));
  }
  throw std::invalid_argument("the instruction set '" + std::string(name) +
                              "' is not one that this processor runs: " + choices);
}

}  // namespace gamechest
