#include <cstring>

#include "tablebase/format/run_coder.hpp"

// clang-format off
#include "support/isa_begin.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kRows = kWordBits, kPositions = kRows * kWordBits;
constexpr unsigned kOrderOfCount[] = {3, 3, 0};  // For each list.

using Rows = Word[kRows];
using List = Word[kRows + 2];

Word low_bits(Word word, unsigned count) { return word & ((Word{1} << count) - 1); }

// `extract` packs the bits that the mask selects, and `deposit` puts them back.
#ifdef GAMECHEST_PLAIN
Word extract(Word word, Word mask) {
  Word packed = 0;
  for (word &= mask; word; word &= word - 1) {
    packed |= Word{1} << std::popcount(mask & ~word & (word - 1));
  }
  return packed;
}

Word deposit(Word packed, Word mask) {
  Word word = 0;
  for (; mask; mask &= mask - 1, packed >>= 1) word |= mask & -mask & -(packed & 1);
  return word;
}
#else
Word extract(Word word, Word mask) { return __builtin_ia32_pext_di(word, mask); }
Word deposit(Word packed, Word mask) { return __builtin_ia32_pdep_di(packed, mask); }
#endif

// Whether each column's last three positions of one kind were exceptions.
class History {
 public:
  Word any() const { return last_ | second_ | third_; }

  void add(Word columns, Word exceptions) {
    third_ ^= (third_ ^ second_) & columns;
    second_ ^= (second_ ^ last_) & columns;
    last_ = (last_ & ~columns) | exceptions;
  }

 private:
  Word last_ = 0, second_ = 0, third_ = 0;
};

// The usual symbol, the next commonest and the rarest.
std::array<unsigned, 3> ranked(unsigned usual, bool rarest_is_lower) {
  const unsigned lower = usual == 0, upper = usual == 2 ? 1 : 2;
  return {usual, rarest_is_lower ? upper : lower, rarest_is_lower ? lower : upper};
}

// A list ends in a zero, at bit `size`.
struct ListWriter {
  Word* words;
  std::size_t size = 0;
  Word last = 0;

  void add(Word word, Word mask) {
    const Word packed = extract(word, mask);
    const std::size_t used = size % kWordBits, count = std::popcount(mask);
    words[size / kWordBits] = last |= packed << used;
    last = (packed >> 1 >> (used ^ 63)) | (last & ((used + count) / kWordBits - 1));
    size += count;
  }

  std::span<const Word> finish() {
    words[size / kWordBits] = last;
    return {words, size / kWordBits + 1};
  }
};

struct ListReader {
  const Word* words;
  std::size_t at = 0;

  Word take(Word mask) {
    const Word* const pair = words + at / kWordBits;
    const Word packed = pair[0] >> at % kWordBits | pair[1] << 1 << ~at % kWordBits;
    at += std::popcount(mask);
    return deposit(packed, mask);
  }
};

