// What a build takes, and refusing one that can't fit.
#pragma once

#include <filesystem>
#include <string>

#include "support/settings.hpp"
#include "tablebase/build/plan.hpp"

namespace gamechest {

// `seconds` and `disk` are estimates; `memory` is the least that will do.
struct Cost {
  std::size_t files = 0;
  double seconds = 0;
  std::size_t disk = 0;
  std::size_t memory = 0;
};

Cost cost_of(const TableRules& rules, const BuildPlan& plan, const Settings& settings);

// The same `seconds` alone, which is far quicker.
double seconds_to_build(const TableRules& rules, std::span<const SliceId> slices,
                        const Settings& settings);

// Such as "40 MB".
std::string size_text(double bytes);

// Such as "12 files: about 3 s, 2 MB of disk and at least 40 MB of memory".
std::string describe(const Cost& cost);

// Such as " (4.0 GB would save about 9 minutes)", or nothing if more memory would do little.
std::string advice_on_memory(const TableRules& rules, const BuildPlan& plan, Settings settings);

// Throws TableError, with the size needed. Without `must_save`, files may stay in memory instead,
// beside the `unsaved` bytes that are there already.
void refuse_unless_it_fits(const Cost& cost, const Settings& settings,
                           const std::filesystem::path& folder, bool must_save, DiskQuota* quota,
                           std::size_t unsaved);

}  // namespace gamechest
