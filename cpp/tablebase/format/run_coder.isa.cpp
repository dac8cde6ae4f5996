#include <cstring>
#include <type_traits>

#include "support/bit_packing.hpp"
#include "tablebase/format/run_coder.hpp"

// clang-format off
#include "support/isa_begin.hpp"
#include "support/bit_row.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kRows = kWordBits, kPositions = kRows * kWordBits;
constexpr unsigned kOrderOfCount[] = {3, 3, 0};  // For each list.

using Rows = Word[kRows];
using List = Word[kRows + 2];

Word low_bits(Word word, unsigned count) { return word & ((Word{1} << count) - 1); }

#ifndef GAMECHEST_PLAIN
struct PackingInstructions {
  static Word extract(Word word, Word mask) { return __builtin_ia32_pext_di(word, mask); }
  static Word deposit(Word packed, Word mask) { return __builtin_ia32_pdep_di(packed, mask); }
};
#endif

// Calls `work` with whichever packs bits faster here.
[[gnu::always_inline]] inline void with_packing(auto&& work) {
#ifndef GAMECHEST_PLAIN
  if (!kHasSlowBitPacking) return work(PackingInstructions{});
#endif
  work(BitPacking::tables());
}

// Whether each column's last three positions of one kind were exceptions.
template <class Bits>
class History {
 public:
  [[gnu::always_inline]] Bits any() const { return last_ | second_ | third_; }

  [[gnu::always_inline]] void add(const Bits& columns, const Bits& exceptions) {
    third_ = third_ ^ ((third_ ^ second_) & columns);
    second_ = second_ ^ ((second_ ^ last_) & columns);
    last_ = (last_ & ~columns) | exceptions;
  }

 private:
  Bits last_{}, second_{}, third_{};
};

// The usual symbol, the next commonest and the rarest.
std::array<unsigned, 3> ranked(unsigned usual, bool rarest_is_lower) {
  const unsigned lower = usual == 0, upper = usual == 2 ? 1 : 2;
  return {usual, rarest_is_lower ? upper : lower, rarest_is_lower ? lower : upper};
}

struct ListReader {
  const Word* words;
  std::size_t at = 0;

  // One load gives 57 bits at least, and few masks have more.
  [[gnu::always_inline]] Word take(const auto& packing, Word mask) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(words) + at / 8;
    const std::size_t count = std::popcount(mask);
    Word packed;
    std::memcpy(&packed, bytes, sizeof packed);
    packed >>= at % 8;
    if (count > 57) [[unlikely]]
      packed |= Word{bytes[8]} << 1 << (63 - at % 8);
    at += count;
    return packing.deposit(packed, mask);
  }
};

// On its own, all that it works with stays in registers.
[[gnu::noinline]] void place_exceptions(const auto& packing, const Rows& all, ListReader calm,
                                        ListReader troubled, Rows& exceptions) {
  History<Word> history;
  for (std::size_t row = 0; row < kRows; ++row) {
    const Word columns = all[row], after_some = columns & history.any();
    const Word found =
        calm.take(packing, columns ^ after_some) | troubled.take(packing, after_some);
    history.add(columns, exceptions[row] = found);
  }
}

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

constexpr unsigned kLanes = sizeof(WordVector) / sizeof(Word);

// The same for small numbers in each lane. Less 2^52, this is the number as a double.
[[gnu::always_inline]] inline WordVector top_bits(const WordVector& numbers) {
  typedef double Doubles __attribute__((vector_size(sizeof(WordVector))));
  return (WordVector(Doubles(numbers | 0x4330000000000000) - 0x1p52) >> 52) - 1023;
}

