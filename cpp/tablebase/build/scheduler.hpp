// Shares work on many slices among the threads of this process. Progress is counted in entries.
#pragma once

#include "tablebase/build/plan.hpp"
#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

// Each slice is saved as soon as it is solved. See `Tablebase::build` for `must_save`.
void build_tables(Tablebase& tablebase, const BuildPlan& plan, Workers workers, bool must_save);

// The same for slices that each come after those that they need. It ends when the next may not
// start, and the rest then serve only to tell the cache what to keep. One thread asks at a time.
void build_while(Tablebase& tablebase, std::vector<SliceId> order, Workers workers, bool must_save,
                 const std::function<bool(SliceId)>& may_start);

// Visits slices that are built, in the same order and with the same care for memory.
void for_each_slice(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers,
                    const std::function<void(SliceId)>& visit);

}  // namespace gamechest
