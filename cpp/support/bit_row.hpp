// A row of 64, 256 or 512 bits, in as many vectors as that takes.
// Include it after support/isa_begin.hpp, with <cstdint>, <cstring> and <type_traits> before that.
#pragma once

namespace gamechest::GAMECHEST_ISA {

typedef std::uint64_t WordVector __attribute__((vector_size(kVectorBytes)));

template <int Words>
struct BitRow {
  using Word = std::uint64_t;
  typedef Word HalfVector __attribute__((vector_size(kVectorBytes / 2)));
  using Part =
      std::conditional_t<Words == 1, Word,
                         std::conditional_t<8 * Words >= kVectorBytes, WordVector, HalfVector>>;
  static constexpr int kWordsInPart = sizeof(Part) / sizeof(Word);
  static constexpr int kParts = Words / kWordsInPart;

  Part parts[kParts];

  [[gnu::always_inline]] static BitRow load(const Word* words) {
    BitRow row;
#pragma GCC unroll 4
    for (int at = 0; at < kParts; ++at) {
      std::memcpy(&row.parts[at], words + at * kWordsInPart, sizeof(Part));
    }
    return row;
  }

  [[gnu::always_inline]] void store(Word* words) const {
#pragma GCC unroll 4
    for (int at = 0; at < kParts; ++at) {
      std::memcpy(words + at * kWordsInPart, &parts[at], sizeof(Part));
    }
  }

#define GAMECHEST_BY_PARTS(...)                                                               \
  BitRow result;                                                                              \
  _Pragma("GCC unroll 4") for (int at = 0; at < kParts; ++at) result.parts[at] = __VA_ARGS__; \
  return result

  [[gnu::always_inline]] BitRow operator~() const { GAMECHEST_BY_PARTS(~parts[at]); }
  [[gnu::always_inline]] BitRow operator&(const BitRow& row) const {
    GAMECHEST_BY_PARTS(parts[at] & row.parts[at]);
  }
  [[gnu::always_inline]] BitRow operator|(const BitRow& row) const {
    GAMECHEST_BY_PARTS(parts[at] | row.parts[at]);
  }
  [[gnu::always_inline]] BitRow operator^(const BitRow& row) const {
    GAMECHEST_BY_PARTS(parts[at] ^ row.parts[at]);
  }

  // These three treat each word as a number.
  [[gnu::always_inline]] BitRow operator+(const BitRow& row) const {
    GAMECHEST_BY_PARTS(parts[at] + row.parts[at]);
  }
  [[gnu::always_inline]] BitRow popcounts() const { GAMECHEST_BY_PARTS(popcounts_of(parts[at])); }
  [[gnu::always_inline]] BitRow where_any(Word word) const {
    if constexpr (Words == 1) {
      return {{parts[0] ? word : 0}};
    } else {
      GAMECHEST_BY_PARTS(Part(parts[at] != 0) & word);
    }
  }

#undef GAMECHEST_BY_PARTS

  [[gnu::always_inline]] bool any() const {
    Part all = parts[0];
#pragma GCC unroll 4
    for (int at = 1; at < kParts; ++at) all |= parts[at];
    if constexpr (Words == 1) {
      return all != 0;
    } else {
#if defined(GAMECHEST_AVX512)
      return _mm512_test_epi64_mask(__m512i(all), __m512i(all)) != 0;
#elif defined(GAMECHEST_AVX2)
      return !_mm256_testz_si256(__m256i(all), __m256i(all));
#else
      return (all[0] | all[1]) != 0;
#endif
    }
  }

  // Takes 64 rows. The same word of each makes a square of 64 by 64 bits, and each is transposed.
  static void transpose(Word* rows) {
    transpose([&](int row) { return rows + row * Words; }, rows);
  }

  // The same, from the rows that `source` finds by their numbers.
  [[gnu::always_inline]] static void transpose(auto&& source, Word* rows) {
    for (int word = 0; word < Words; word += kWordsInPart) {
      for (int row = 0; row < 8; ++row) {
        swap_among_eight<8>([&](int at) { return source(row + at) + word; },
                            rows + row * Words + word);
      }
      for (int row = 0; row < 64; row += 8) {
        Word* const first = rows + row * Words + word;
        swap_among_eight<1>([&](int at) { return first + at * Words; }, first);
      }
    }
  }

 private:
  [[gnu::always_inline]] static Part popcounts_of(Part words) {
    if constexpr (Words == 1) {
      return __builtin_popcountll(words);
    } else {
#if defined(GAMECHEST_AVX512) && !defined(GAMECHEST_EMULATE_AVX512)
      return Part(_mm512_popcnt_epi64(__m512i(words)));
#elif defined(GAMECHEST_AVX2)
      const __m256i in_nibble = _mm256_broadcastsi128_si256(
          _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
      const Word low = 0x0F0F0F0F0F0F0F0F;
      const Part in_bytes = Part(_mm256_shuffle_epi8(in_nibble, __m256i(words & low))) +
                            Part(_mm256_shuffle_epi8(in_nibble, __m256i(words >> 4 & low)));
      return Part(_mm256_sad_epu8(__m256i(in_bytes), __m256i{}));
#else
      for (int at = 0; at < kWordsInPart; ++at) words[at] = __builtin_popcountll(words[at]);
      return words;
#endif
    }
  }

  // Three of the six rounds of a transposition, on eight rows that stay in registers meanwhile.
  template <int Stride>
  [[gnu::always_inline]] static void swap_among_eight(auto&& source, Word* first) {
    Part rows[8];
#pragma GCC unroll 8
    for (int at = 0; at < 8; ++at) std::memcpy(&rows[at], source(at * Stride), sizeof(Part));
#pragma GCC unroll 3
    for (int apart = 4; apart > 0; apart /= 2) {
      const int shift = apart * Stride;
      const Word low = ~Word{0} / ((Word{1} << shift) + 1);
#pragma GCC unroll 8
      for (int at = 0; at < 8; ++at) {
        if (at & apart) continue;
        const Part upper = rows[at], lower = rows[at + apart];
        rows[at] = (upper & low) | (lower << shift & ~low);
        rows[at + apart] = (upper >> shift & low) | (lower & ~low);
      }
    }
#pragma GCC unroll 8
    for (int at = 0; at < 8; ++at)
      std::memcpy(first + at * Stride * Words, &rows[at], sizeof(Part));
  }
};

}  // namespace gamechest::GAMECHEST_ISA
