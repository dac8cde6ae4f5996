// Carries out a plan on the threads of this process.
#pragma once

#include "tablebase/build/plan.hpp"

namespace gamechest {

// Each slice is saved as soon as it is solved. Progress is counted in entries. With `must_save`, a
// file that can't be written is an error; otherwise it stays in memory.
void build_tables(Tablebase& tablebase, const std::vector<std::vector<SliceId>>& waves,
                  Workers workers, bool must_save);

}  // namespace gamechest
