// Counts the wins, draws and losses in finished tables.
#pragma once

#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

// For the side to move.
struct MaterialSummary {
  int men, kings, opponent_men, opponent_kings;
  std::uint64_t wins = 0, draws = 0, losses = 0;
  int longest_win = -1;  // In plies, or -1 if there is none or the tables give no DTW.
};

// Throws TableError if a table is missing or damaged. The rows with the fewest pieces come first.
std::vector<MaterialSummary> summarise_tables(Tablebase& tablebase,
                                              const std::vector<SliceId>& slices, Workers workers);

}  // namespace gamechest
