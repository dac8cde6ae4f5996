// The three kinds of checkers, as the proof search sees them.
#pragma once

#include "engine/backends/board_traits.hpp"
#include "engine/backends/checkers/proof_sizes.hpp"
#include "engine/backends/checkers/table_reader.hpp"
#include "games/draughts/rules/checkers.hpp"
#include "nnue/evaluator.hpp"
#include "support/random.hpp"

namespace gamechest::search {

template <class V>
struct CheckersTraits : BoardTraits<Checkers<V>> {
  using Rules = Checkers<V>;

  static constexpr bool kHasTactics = true;
  static constexpr bool kHasConversions = true;
  static constexpr bool kHasTables = true;
  static constexpr int kQuietPlyLimit = Rules::kQuietPlyLimit;
  static constexpr std::string_view kNetwork = V::kNetwork;
  static constexpr int kPhases = 8;

  CheckersTraits(TableReader reader, std::shared_ptr<const Network> network)
      : tables(reader), evaluator(std::move(network)) {}

  TableReader tables;
  Evaluator evaluator;
  ProofSizes sizes;

  // Each phase has weights of its own: four by the number of pieces, without kings and with.
  static int phase(const Board& board) {
    const int pieces = count(board.occupied()), all = 2 * count(V::kStart);
    if (!board.kings) return (pieces > 10) + (pieces > all * 5 / 8 - 1) + (pieces > all * 3 / 4);
    return 4 + (pieces > 6) + (pieces > 9) + (pieces > 13);
  }

  int evaluate(const Board& board) { return evaluator.evaluate(board, phase(board)); }

  // A side that has no move is worth a closer look too.
  static bool is_quiet(const Board& board) {
    const auto [a, b, c, d] = Rules::steppers(board);
    return (a | b | c | d) && !Rules::jumpers(board);
  }

  static bool is_threatened(const Board& board) {
    return Rules::jumpers({board.other, board.own, board.kings, !board.turn});
  }

  static void shots(const Board& board, BoardMoves& moves) {
    Rules::generate(board, moves);
    int kept = 0;
    for (const BoardMove& move : moves) {
      if (is_shot(Rules::after(board, move))) moves[kept++] = move;
    }
    moves.shorten(kept);
  }

  static bool makes_progress(const Board& board, const BoardMove& move) {
    return Rules::makes_progress(board, move);
  }

  void reopen_tables() { tables.reopen(); }

  Bounds bounds(const Board& board) const {
    const auto outcome = tables.outcome(board);
    return outcome ? Bounds{*outcome, *outcome} : tables.noted_bounds(board);
  }

  std::optional<bool> reaches(const Board& board, Outcome bar) const {
    const auto outcome = tables.outcome(board, Outcome(int(bar) - 1), bar);
    if (outcome) return *outcome >= bar;
    const auto [least, most] = tables.noted_bounds(board);
    return least >= bar || most < bar ? std::optional(least >= bar) : std::nullopt;
  }

  float proof_size(const Board& board, bool holder_moves, Goal goal) {
    return doubled(rough_size(board, holder_moves, goal) +
                   sizes.correction(board, holder_moves, goal));
  }

  PairCorrections corrections(Goal goal) const { return sizes.pairs(goal); }

  void note_proof_size(const Board& board, bool holder_moves, Goal goal, float size, float done) {
    if (sizes.wants_lesson(done)) {
      sizes.add_lesson(board, holder_moves, goal,
                       doublings(size) - rough_size(board, holder_moves, goal));
    }
  }

  std::optional<int> table_distance(const Board& board) const {
    const auto value = V::kSideAheadWins ? std::nullopt : table_value(board);
    return value && value->plies >= 0 ? std::optional(value->plies) : std::nullopt;
  }

  // These three are for self-play.
  static void vary(SplitMix64&) {}
  static double cut_off_value(const Board& board) {
    return 0.9 * int(Rules::endless_outcome(board));
  }
  std::optional<TableValue> table_value(const Board& board) const {
    return tables.may_hold(board) ? tables.prober().value(board) : std::nullopt;
  }

  static bool is_reversible(const Board& board, const BoardMove& move) {
    return Rules::is_reversible(board, move);
  }

  static int priority(const Board& board, const BoardMove& move) {
    if (!move.captured) return 0;
    return 2048 * (count(move.captured) + count(move.captured & board.kings));
  }

  static bool has_long_wins(const Board& board) { return count(board.occupied()) <= 10; }

  static int proof_effort(const Board& board) {
    const int pieces = count(board.occupied());
    return pieces <= 16 ? 80 : pieces <= 20 ? 40 : 5;
  }

 private:
  // The score from which a win is no harder to prove than its size makes it.
  static constexpr int kClearWin = 130;

  // In sixteenths of a doubling. It grows with the opponent's moves and pieces, and steeply as the
  // holder falls short of what its goal takes. A holder who can capture next has less to do.
  int rough_size(const Board& board, bool holder_moves, Goal goal) {
    const Board passed{board.other, board.own, board.kings, !board.turn};
    const Board& opponent = holder_moves ? passed : board;
    const auto [a, b, c, d] = Rules::steppers(opponent);
    const int moves = count(a) + count(b) + count(c) + count(d), pieces = count(opponent.own);
    const int size = (moves + 1) * (2 + pieces % 2) << 3 * std::min(pieces, 12) / 2;
    const bool wins = goal == Goal::kForcedWin;
    const int deficit = wins * kClearWin + (holder_moves ? -evaluate(board) : evaluate(board));
    const int slope = deficit > 0 ? (wins ? 80 : 40) : (wins ? 25 : 11);
    return doublings(float(holder_moves || Rules::jumpers(passed) ? size : 2 * size) / 128) +
           deficit * slope / 100;
  }

  // Whether the opponent, who is to move, must capture, and every way of doing so gives one back.
  static bool is_shot(const Board& offered) {
    if (!Rules::jumpers(offered)) return false;
    BoardMoves captures;
    Rules::generate(offered, captures);
    return std::ranges::all_of(captures, [&](const BoardMove& capture) {
      return Rules::jumpers(Rules::after(offered, capture));
    });
  }
};

}  // namespace gamechest::search
