// Which boards can occur in each game, and the packed rows that users hold them in.
#pragma once

#include "games/draughts/variants.hpp"

namespace gamechest {

template <Game G>
constexpr bool can_occur(const G& game, const Board& board) {
  constexpr int kBlacks = count(G::start().black()), kWhites = count(G::start().white());
  if constexpr (kIsCheckers<G>) {
    const Bitboard crowned = (board.black() & G::movement(kBlack).crowning) |
                             (board.white() & G::movement(kWhite).crowning);
    return board.occupied() && !(crowned & ~board.kings) && count(board.own) <= kBlacks &&
           count(board.other) <= kBlacks;
  } else if constexpr (kIsHopping<G>) {
    const bool both_arrived = game.mover_has_arrived(board) && game.opponent_has_arrived(board);
    if (both_arrived && !game.full_goal) return false;
  }
  return !board.kings && count(board.black()) == kBlacks && count(board.white()) == kWhites;
}

// Throws InvalidPositionError, with the reason, unless the board can occur.
void check_board(const DraughtsRules& rules, const Board& board);

// Black, White, kings and the seat to move, with square n as bit n - 1.
using PackedRow = std::array<std::uint32_t, 4>;

constexpr PackedRow packed(const Board& board) {
  const std::uint32_t own = to_numbered(board.own), other = to_numbered(board.other);
  const std::uint32_t swap = (own ^ other) & -board.turn;  // A branch would be mispredicted.
  return {own ^ swap, other ^ swap, to_numbered(board.kings), board.turn};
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