// In each lane, the zeros before a run in the low 16 bits, and its length in the next.
[[gnu::always_inline]] inline WordVector lengths_of_runs(const std::uint16_t* edges) {
  typedef std::uint16_t Edges __attribute__((vector_size(sizeof(WordVector) / 2)));
  typedef std::uint32_t Pairs __attribute__((vector_size(sizeof(WordVector) / 2)));
  Edges before, after;
  std::memcpy(&before, edges, sizeof before);
  std::memcpy(&after, edges + 1, sizeof after);
  return __builtin_convertvector(Pairs(after - before), WordVector);
}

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

  // The list ends in a zero.
  [[gnu::always_inline]] void put_list(std::span<const Word> list, unsigned order_of_count) {
    // The first run is put as if a run had ended just before the list began.
    std::uint16_t edges[1 + kPositions + kWordBits];
    edges[0] = 0xFFFF;
    const auto runs = unsigned(find_edges(list, edges + 1) - edges) / 2;
    const unsigned count = runs + (1 << order_of_count), count_bits = top_bit(count);
    put(Word{1} << (count_bits - order_of_count), count_bits - order_of_count + 1);
    put(low_bits(count, count_bits), count_bits);
    if (!runs) return;

    // Runs of one zero and one one fill the last vector, and add nothing to the sum.
    for (unsigned at = 1; at <= 2 * kLanes; ++at)
      edges[2 * runs + at] = std::uint16_t(edges[2 * runs] + at);
    WordVector sums{};
    for (std::size_t run = 0; run < runs; run += kLanes)
      sums += top_bits(lengths_of_runs(edges + 2 * run) & 0xFFFF);
    Word all_bits = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) all_bits += sums[lane];
    const unsigned order = std::min(unsigned(all_bits) / runs, 3u);
    put(order, 2);

    WordVector codes[kPositions / 2 / kLanes], sizes[kPositions / 2 / kLanes];
    for (std::size_t at = 0; at * kLanes < runs; ++at) {
      const WordVector lengths = lengths_of_runs(edges + 2 * kLanes * at), one = WordVector{} + 1;
      const WordVector zeros = (lengths & 0xFFFF) + ((1 << order) - 1), ones = lengths >> 16;
      const WordVector zeros_bits = top_bits(zeros), ones_bits = top_bits(ones);
      const WordVector first = zeros_bits - order, second = first + 1 + ones_bits;
      const WordVector rest = (zeros ^ one << zeros_bits) | (ones ^ one << ones_bits) << zeros_bits;
      codes[at] = one << first | (rest + rest + 1) << second;
      sizes[at] = second + second + order;
    }
    for (std::size_t run = 0; run < runs; ++run) {
      put(reinterpret_cast<const Word*>(codes)[run], reinterpret_cast<const Word*>(sizes)[run]);
    }
  }
};

// The work by the row is done for `Words` tiles at once.
template <int Words>
class TileWriter {
 public:
  TileWriter(TileView view, const Word* loses, const Word* not_wins)
      : view_(view), loses_(loses), not_wins_(not_wins) {
    Counts from_symbol[2][3];  // The positions of that symbol or a higher one.
    for (std::size_t at = 0; at < kRows * Words; at += Words) {
#pragma GCC unroll 2
      for (unsigned kind = 0; kind < 2; ++kind) {
        const Row all = of_kind(kind, at);
        from_symbol[kind][0].add(all);
        from_symbol[kind][1].add(all & Row::load(not_wins + at));
        from_symbol[kind][2].add(all & Row::load(loses + at));
      }
    }
    for (unsigned kind = 0; kind < 2; ++kind) {
      Word from[3][Words];
      for (int symbol = 0; symbol < 3; ++symbol) from_symbol[kind][symbol].sums.store(from[symbol]);
      bool has_exception = false;
      for (int tile = 0; tile < Words; ++tile) {
        Ranking& ranking = rankings_[kind][tile];
        const Word tally[] = {from[0][tile] - from[1][tile], from[1][tile] - from[2][tile],
                              from[2][tile]};
        const auto usual = unsigned(std::ranges::max_element(tally) - tally);
        ranking.is_lower = tally[ranked(usual, true)[2]] < tally[ranked(usual, true)[1]];
        ranking.symbols = ranked(usual, ranking.is_lower);
        ranking.has_exception = tally[ranking.symbols[1]];
        has_exception |= ranking.has_exception;
        seen_[tile] |= unsigned{tally[0] > 0} | (tally[1] > 0) << 1 | (tally[2] > 0) << 2;
      }
      if (has_exception) sort_into_lists(kind);
    }
  }

