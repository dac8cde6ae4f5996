// An m,n,k game as a batch holds it: each position a row of words, each move an action number.
#pragma once

#include <optional>

#include "games/mnk/rules.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

namespace gamechest {

// A row is each seat's cells, and then the seat to move.
class MnkPacked {
 public:
  using Word = std::uint64_t;

  MnkPacked(const Mnk& game, int first_seat) : game_(game), first_seat_(first_seat) {}

  int players() const { return game_.players(); }
  int width() const { return players() + 1; }
  int num_actions() const { return game_.num_actions(); }

  MnkBoard read(const Word* row, std::size_t index) const {
    MnkBoard board{};
    for (int seat = 0; seat < players(); ++seat) {
      const Cells marks = row[seat];
      if (marks & ~game_.cells()) refuse(index, "a marker is off the board");
      if (marks & board.occupied()) refuse(index, "two markers share a square");
      board.marks[seat] = marks;
    }
    const Word turn = row[players()];
    if (turn >= Word(players())) refuse(index, "there is no such seat");
    board.turn = int(turn);
    if (!follows_turns(board)) refuse(index, "the players can't have taken turns");
    return board;
  }

  void write(const MnkBoard& board, Word* row) const {
    *std::copy_n(board.marks.begin(), players(), row) = board.turn;
  }

  void mark_legal(const MnkBoard& board, bool* mask) const {
    Mnk::Moves moves;
    game_.generate(board, moves);
    for (const MnkMove move : moves) mask[game_.action_of(move)] = true;
  }

  int count_moves(const MnkBoard& board) const { return game_.count_moves(board); }

  // Calls `visit(action, next)` in the order of the actions.
  void for_each_child(const MnkBoard& board, auto&& visit) const {
    Mnk::Moves moves;
    game_.generate(board, moves);
    for (const MnkMove move : moves) visit(game_.action_of(move), game_.after(board, move));
  }

  int random_action(const MnkBoard& board, SplitMix64& random) const {
    Mnk::Moves moves;
    game_.generate(board, moves);
    return moves.empty() ? 0 : game_.action_of(moves[random.below(moves.size())]);
  }

  std::optional<MnkBoard> after(const MnkBoard& board, int action) const {
    const MnkMove move = game_.move_of(action);
    return game_.is_legal(board, move) ? std::optional(game_.after(board, move)) : std::nullopt;
  }

  int result(const MnkBoard& board) const {
    return game_.is_over(board) ? game_.winner(board) : kUnfinished;
  }

  // As in a `Match`. Only after a move that makes no progress can an earlier position recur.
  bool makes_progress(const MnkBoard& board, int) const {
    return game_.is_placing(board.marks[board.turn]);
  }
  static constexpr int quiet_ply_limit() { return kNoQuietLimit; }
  static int stall_result(const MnkBoard&) { return kDrawn; }

  std::array<int, 3> observation_shape() const { return game_.observation_shape(); }
  void observe(const MnkBoard& board, float* out) const { game_.observe(board, out); }

 private:
  [[noreturn, gnu::noinline]] static void refuse(std::size_t index, const char* why) {
    throw InvalidPositionError("row " + std::to_string(index) + ": " + why);
  }

  // Whether each seat has placed its share of the markers, and play stopped at the first row.
  bool follows_turns(const MnkBoard& board) const {
    const int placed = std::popcount(board.occupied()), all = game_.markers() * players();
    for (int order = 0, seat = first_seat_; order < players(); ++order) {
      const Cells marks = board.marks[seat];
      if (std::popcount(marks) != (placed + players() - 1 - order) / players()) return false;
      seat = game_.next_seat(seat);
      if (seat != board.turn && game_.has_row(marks)) return false;
    }
    const bool markers_move = placed == all && game_.after_placing() != AfterPlacing::kDraw;
    return placed <= all && (markers_move || board.turn == (first_seat_ + placed) % players());
  }

  Mnk game_;
  int first_seat_;
};

}  // namespace gamechest
