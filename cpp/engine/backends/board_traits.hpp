// What the proof search needs that is the same in every game on the dark squares.
#pragma once

#include "games/draughts/geometry/board.hpp"
#include "search/traits.hpp"

namespace gamechest::search {

template <Game G>
struct BoardTraits : SearchDefaults<G> {
  using Key = WholeKey<3>;
  static constexpr int kMoveSlots = 2 * 32 * 32;
  static constexpr bool kIsSelective = true;
  static constexpr int kTableDepth = 1;

  // Some square is always empty, so the kings' word can tell whose turn it is by being inverted.
  static Key key(const Board& board) {
    return {board.own, board.other, board.kings ^ (0u - board.turn)};
  }

  static int slot(const Board& board, const BoardMove& move) {
    return int(board.turn) * 1024 + lowest_bit(move.from) * 32 + lowest_bit(move.to);
  }
};

}  // namespace gamechest::search
