// The search that follows a proof: for a win's exact distance, or for the quickest way to a draw.
#pragma once

#include "proof/distance.hpp"
#include "search/report.hpp"

namespace gamechest::search {

template <SearchTraits T>
class ShortestWin {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  ShortestWin(Worker<T>& worker, Root<T>& root)
      : worker_(worker), traits_(worker.traits), root_(root) {}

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
      const std::vector<Move> moves = Reporter<T>(worker_, root_).likeliest_first(state);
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
    report.best_moves_complete = true;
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

 private:
  bool escapes(const State& state, bool to_move, int plies) {
    worker_.count_node();
    const auto for_side = [&](const Value& value) { return to_move ? value : value.backed_up(); };
    const Value value = for_side(worker_.recall_or_finished(state));
    if (is_decisive(value.score)) return value.wins();
    const bool is_behind = for_side(Value::finished(traits_.game.endless_outcome(state))).loses();
    if (value.cannot_lose && (!is_behind || Value::within(traits_.bounds(state)).draws()))
      return true;
    if (plies == 0) return false;
    auto& moves = worker_.picker.frame(plies).moves;
    traits_.candidates(state, moves);
    const auto works = [&](const Move& move) {
      return escapes(traits_.game.after(state, move), !to_move, plies - 1);
    };
    return to_move ? std::ranges::any_of(moves, works) : std::ranges::all_of(moves, works);
  }

  Worker<T>& worker_;
  T& traits_;
  Root<T>& root_;
};

// With a lead of up to half a piece, a proof search answers with a move that is proven safe.
inline constexpr int kLeadNotWorthARisk = 50;

// Spends at most `nodes` on the distance and on moves as good as the best.
template <SearchTraits T>
Report<typename T::Move> report_with_distance(Worker<T>& worker, Root<T>& root,
                                              std::int64_t nodes) {
  ShortestWin<T> search(worker, root);
  Report<typename T::Move> report;
  const Value value = root.proven();
  if (is_decisive(value.score)) {
    report.outcome = value.wins() ? Outcome::kWin : Outcome::kLoss;
    worker.run(nodes, [&] { search.find_distance(value.wins(), report); });
    if (report.distance) return report;
  }
  report = report_on(worker, root, kLeadNotWorthARisk);
  if (value.draws() && worker.traits.game.endless_outcome(root.state) == Outcome::kLoss) {
    const std::size_t drawing = report.best_moves.size();
    worker.run(nodes, [&] { search.keep_quickest_escapes(report.best_moves); });
    report.best_moves_complete &= report.best_moves.size() == drawing;
    report.line = Reporter<T>(worker, root).expected_line(report.best_moves[0]);
  }
  return report;
}

}  // namespace gamechest::search
