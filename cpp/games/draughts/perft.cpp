#include "games/draughts/perft.hpp"

#include <atomic>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/parallel.hpp"

namespace gamechest {
namespace {

// Subtrees differ widely in size, so a thread needs many for all to finish together.
constexpr std::size_t kTasksPerThread = 100;
constexpr int kShallowestTask = 4;

template <class G>
std::uint64_t count_moves(const G& game, const Board& board) {
  BoardMoves moves;
  game.generate(board, moves);
  return moves.size();
}

template <class V>
std::uint64_t count_moves(const Hopping<V>& game, const Board& board) {
  std::uint64_t moves = 0;
  for (Bitboard men = game.race_is_over(board) ? 0 : board.own; men; men &= men - 1) {
    moves += count(hopping_targets(lowest(men), board.occupied()));
  }
  return moves;
}

template <class G>
std::uint64_t count_leaves(const G& game, const Board& board, int depth, const Control& control) {
  if constexpr (kIsCheckers<G>) {
    return board.other ? GAMECHEST_DISPATCH(checkers_perft(game, board, depth, control)) : 0;
  } else {
    if (depth == 1) return count_moves(game, board);
    control.throw_if_stopped();
    BoardMoves moves;
    game.generate(board, moves);
    std::uint64_t leaves = 0;
    for (const BoardMove& move : moves) {
      leaves += count_leaves(game, game.after(board, move), depth - 1, control);
    }
    return leaves;
  }
}

std::vector<Board> successors(const DraughtsRules& rules, const std::vector<Board>& boards) {
  std::vector<Board> next;
  BoardMoves moves;
  for (const Board& board : boards) {
    generate(rules, board, moves);
    for (const BoardMove& move : moves) next.push_back(after(rules, board, move));
  }
  return next;
}

}  // namespace

std::uint64_t draughts_perft(const DraughtsRules& rules, const Board& board, int depth, int threads,
                             const Control& control) {
  if (depth < 0 || depth > kDeepestDraughtsPerft) {
    throw std::invalid_argument("depth must be from 0 to " + std::to_string(kDeepestDraughtsPerft));
  }
  if (depth == 0) return 1;
  threads = std::clamp(threads, 1, 1024);
  std::vector<Board> tasks = {board};
  for (; threads > 1 && tasks.size() < kTasksPerThread * threads && depth > kShallowestTask;
       --depth) {
    tasks = successors(rules, tasks);
  }
  std::atomic<std::uint64_t> leaves = 0;
  parallel_for(tasks.size(), threads, [&](std::size_t task, int) {
    const auto count = [&](const auto& game) {
      return count_leaves(game, tasks[task], depth, control);
    };
    leaves += std::visit(count, rules);
  });
  return leaves;
}

}  // namespace gamechest
