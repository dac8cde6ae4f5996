// Counts the wins, draws and losses in finished tables.
#pragma once

#include <vector>

#include "tablebase/build/tablebase.hpp"

namespace gamechest {

// For the side to move.
struct MaterialSummary {
  int men, kings, opponent_men, opponent_kings;
  std::uint64_t wins = 0, draws = 0, losses = 0;
  int longest_win = -1;  // In plies, or -1 if there is none or the tables give no DTW.

  std::array<int, 5> order() const {
    return {men + kings + opponent_men + opponent_kings, men, kings, opponent_men, opponent_kings};
  }
};

// Throws TableError if a table is missing or damaged. Progress is counted in entries.
std::vector<MaterialSummary> summarise_tables(Tablebase& tablebase,
                                              const std::vector<SliceId>& slices, Workers workers);

}  // namespace gamechest
