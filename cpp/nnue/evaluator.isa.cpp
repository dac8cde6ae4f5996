// The network in integers. No step can saturate, so every instruction set gives the same score.
#include "nnue/evaluator.hpp"

#include <bit>
#include <cstring>

#include "support/isa_begin.hpp"

namespace gamechest::GAMECHEST_ISA {
namespace {

typedef std::uint16_t Halves __attribute__((vector_size(kVectorBytes), may_alias));
typedef std::int16_t SignedHalves __attribute__((vector_size(kVectorBytes), may_alias));
typedef std::uint32_t Words __attribute__((vector_size(kVectorBytes), may_alias));
typedef std::int32_t SignedWords __attribute__((vector_size(kVectorBytes), may_alias));

constexpr int kFirstVectors = 4 * kFirstUnits / kVectorBytes;
constexpr int kSecondVectors = 4 * kSecondUnits / kVectorBytes;

template <class Vector>
inline const Vector* vectors(const void* start) {
  return static_cast<const Vector*>(start);
}

// For each word, the dot product of its two signed halves.
inline Words dot_halves(Words a, Words b) {
#if defined(GAMECHEST_AVX512)
  return Words(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(GAMECHEST_AVX2)
  return Words(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
  return Words(__builtin_ia32_pmaddwd128(SignedHalves(a), SignedHalves(b)));
#else
  const auto low = [](Words words) { return SignedWords(words << 16) >> 16; };
  return Words(low(a) * low(b)) + Words((SignedWords(a) >> 16) * (SignedWords(b) >> 16));
#endif
}

// Adds to each word the dot product of four inputs, from 0 to 127, and four signed weights.
inline Words add_dot_bytes(Words sums, Words inputs, Words weights) {
#if defined(GAMECHEST_AVX512)
  return Words(_mm512_dpbusd_epi32(__m512i(sums), __m512i(inputs), __m512i(weights)));
#elif defined(GAMECHEST_AVX2)
  const Words pairs = Words(_mm256_maddubs_epi16(__m256i(inputs), __m256i(weights)));
  return sums + dot_halves(pairs, Words{} + 0x10001);
#else
  const SignedHalves low =
      SignedHalves(Halves(inputs) & 255) * (SignedHalves(Halves(weights) << 8) >> 8);
  const SignedHalves high = SignedHalves(Halves(inputs) >> 8) * (SignedHalves(weights) >> 8);
  return sums + dot_halves(Words(low + high), Words{} + 0x10001);
#endif
}

template <class Vector>
inline Vector clipped(Vector values, Vector most) {
  values = values > 0 ? values : Vector{};
  return values < most ? values : most;
}

// A unit's value, where 1024 is 1.
template <int Shift>
inline Words activated(Words sums) {
  return Words(clipped(SignedWords(sums) >> Shift, SignedWords{} + 1024));
}

template <int Inputs, int Width>
inline void update(const PhaseWeights<Inputs, Width>& weights, Accumulator& accumulator,
                   const Features& features) {
  struct Change {
    const Halves* row;
    std::uint16_t sign;
  } changes[Inputs];
  int size = 0;
  const int flip = accumulator.flip;
#pragma GCC unroll 4
  for (int word = 0; word < Inputs / 64; ++word) {
    const std::uint64_t now = features[word];
    for (std::uint64_t changed = accumulator.features[word] ^ now; changed;
         changed &= changed - 1) {
      const int bit = std::countr_zero(changed), input = 64 * word + (bit ^ flip);
      const std::uint32_t sign = 2 * std::uint32_t(now >> bit & 1) - 1;
      accumulator.linear += sign * std::uint32_t(weights.linear[input]);
      changes[size++] = {vectors<Halves>(weights.input[input]), std::uint16_t(sign)};
      asm("" : "+r"(size));  // Or GCC makes three loops of this, each with its mispredicted end.
    }
    accumulator.features[word] = now;
  }

  // As many sums at a time as the registers hold.
  constexpr int kSumVectors = 2 * Width / kVectorBytes;
  constexpr int kTile = kVectorBytes == 64 ? kSumVectors : 8;
  Halves* const sums = reinterpret_cast<Halves*>(accumulator.sums);
  for (int first = 0; first < kSumVectors; first += kTile) {
    Halves tile[kTile];
#pragma GCC unroll 16
    for (int at = 0; at < kTile; ++at) tile[at] = sums[first + at];
    for (int change = 0; change < size; ++change) {
      const auto [row, sign] = changes[change];
#pragma GCC unroll 16
      for (int at = 0; at < kTile; ++at) tile[at] += row[first + at] * sign;
    }
#pragma GCC unroll 16
    for (int at = 0; at < kTile; ++at) sums[first + at] = tile[at];
  }
}

// Bytes 2n and 2n + 1 are the products of sum n of the first two quarters, and of the last two.
template <int Width>
inline void multiply_pairs(const Accumulator& accumulator, Halves* products) {
  constexpr int kQuarter = Width / 2 / kVectorBytes;
  const auto sum = [&](int at) {
    return Halves(clipped(vectors<SignedHalves>(accumulator.sums)[at], SignedHalves{} + 255));
  };
#pragma GCC unroll 8
  for (int at = 0; at < kQuarter; ++at) {
    const Halves low = sum(at) * sum(at + kQuarter);
    const Halves high = sum(at + 2 * kQuarter) * sum(at + 3 * kQuarter);
    products[at] = low >> 9 | (high >> 1 & 0x7F00);
  }
}

// Broadcasting a word from memory is a plain load. Left alone, the compiler shuffles registers.
inline Words broadcast(const void* words, int index) {
  typedef std::uint32_t Word __attribute__((may_alias));
  return Words{} + static_cast<const Word*>(words)[index];
}
inline const void* in_memory(const void* start) {
  asm("" : "+r"(start) : : "memory");
  return start;
}

template <int Inputs, int Width>
int run_network(Accumulator& accumulator, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                std::uint64_t d) {
  const auto& weights = *static_cast<const PhaseWeights<Inputs, Width>*>(accumulator.weights);
  update(weights, accumulator, {a, b, c, d});
  Halves products[Width / 2 / kVectorBytes];
  multiply_pairs<Width>(accumulator, products);

  // Four running sums, so that each addition need not wait for the last.
  Words partial[4]{};
  const void* const inputs = in_memory(products);
#pragma GCC unroll 8
  for (int four = 0; four < Width / 8 * kFirstVectors; four += 4) {
#pragma GCC unroll 4
    for (int at = 0; at < 4; ++at) {
      partial[at] = add_dot_bytes(partial[at], broadcast(inputs, (four + at) / kFirstVectors),
                                  vectors<Words>(weights.first)[four + at]);
    }
  }
  Words first[kFirstVectors];
  for (int part = 0; part < kFirstVectors; ++part) {
    Words sums = vectors<Words>(weights.first_bias)[part];
    for (int at = part; at < 4; at += kFirstVectors) sums += partial[at];
    const Words units = activated<3>(sums);
    first[part] = units | dot_halves(units, units) >> 10 << 16;
  }

  Words scores{};
  const void* const units = in_memory(first);
  for (int part = 0; part < kSecondVectors; ++part) {
    Words sums = vectors<Words>(weights.second_bias)[part];
#pragma GCC unroll 16
    for (int unit = 0; unit < kFirstUnits; ++unit) {
      sums += dot_halves(broadcast(units, unit), vectors<Words>(weights.second[unit])[part]);
    }
    scores += activated<10>(sums) * vectors<Words>(weights.output)[part];
  }

  std::uint32_t score = accumulator.linear + std::uint32_t(weights.output_bias[0]);
  for (int lane = 0; lane < kVectorBytes / 4; ++lane) score += scores[lane];
  return std::int32_t(score) / (16 * 1024);
}

}  // namespace

NetworkKernel network_kernel(NetworkShape shape) {
  return with_shape(shape, []<int Inputs, int Width> { return &run_network<Inputs, Width>; });
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
