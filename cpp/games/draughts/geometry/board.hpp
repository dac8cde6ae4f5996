// A position and a move of any game on the dark squares.
#pragma once

#include <cstddef>

#include "games/draughts/geometry/bitboard.hpp"
#include "support/game.hpp"

namespace gamechest {

enum Colour : std::uint32_t { kBlack, kWhite };

constexpr Colour operator!(Colour colour) { return Colour(colour ^ 1); }

template <class B>
struct BoardOn {
  using Set = SetOf<B>;
  static_assert(count(kAllSquares<B>) == kSquareCount<B>, "each square needs a bit of its own");
  static_assert(turned<B>(square<B>(1)) == square<B>(kSquareCount<B>), "turning must reverse");

  Set own;    // The pieces of the side to move.
  Set other;  // Its opponent's.
  Set kings;  // Of both sides.
  Colour turn;

  static constexpr BoardOn from_colours(Set black, Set white, Set kings, Colour turn) {
    return turn == kBlack ? BoardOn{black, white, kings, turn} : BoardOn{white, black, kings, turn};
  }

  constexpr Set black() const { return turn == kBlack ? own : other; }
  constexpr Set white() const { return turn == kBlack ? other : own; }
  constexpr Set occupied() const { return own | other; }
  constexpr Set empty() const { return kAllSquares<B> & ~occupied(); }

  friend constexpr bool operator==(const BoardOn&, const BoardOn&) = default;
};

// `from` and `to` are single squares, and the same one when a king jumps in a loop.
template <class B>
struct MoveOn {
  SetOf<B> from;
  SetOf<B> to;
  SetOf<B> captured;

  friend constexpr bool operator==(const MoveOn&, const MoveOn&) = default;
};

using Board = BoardOn<Squares32>;
using BoardMove = MoveOn<Squares32>;
using BoardMoves = MoveList<BoardMove, 256>;

struct BoardHash {
  std::size_t operator()(const Board& board) const {
    const std::uint64_t pieces = std::uint64_t{board.own} << 32 | board.other;
    const std::uint64_t mixed = (pieces * 0x9E3779B97F4A7C15 + board.kings) * 0xBF58476D1CE4E5B9;
    return std::size_t(mixed >> 32) + board.turn;
  }
};

// The board turned round with the colours swapped, which leaves the value for the mover the same.
constexpr Board mirrored(const Board& board) {
  return {turned(board.own), turned(board.other), turned(board.kings), !board.turn};
}

}  // namespace gamechest
