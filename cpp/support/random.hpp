// Pseudo-random numbers whose stream is the same with every compiler.
#pragma once

#include <cstdint>

namespace gamechest {

// Steele, Lea and Flood's generator.
class SplitMix64 {
 public:
  explicit constexpr SplitMix64(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() {
    std::uint64_t word = state_ += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
  }

  // From 0 to `bound` - 1. Each is as likely as another to within one part in 2^32 / `bound`.
  constexpr int below(int bound) { return int((next() >> 32) * std::uint32_t(bound) >> 32); }

 private:
  std::uint64_t state_;
};

}  // namespace gamechest
