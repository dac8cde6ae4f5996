// A game on the dark squares as a batch holds it: positions as rows of words, moves as actions.
#pragma once

#include "games/draughts/actions.hpp"
#include "games/draughts/validity.hpp"
#include "games/draughts/vector/kernels.hpp"

namespace gamechest {

template <class G>
class DraughtsPacked : public G {
 public:
  using Word = std::uint32_t;

  explicit DraughtsPacked(const G& game) : G(game), rules_(game), actions_(Actions::of(game)) {}

  static constexpr int players() { return 2; }
  static constexpr int width() { return 4; }
  int num_actions() const { return actions_.size(); }
  int action_of(const BoardMove& move) const { return actions_.number(move); }
  const BoardMove& move_of(int action) const { return actions_.move(action); }

  Board read(const Word* row, std::size_t index) const {
    return unpacked_or_throw<G>(*this, row, index);
  }
  static void write(const Board& board, Word* row) { std::ranges::copy(packed(board), row); }
  RowBlock block(const Word* rows, int size) const { return {rules_, rows, size}; }

  // Apart from a batch's loops, which inline all else, so that it is compiled once.
  [[gnu::noinline]] void generate(const Board& board, BoardMoves& moves) const {
    G::generate(board, moves);
  }

  // Calls `visit(action, move)` in the order of the actions.
  void for_each_action(const Board& board, auto&& visit) const {
    actions_.for_each_legal(*this, board, [&](int action) { visit(action, move_of(action)); });
  }

  bool is_legal(const Board& board, const BoardMove& move) const {
    return gamechest::is_legal(*this, board, move);
  }

  int result(const Board& board) const {
    if (has_moves(*this, board)) return kUnfinished;
    return winning_seat(G::final_outcome(board), board.turn);
  }

  int stall_result(const Board& board) const {
    return winning_seat(G::endless_outcome(board), board.turn);
  }

  // Black's men and kings, White's men and kings, and a plane filled with the seat to move.
  static constexpr std::array<int, 3> observation_shape() { return {5, 8, 8}; }

  void observe(const Board& board, float* out) const {
    GAMECHEST_DISPATCH(block_observations(block(packed(board).data(), 1), out));
  }

 private:
  DraughtsRules rules_;
  const Actions& actions_;
};

}  // namespace gamechest
