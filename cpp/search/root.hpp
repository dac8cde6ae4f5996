// What the threads of one search have found out about the root's moves.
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

  struct Opinion {
    int depth = 0;  // Of the last search that was finished.
    int score = 0;
    int move = kNoMove;
  };

  // A win counts only with a score of `least_win` or more.
  Root(Worker<T>& worker, const State& position, int least_win)
      : state(position), least_win_(least_win) {
    auto& frame = worker.frame(0);
    worker.traits.game.generate(state, frame.moves);
    for (int turn = 0; turn < frame.moves.size(); ++turn) {
      moves.push_back(frame.moves[worker.pick_move(state, frame, turn, kNoMove)]);
    }
    values_.resize(moves.size());
  }

  const State state;
  std::vector<Move> moves;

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
    return value.wins() ? value.score >= least_win_ : value.is_settled();
  }

  Opinion opinion() const {
    const std::lock_guard lock(mutex_);
    return opinion_;
  }

  // Searches deeper and deeper until the root is settled. Threads share the work through the table,
  // and differ in `lead` so that they don't all take the same path.
  void deepen(Worker<T>& worker, int lead) {
    AlphaBeta<T> search(worker, worker.table, {.least_win = least_win_});
    while (!is_settled()) {
      const Opinion last = opinion();
      if (last.depth >= kMostDepth) return;
      const int depth = std::min(last.depth + 1 + lead, kMostDepth);
      int margin = depth < 5 ? 2 * kLeastWin : 20;
      int alpha = std::max(last.score - margin, -kLeastWin);
      int beta = std::min(last.score + margin, kLeastWin);
      while (!is_settled() && opinion().depth < depth) {
        const int score = search_moves(search, depth, alpha, beta);
        margin *= 3;
        if (score <= alpha) alpha = std::max(score - margin, -kLeastWin);
        if (score >= beta) beta = std::min(score + margin, kLeastWin);
      }
    }
  }

 private:
  int search_moves(AlphaBeta<T>& search, int depth, int alpha, int beta) {
    std::vector<int> order(moves.size());
    std::iota(order.begin(), order.end(), 0);
    const int first = std::max(opinion().move, 0);
    std::rotate(order.begin(), order.begin() + first, order.begin() + first + 1);
    Opinion best{depth, -kWonGame, kNoMove};
    for (const int index : order) {
      if (proven(index).loses()) continue;
      const int floor = std::max(alpha, best.score);
      const int ceiling = best.move == kNoMove ? beta : floor + 1;
      Value value = search.value_of(state, moves[index], depth, floor, ceiling);
      if (value.score >= ceiling && value.score < beta) {
        value = search.value_of(state, moves[index], depth, floor, beta);
      }
      learn(index, value);
      if (value.score <= best.score) continue;
      best = {depth, value.score, index};
      if (value.score > alpha) offer(best, false);
      if (value.score >= beta) break;
    }
    if (best.score > alpha && best.score < beta) offer(best, true);
    return best.score;
  }

  void offer(const Opinion& found, bool finished) {
    const std::lock_guard lock(mutex_);
    if (found.depth <= opinion_.depth) return;
    opinion_ = {finished ? found.depth : opinion_.depth, found.score, found.move};
  }

  const int least_win_;
  mutable std::mutex mutex_;
  std::vector<Value> values_;
  Opinion opinion_;
};

}  // namespace gamechest::search
