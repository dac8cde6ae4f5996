// As many 32-bit words as one vector holds, and what the compiler's own vector operators lack.
// Include it after support/isa_begin.hpp, with <array>, <bit>, <cstdint> and <cstring> before that.
#pragma once

namespace gamechest::GAMECHEST_ISA {

#if defined(GAMECHEST_AVX512)
inline constexpr int kLanes = 16;
#elif defined(GAMECHEST_AVX2)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

using Lanes = std::uint32_t __attribute__((vector_size(4 * kLanes)));
using WideLanes = std::uint64_t __attribute__((vector_size(sizeof(Lanes))));

inline Lanes load_lanes(const std::uint32_t* words) {
  Lanes lanes;
  std::memcpy(&lanes, words, sizeof lanes);
  return lanes;
}

inline void store_lanes(std::uint32_t* words, Lanes lanes) {
  std::memcpy(words, &lanes, sizeof lanes);
}

// All ones in each lane that is zero.
inline Lanes where_zero(Lanes lanes) { return Lanes(lanes == 0); }

template <int Bits>
inline Lanes rotated_left(Lanes lanes) {
  return lanes << Bits | lanes >> (32 - Bits);
}

// Each instruction set defines:
//
//   nonzero_lanes(lanes)   a word in which bit n says whether lane n has any bit set
//   Packer(chosen)         stores the lanes named by such a word side by side. It may write
//                          anything in the rest of the kLanes words.
//   bit_counts(lanes)      the number of set bits in each pair of lanes

#if defined(GAMECHEST_AVX512)

inline unsigned nonzero_lanes(Lanes lanes) {
  return _mm512_test_epi32_mask(__m512i(lanes), __m512i(lanes));
}

class Packer {
 public:
  explicit Packer(unsigned chosen) : chosen_(chosen) {}
  // Compressing straight to memory is many times slower on AMD processors.
  void store(std::uint32_t* words, Lanes lanes) const {
    store_lanes(words, Lanes(_mm512_maskz_compress_epi32(chosen_, __m512i(lanes))));
  }

 private:
  std::uint16_t chosen_;
};

inline WideLanes bit_counts(Lanes lanes) { return WideLanes(_mm512_popcnt_epi64(__m512i(lanes))); }

#elif defined(GAMECHEST_AVX2)

inline unsigned nonzero_lanes(Lanes lanes) {
  return _mm256_movemask_ps(__m256(where_zero(lanes))) ^ 0xFF;
}

class Packer {
 public:
  explicit Packer(unsigned chosen) : order_(load_lanes(kOrders[chosen].data())) {}
  void store(std::uint32_t* words, Lanes lanes) const {
    store_lanes(words, Lanes(_mm256_permutevar8x32_epi32(__m256i(lanes), __m256i(order_))));
  }

 private:
  alignas(32) static constexpr auto kOrders = [] {
    std::array<std::array<std::uint32_t, 8>, 256> orders{};
    for (unsigned chosen = 0; chosen < 256; ++chosen) {
      for (unsigned left = chosen, place = 0; left; left &= left - 1) {
        orders[chosen][place++] = std::countr_zero(left);
      }
    }
    return orders;
  }();

  Lanes order_;
};

inline WideLanes bit_counts(Lanes lanes) {
  const __m256i in_nibble = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,  //
                                             0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  const __m256i low = _mm256_shuffle_epi8(in_nibble, __m256i(lanes & 0x0F0F0F0F));
  const __m256i high = _mm256_shuffle_epi8(in_nibble, __m256i(lanes >> 4 & 0x0F0F0F0F));
  return WideLanes(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()));
}

#else

inline unsigned nonzero_lanes(Lanes lanes) {
  const WideLanes halves = WideLanes(~where_zero(lanes) & Lanes{1, 2, 4, 8});
  const std::uint64_t both = halves[0] | halves[1];
  return unsigned(both | both >> 32);
}

class Packer {
 public:
  explicit Packer(unsigned chosen)
      : places_{0, chosen & 1, unsigned(std::popcount(chosen & 3)),
                unsigned(std::popcount(chosen & 7))} {}
  // A lane that is not chosen is overwritten by the next.
  void store(std::uint32_t* words, Lanes lanes) const {
    for (int lane = 0; lane < kLanes; ++lane) words[places_[lane]] = lanes[lane];
  }

 private:
  std::array<unsigned, kLanes> places_;
};

inline WideLanes bit_counts(Lanes lanes) {
  const WideLanes halves = WideLanes(lanes);
  return WideLanes{std::uint64_t(std::popcount(halves[0])),
                   std::uint64_t(std::popcount(halves[1]))};
}

#endif

class BitTally {
 public:
  void add(Lanes lanes) { sums_ += bit_counts(lanes); }

  std::uint64_t total() const {
    std::uint64_t total = 0;
    for (int lane = 0; lane < kLanes / 2; ++lane) total += sums_[lane];
    return total;
  }

 private:
  WideLanes sums_{};
};

}  // namespace gamechest::GAMECHEST_ISA
