// The search that chooses a move in a match. It is alpha-beta alone, and tries for no proof.
#pragma once

#include <deque>

#include "search/conversion.hpp"
#include "search/report.hpp"
#include "search/resumption.hpp"
#include "search/time_manager.hpp"
#include "support/parallel.hpp"

namespace gamechest::search {

// For one search at a time. Its table and move ordering are kept from one to the next.
template <SearchTraits T>
class PlaySearch {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Key = typename T::Key;

  struct Question {
    State state;  // Its game is not over.
    std::span<const Key> past;
    std::span<const Move> moves;  // Those to choose from, or none for all.
    bool saves_time;              // Whether to stop early when the choice looks clear.
    Resumption resume;
  };

  explicit PlaySearch(MemoryShare memory)
      : memory_(memory), table_(memory / 2), conversions_(memory / 16) {}

  // Runs to `limits.depth`, or until the nodes are spent or `control` stops it. With `saves_time`
  // the move is to be played, so the first depth is finished whatever the limits.
  Report<Move> think(const T& traits, const Question& question, const Limits& limits, int threads,
                     Control& control) {
    table_.begin_search(threads > 1);
    const std::int64_t most_nodes = std::min(limits.nodes.value_or(kNoLimit), kNoLimit);
    NodePool pool(control);
    std::deque<Worker<T>> workers;
    Worker<T>& first = workers.emplace_back(traits, table_, pool);
    std::swap(first.picker, picker_);
    Root<T> root(first, question.state, {.plays_match = true, .past = question.past},
                 question.moves);
    root.recall(first);
    if (question.resume.depth) root.resume(question.resume.depth, question.resume.score);

    TimeManager time(limits);
    const int last_depth = std::min(limits.depth.value_or(kMostDepth), kMostDepth);
    for (std::int64_t spent = 0; root.estimate().depth < last_depth && !root.is_settled();) {
      const std::int64_t size = question.resume.nodes + spent;
      while (size >= kNodesPerThread * std::ssize(workers) && std::ssize(workers) < threads) {
        workers.emplace_back(traits, table_, pool);
      }
      table_.make_room(kLeastEntries + 2 * size, control);
      pool.set(most_nodes - spent);
      const int depth = root.estimate().depth + 1;
      parallel_for(workers.size(), int(workers.size()), [&](std::size_t index, int) {
        Worker<T>& worker = workers[index];
        const int lead = int(index % 2) * (depth < last_depth);
        if (worker.run(kNoLimit, [&] { root.deepen(worker, lead, depth); })) pool.withdraw();
      });
      const std::int64_t before = std::exchange(spent, nodes_of(workers));
      control.advance(spent - before);
      const auto [reached, score, move] = root.estimate();
      if (reached < depth || (question.saves_time && time.is_enough(move, score))) break;
    }

    std::int64_t overtime_nodes = 0;
    if (question.saves_time && root.estimate().depth == 0) {
      const Control unlimited;
      NodePool overtime(unlimited);
      overtime.set(kNoLimit);
      Worker<T> worker(traits, table_, overtime);
      worker.run(kNoLimit, [&] { root.deepen(worker, 0, 1); });
      overtime_nodes = worker.nodes();
    }

    Report<Move> report = report_on(first, root);
    if constexpr (T::kHasConversions) {
      if (question.saves_time && question.moves.empty() && report.outcome == Outcome::kWin &&
          ConversionSearch<T>::may_go_round(first.traits, root.state, report.line[0])) {
        pool.set(most_nodes - nodes_of(workers));
        const auto line = ConversionSearch<T>(first, conversions_, memory_ / 4, control)
                              .line(root.state, std::max(kConversionNodes, nodes_of(workers)));
        if (!line.empty()) start_with(report, line);
      }
    }
    // A cut-off first iteration has a move, but no score that could be compared with another.
    if (!report.outcome && report.depth == 0) report.score.reset();
    report.nodes = nodes_of(workers) + overtime_nodes;
    std::swap(first.picker, picker_);
    return report;
  }

  std::size_t memory_used() const { return table_.bytes(); }

 private:
  static constexpr std::int64_t kLeastEntries = 1 << 14;

  const MemoryShare memory_;
  TranspositionTable<Key> table_, conversions_;
  MovePicker<T> picker_;
};

}  // namespace gamechest::search
