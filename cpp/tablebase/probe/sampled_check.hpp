// Checks tables that are too large to verify whole.
#pragma once

#include "tablebase/probe/game_tables.hpp"

namespace gamechest {

// Checks every checksum, and the values of `size` stored positions against their successors. Each
// slice has a share by its size. Throws TableError at the first fault.
void check_sample(GameTables& tables, Metric metric, const std::vector<SliceId>& slices,
                  std::size_t size, std::uint64_t seed, Workers workers);

}  // namespace gamechest
