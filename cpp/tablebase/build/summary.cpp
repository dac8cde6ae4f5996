#include "tablebase/build/summary.hpp"

#include <span>

#include "tablebase/build/every_subslice.hpp"

namespace gamechest {
namespace {

// The results of one strip's movers against opponents that all have the same number of kings.
template <class T>
struct ColumnTally {
  std::uint32_t wins[kStripWidth] = {}, draws[kStripWidth] = {}, losses[kStripWidth] = {};
  T slowest_win[kStripWidth];

  ColumnTally() { std::ranges::fill(slowest_win, kNoValue<T>); }

  void add(const T* __restrict row) {
    for (std::size_t column = 0; column < kStripWidth; ++column) {
      const T score = row[column];
      wins[column] += (score > 0) & (score != kNoValue<T>);
      draws[column] += score == 0;
      losses[column] += score < 0;
      slowest_win[column] = std::min(slowest_win[column], score > 0 ? score : kNoValue<T>);
    }
  }
};

using Summaries = std::map<std::array<int, 5>, MaterialSummary>;

template <class T>
void add_strip(const TableRules& rules, const T* rows, std::span<const Placement> movers,
               const std::vector<Placement>& opponents, Summaries& summaries, std::mutex& mutex) {
  for (std::size_t row = 0; row < opponents.size();) {
    const int kings = count(opponents[row].kings), men = count(opponents[row].men());
    ColumnTally<T> tally;
    for (; row < opponents.size() && count(opponents[row].kings) == kings; ++row)
      tally.add(rows + row * kStripWidth);

    const std::lock_guard lock(mutex);
    for (std::size_t column = 0; column < movers.size(); ++column) {
      const MaterialSummary none{count(movers[column].men()), count(movers[column].kings), men,
                                 kings};
      MaterialSummary& summary = summaries.try_emplace(none.order(), none).first->second;
      summary.wins += tally.wins[column];
      summary.draws += tally.draws[column];
      summary.losses += tally.losses[column];
      if (tally.wins[column] == 0) continue;
      summary.longest_win = std::max(
          summary.longest_win, rules.value(converted<Score>(tally.slowest_win[column])).plies);
    }
  }
}

}  // namespace

std::vector<MaterialSummary> summarise_tables(Tablebase& tablebase,
                                              const std::vector<SliceId>& slices, Workers workers) {
  Summaries summaries;
  std::mutex mutex;
  for_each_subslice(
      tablebase, slices, workers,
      [&](SubsliceId id, const Scores& scores, const auto& movers, const auto& opponents) {
        const SubsliceShape shape(tablebase.rules().index, id);
        for (std::uint32_t first = 0; first < movers.size(); first += kStripWidth) {
          workers.control.throw_if_stopped();
          const std::span strip(&movers[first],
                                std::min<std::size_t>(kStripWidth, movers.size() - first));
          scores.visit([&](const auto* all) {
            add_strip(tablebase.rules(), all + shape.entry(first, 0), strip, opponents, summaries,
                      mutex);
          });
        }
      });
  std::vector<MaterialSummary> rows;
  for (const auto& [key, summary] : summaries) rows.push_back(summary);
  return rows;
}

}  // namespace gamechest
