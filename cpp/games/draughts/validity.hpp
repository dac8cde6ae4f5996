// Which boards can occur in each game, and the packed rows that users hold them in.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "games/draughts/variants.hpp"

namespace gamechest {

template <class V>
constexpr bool can_occur(const Checkers<V>&, const Board& board) {
  const Bitboard on_crowning_squares =
      (board.black() & V::kCrowning) | (board.white() & turned(V::kCrowning));
  return board.occupied() && !(on_crowning_squares & ~board.kings) &&
         count(board.own) <= count(V::kStart) && count(board.other) <= count(V::kStart);
}

constexpr bool can_occur(const FoxAndGeese&, const Board& board) {
  return !board.kings && count(board.black()) == 4 && count(board.white()) == 1;
}

template <class V>
constexpr bool can_occur(const Hopping<V>& game, const Board& board) {
  const bool both_arrived = game.mover_has_arrived(board) && game.opponent_has_arrived(board);
  return !board.kings && count(board.own) == count(V::kStart) &&
         count(board.other) == count(V::kStart) && (game.full_goal || !both_arrived);
}

// Throws InvalidPositionError, with the reason, unless the board can occur.
void check_board(const DraughtsRules& rules, const Board& board);

// Black, White, kings and the seat to move, with square n as bit n - 1.
using PackedRow = std::array<std::uint32_t, 4>;

constexpr PackedRow packed(const Board& board) {
  return {to_numbered(board.black()), to_numbered(board.white()), to_numbered(board.kings),
          board.turn};
}

// The board in the four words at `row`, or nothing if they are no position of the game.
template <Game G>
constexpr std::optional<Board> unpacked(const G& game, const std::uint32_t* row) {
  const std::uint32_t black = row[0], white = row[1], kings = row[2], seat = row[3];
  if ((black & white) | (kings & ~(black | white)) | seat >> 1) return std::nullopt;
  const Board board = Board::from_colours(from_numbered(black), from_numbered(white),
                                          from_numbered(kings), Colour(seat));
  return can_occur(game, board) ? std::optional(board) : std::nullopt;
}

// Throws InvalidPositionError, with the row's index and the reason, for a row that `unpacked`
// refused.
[[noreturn]] void refuse_packed_row(const DraughtsRules& rules, const std::uint32_t* row,
                                    std::size_t index);

template <Game G>
Board unpacked_or_throw(const G& game, const std::uint32_t* row, std::size_t index) {
  const std::optional<Board> board = unpacked(game, row);
  if (!board) [[unlikely]] {
    refuse_packed_row(game, row, index);
  }
  return *board;
}

inline Board unpacked_or_throw(const DraughtsRules& rules, const std::uint32_t* row,
                               std::size_t index) {
  return std::visit([&](const auto& game) { return unpacked_or_throw(game, row, index); }, rules);
}

}  // namespace gamechest
