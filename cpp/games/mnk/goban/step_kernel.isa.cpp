#include "games/mnk/goban/step_kernel.hpp"

#include <cstring>
#include <type_traits>

// clang-format off
#include "support/isa_begin.hpp"
#include "support/bit_row.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

using SliceRow = BitRow<BatchSlice::kBits / 64>;
constexpr int kParts = SliceRow::kParts;

using Part = std::uint64_t __attribute__((vector_size(sizeof(SliceRow::Part)), may_alias));
using Wide = std::uint64_t __attribute__((vector_size(kVectorBytes), may_alias));

inline Part* parts_of(void* words) { return static_cast<Part*>(words); }
inline const Part* parts_of(const void* words) { return static_cast<const Part*>(words); }

// Within each lane, bit j of `source(i)` becomes bit i of `out[j]`.
inline void transpose_bits(auto&& source, BatchSlice* out) {
  SliceRow::transpose([&](int at) { return source(at)->words.data(); },
                      reinterpret_cast<std::uint64_t*>(out));
}

// Of four runs of four words, word j of run i becomes word i of run j.
inline void transpose_words(const void* from, std::size_t from_bytes, void* to,
                            std::size_t to_bytes) {
  const auto in = [&](int run) {
    return parts_of(static_cast<const char*>(from) + run * from_bytes);
  };
  const auto out = [&](int run) { return parts_of(static_cast<char*>(to) + run * to_bytes); };
#ifdef GAMECHEST_PLAIN
  for (int row = 0; row < 2; ++row) {
    for (int column = 0; column < 2; ++column) {
      const Part a = in(2 * row)[column], b = in(2 * row + 1)[column];
      out(2 * column)[row] = Part{a[0], b[0]};
      out(2 * column + 1)[row] = Part{a[1], b[1]};
    }
  }
#else
  const __m256i a = __m256i(*in(0)), b = __m256i(*in(1)), c = __m256i(*in(2)), d = __m256i(*in(3));
  const __m256i evens[] = {_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)};
  const __m256i odds[] = {_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)};
  *out(0) = Part(_mm256_permute2x128_si256(evens[0], evens[1], 0x20));
  *out(1) = Part(_mm256_permute2x128_si256(odds[0], odds[1], 0x20));
  *out(2) = Part(_mm256_permute2x128_si256(evens[0], evens[1], 0x31));
  *out(3) = Part(_mm256_permute2x128_si256(odds[0], odds[1], 0x31));
#endif
}

constexpr std::size_t kSquareBytes = 64 * sizeof(BatchSlice);

}  // namespace

// Row 4 * i + j of a batch is bit i of word j of a slice.
void slice_rows(const RowBlock* rows, std::size_t stride, std::size_t blocks, BatchSlice* out) {
  for (std::size_t block = 0; block < blocks; ++block, out += RowBlock::kBits) {
    for (int four = 0; four < 64; ++four) {
      for (const int word : {0, 4}) {
        transpose_words(&rows[4 * four * stride + block].words[word], stride * sizeof(RowBlock),
                        out + 64 * word + four, kSquareBytes);
      }
    }
    for (BatchSlice* square = out; square < out + RowBlock::kBits; square += 64)
      transpose_bits([&](int at) { return square + at; }, square);
  }
}

void gather_rows(const BatchSlice* slices, std::span<const std::uint32_t> order, RowBlock* rows,
                 std::size_t stride) {
  BatchSlice squares[RowBlock::kBits];
  for (std::size_t first = 0; first < order.size(); first += RowBlock::kBits, ++rows) {
    for (std::size_t bit = 0; bit < RowBlock::kBits; bit += 64)
      transpose_bits([&](int at) { return slices + order[first + bit + at]; }, squares + bit);
    for (int four = 0; four < 64; ++four) {
      for (const int word : {0, 4}) {
        transpose_words(squares + 64 * word + four, kSquareBytes,
                        &rows[4 * four * stride].words[word], stride * sizeof(RowBlock));
      }
    }
  }
}

void find_replies(const GuardSteps& plan, Cells board, const Cells* attackers,
                  const BatchSlice* safe, BatchSlice* out) {
  BatchSlice taken[64];
  std::memcpy(taken, attackers, sizeof taken);
  transpose_bits([&](int at) { return taken + at; }, taken);

  // A guard may step only if it has two cells to choose from, since the spare may be on one.
  Part may_step[GuardSteps::Step::kPlacing + 1][kParts];
  for (Part& part : may_step[GuardSteps::Step::kPlacing]) part = ~Part{};
  for (Cells cells = board; cells; cells &= cells - 1) {
    const int from = std::countr_zero(cells);
    for (int part = 0; part < kParts; ++part) {
      Part at_least[6] = {~Part{}};
      for (Cells near = board & (with_neighbours(cell(from)) ^ cell(from)); near;
           near &= near - 1) {
        const Part open = ~parts_of(taken + std::countr_zero(near))[part];
        for (int count = 5; count > 0; --count) at_least[count] |= at_least[count - 1] & open;
      }
      for (int guards = 0; guards < 4; ++guards)
        may_step[4 * from + guards][part] = at_least[2 + guards];
    }
  }

  const GuardSteps::Step* step = plan.steps.data();
  for (const GuardSteps::Start& start : plan.starts) {
    Part found[kParts] = {};
    for (const int at : start.guards) {
      for (int part = 0; part < kParts; ++part) found[part] |= parts_of(taken + at)[part];
    }
    for (const auto* const end = step + start.steps; step < end; ++step) {
      for (int part = 0; part < kParts; ++part)
        found[part] |= parts_of(safe + step->to)[part] & may_step[step->from][part];
    }
    std::memcpy(out++, found, sizeof found);
  }
}

void narrow_rows(std::span<const Narrowing> all, const RowBlock* sources, std::size_t stride) {
  constexpr std::size_t kAhead = 6;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index + kAhead < all.size()) {
      const Narrowing& coming = all[index + kAhead];
      for (std::uint32_t block = 0; block < std::min(coming.blocks, 12u); ++block)
        __builtin_prefetch(coming.row + block);
    }
    const Narrowing& next = all[index];
    Wide* const row = reinterpret_cast<Wide*>(next.row);
    const Wide* const kept = reinterpret_cast<const Wide*>(sources + next.source * stride);
    const std::size_t size = next.blocks * sizeof(RowBlock) / sizeof(Wide);
    Wide lost{};
    for (std::size_t at = 0; at < size; ++at) lost |= row[at] & ~kept[at];
    std::uint64_t any = 0;
    for (int lane = 0; lane < kVectorBytes / 8; ++lane) any |= lost[lane];
    if (!any) continue;
    for (std::size_t at = 0; at < size; ++at) row[at] &= kept[at];
    *next.has_changed = true;
  }
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
