// The inner loops of the defence of stepping Goban.
//
// A row has a bit for each formation, against one set of attackers: the attacker's steps combine
// whole rows. A slice has a bit for each set of a batch, against one formation: the guards' steps
// combine whole slices.
#pragma once

#include <span>
#include <vector>

#include "games/mnk/rules.hpp"
#include "support/isa.hpp"

namespace gamechest {

// A cache line of a row.
struct alignas(64) RowBlock {
  static constexpr std::size_t kBits = 512;

  bool has(std::size_t bit) const { return words[bit / 64] >> bit % 64 & 1; }
  void set(std::size_t bit) { words[bit / 64] |= std::uint64_t{1} << bit % 64; }

  std::array<std::uint64_t, kBits / 64> words;
};

struct alignas(32) BatchSlice {
  static constexpr std::size_t kBits = 256;

  std::array<std::uint64_t, kBits / 64> words;
};

// Some formations, each with the steps that take it to one that has a slice.
struct GuardSteps {
  struct Start {
    std::array<std::uint8_t, 4> guards;  // One is repeated where there are three.
    std::uint8_t steps;
  };
  struct Step {
    static constexpr std::uint16_t kPlacing = 4 * 64;

    std::uint16_t to;
    std::uint16_t from;  // Four times the cell, and the number of guards beside it; or kPlacing.
  };

  std::vector<Start> starts;
  std::vector<Step> steps;
};

// A row that is to keep only the bits of another.
struct Narrowing {
  RowBlock* row;
  std::uint8_t* has_changed;
  std::uint32_t blocks, source;
};

// The rows of a batch lie `stride` blocks apart.
GAMECHEST_DECLARE_PER_ISA(
    void slice_rows(const RowBlock* rows, std::size_t stride, std::size_t blocks, BatchSlice* out);

    // With the guards to move: whether each start has a step that is allowed and safe, or else
    // can't arise since it shares a cell with the attackers.
    void find_replies(const GuardSteps&, Cells board, const Cells* attackers,
                      const BatchSlice* safe, BatchSlice* out);

    // Bit n of each row comes from the slice `order[n]`.
    void gather_rows(const BatchSlice* slices, std::span<const std::uint32_t> order, RowBlock* rows,
                     std::size_t stride);

    void narrow_rows(std::span<const Narrowing>, const RowBlock* sources, std::size_t stride);)

}  // namespace gamechest
