// Choosing a move in an m,n,k game for three or four, where there is no best play to prove.
#pragma once

#include <vector>

#include "games/mnk/rules.hpp"

namespace gamechest {

struct RatedMove {
  MnkMove move;
  bool wins;
  // For each opponent in the order of play, on how many cells it could then win at once.
  std::array<int, kMostMnkPlayers - 1> threats_left;
  int evaluation;
};

// Every legal move, best first: a win, then what stops the threats that come soonest.
std::vector<RatedMove> rated_moves(const Mnk& rules, const MnkBoard& board);

}  // namespace gamechest
