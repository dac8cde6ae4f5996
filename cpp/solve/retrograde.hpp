// Retrograde analysis of one ring of sheets, given the sheets that its moves lead to.
//
// Every score starts as that of endless play, and is worked out again from its successors until
// nothing changes. A score only ever moves away from where it started, and never past the truth, so
// the fixed point is exact. A square of 64 by 64 is skipped when no row that it reads has changed.
#pragma once

#include <array>

#include "support/control.hpp"
#include "tables/pinned_sheets.hpp"
#include "tables/table_rules.hpp"

namespace gamechest {

struct Workers {
  int threads;
  Control& control;
};

struct SolvedRing {
  std::array<SharedScores, 4> sheets;  // In the order of RingId::sheets.
  int longest;                         // The most moves in any win or loss.
};

// Scores take two bytes if any is longer than `most_narrow_moves`. `before_widening` may then make
// room or refuse. `scratch` is kept by the caller because fresh memory is slow to touch.
SolvedRing solve_ring(const TableRules& rules, RingId ring, const SheetSource& source,
                      Workers workers, Buffer& scratch, int most_narrow_moves,
                      const std::function<void()>& before_widening);

// Looks one ply ahead. For a stored sheet, that fills in only the positions with a capture due.
std::shared_ptr<Scores> derive_sheet(const TableRules& rules, SheetId id, bool wide,
                                     const SheetSource& source, Workers workers);

}  // namespace gamechest
