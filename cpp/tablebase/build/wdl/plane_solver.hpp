// Retrograde analysis for outcomes alone, on bit planes.
//
// Positions with a capture due are settled from smaller tables. The others start with the outcome
// of endless play, and each bit flips at most once, when its successors no longer bear it out.
#pragma once

#include <functional>

#include "support/control.hpp"
#include "tablebase/build/wdl/half_captures.hpp"
#include "tablebase/build/wdl/half_steps.hpp"
#include "tablebase/index/table_rules.hpp"

namespace gamechest {

// Gives what a slice is solved from, or throws.
class PlaneSource {
 public:
  virtual ~PlaneSource() = default;

  virtual const TableRules& rules() const = 0;
  virtual SharedPlanes planes(SubsliceId, const Control&) = 0;
  virtual std::shared_ptr<const HalfSquares> squares(HalfId, const Control&) = 0;
  virtual std::shared_ptr<const HalfSteps> steps(HalfId, const Control&) = 0;
  virtual std::shared_ptr<const HalfJumps> jumps(HalfId, int most_victims, const Control&) = 0;
  virtual std::shared_ptr<const HalfLosses> losses(HalfId, const Control&) = 0;
  virtual std::shared_ptr<Planes> new_planes(PlaneShape) = 0;
};

using SlicePlanes = std::array<SharedPlanes, 4>;  // In the order of SliceId::subslices.

// `after_sweep` sees the planes as they stand. A bit flips only after those that it follows from.
SlicePlanes solve_planes(PlaneSource& source, SliceId slice, const Control& control,
                         const std::function<void(const SlicePlanes&)>& after_sweep = {});

// Looks one ply ahead. For a stored subslice, that fills in only the positions with a capture due.
std::shared_ptr<Planes> derive_planes(PlaneSource& source, SubsliceId id, const Control& control);

}  // namespace gamechest
