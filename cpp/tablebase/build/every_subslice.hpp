// A pass over every position of finished tables.
#pragma once

#include "support/parallel.hpp"
#include "tablebase/build/plan.hpp"

namespace gamechest {

// Calls `visit(id, scores, movers, opponents)` for every subslice of the slices, on as many
// threads as the memory allows. Throws TableError if a table is missing or damaged.
void for_each_subslice(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers,
                       auto&& visit) {
  const PlacementIndex& index = tablebase.rules().index;
  std::size_t largest = 0;
  for (const SliceId slice : slices) {
    workers.control.total += entries_in(index, slice);
    largest = std::max(largest, entries_in(index, slice));
  }
  const int threads =
      int(std::clamp<std::size_t>(tablebase.memory() / (4 * largest + 1), 1, workers.threads));
  const auto reservation = tablebase.cache().reserved(largest * threads);
  parallel_for(slices.size(), threads, [&](std::size_t at, int) {
    for (const SubsliceId id : slices[at].subslices()) {
      const SharedScores scores = tablebase.subslice(id, {1, workers.control});
      visit(id, *scores, index.placements(id.movers), index.placements(id.opponents));
      workers.control.advance(scores->size());
    }
  });
}

}  // namespace gamechest
