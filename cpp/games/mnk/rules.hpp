// The m,n,k games: tic-tac-toe and goban, on boards of up to 8 by 8.
//
// A set of cells is one word with eight bits to a row, whatever the board's width.
//
//     8   56 57 58 59 60 61 62 63
//     :    :                    :
//     2    8  9 10 11 12 13 14 15
//     1    0  1  2  3  4  5  6  7
//          a  b  c  d  e  f  g  h
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "support/game.hpp"

namespace gamechest {

using Cells = std::uint64_t;

constexpr Cells cell(int bit) { return Cells{1} << bit; }

// Calls `visit(bit)` for each cell, lowest first.
constexpr void for_each_cell(Cells cells, auto&& visit) {
  for (; cells; cells &= cells - 1) visit(std::countr_zero(cells));
}

// The cells of a set and all that touch them.
constexpr Cells with_neighbours(Cells cells) {
  constexpr Cells kColumnA = 0x0101010101010101;
  cells |= (cells << 1 & ~kColumnA) | (cells & ~kColumnA) >> 1;
  return cells | cells << 8 | cells >> 8;
}

inline constexpr int kMostMnkPlayers = 4;

struct MnkBoard {
  std::array<Cells, kMostMnkPlayers> marks;  // By seat.
  int turn;                                  // In a finished game, the seat that would move.

  constexpr Cells occupied() const { return marks[0] | marks[1] | marks[2] | marks[3]; }

  friend constexpr bool operator==(const MnkBoard&, const MnkBoard&) = default;
};

// Both ends are bits. A marker that is placed has no `from`, and a pass has neither.
struct MnkMove {
  static constexpr std::uint8_t kNowhere = 64;

  std::uint8_t from;
  std::uint8_t to;

  static constexpr MnkMove pass() { return {kNowhere, kNowhere}; }

  // The cells that change hands.
  constexpr Cells touched() const {
    return (from == kNowhere ? 0 : cell(from)) | (to == kNowhere ? 0 : cell(to));
  }

  friend constexpr bool operator==(const MnkMove&, const MnkMove&) = default;
};

enum class AfterPlacing { kDraw, kLift, kStep };

class Mnk {
 public:
  using State = MnkBoard;
  using Move = MnkMove;
  using Moves = MoveList<Move, 32 * 32>;  // Markers times empty cells.

  // The distance in bits between neighbours of a row: across, up, and the two diagonals.
  static constexpr std::array<int, 4> kStrides = {1, 8, 9, 7};

