// PEXT and PDEP by tables, for processors that lack those instructions or run them slowly.
#pragma once

#include <bit>
#include <cstdint>

namespace gamechest {

class BitPacking {
 public:
  // They are filled on first use.
  static const BitPacking& tables();

  // Packs the bits that the mask selects.
  [[gnu::always_inline]] std::uint64_t extract(std::uint64_t word, std::uint64_t mask) const {
    std::uint64_t packed = 0;
#pragma GCC unroll 8
    for (int shift = 56; shift >= 0; shift -= 8) {
      const unsigned part = mask >> shift & 255;
      packed = packed << std::popcount(part) | extracted_[word >> shift & 255][part];
    }
    return packed;
  }

  // Puts them back.
  [[gnu::always_inline]] std::uint64_t deposit(std::uint64_t packed, std::uint64_t mask) const {
    std::uint64_t word = 0;
#pragma GCC unroll 8
    for (int shift = 0; shift < 64; shift += 8) {
      const unsigned part = mask >> shift & 255;
      word |= std::uint64_t{deposited_[packed & 255][part]} << shift;
      packed >>= std::popcount(part);
    }
    return word;
  }

 private:
  BitPacking();

  // By a byte of bits and then one of the mask. The bits are mostly 0, so few rows are read often.
  std::uint8_t extracted_[256][256]{}, deposited_[256][256]{};
};

}  // namespace gamechest
