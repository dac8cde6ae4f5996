// A position and a move of any game on the dark squares.
#pragma once

#include "games/game.hpp"
#include "games/squares.hpp"

namespace gamechest {

enum Colour : std::uint32_t { kBlack, kWhite };

constexpr Colour operator!(Colour colour) { return Colour(colour ^ 1); }

struct Board {
  Squares own;    // The pieces of the side to move.
  Squares other;  // Its opponent's.
  Squares kings;  // Of both sides.
  Colour turn;

  static constexpr Board from_colours(Squares black, Squares white, Squares kings, Colour turn) {
    return turn == kBlack ? Board{black, white, kings, turn} : Board{white, black, kings, turn};
  }

  constexpr Squares black() const { return turn == kBlack ? own : other; }
  constexpr Squares white() const { return turn == kBlack ? other : own; }
  constexpr Squares occupied() const { return own | other; }
  constexpr Squares empty() const { return ~occupied(); }

  friend constexpr bool operator==(const Board&, const Board&) = default;
};

// The board turned round with the colours swapped, which leaves the value for the mover the same.
constexpr Board mirrored(const Board& board) {
  return {turned(board.own), turned(board.other), turned(board.kings), !board.turn};
}

// `from` and `to` are single squares, and the same one when a king jumps round a ring.
struct BoardMove {
  Squares from;
  Squares to;
  Squares captured;

  friend constexpr bool operator==(const BoardMove&, const BoardMove&) = default;
};

using BoardMoves = MoveList<BoardMove, 256>;

}  // namespace gamechest