// Lists the places at which a bit differs from the one before. It may write 64 more.
std::uint16_t* find_edges(std::span<const Word> list, std::uint16_t* edge) {
  Word before = 0;
  for (std::size_t at = 0; at < list.size(); before = list[at++] >> 63) {
    Word edges = list[at] ^ (list[at] << 1 | before);
#if defined(GAMECHEST_AVX512) && !defined(GAMECHEST_EMULATE_AVX512)
    using Places = std::uint16_t __attribute__((vector_size(64)));
    Places places{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    places += std::uint16_t(at * kWordBits);
    for (int half = 0; half < 2; ++half, edges >>= 32, places += 32) {
      _mm512_storeu_si512(edge, _mm512_maskz_compress_epi16(__mmask32(edges), __m512i(places)));
      edge += std::popcount(std::uint32_t(edges));
    }
#else
    for (; edges; edges &= edges - 1) {
      *edge++ = std::uint16_t(at * kWordBits + std::countr_zero(edges));
    }
#endif
  }
  return edge;
}

// The place of the highest bit of a number that isn't 0.
unsigned top_bit(unsigned number) { return 31 ^ __builtin_clz(number); }

struct StreamWriter {
  std::uint8_t* next;
  Word held = 0;
  unsigned held_bits = 0;

  void put(Word bits, unsigned count) {
    held |= bits << held_bits;
    std::memcpy(next, &held, sizeof held);
    held_bits += count;
    next += held_bits / 8;
    held >>= held_bits & 56;
    held_bits %= 8;
  }

  [[gnu::always_inline]] void put_list(std::span<const Word> list, unsigned order_of_count) {
    // The first run is put as if a run had ended just before the list began.
    std::uint16_t edges[1 + kPositions + kWordBits];
    edges[0] = 0xFFFF;
    const auto runs = unsigned(find_edges(list, edges + 1) - edges) / 2;
    const auto length = [&](std::size_t at) { return std::uint16_t(edges[at + 1] - edges[at]); };
    const unsigned count = runs + (1 << order_of_count), count_bits = top_bit(count);
    put(Word{1} << (count_bits - order_of_count), count_bits - order_of_count + 1);
    put(low_bits(count, count_bits), count_bits);
    if (!runs) return;

    unsigned all_bits = 0;
    for (std::size_t run = 0; run < runs; ++run) all_bits += top_bit(length(2 * run));
    const unsigned order = std::min(all_bits / runs, 3u);
    put(order, 2);
    for (std::size_t run = 0; run < runs; ++run) {
      const unsigned zeros = length(2 * run) - 1 + (1 << order), ones = length(2 * run + 1);
      const unsigned zeros_bits = top_bit(zeros), ones_bits = top_bit(ones);
      const unsigned first = zeros_bits - order, second = first + 1 + ones_bits;
      const Word rest = low_bits(zeros, zeros_bits) | low_bits(ones, ones_bits) << zeros_bits;
      put(Word{1} << first | (2 * rest + 1) << second, 2 * second + order);
    }
  }
};

struct StreamReader {
  ByteView bytes;
  std::size_t at = 0;

  // At least 57 bits, or 0 past the end.
  Word peek() const {
    Word bits = 0;
    if (at / 8 < bytes.size()) [[likely]]
      std::memcpy(&bits, bytes.data() + at / 8, sizeof bits);
    return bits >> at % 8;
  }

  unsigned take(unsigned count) {
    const Word bits = peek();
    at += count;
    return unsigned(low_bits(bits, count));
  }

  // Returns whether the list has a run.
  [[gnu::always_inline]] bool take_list(List& list, unsigned order_of_count) {
    const unsigned count_bits = std::countr_zero(peek() | kPositions) + order_of_count;
    at += count_bits - order_of_count + 1;
    unsigned runs = take(count_bits) + (1 << count_bits) - (1 << order_of_count);
#pragma GCC unroll 66
    for (Word& word : list) word = 0;
    if (!runs) return false;

    // Each edge flips the rest of its word, and then each word's last bit flips the next word.
    const unsigned order = take(2);
    std::size_t end = ~std::size_t{0};
    for (; runs; --runs) {
      const Word bits = peek();
      const auto unary = std::uint32_t(bits);
      if (!(unary & (unary - 1))) break;
      const unsigned first = __builtin_ctz(unary), second = __builtin_ctz(unary & (unary - 1));
      at += 2 * second + order;
      const unsigned zeros_bits = first + order, ones_bits = second - first - 1;
      const Word rest = bits >> (second + 1);
      const std::size_t start =
          end + 1 - (1 << order) + (low_bits(rest, zeros_bits) | Word{1} << zeros_bits);
      end = start + (low_bits(rest >> zeros_bits, ones_bits) | Word{1} << ones_bits);
      if (end > kPositions) break;
      list[start / kWordBits] ^= ~Word{0} << start % kWordBits;
      list[end / kWordBits] ^= ~Word{0} << end % kWordBits;
    }
    for (std::size_t word = 0; word < std::min(end / kWordBits, kRows); ++word) {
      list[word + 1] ^= -(list[word] >> 63);
    }
    return true;
  }
};

}  // namespace

