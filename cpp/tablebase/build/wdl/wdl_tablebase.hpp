// The builder of WDL tables: retrograde analysis for outcomes alone, on bit planes.
//
// Positions with a capture due are settled from smaller tables. The others start with the outcome
// of endless play, and each bit flips at most once, when its successors no longer bear it out.
#pragma once

#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

// What a slice is solved from.
struct PlaneSource {
  const TableRules& rules;
  HalfSource& halves;
  std::function<SharedPlanes(SubsliceId)> planes;
  std::weak_ptr<BufferPool> pool;
  const Control& control;
};

using SlicePlanes = std::array<SharedPlanes, 4>;  // In the order of SliceId::subslices.

// `after_sweep` sees the planes as they stand. A bit flips only after those that it follows from.
SlicePlanes solve_planes(const PlaneSource& source, SliceId slice,
                         const std::function<void(const SlicePlanes&)>& after_sweep = {});

class WdlTablebase final : public Tablebase {
 public:
  using Tablebase::Tablebase;

  void build(SliceId slice, Workers workers, bool must_save) override;
  Subslice whole(SubsliceId id, Workers workers) override {
    return {{rules().index, id}, nullptr, planes(id, workers.control)};
  }

  SharedPlanes planes(SubsliceId id, const Control& control);
  PlaneSource source(const Control& control);
};

}  // namespace gamechest
