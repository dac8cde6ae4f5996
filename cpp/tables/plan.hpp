// Which rings a build has to solve, in what order, and what that takes.
#pragma once

#include <vector>

#include "tables/tablebase.hpp"

namespace gamechest {

// Every ring of up to this many pieces, smaller ones first.
std::vector<RingId> rings_up_to(const ArmyIndex& index, int pieces);

// The rings that one step, or one capture of one piece, can lead to.
std::vector<RingId> rings_after(const ArmyIndex& index, RingId ring);

// The size of its four sheets together.
std::size_t entries_in(const ArmyIndex& index, RingId ring);

// The memory that solving it takes, with the sheets that it reads.
std::size_t memory_to_solve(const TableRules& rules, RingId ring, bool wide);

struct Plan {
  // No ring needs another of its own wave or of a later one.
  std::vector<std::vector<RingId>> waves;
  std::size_t entries = 0;
  std::size_t least_memory = 0;
};

// Quicker than a plan, since it reads no file.
std::size_t entries_without_file(Tablebase& tablebase, int pieces);

// The rings without a sound file, among `wanted` and all that they can reach.
Plan plan_build(Tablebase& tablebase, const std::vector<RingId>& wanted, const Control& control);

}  // namespace gamechest
