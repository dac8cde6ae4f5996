// Shares work on many slices among the threads of this process. Progress is counted in entries.
#pragma once

#include "tablebase/build/plan.hpp"
#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

// Each slice is saved as soon as it is solved. See `Tablebase::build` for `must_save`.
void build_tables(Tablebase& tablebase, const BuildPlan& plan, Workers workers, bool must_save);

// Visits slices that are built, in the same order and with the same care for memory.
void for_each_slice(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers,
                    const std::function<void(SliceId)>& visit);

}  // namespace gamechest
