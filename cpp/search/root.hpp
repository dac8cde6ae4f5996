// Iterative deepening, and what the threads of one search have found out about the root's moves.
#pragma once

#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "search/alpha_beta.hpp"

namespace gamechest::search {

template <SearchTraits T>
class Root {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Aims = typename AlphaBeta<T>::Aims;

  // The best move so far, by heuristic score.
  struct Estimate {
    int depth = 0;  // Of the last iteration that was finished.
    int score = 0;
    int move = kNoMove;
  };

  // With `only`, the root has just those of its moves, and what it proves is about them.
  Root(Worker<T>& worker, const State& position, Aims aims, std::span<const Move> only = {})
      : state(position), moves(only.begin(), only.end()), aims_(aims) {
    auto& frame = worker.picker.frame(0);
    worker.traits.game.generate(state, frame.moves);
    for (int turn = 0; only.empty() && turn < frame.moves.size(); ++turn) {
      moves.push_back(frame.moves[worker.picker.pick(worker.traits, state, frame, turn, kNoMove)]);
    }
    values_.resize(moves.size());
    order_.resize(moves.size());
    std::iota(order_.begin(), order_.end(), 0);
  }

  const State state;
  std::vector<Move> moves;

  // Carries on from a search of this depth, in which the first move was best.
  void resume(int depth, int score) { estimate_ = {depth, score, 0}; }

  // Takes in all that the tables have proven.
  void recall(Worker<T>& worker) {
    for (int index = 0; index < int(moves.size()); ++index) {
      const State next = worker.traits.game.after(state, moves[index]);
      learn(index, worker.recall_or_finished(next).backed_up());
    }
  }

  void learn(int index, const Value& value) {
    const std::lock_guard lock(mutex_);
    values_[index].learn(value);
  }

  void learn_of_all(const Value& value) {
    for (int index = 0; index < int(moves.size()); ++index) learn(index, value);
  }

  int index_of(const Move& move) const {
    return int(std::ranges::find(moves, move) - moves.begin());
  }

  Value proven(int index) const {
    const std::lock_guard lock(mutex_);
    return values_[index];
  }

  // Always drawn from the moves, so that a proof comes with a move that keeps it.
  Value proven() const {
    const std::lock_guard lock(mutex_);
    Value best = Value::no_moves();
    for (const Value& value : values_) best.include(value);
    return best;
  }

  bool is_settled() const {
    const Value value = proven();
    return value.wins() ? value.score >= aims_.least_win : value.is_settled();
  }

  Estimate estimate() const {
    const std::lock_guard lock(mutex_);
    return estimate_;
  }

  // Searches deeper and deeper, until the root is settled or searched to `last_depth`. This is Lazy
  // SMP: threads share the work through the table, and differ in `lead` so that their paths part.
  void deepen(Worker<T>& worker, int lead, int last_depth = kMostDepth) {
    AlphaBeta<T> search(worker, worker.table, aims_);
    while (!is_settled()) {
      const Estimate last = estimate();
      if (last.depth >= last_depth) return;
      aspiration_search(search, std::min(last.depth + 1 + lead, last_depth + lead), last.score);
    }
  }

 private:
  // Starts with a narrow window round the last score, and widens it where the score falls outside.
  void aspiration_search(AlphaBeta<T>& search, int depth, int last_score) {
    int margin =
        depth < Selectivity::kAspirationDepth
            ? 2 * kLeastWin
            : (T::kIsSelective ? Selectivity::kAspirationMargin : 20) + std::abs(last_score) / 16;
    int alpha = std::max(last_score - margin, -kLeastWin);
    int beta = std::min(last_score + margin, kLeastWin);
    while (!is_settled() && estimate().depth < depth) {
      const int score = search_moves(search, depth, alpha, beta);
      margin = std::min(margin * 5 / 2, 2 * kLeastWin);
      if (score <= alpha) alpha = std::max(score - margin, -kLeastWin);
      if (score >= beta) beta = std::min(score + margin, kLeastWin);
    }
  }

  int search_moves(AlphaBeta<T>& search, int depth, int alpha, int beta) {
    Estimate best{depth, -kWonGame, kNoMove};
    int turn = 0;
    for (const int index : order()) {
      if (proven(index).loses()) continue;
      const int floor = std::max(alpha, best.score);
      const auto value_at = [&](int plies, int ceiling) {
        return search.value_of(state, moves[index], plies, floor, ceiling);
      };
      const int ceiling = turn == 0 ? beta : floor + 1;
      const int cut = turn++ >= Selectivity::kRootFullMoves && T::kIsSelective && depth >= 4;
      Value value = value_at(depth - cut, ceiling);
      if (cut && value.score > floor) value = value_at(depth, ceiling);
      if (value.score >= ceiling && value.score < beta) value = value_at(depth, beta);
      learn(index, value);
      if (value.score <= best.score) continue;
      best = {depth, value.score, index};
      if (value.score > alpha) offer(best, false);
      if (value.score >= beta) break;
    }
    if (best.score > alpha && best.score < beta) offer(best, true);
    return best.score;
  }

  std::vector<int> order() const {
    const std::lock_guard lock(mutex_);
    return order_;
  }

  void offer(const Estimate& found, bool finished) {
    const std::lock_guard lock(mutex_);
    if (found.depth <= estimate_.depth) return;
    estimate_ = {finished ? found.depth : estimate_.depth, found.score, found.move};
    const auto place = std::ranges::find(order_, found.move);
    std::rotate(order_.begin(), place, place + 1);
  }

  const Aims aims_;
  mutable std::mutex mutex_;
  std::vector<Value> values_;
  std::vector<int> order_;  // The moves that were best most recently come first.
  Estimate estimate_;
};

}  // namespace gamechest::search
