// An m,n,k game as a batch holds it: each position a row of words, each move an action number.
#pragma once

#include <optional>

#include "mnk/rules.hpp"

namespace gamechest {

// A row is each seat's cells, and then the seat to move.
class MnkPacked {
 public:
  using Word = std::uint64_t;

  explicit MnkPacked(const Mnk& game) : game_(game) {}

  int players() const { return game_.players(); }
  int width() const { return players() + 1; }
  int num_actions() const { return game_.num_actions(); }

  std::optional<MnkBoard> read(const Word* row) const {
    MnkBoard board{};
    for (int seat = 0; seat < players(); ++seat) {
      const Cells marks = row[seat];
      if (marks & (board.occupied() | ~game_.cells())) return std::nullopt;
      board.marks[seat] = marks;
    }
    const Word turn = row[players()];
    board.turn = int(turn);
    return turn < Word(players()) ? std::optional(board) : std::nullopt;
  }

  void write(const MnkBoard& board, Word* row) const {
    *std::copy_n(board.marks.begin(), players(), row) = board.turn;
  }

  void mark_legal(const MnkBoard& board, bool* mask) const {
    Mnk::Moves moves;
    game_.generate(board, moves);
    for (const MnkMove move : moves) mask[game_.action_of(move)] = true;
  }

  std::optional<MnkBoard> after(const MnkBoard& board, int action) const {
    const MnkMove move = game_.move_of(action);
    return game_.is_legal(board, move) ? std::optional(game_.after(board, move)) : std::nullopt;
  }

  int result(const MnkBoard& board) const {
    return game_.is_over(board) ? game_.winner(board) : kUnfinished;
  }

  std::array<int, 3> observation_shape() const { return game_.observation_shape(); }
  void observe(const MnkBoard& board, float* out) const { game_.observe(board, out); }

 private:
  Mnk game_;
};

}  // namespace gamechest
