// Passes over every position of finished WDL tables. Both throw TableError if a table is missing or
// damaged, and count their progress in entries.
#pragma once

#include "tablebase/build/summary.hpp"
#include "tablebase/build/wdl_tablebase.hpp"

namespace gamechest {

std::vector<MaterialSummary> summarise_wdl_tables(WdlTablebase& tablebase,
                                                  const std::vector<SliceId>& slices,
                                                  Workers workers);

// As `verify_tables`.
void verify_wdl_tables(WdlTablebase& tablebase, const std::vector<SliceId>& slices,
                       Workers workers);

}  // namespace gamechest
