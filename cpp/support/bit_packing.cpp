#include "support/bit_packing.hpp"

#include "support/made_once.hpp"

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

const BitPacking& BitPacking::tables() {
  return made_once([] { return BitPacking(); });
}

}  // namespace gamechest
