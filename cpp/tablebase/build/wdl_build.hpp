// Carries out a plan for WDL tables on the threads of this process.
#pragma once

#include "tablebase/build/plan.hpp"
#include "tablebase/build/wdl_tablebase.hpp"

namespace gamechest {

// As `build_tables`.
void build_wdl_tables(WdlTablebase& tablebase, const BuildPlan& plan, Workers workers,
                      bool must_save);

}  // namespace gamechest
