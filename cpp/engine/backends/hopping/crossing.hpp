// The quickest way across an otherwise empty board, for one side of a hopping game.
#pragma once

#include <vector>

#include "games/draughts/geometry/board.hpp"
#include "support/control.hpp"

namespace gamechest {

// The fewest moves that take men from `start` to the same squares seen from the other side. Throws
// `Stopped` if `control` asks.
std::vector<BoardMove> shortest_crossing(Bitboard start, const Control& control);

}  // namespace gamechest
