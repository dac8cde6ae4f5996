// Going over finished tables: to count their results, or to check them.
#pragma once

#include <vector>

#include "tablebase/generate/tablebase.hpp"

namespace gamechest {

struct MaterialSummary {
  int men, kings, opponent_men, opponent_kings;
  std::uint64_t wins = 0, draws = 0, losses = 0;
  int longest_win = -1;  // In plies, or -1 if there is none or the tables have no distances.
};

// Both throw TableError if a table is missing or damaged, and count progress in entries.
std::vector<MaterialSummary> summarise_tables(Tablebase& tablebase, int pieces, Workers workers);

// Reads every file anew, and compares each score with those of its successors. These come from the
// game's own move generator, which shares no code with the builder's.
void verify_tables(Tablebase& tablebase, int pieces, Workers workers);

}  // namespace gamechest
