// A position and a move of any game on the dark squares.
#pragma once

#include "games/draughts/geometry/bitboard.hpp"
#include "support/game.hpp"

namespace gamechest {

enum Colour : std::uint32_t { kBlack, kWhite };

constexpr Colour operator!(Colour colour) { return Colour(colour ^ 1); }

struct Board {
  Bitboard own;    // The pieces of the side to move.
  Bitboard other;  // Its opponent's.
  Bitboard kings;  // Of both sides.
  Colour turn;

  static constexpr Board from_colours(Bitboard black, Bitboard white, Bitboard kings, Colour turn) {
    return turn == kBlack ? Board{black, white, kings, turn} : Board{white, black, kings, turn};
  }

  constexpr Bitboard black() const { return turn == kBlack ? own : other; }
  constexpr Bitboard white() const { return turn == kBlack ? other : own; }
  constexpr Bitboard occupied() const { return own | other; }
  constexpr Bitboard empty() const { return ~occupied(); }

  friend constexpr bool operator==(const Board&, const Board&) = default;
};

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

// What passing over a neighbour does in a game.
enum class JumpRule { kNoJumps, kHopsOverAny, kCapturesEnemy };

// `from` and `to` are single squares, and the same one when a king jumps in a loop.
struct BoardMove {
  Bitboard from;
  Bitboard to;
  Bitboard captured;

  friend constexpr bool operator==(const BoardMove&, const BoardMove&) = default;
};

using BoardMoves = MoveList<BoardMove, 256>;

}  // namespace gamechest
