// The builder of DTW tables: retrograde analysis of a slice, from those that its moves lead to.
//
// Every score starts as that of endless play, and is worked out again from its successors until
// nothing changes. A score only ever moves away from where it started, and never past the truth, so
// the fixed point is exact. A tile of 64 by 64 is skipped when no row that it reads has changed.
#pragma once

#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

class DtwTablebase final : public Tablebase {
 public:
  using Tablebase::Tablebase;

  void build(SliceId slice, Workers workers, bool must_save) override;
  Subslice whole(SubsliceId id, Workers workers) override {
    return {{rules().index, id}, subslice(id, workers)};
  }

  SharedScores subslice(SubsliceId id, Workers workers);
};

}  // namespace gamechest