  std::uint8_t* write(std::size_t* numbers, std::uint8_t* streams) const {
    for (int tile = 0; tile < Words; ++tile) {
      numbers[tile] = seen_[tile] / 2;
      if (std::popcount(seen_[tile]) < 2) continue;
      StreamWriter writer{streams};
      for (unsigned kind = 0; kind < 2; ++kind) {
        const Ranking& ranking = rankings_[kind][tile];
        writer.put(ranking.symbols[0] | unsigned{ranking.has_exception} << 2, 3);
        if (!ranking.has_exception) continue;
        writer.put(ranking.is_lower, 1);
        for (int list = 0; list < 3; ++list) {
          alignas(64) List words;
          writer.put_list(lists_[kind][list].pack(tile, words), kOrderOfCount[list]);
        }
      }
      std::uint8_t* const end = writer.next + (writer.held_bits > 0);
      numbers[tile] = kMixed + std::size_t(end - std::exchange(streams, end));
    }
    return streams;
  }

 private:
  using Row = BitRow<Words>;

  struct Counts {
    Row sums{};
    [[gnu::always_inline]] void add(const Row& bits) { sums = sums + bits.popcounts(); }
  };

  struct Ranking {
    std::array<unsigned, 3> symbols;
    bool is_lower, has_exception;
  };

  // One list of each tile, before its bits are packed.
  struct Lists {
    alignas(64) Word members[kRows * Words], ones[kRows * Words], starts[kRows * Words];
    Word sizes[Words], rows_with_ones[Words];

    [[gnu::always_inline]] std::span<const Word> pack(int tile, List& words) const {
      if (!rows_with_ones[tile]) return {};
#pragma GCC unroll 66
      for (Word& word : words) word = 0;
      with_packing([&](const auto& packing) {
        for (Word rest = rows_with_ones[tile]; rest; rest &= rest - 1) {
          const std::size_t at = std::countr_zero(rest) * Words + tile, start = starts[at];
          const Word packed = packing.extract(ones[at], members[at]);
          words[start / kWordBits] |= packed << start % kWordBits;
          words[start / kWordBits + 1] = packed >> 1 >> ~start % kWordBits;
        }
      });
      return {words, sizes[tile] / kWordBits + 1};
    }
  };

  [[gnu::always_inline]] Row of_kind(unsigned kind, std::size_t at) const {
    const Row threatened = Row::load(view_.threatened + at);
    return Row::load(view_.stored + at) & (kind ? threatened : ~threatened);
  }

  void sort_into_lists(unsigned kind) {
    // What each plane holds for the usual symbol, and for the rarest.
    Word patterns[2][2][Words];
    for (int tile = 0; tile < Words; ++tile) {
      for (const int which : {0, 1}) {
        patterns[which][kLoses][tile] = -Word{rankings_[kind][tile].symbols[2 * which] > 1};
        patterns[which][kNotWins][tile] = -Word{rankings_[kind][tile].symbols[2 * which] > 0};
      }
    }
    History<Row> history;
    Counts sizes[3];
    Row rows_with_ones[3] = {};
    for (std::size_t row = 0, at = 0; row < kRows; ++row, at += Words) {
      const Row loses = Row::load(loses_ + at), not_wins = Row::load(not_wins_ + at);
      const Row all = of_kind(kind, at);
      const Row exceptions = all & ((loses ^ Row::load(patterns[0][kLoses])) |
                                    (not_wins ^ Row::load(patterns[0][kNotWins])));
      const Row rarest = ~((loses ^ Row::load(patterns[1][kLoses])) |
                           (not_wins ^ Row::load(patterns[1][kNotWins])));
      const Row members[] = {all & ~history.any(), all & history.any(), exceptions};
#pragma GCC unroll 3
      for (int list = 0; list < 3; ++list) {
        Lists& lists = lists_[kind][list];
        const Row ones = members[list] & (list < 2 ? exceptions : rarest);
        members[list].store(lists.members + at);
        ones.store(lists.ones + at);
        sizes[list].sums.store(lists.starts + at);
        sizes[list].add(members[list]);
        rows_with_ones[list] = rows_with_ones[list] | ones.where_any(Word{1} << row);
      }
      history.add(all, exceptions);
    }
    for (int list = 0; list < 3; ++list) {
      sizes[list].sums.store(lists_[kind][list].sizes);
      rows_with_ones[list].store(lists_[kind][list].rows_with_ones);
    }
  }

  const TileView view_;
  const Word *const loses_, *const not_wins_;
  Ranking rankings_[2][Words];
  unsigned seen_[Words] = {};  // A bit for each symbol that the tile has.
  Lists lists_[2][3];
};