std::size_t write_runs(TileView view, const Word* loses, const Word* not_wins,
                       std::uint8_t* stream) {
  alignas(64) Rows columns[2], with_symbol[3];
  for (std::size_t row = 0, at = 0; row < kRows; ++row, at += view.stride) {
    for (const unsigned kind : {0, 1}) columns[kind][row] = view.of_kind(kind, row);
    with_symbol[0][row] = ~not_wins[at];
    with_symbol[1][row] = not_wins[at] & ~loses[at];
    with_symbol[2][row] = loses[at];
  }
  Word tallies[2][3] = {};
  unsigned seen = 0;
  for (unsigned symbol = 0; symbol < 3; ++symbol) {
    for (std::size_t row = 0; row < kRows; ++row) {
      tallies[0][symbol] += __builtin_popcountll(columns[0][row] & with_symbol[symbol][row]);
      tallies[1][symbol] += __builtin_popcountll(columns[1][row] & with_symbol[symbol][row]);
    }
    seen |= unsigned{tallies[0][symbol] || tallies[1][symbol]} << symbol;
  }
  if (std::popcount(seen) < 2) return seen / 2;

  StreamWriter writer{stream};
  for (unsigned kind = 0; kind < 2; ++kind) {
    const auto& tally = tallies[kind];
    const auto usual = unsigned(std::ranges::max_element(tally) - tally);
    const bool is_lower = tally[ranked(usual, true)[2]] < tally[ranked(usual, true)[1]];
    const auto [commonest, next, rarest] = ranked(usual, is_lower);
    writer.put(usual | unsigned{tally[next] > 0} << 2, 3);
    if (!tally[next]) continue;
    writer.put(is_lower, 1);

    List words[3];
    ListWriter calm{words[0]}, troubled{words[1]}, rare{words[2]};
    History history;
    for (std::size_t row = 0; row < kRows; ++row) {
      const Word all = columns[kind][row], exceptions = all & ~with_symbol[usual][row];
      calm.add(exceptions, all & ~history.any());
      troubled.add(exceptions, all & history.any());
      history.add(all, exceptions);
    }
    for (std::size_t row = 0; tally[rarest] && row < kRows; ++row) {
      rare.add(with_symbol[rarest][row], columns[kind][row] & ~with_symbol[usual][row]);
    }
    const std::span<const Word> lists[] = {calm.finish(), troubled.finish(), rare.finish()};
    for (int list = 0; list < 3; ++list) writer.put_list(lists[list], kOrderOfCount[list]);
  }
  return kMixed + std::size_t(writer.next - stream) + (writer.held_bits > 0);
}

Tile read_runs(TileView view, ByteView stream) {
  StreamReader reader{stream};
  // Of each kind, the positions whose symbol is of rank 0 or more, 1 or more, and 2.
  alignas(64) Rows from_rank[2][3];
  Word flips[2][3][2] = {};  // What each of those does to each plane.
  for (unsigned kind = 0; kind < 2; ++kind) {
    auto& [all, exceptions, rarest] = from_rank[kind];
    for (std::size_t row = 0; row < kRows; ++row) all[row] = view.of_kind(kind, row);
    const unsigned usual = reader.take(2), has_exception = reader.take(1);
    const auto symbols = ranked(usual, has_exception && reader.take(1));
    alignas(64) List lists[3];
    int ranks = 1;
    for (int list = 0; has_exception && list < 3; ++list) {
      ranks = 2 + reader.take_list(lists[list], kOrderOfCount[list]);
    }
    for (int rank = 0; rank < ranks; ++rank) {
      const unsigned before = rank ? symbols[rank - 1] : 0;
      flips[kind][rank][kLoses] = -Word{(symbols[rank] > 1) != (before > 1)};
      flips[kind][rank][kNotWins] = -Word{(symbols[rank] > 0) != (before > 0)};
    }
    ListReader calm{lists[0]}, troubled{lists[1]}, rare{lists[2]};
    History history;
    if (ranks < 2) std::memcpy(exceptions, all, sizeof all);
    for (std::size_t row = 0; ranks > 1 && row < kRows; ++row) {
      const Word after_some = all[row] & history.any();
      exceptions[row] = calm.take(all[row] ^ after_some) | troubled.take(after_some);
      history.add(all[row], exceptions[row]);
    }
    if (ranks < 3) std::memcpy(rarest, all, sizeof all);
    for (std::size_t row = 0; ranks > 2 && row < kRows; ++row) {
      rarest[row] = rare.take(exceptions[row]);
    }
  }
  Tile tile;
  for (std::size_t row = 0; row < kRows; ++row) {
    Word loses = 0, not_wins = 0;
#pragma GCC unroll 6
    for (int at = 0; at < 6; ++at) {
      loses ^= from_rank[at / 3][at % 3][row] & flips[at / 3][at % 3][kLoses];
      not_wins ^= from_rank[at / 3][at % 3][row] & flips[at / 3][at % 3][kNotWins];
    }
    tile[row][kLoses] = loses;
    tile[row][kNotWins] = not_wins;
  }
  return tile;
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
