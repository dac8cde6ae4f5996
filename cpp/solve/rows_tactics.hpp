// Choosing a move in a game of rows for three or four, where there is no best play to prove.
#pragma once

#include <vector>

#include "games/rows.hpp"

namespace gamechest {

struct RatedMove {
  RowsMove move;
  bool wins;
  // For each opponent in the order of play, on how many cells it could then win at once.
  std::array<int, kMostRowsPlayers - 1> threats_left;
  int evaluation;
};

// Every legal move, best first: a win, then what stops the threats that come soonest.
std::vector<RatedMove> rated_moves(const Rows& rules, const RowsBoard& board);

}  // namespace gamechest
