// The proof search for every two-sided game without chance. See search/traits.hpp for its needs.
//
// It works in rounds of growing size. In each, alpha-beta looks for a good move and for long wins,
// an exact search looks for short wins, and each side tries to show that it can hold. They share
// one table, which grows between rounds and is kept from one search to the next.
#pragma once

#include <deque>
#include <utility>

#include "proof/shortest_win.hpp"
#include "proof/side_proof.hpp"
#include "support/parallel.hpp"

namespace gamechest::search {

// For one search at a time.
template <SearchTraits T>
class ProofSearch {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  explicit ProofSearch(std::size_t bytes) : bytes_(bytes), promises_(bytes / 64) {}

  // Runs until the position is proven, the nodes are spent or `control` stops it, and returns the
  // best it has. `control.done` counts nodes. The traits must always be of the same game.
  // With one thread, the same searches in the same order give the same results.
  Report<Move> solve(T traits, const State& state, const Limits& limits, int threads,
                     Control& control) {
    const std::int64_t most_nodes = std::min(limits.nodes.value_or(kNoLimit), kNoLimit);
    if (!table_) table_.emplace(table_bytes());
    table_->begin_search(threads > 1);
    NodePool pool(control);
    std::deque<Worker<T>> workers;
    Worker<T>& first = workers.emplace_back(traits, *table_, pool);
    const int promised = promises_.find(traits.key(state)).score;
    Root<T> root(first, state, {.least_win = std::max(promised, kLeastWin)});
    if (root.moves.empty()) return finished(traits, state);

    const std::size_t side_bytes = (bytes_ - table_bytes() - bytes_ / 16) / 2;
    SideProof<T> sides[] = {{root, true, side_bytes}, {root, false, side_bytes}};
    std::int64_t spent = 0;
    const auto allow = [&](std::int64_t nodes) {
      nodes = std::min(nodes, most_nodes - spent);
      pool.set(nodes);
      return nodes;
    };
    root.recall(first);
    while (!root.is_settled() && spent < most_nodes && !control.should_stop()) {
      const std::int64_t round = allow(std::max(kFirstRound, spent / 2));
      while (spent >= kNodesPerThread * std::ssize(workers) && std::ssize(workers) < threads) {
        workers.emplace_back(traits, *table_, pool);
      }
      make_room(round, control);
      const Plan plan = plan_round(first, root, sides, round);
      parallel_for(workers.size(), int(workers.size()), [&](std::size_t index, int) {
        work(workers[index], int(index), int(workers.size()), root, sides, plan);
        if (root.is_settled()) pool.withdraw();
      });
      const std::int64_t before = std::exchange(spent, nodes_of(workers));
      if (!root.is_settled() && !control.should_stop() && traits.study(state, spent)) {
        for (SideProof<T>& side : sides) side.start_afresh();
      }
      root.recall(first);
      visited_ += spent - before;
      control.advance(spent - before);
      if (spent == before) break;
    }

    // The line comes first, since the hunt for a distance may use up the limits.
    Report<Move> lined;
    if (is_decisive(root.proven().score) && !traits.is_finite(state)) {
      lined = report_on(first, root);
      first.run(allow(std::max(kDistanceNodes, spent)), [&] { finish_line(first, state, lined); });
      spent = nodes_of(workers);
    }
    const std::int64_t nodes = allow(distance_nodes(traits, root, spent));
    Report<Move> report;
    for (std::int64_t used = 0; !report.distance;) {
      const std::int64_t step = std::min(nodes - used, std::max(kFirstRound * 8, 3 * used));
      make_room(step, control);
      const std::int64_t before = first.nodes();
      report = report_with_distance(first, root, step);
      visited_ += first.nodes() - before;
      if (first.nodes() - before < step || (used += step) >= nodes) break;
    }
    if (!report.distance && !lined.line.empty() && report.line[0] == lined.line[0])
      report.line = lined.line;
    report.nodes = nodes_of(workers);
    if (report.outcome == Outcome::kWin) promise(traits, state, report);
    return report;
  }

  // Between searches.
  std::size_t memory_used() const { return promises_.bytes() + (table_ ? table_->bytes() : 0); }

