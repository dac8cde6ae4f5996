#include "games/mnk/perft.hpp"

#include "support/parallel.hpp"

namespace gamechest {
namespace {

std::uint64_t count_leaves(const Mnk& rules, const MnkBoard& board, int depth,
                           const Control& control) {
  if (depth <= 1) return depth ? rules.count_moves(board) : 1;
  if (rules.is_over(board)) return 0;
  control.throw_if_stopped();
  std::uint64_t leaves = 0;
  rules.for_each_move(board.marks[board.turn], rules.cells() & ~board.occupied(),
                      [&](MnkMove move) {
                        leaves += count_leaves(rules, rules.after(board, move), depth - 1, control);
                      });
  return leaves;
}

}  // namespace

std::uint64_t mnk_perft(const Mnk& rules, const MnkBoard& board, int depth, int threads,
                        const Control& control) {
  if (depth == 0) return 1;
  Mnk::Moves moves;
  rules.generate(board, moves);
  std::atomic<std::uint64_t> leaves{0};
  parallel_for(moves.size(), threads, [&](std::size_t index, int) {
    leaves += count_leaves(rules, rules.after(board, moves[index]), depth - 1, control);
  });
  return leaves;
}

}  // namespace gamechest
