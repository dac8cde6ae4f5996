#include "games/mnk/goban/step_plan.hpp"

#include <numeric>
#include <utility>

namespace gamechest {
namespace {

std::vector<StepPlan::Outlet> outlets_of(const Mnk& rules, const AttackerSets& attackers,
                                         const StepPlan::Scope& scope) {
  const AttackerSets::Tier& tier = attackers.tier(scope.tier);
  std::vector<Moment> moments;
  for (auto at = tier.starts[scope.district]; at < tier.starts[scope.district + 1]; ++at) {
    const Moment moment = Moment::of_all(tier.sets[at]);
    if (moments.empty() || moments.back() != moment) moments.push_back(moment);
  }
  const int least = scope.is_after_placing ? 1 - rules.rows() : -1;
  const int most = scope.is_after_placing ? 0 : 1;

  std::vector<StepPlan::Outlet> outlets;
  for (int number = 0; number < Moment::kSpan * Moment::kSpan; ++number) {
    const Moment earlier{number / Moment::kSpan, number % Moment::kSpan};
    const auto follows = [&](Moment moment) {
      const auto [x, y] = earlier - moment;
      return std::min(x, y) >= least && std::max(x, y) <= most;
    };
    if (std::ranges::none_of(moments, follows)) continue;
    for (const AttackerSets::Home& home : attackers.homes(earlier, scope.is_after_placing)) {
      auto outlet = std::ranges::find_if(outlets, [&](const StepPlan::Outlet& each) {
        return each.mirror == home.mirror && each.district == home.district;
      });
      if (outlet == outlets.end()) outlet = outlets.insert(outlet, {home.mirror, home.district});
      outlet->ways.push_back({earlier, home.moment});
    }
  }
  return outlets;
}

}  // namespace

StepPlan::StepPlan(const Mnk& rules, const AttackerSets& attackers, const Scope& scope)
    : outlets(outlets_of(rules, attackers, scope)) {
  const Mirrors mirrors(rules);
  std::vector<Cells> starts;
  std::vector<std::uint32_t> numbers(Formations::count_keys(rules.cells()));  // From 1.
  for (Outlet& outlet : outlets) {
    for (const Cells formation : scope.earlier[outlet.district].first(scope.widest_earlier)) {
      const Cells start = mirrors.image(Mirrors::inverse(outlet.mirror), formation);
      std::uint32_t& number = numbers[Formations::key(start)];
      if (!number) starts.push_back(start), number = std::uint32_t(starts.size());
      outlet.order.push_back(number - 1);
    }
    outlet.order.resize(scope.widest_earlier);
  }

  // Calls `visit(start, step)` for each step that ends in one of this district's formations.
  const auto for_each_step = [&](auto&& visit) {
    std::uint16_t to = 0;
    for (const Cells end : scope.formations) {
      for_each_cell(end, [&](int moved) {
        const Cells others = end ^ cell(moved);
        if (const std::uint32_t number = numbers[Formations::key(others)])
          visit(number - 1, GuardSteps::Step{to, GuardSteps::Step::kPlacing});
        for_each_cell(with_neighbours(cell(moved)) & rules.cells() & ~end, [&](int from) {
          const int beside = std::popcount(with_neighbours(cell(from)) & others);
          if (const std::uint32_t number = numbers[Formations::key(others | cell(from))])
            visit(number - 1, GuardSteps::Step{to, std::uint16_t(4 * from + beside)});
        });
      });
      ++to;
    }
  };

  // Starts with equally many steps go together, so that the end of each one's loop is foreseen.
  std::vector<std::uint8_t> counts(starts.size());
  for_each_step([&](std::uint32_t start, GuardSteps::Step) { ++counts[start]; });
  std::vector<std::uint32_t> sorted(starts.size()), places(starts.size()), next(starts.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::uint32_t start) { return counts[start]; });
  std::uint32_t steps = 0;
  for (const std::uint32_t start : sorted) {
    places[start] = std::uint32_t(replies.starts.size());
    next[start] = std::exchange(steps, steps + counts[start]);
    auto& guards = replies.starts.emplace_back(GuardSteps::Start{{}, counts[start]}).guards;
    guards.fill(std::uint8_t(std::countr_zero(starts[start])));
    auto guard = guards.begin();
    for_each_cell(starts[start], [&](int at) { *guard++ = std::uint8_t(at); });
  }
  replies.steps.resize(steps);
  for_each_step([&](std::uint32_t at, GuardSteps::Step step) { replies.steps[next[at]++] = step; });
  for (Outlet& outlet : outlets) {
    for (std::uint32_t& start : outlet.order) start = places[start];
  }
}

}  // namespace gamechest
