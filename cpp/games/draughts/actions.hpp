// The fixed numbering of whole moves: every move that fits on the board has one number.
//
//   Fox and Geese       the 98 steps, by start and then end
//   checkers            the steps, then every jump, in the order of the squares of its route
//   the hopping games   every pair of squares that a step or a chain of hops joins, in order
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "games/draughts/variants.hpp"

namespace gamechest {

class Actions {
 public:
  static const Actions& of(const DraughtsRules& rules);

  int size() const { return int(moves_.size()); }
  const BoardMove& move(int action) const { return moves_[action]; }

  // The move must be one that the game's generator can make.
  int number(const BoardMove& move) const {
    if (!move.captured) return plain_[lowest_bit(move.from)][lowest_bit(move.to)];
    const Jump* jump = jumps_[lowest_bit(move.from)].data();
    GAMECHEST_CHECK(
        std::ranges::count(jumps_[lowest_bit(move.from)], move.captured, &Jump::captured) == 1);
    while (jump->captured != move.captured) ++jump;
    return jump->action;
  }

  // `index` is 32 times the step's direction, plus the bit of its start.
  int step_number(int index) const { return steps_[index]; }

 private:
  // A jump's start and captures settle where it ends.
  struct Jump {
    Bitboard captured;
    int action;
  };

  explicit Actions(std::vector<BoardMove> moves);

  std::vector<BoardMove> moves_;
  std::array<std::array<std::uint16_t, 32>, 32> plain_{};
  std::array<std::uint16_t, 128> steps_{};
  std::array<std::vector<Jump>, 32> jumps_;  // For each start, with the shortest first.
};

// The numbers of the legal moves, ascending. This is the order in which users see moves.
using ActionList = MoveList<std::uint16_t, 256>;
void legal_actions(const DraughtsRules& rules, const Board& board, ActionList& actions);

}  // namespace gamechest
