#include "support/bit_packing.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace gamechest {

// Each entry adds the mask's lowest bit to the entry for the rest of the mask.
BitPacking::BitPacking() {
  for (unsigned mask = 1; mask < 256; ++mask) {
    const unsigned lowest = mask & -mask, rest = mask ^ lowest;
    for (unsigned bits = 0; bits < 256; ++bits) {
      extracted_[bits][mask] = std::uint8_t(extracted_[bits][rest] << 1 | ((bits & lowest) != 0));
      deposited_[bits][mask] = std::uint8_t(deposited_[bits >> 1][rest] | (bits & 1) * lowest);
    }
  }
}

const BitPacking kBitPacking;

const bool kHasSlowBitPacking = [] {
  unsigned signature = 0;
#ifdef __x86_64__
  unsigned unused;
  __get_cpuid(1, &signature, &unused, &unused, &unused);
#endif
  const unsigned family = (signature >> 8 & 15) + (signature >> 20 & 255);
  return family >= 0x15 && family <= 0x18;  // From Excavator to Hygon's copy of Zen.
}();

}  // namespace gamechest