struct StreamReader {
  ByteView bytes;
  std::size_t at = 0;

  // 0 past the end.
  Word word_at(std::size_t byte) const {
    Word bits = 0;
    if (byte < bytes.size()) [[likely]]
      std::memcpy(&bits, bytes.data() + byte, sizeof bits);
    return bits;
  }

  // At least 57 bits.
  Word peek() const { return word_at(at / 8) >> at % 8; }

  unsigned take(unsigned count) {
    const Word bits = peek();
    at += count;
    return unsigned(low_bits(bits, count));
  }

  // Returns whether the list has a run.
  [[gnu::noinline]] bool take_list(List& list, unsigned order_of_count) {
    const unsigned count_bits = std::countr_zero(peek() | kPositions) + order_of_count;
    at += count_bits - order_of_count + 1;
    unsigned runs = take(count_bits) + (1 << count_bits) - (1 << order_of_count);
#pragma GCC unroll 66
    for (Word& word : list) word = 0;
    if (!runs) return false;

    // Each edge flips the rest of its word, and then each word's last bit flips the next word. The
    // starts and the ends are kept apart until then, so that neither waits for the other's store.
    const unsigned order = take(2);
    alignas(64) List ends;
#pragma GCC unroll 66
    for (Word& word : ends) word = 0;
    std::size_t end = ~std::size_t{0};
    // `bits` holds `held` bits, and then some of those from byte `next` on. So the next load need
    // not wait to learn how long this run is.
    std::size_t next = at / 8 + 7, held = 56 - at % 8;
    for (Word bits = peek(); runs; --runs) {
      const auto unary = std::uint32_t(bits);
      if (!(unary & (unary - 1))) break;
      const unsigned first = __builtin_ctz(unary), second = __builtin_ctz(unary & (unary - 1));
      const unsigned size = 2 * second + order;
      const unsigned zeros_bits = first + order, ones_bits = second - first - 1;
      const Word rest = bits >> (second + 1);
      const std::size_t start =
          end + 1 - (1 << order) + (low_bits(rest, zeros_bits) | Word{1} << zeros_bits);
      end = start + (low_bits(rest >> zeros_bits, ones_bits) | Word{1} << ones_bits);
      if (end > kPositions) break;
      list[start / kWordBits] ^= ~Word{0} << start % kWordBits;
      ends[end / kWordBits] ^= ~Word{0} << end % kWordBits;
      held -= size;
      bits = bits >> size | word_at(next) << held;
      next += (63 - held) / 8;
      held |= 56;
    }
    at = 8 * next - held;
#pragma GCC unroll 66
    for (std::size_t word = 0; word < std::size(ends); ++word) list[word] ^= ends[word];
    for (std::size_t word = 0; word < std::min(end / kWordBits, kRows); ++word) {
      list[word + 1] ^= -(list[word] >> 63);
    }
    return true;
  }
};

}  // namespace

std::uint8_t* write_runs(TileView view, const Word* loses, const Word* not_wins,
                         std::size_t* numbers, std::uint8_t* streams) {
  return view.stride == 1
             ? TileWriter<1>(view, loses, not_wins).write(numbers, streams)
             : TileWriter<kWordsInBroadRow>(view, loses, not_wins).write(numbers, streams);
}

Tile read_runs(TileView view, ByteView stream) {
  StreamReader reader{stream};
  // Of each kind, the positions whose symbol is of rank 0 or more, 1 or more, and 2.
  alignas(64) Rows from_rank[2][3];
  Word flips[2][3][2] = {};  // What each of those does to each plane.
  for (unsigned kind = 0; kind < 2; ++kind) {
    Rows &all = from_rank[kind][0], &exceptions = from_rank[kind][1], &rarest = from_rank[kind][2];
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
    if (ranks < 2) std::memcpy(exceptions, all, sizeof all);
    if (ranks < 3) std::memcpy(rarest, all, sizeof all);
    if (ranks < 2) continue;
    with_packing([&](const auto& packing) {
      place_exceptions(packing, all, {lists[0]}, {lists[1]}, exceptions);
      ListReader rare{lists[2]};
      for (std::size_t row = 0; ranks > 2 && row < kRows; ++row) {
        rarest[row] = rare.take(packing, exceptions[row]);
      }
    });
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
