#include "api/proving.hpp"

#include <cmath>

#include "tablebase/slice_chooser.hpp"

namespace gamechest {
namespace {

constexpr double kFirstBuildSeconds = 0.5, kGrowth = 2;

// The search's time, as a share of the building's. A position that the tables could hold is sure to
// be proven by building, and all that is built on the way is a part of that.
constexpr double kSearchShareWithinTables = 0.15, kSearchShareBeyond = 0.6;

// With nothing to build, a search that is begun anew has lost all but its transposition table.
constexpr double kGrowthOfSearchAlone = 8;

}  // namespace

void prove_by_building(Backend& backend, const Board& root, const Settings& settings,
                       const Limits& limits, Control& control,
                       const std::function<bool(const Limits&)>& attempt) {
  TableStore& store = *backend.table_store();
  const bool is_within = count(root.occupied()) <= store.max_pieces();
  const double share = is_within ? kSearchShareWithinTables : kSearchShareBeyond;
  const auto is_over = [&] { return limits.seconds_left() == 0.0; };
  bool may_build = store.max_pieces() > 1;
  backend.take_misses();
  for (double seconds = kFirstBuildSeconds;; seconds *= kGrowth) {
    Limits part = limits;
    if (may_build)
      part.deadline = std::min(seconds_from_now(seconds * share),
                               limits.deadline.value_or(Clock::time_point::max()));
    if (attempt(part) || is_over() || !may_build) return;

    SliceChooser chooser(store, settings, control);
    std::vector<Board> misses = backend.take_misses();
    if (misses.empty() && !is_within) seconds *= kGrowthOfSearchAlone / kGrowth;
    // A build that ends the matter is worth twice the time of one that only may.
    const double most = limits.seconds_left().value_or(HUGE_VAL) * 0.9;
    std::vector<SliceId> slices =
        is_within ? chooser.choose({root}, std::min(2 * seconds, most)) : std::vector<SliceId>{};
    if (slices.empty()) slices = chooser.choose(misses, std::min(seconds, most * 0.6));
    if (slices.empty()) {
      if (chooser.obstacle().empty() || chooser.lacked_time()) continue;
      control.announce(chooser.obstacle() + ", so the search goes on with the tables that it has");
      may_build = false;
      continue;
    }
    backend.forget_searches();
    try {
      store.build_outcomes_for(slices, limits, control);
    } catch (const TableError& error) {
      control.announce(std::string(error.what()) +
                       ", so the search goes on with the tables that it has");
      may_build = false;
    }
  }
}

}  // namespace gamechest
