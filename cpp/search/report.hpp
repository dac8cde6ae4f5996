// Turns what a search proved into its answer: the distance, the best moves and the line.
#pragma once

#include <optional>
#include <vector>

#include "search/distance.hpp"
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
};

template <SearchTraits T>
class Reporter {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  Reporter(Worker<T>& worker, Root<T>& root)
      : worker_(worker), traits_(worker.traits), root_(root) {}

  // Spends at most `nodes` on the distance and on moves as good as the best.
  Report<Move> report(std::int64_t nodes) {
    Report<Move> report;
    const Value value = root_.proven();
    report.depth = root_.opinion().depth;
    if (value.is_settled()) {
      report.outcome = Outcome(int(value.wins()) - int(value.loses()));
      if (!value.draws()) worker_.run(nodes, [&] { find_distance(value.wins(), report); });
    }
    if (report.distance) return report;
    root_.recall(worker_);
    choose_moves(report);
    if (value.draws() && traits_.game.endless_outcome(root_.state) == Outcome::kLoss) {
      worker_.run(nodes, [&] { keep_quickest_escapes(report.best_moves); });
    }
    if (!report.best_moves.empty()) report.line = expected_line(report.best_moves[0]);
    return report;
  }

 private:
  static constexpr std::size_t kLongestGuess = 24;

  void find_distance(bool wins, Report<Move>& report) {
    DistanceSearch<T> search(worker_);
    int distance = 1;
    for (int plies; (plies = search.plies_to_win(root_.state, wins, distance)) > distance;) {
      if ((distance = plies) > search.kMostLimit) return;
    }
    // Whether a move keeps to the distance, given that the position's own is exact.
    const auto is_best = [&](const State& state, const Move& move, bool winner_moves, int left) {
      const State next = traits_.game.after(state, move);
      if (winner_moves) return search.plies_to_win(next, false, left - 1) < left;
      return left == 1 || search.plies_to_win(next, true, left - 2) > left - 2;
    };
    std::vector<Move> line;
    State state = root_.state;
    for (int left = distance; left > 0 && (line.empty() || !traits_.table_distance(state));
         --left) {
      const bool winner_moves = wins == (line.size() % 2 == 0);
      const std::vector<Move> moves = likeliest_first(state);
      line.push_back(*std::ranges::find_if(
          moves, [&](const Move& move) { return is_best(state, move, winner_moves, left); }));
      state = traits_.game.after(state, line.back());
    }
    report.distance = distance;
    report.score = wins ? kWonGame - distance : distance - kWonGame;
    report.line = line;
    report.best_moves = {line[0]};
    for (const Move& move : root_.moves) {
      if (move != line[0] && is_best(root_.state, move, wins, distance)) {
        report.best_moves.push_back(move);
      }
    }
  }

  void choose_moves(Report<Move>& report) {
    const Value value = root_.proven();
    const auto opinion = root_.opinion();
    if (!value.is_settled() && opinion.move == kNoMove) return;
    std::vector<int> order(root_.moves.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) {
      const Value move = root_.proven(index);
      const bool safest = move.cannot_lose && (value.draws() || opinion.score <= 0);
      return std::tuple(move.score, safest, index == opinion.move);
    });
    if (!value.is_settled()) {
      report.score = std::clamp(opinion.score, value.cannot_lose ? 0 : -kMostEvaluation,
                                value.cannot_win ? 0 : kMostEvaluation);
      report.best_moves = {root_.moves[order[0]]};
      return;
    }
    report.outcome = Outcome(int(value.wins()) - int(value.loses()));
    report.score = value.score;
    for (const int index : order) {
      if (value.loses() || root_.proven(index).at_least(*report.outcome)) {
        report.best_moves.push_back(root_.moves[index]);
      }
    }
  }

  // A side that would lose by endless play has its draw only if it gets on with the capture.
  void keep_quickest_escapes(std::vector<Move>& moves) {
    for (int plies = 0; moves.size() > 1 && plies < kMostDepth; ++plies) {
      std::vector<Move> quickest;
      for (const Move& move : moves) {
        if (escapes(traits_.game.after(root_.state, move), false, plies)) quickest.push_back(move);
      }
      if (quickest.empty()) continue;
      moves = quickest;
      return;
    }
  }

  bool escapes(const State& state, bool to_move, int plies) {
    worker_.count_node();
    const auto for_side = [&](const Value& value) { return to_move ? value : value.backed_up(); };
    const Value value = for_side(worker_.recall_or_finished(state));
    if (is_decisive(value.score)) return value.wins();
    const bool is_behind = for_side(Value::finished(traits_.game.endless_outcome(state))).loses();
    if (value.cannot_lose && (!is_behind || Value::within(traits_.bounds(state)).draws()))
      return true;
    if (plies == 0) return false;
    auto& moves = worker_.frame(plies).moves;
    traits_.candidates(state, moves);
    const auto works = [&](const Move& move) {
      return escapes(traits_.game.after(state, move), !to_move, plies - 1);
    };
    return to_move ? std::ranges::any_of(moves, works) : std::ranges::all_of(moves, works);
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

  Value value_of(const State& state, const Move& move) {
    return worker_.recall_or_finished(traits_.game.after(state, move)).backed_up();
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

  Worker<T>& worker_;
  T& traits_;
  Root<T>& root_;
};

}  // namespace gamechest::search