  // Frees the table.
  void forget() {
    table_.reset();
    visited_ = 0;
  }

 private:
  static constexpr std::int64_t kFirstRound = 1024;
  static constexpr std::int64_t kDistanceNodes = 1 << 22;

  // The nodes that each side may spend in a round.
  struct Plan {
    std::int64_t short_win;
    std::int64_t hold[2];
  };

  std::size_t table_bytes() const { return std::bit_floor(bytes_ / 5 * 2); }

  void make_room(std::int64_t nodes, const Control& control) {
    table_->make_room((visited_ + nodes) / 4, control);
  }

  static Plan plan_round(Worker<T>& worker, const Root<T>& root, SideProof<T> (&sides)[2],
                         std::int64_t round) {
    if (root.estimate().depth == 0) return {};
    const bool holds[] = {sides[0].may_hold(worker.traits), sides[1].may_hold(worker.traits)};
    const int effort =
        root.estimate().depth == kMostDepth ? 90 : worker.traits.draw_effort(root.state);
    const std::int64_t each = round / 100 * effort / std::max(holds[0] + holds[1], 1);
    return {round / 32,
            {holds[0] * each / (sides[0].is_behind() ? 3 : 1),
             holds[1] * each / (sides[1].is_behind() ? 3 : 1)}};
  }

  static void work(Worker<T>& worker, int index, int workers, Root<T>& root,
                   SideProof<T> (&sides)[2], const Plan& plan) {
    for (const int side : {0, 1}) {
      if (side % workers != index) continue;
      if (plan.short_win) worker.run(plan.short_win, [&] { sides[side].seek_short_win(worker); });
      if (plan.hold[side] && !root.is_settled()) {
        worker.run(plan.hold[side], [&] { sides[side].hold(worker); });
      }
    }
    worker.run(kNoLimit, [&] { root.deepen(worker, index % 2); });
  }

  // The table lacks the last plies of a proof, and may have lost others. So where a won game's line
  // stops short of the tables and of the end, the rest is searched again.
  static void finish_line(Worker<T>& worker, State state, Report<Move>& report) {
    const int plies = plies_of(*report.score);
    for (std::size_t played = 0; std::ssize(report.line) < plies;) {
      for (; played < report.line.size(); ++played)
        state = worker.traits.game.after(state, report.line[played]);
      if (Value::within(worker.traits.bounds(state)).is_settled()) return;
      Root<T> rest(
          worker, state,
          {.least_win = std::min(std::abs(*report.score), kKnownWin - plies) + int(played)});
      if (rest.moves.empty()) return;
      rest.deepen(worker, 0);
      if (!rest.is_settled()) return;
      for (const Move& move : report_on(worker, rest).line) report.line.push_back(move);
    }
  }

  // The distance of a long win is mostly out of reach, so it gets only so much work.
  std::int64_t distance_nodes(T& traits, const Root<T>& root, std::int64_t spent) {
    if (!root.proven().is_settled()) return 0;
    return traits.is_finite(root.state) ? kNoLimit : std::max(kDistanceNodes, spent);
  }

  Report<Move> finished(T& traits, const State& state) const {
    Report<Move> report;
    report.outcome = traits.game.final_outcome(state);
    if (report.outcome != Outcome::kDraw) report.distance = 0;
    report.score = Value::finished(*report.outcome).score;
    return report;
  }

  // Binds the next search in this game to a quicker win, even if the table loses this proof.
  void promise(T& traits, const State& state, const Report<Move>& report) {
    if (plies_of(*report.score) <= 2) return;
    const State next = traits.game.after(state, report.best_moves[0]);
    typename T::Moves replies;
    traits.game.generate(next, replies);
    promises_.begin_search();
    promises_.make_room(promises_made_ += 8 * replies.size(), Control());
    for (const Move& reply : replies) {
      promises_.store(traits.key(traits.game.after(next, reply)),
                      Entry::of(Value::decisive(*report.score + 2)));
    }
  }

  const std::size_t bytes_;
  std::optional<TranspositionTable<typename T::Key>> table_;
  TranspositionTable<typename T::Key> promises_;
  std::int64_t visited_ = 0;
  std::int64_t promises_made_ = 0;
};

}  // namespace gamechest::search
