// Retrograde analysis of one slice, given the subslices that its moves lead to.
//
// Every score starts as that of endless play, and is worked out again from its successors until
// nothing changes. A score only ever moves away from where it started, and never past the truth, so
// the fixed point is exact. A tile of 64 by 64 is skipped when no row that it reads has changed.
#pragma once

#include <array>

#include "support/control.hpp"
#include "tablebase/build/dtw/pinned_subslices.hpp"
#include "tablebase/index/table_rules.hpp"

namespace gamechest {

struct Workers {
  int threads;
  Control& control;
  bool is_thrifty = false;  // Gives memory back sooner, for about a tenth more time.
};

struct SolvedSlice {
  std::array<SharedScores, 4> subslices;  // In the order of SliceId::subslices.
  int longest;                            // The most moves in any win or loss.
};

// Scores take two bytes if any is longer than `most_narrow_moves`. `before_widening` may then make
// room or refuse. `scratch` is kept by the caller because fresh memory is slow to touch.
SolvedSlice solve_slice(const TableRules& rules, SliceId slice, const SubsliceSource& source,
                        Workers workers, Buffer& scratch, int most_narrow_moves,
                        const std::function<void()>& before_widening);

// Looks one ply ahead. For a stored subslice, that fills in only the positions with a capture due.
std::shared_ptr<Scores> derive_subslice(const TableRules& rules, SubsliceId id, bool wide,
                                        const SubsliceSource& source, Workers workers);

}  // namespace gamechest
