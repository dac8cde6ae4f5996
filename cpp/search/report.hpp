// Reads a search's answer off its root and its table: the value, the best moves and the line.
#pragma once

#include <optional>
#include <vector>

#include "search/line.hpp"
#include "search/root.hpp"

namespace gamechest::search {

template <class Move>
struct Report {
  std::optional<Outcome> outcome;  // Only if proven.
  std::optional<int> distance;     // Only if exact.
  std::optional<int> score;        // As in value.hpp. None if nothing was searched.
  std::vector<Move> best_moves;
  std::vector<Move> line;  // With a distance, it reaches the end of the game or the tables.
  int depth = 0;
  std::int64_t nodes = 0;
  // What is proven short of an outcome. With `cannot_lose`, the first best move keeps it.
  bool cannot_lose = false;
  bool cannot_win = false;
  bool best_moves_complete = false;  // Whether the root's other moves are proven to be worse.
  // Whether the limits ran out before a win's move was seen to progress.
  bool may_go_round = false;
};

template <SearchTraits T>
class Reporter {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  Reporter(Worker<T>& worker, Root<T>& root)
      : worker_(worker), traits_(worker.traits), root_(root) {}

  // A move that can't lose is preferred to the estimate's, unless that scores above `safe_up_to`.
  void choose_moves(Report<Move>& report, int safe_up_to) {
    const Value value = root_.proven();
    const auto estimate = root_.estimate();
    if (!value.is_settled() && estimate.move == kNoMove) return;
    std::vector<int> order(root_.moves.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) {
      const Value move = root_.proven(index);
      const bool safest = move.cannot_lose && (value.draws() || estimate.score <= safe_up_to);
      return std::tuple(move.score, safest, index == estimate.move);
    });
    if (!value.is_settled()) {
      report.score = std::clamp(estimate.score, value.cannot_lose ? 0 : -kMostEvaluation,
                                value.cannot_win ? 0 : kMostEvaluation);
      report.best_moves = {root_.moves[order[0]]};
      report.cannot_lose = root_.proven(order[0]).cannot_lose;
      report.cannot_win = value.cannot_win;
      report.best_moves_complete =
          report.cannot_lose && std::all_of(order.begin() + 1, order.end(),
                                            [&](int index) { return root_.proven(index).loses(); });
      return;
    }
    report.outcome = Outcome(int(value.wins()) - int(value.loses()));
    report.score = value.score;
    report.best_moves_complete = true;
    for (const int index : order) {
      if (value.loses() || root_.proven(index).at_least(*report.outcome)) {
        report.best_moves.push_back(root_.moves[index]);
      } else if (!root_.proven(index).below(*report.outcome)) {
        report.best_moves_complete = false;
      }
    }
  }

  // The candidates, by what is proven about them and then by the table's hint.
  std::vector<Move> likeliest_first(const State& state) {
    typename T::Moves moves;
    traits_.candidates(state, moves);
    const int hint = worker_.table.find(traits_.key(state)).move();
    std::vector<std::tuple<int, bool, bool, int>> merits;
    for (int index = 0; index < moves.size(); ++index) {
      const Value value = value_of(state, moves[index]);
      merits.emplace_back(value.score, value.cannot_lose, index == hint, -index);
    }
    std::ranges::sort(merits, std::greater());
    std::vector<Move> sorted;
    for (const auto& merit : merits) sorted.push_back(moves[-std::get<3>(merit)]);
    return sorted;
  }

  // Follows the table for as long as it has a move that keeps what is proven.
  std::vector<Move> expected_line(const Move& first) {
    std::vector<Move> line{first};
    Value value = root_.proven(root_.index_of(first));
    State state = traits_.game.after(root_.state, first);
    while (!Value::within(traits_.bounds(state)).is_settled()) {
      typename T::Moves moves;
      traits_.candidates(state, moves);
      if (moves.empty()) break;
      Move move = likeliest_first(state)[0];
      const Value next = value_of(state, move);
      if (is_decisive(value.score)) {
        if (std::abs(next.score) <= std::abs(value.score)) break;
      } else if (line.size() >= kLongestGuess) {
        break;
      } else if (value.draws()) {
        if (!next.cannot_lose) break;
      } else if (moves.size() > 1) {
        const int hint = worker_.table.find(traits_.key(state)).move();
        if (hint == kNoMove || hint >= moves.size()) break;
        move = moves[hint];
      }
      if (is_decisive(value.score)) value = next;
      line.push_back(move);
      state = traits_.game.after(state, move);
    }
    return line;
  }

 private:
  static constexpr std::size_t kLongestGuess = 24;

  Value value_of(const State& state, const Move& move) {
    return worker_.recall_or_finished(traits_.game.after(state, move)).backed_up();
  }

  Worker<T>& worker_;
  T& traits_;
  Root<T>& root_;
};

template <SearchTraits T>
Report<typename T::Move> report_on(Worker<T>& worker, Root<T>& root, int safe_up_to = 0) {
  Report<typename T::Move> report;
  report.depth = root.estimate().depth;
  root.recall(worker);
  Reporter<T> reporter(worker, root);
  reporter.choose_moves(report, safe_up_to);
  if (!report.best_moves.empty()) report.line = reporter.expected_line(report.best_moves[0]);
  return report;
}

}  // namespace gamechest::search
