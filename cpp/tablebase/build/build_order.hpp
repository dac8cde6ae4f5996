// The order in which a build solves its slices, and what that says of the cache's future.
#pragma once

#include "tablebase/build/plan.hpp"
#include "tablebase/cache/score_cache.hpp"

namespace gamechest {

// The rank band of the side with more pieces comes first.
inline std::pair<HalfId, HalfId> larger_first(SliceId slice) {
  const auto [movers, opponents] = slice.first;
  return pieces_in(movers) < pieces_in(opponents) ? std::pair(opponents, movers)
                                                  : std::pair(movers, opponents);
}

// Each slice comes after its successors.
std::vector<SliceId> in_build_order(const TableRules& rules, std::vector<SliceId> slices,
                                    std::size_t memory);

// How many times longer than their share of a whole build these slices may take, if nothing that
// they read is decoded yet.
double cold_slowdown(const PlacementIndex& index, const std::vector<SliceId>& slices);

// Belady's rule: the plan says when each subslice is read next. Time is counted in slices.
class BuildForecast final : public Forecast {
 public:
  explicit BuildForecast(const void* owner) : owner_(owner) {}

  // Adds the next slice of the plan: a real one, or one of so many pieces that reads these.
  void add(const PlacementIndex& index, SliceId slice);
  void add(int pieces, const std::vector<SubsliceId>& reads);

  void advance_to(std::size_t first_unsolved) { now_ = first_unsolved; }
  std::size_t now() const override { return now_; }
  double wait_for(const CacheKey& key, std::size_t last_used) const override;

 private:
  const void* const owner_;
  std::vector<int> pieces_;                                 // Of each slice.
  std::map<SubsliceId, std::vector<std::uint32_t>> reads_;  // As `CacheKey::subslice`.
  std::atomic<std::size_t> now_ = 0;
};

}  // namespace gamechest