  constexpr Mnk(int rows, int columns, int in_a_row, int players, int markers,
                AfterPlacing after_placing)
      : rows_(rows),
        columns_(columns),
        in_a_row_(in_a_row),
        players_(players),
        markers_(markers),
        after_placing_(after_placing) {
    if (std::min({rows, columns, in_a_row, markers, players - 1}) < 1 ||
        std::max({rows, columns, in_a_row}) > 8 || players > kMostMnkPlayers || markers > 64) {
      throw std::invalid_argument("no m,n,k game has these dimensions");
    }
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const Cells here = cell(8 * row + column);
        const bool up = row + in_a_row <= rows, right = column + in_a_row <= columns;
        cells_ |= here;
        if (right) row_starts_[0] |= here;
        if (up) row_starts_[1] |= here;
        if (up && right) row_starts_[2] |= here;
        if (up && column + 1 >= in_a_row) row_starts_[3] |= here;
      }
    }
  }

  constexpr int rows() const { return rows_; }
  constexpr int columns() const { return columns_; }
  constexpr int in_a_row() const { return in_a_row_; }
  constexpr int players() const { return players_; }
  constexpr int markers() const { return markers_; }
  constexpr AfterPlacing after_placing() const { return after_placing_; }
  constexpr Cells cells() const { return cells_; }

  // The lowest cells of the winning rows that run in one direction.
  constexpr Cells row_starts(int direction) const { return row_starts_[direction]; }

  static constexpr State start(int first = 0) { return {{}, first}; }

  constexpr bool has_row(Cells marks) const {
    std::array<Cells, 4> runs = row_starts_;
    for (int at = 0; at < in_a_row_; ++at) {
      for (int way = 0; way < 4; ++way) runs[way] &= marks >> at * kStrides[way];
    }
    return runs[0] | runs[1] | runs[2] | runs[3];
  }

  constexpr int next_seat(int seat) const { return seat + 1 == players_ ? 0 : seat + 1; }

  // The seat that has made a row, or kDrawn. Only the one that moved last can have.
  constexpr int winner(const State& state) const {
    const int last = (state.turn ? state.turn : players_) - 1;
    return has_row(state.marks[last]) ? last : kDrawn;
  }

  constexpr bool is_placing(Cells own) const { return std::popcount(own) < markers_; }

  constexpr Cells empty(const State& state) const { return cells_ & ~state.occupied(); }

  // The game also ends, with or without a row, when the board or the markers run out.
  constexpr bool is_over(const State& state) const {
    return winner(state) >= 0 || !empty(state) ||
           (after_placing_ == AfterPlacing::kDraw && !is_placing(state.marks[state.turn]));
  }

  // Where a marker may go once all are down.
  constexpr Cells destinations(int from, Cells empty) const {
    return after_placing_ == AfterPlacing::kStep ? with_neighbours(cell(from)) & empty : empty;
  }

  // Calls `visit(move)` for each move of an unfinished game, in the order of their actions.
  constexpr void for_each_move(Cells own, Cells empty, auto&& visit) const {
    const auto each = [&](std::uint8_t from, Cells targets) {
      for_each_cell(targets, [&](std::uint8_t to) { visit(Move{from, to}); });
    };
    if (is_placing(own)) return each(Move::kNowhere, empty);
    if (must_pass(own, empty)) visit(Move::pass());
    for_each_cell(own, [&](int from) { each(from, destinations(from, empty)); });
  }

  void generate(const State& state, Moves& moves) const {
    if (is_over(state)) return moves.clear();
    Move* next = moves.begin();
    for_each_move(state.marks[state.turn], empty(state), [&](Move move) { *next++ = move; });
    moves.shorten(next - moves.begin());
  }

  // The number of moves that `generate` would give.
  friend constexpr int count_moves(const Mnk& game, const State& state) {
    if (game.is_over(state)) return 0;
    const Cells own = state.marks[state.turn], empty = game.empty(state);
    if (game.is_placing(own)) return std::popcount(empty);
    int total = 0;
    for_each_cell(own, [&](int from) { total += std::popcount(game.destinations(from, empty)); });
    return std::max(total, 1);
  }

  constexpr bool is_legal(const State& state, Move move) const {
    if (is_over(state)) return false;
    const Cells own = state.marks[state.turn], open = empty(state);
    if (is_placing(own)) return move.from == Move::kNowhere && (open & move.touched());
    if (move == Move::pass()) return must_pass(own, open);
    return move.from != Move::kNowhere && (own & cell(move.from)) &&
           (destinations(move.from, open) & cell(move.to));
  }

  constexpr State after(State state, Move move) const {
    state.marks[state.turn] ^= move.touched();
    state.turn = next_seat(state.turn);
    return state;
  }

  constexpr Outcome final_outcome(const State& state) const {
    return winner(state) >= 0 ? Outcome::kLoss : Outcome::kDraw;
  }

  static constexpr Outcome endless_outcome(const State&) { return Outcome::kDraw; }

  // With n squares, numbered along the rows from a1, placing on square s is action s. Where markers
  // move afterwards, going from s to t is n + n * s + t, and a pass is the last action.
  constexpr int num_actions() const {
    return squares() + (after_placing_ == AfterPlacing::kDraw ? 0 : squares() * squares() + 1);
  }

  constexpr int action_of(Move move) const {
    if (move.to == Move::kNowhere) return num_actions() - 1;
    if (move.from == Move::kNowhere) return square_of(move.to);
    return squares() * (1 + square_of(move.from)) + square_of(move.to);
  }

  // `action` is below `num_actions()`.
  constexpr Move move_of(int action) const {
    if (action < squares()) return {Move::kNowhere, bit_of(action)};
    if (action == num_actions() - 1) return Move::pass();
    return {bit_of(action / squares() - 1), bit_of(action % squares())};
  }

  // A plane for each seat's marks with the top row first, then one filled with the seat to move.
  constexpr std::array<int, 3> observation_shape() const { return {players_ + 1, rows_, columns_}; }

  template <class Number>
  constexpr void observe(const State& state, Number* out) const {
    for (int seat = 0; seat < players_; ++seat) {
      for (int row = rows_ - 1; row >= 0; --row) {
        for (int column = 0; column < columns_; ++column) {
          *out++ = Number(state.marks[seat] >> (8 * row + column) & 1);
        }
      }
    }
    std::fill_n(out, squares(), Number(state.turn));
  }

 private:
  constexpr bool must_pass(Cells own, Cells empty) const {
    return after_placing_ == AfterPlacing::kStep && !(with_neighbours(own) & empty);
  }

  constexpr int squares() const { return rows_ * columns_; }
  constexpr int square_of(int bit) const { return bit / 8 * columns_ + bit % 8; }
  constexpr std::uint8_t bit_of(int square) const {
    return square / columns_ * 8 + square % columns_;
  }

  int rows_, columns_, in_a_row_, players_, markers_;
  AfterPlacing after_placing_;
  Cells cells_ = 0;
  std::array<Cells, 4> row_starts_{};
};

static_assert(Game<Mnk>);

}  // namespace gamechest
