// Which WDL slices to build next for a proof.
#pragma once

#include <map>

#include "tablebase/build/missing_slices.hpp"
#include "tablebase/table_store.hpp"

namespace gamechest {

// For one call.
class SliceChooser {
 public:
  // Missing slices, with all the missing ones that they need, in no order.
  struct Choice {
    std::vector<SliceId> slices;
    double seconds = 0;
  };

  SliceChooser(TableStore& store, const Control& control)
      : store_(store), control_(control), missing_(store.tables().wdl().folder()) {}

  Choice all_for(const std::vector<SliceId>& wanted) {
    return timed(missing_.behind(wanted, control_));
  }

  // The slices that have most of the worth, if those take no more than `seconds`. Work that takes
  // many calls is instead a whole material, so that every call carries on the same sweep.
  Choice choose(const std::map<SliceId, double>& worth, double seconds);

  void note_built(SliceId slice) { missing_.note_built(slice); }

 private:
  Choice timed(std::vector<SliceId> slices) const;

  TableStore& store_;
  const Control& control_;
  MissingSlices missing_;
};

}  // namespace gamechest
