#include "engine/backends/slice_chooser.hpp"

#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// The slices that are asked for have this share of their material's worth, or are so many.
constexpr double kShareOfWorth = 0.75;
constexpr std::size_t kMostWanted = 48;

// Slices that are built out of turn spend most of their time in decoding what they read, and leave
// gaps that are as dear to fill. So they must spare all but this part of a sweep.
constexpr double kPartOfSweep = 0.25;

}  // namespace

SliceChooser::Choice SliceChooser::choose(const std::map<SliceId, double>& worth, double seconds) {
  std::map<Sides, std::vector<std::pair<double, SliceId>>> missed;
  for (const auto& [slice, each] : worth) missed[sides_of(slice)].emplace_back(each, slice);

  // The material that gives the most worth for its time.
  Choice best;
  double best_merit = 0;
  for (auto& [material, slices] : missed) {
    std::ranges::sort(slices, std::greater());
    double all = 0, gain = 0;
    for (const auto& each : slices) all += each.first;
    std::vector<SliceId> wanted;
    for (const auto& [each, slice] : slices) {
      if (gain >= kShareOfWorth * all || wanted.size() == kMostWanted) break;
      wanted.push_back(slice);
      gain += each;
    }
    Choice choice = all_for(wanted);
    if (choice.seconds > seconds) {
      Choice sweep = timed(missing_.up_to(material));
      if (choice.seconds > kPartOfSweep * sweep.seconds) choice = std::move(sweep);
    }
    // Building a few small slices can't be worth a whole turn.
    const double merit = all / (choice.seconds + seconds);
    if (choice.slices.empty() || merit <= best_merit) continue;
    best = std::move(choice);
    best_merit = merit;
  }
  return best;
}

SliceChooser::Choice SliceChooser::timed(std::vector<SliceId> slices) const {
  const double seconds =
      store_.seconds_for_outcomes(slices) * cold_slowdown(store_.tables().index(), slices);
  return {std::move(slices), seconds};
}

}  // namespace gamechest
