// The squares that a move passes through.
#pragma once

#include <string>
#include <vector>

#include "games/draughts/rules/movement.hpp"

namespace gamechest {

// Square numbers from the start to the end. No move lands more than nine times.
using Route = MoveList<int, 16>;

// In the order of the numbers of the squares that they lead to.
inline constexpr Direction kAscendingDirections[] = {kUpLeft, kUpRight, kDownLeft, kDownRight};

// The square that a single jump passes, or none if no jump joins the two.
constexpr Bitboard jumped_square(int from, int to) {
  for (const Direction direction : kAscendingDirections) {
    if (along(from, direction, 2) == to) return square(along(from, direction, 1));
  }
  return 0;
}

struct RoutedMove {
  Route route;
  BoardMove move;
};

// Every way to jump some of `prey` from a square, where no landing is blocked, lowest numbers
// first.
std::vector<RoutedMove> jumps_over(Bitboard from, Bitboard prey);

// Every route that makes a move, lowest numbers first. Only a loop of jumps gives more than one.
std::vector<Route> routes_of(const BoardMove& move);

// The full spelling, such as 11-15 or 15x24x31.
std::string write_move(const BoardMove& move);

}  // namespace gamechest
