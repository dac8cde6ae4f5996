#include "games/mnk/goban/formations.hpp"

#include <cstdlib>

namespace gamechest {

// The guards' station is the attacker's centre of mass, drawn in by up to 0.3 cells so that it
// moves less. A guard costs a fifth of the square of its distance from there, in which the shorter
// side counts a fifth. Past 1.8 cells the cost rises evenly, since a block can leave a guard far
// behind. Two that are `d` apart cost 1 / (1 + d^2).
GuardCosts::GuardCosts(const Mnk& rules, Moment doubled) {
  const int scale = 8 * rules.markers(), centre = rules.markers() * (rules.rows() - 1);
  const auto drawn_in = [&](int moment) {
    const int to_centre = centre - moment;
    return 4 * moment + 4 * to_centre * (centre - std::abs(to_centre)) / (3 * centre);
  };
  const Moment station{drawn_in(doubled.x), drawn_in(doubled.y)};
  const int unit = 5 * 25 * scale * scale;
  for (int at = 0; at < 64; ++at) {
    const auto [x, y] = Moment::of(at);
    const int across = std::abs(scale * x - station.x), up = std::abs(scale * y - station.y);
    const int distance = 5 * std::max(across, up) + std::min(across, up);
    const int beyond = std::max(distance - 9 * scale, 0);
    distances_[at] = distance * distance - beyond * beyond;
    crowding_[x][y] = unit / (1 + x * x + y * y);
  }
}

int GuardCosts::adding(int at, Cells guards) const {
  int cost = distances_[at];
  for_each_cell(guards, [&](int other) {
    const auto [x, y] = Moment::of(at) - Moment::of(other);
    cost += crowding_[std::abs(x)][std::abs(y)];
  });
  return cost;
}

Formations::Formations(const Mnk& rules, Moment middle, std::size_t whole, std::size_t short_of_one)
    : numbers_(count_keys(rules.cells()), kAbsent) {
  const GuardCosts costs(rules, middle + middle);
  add_cheapest(costs, rules.cells(), kGuards, whole);
  if (short_of_one) add_cheapest(costs, rules.cells(), kGuards - 1, short_of_one);
}

void Formations::add_cheapest(const GuardCosts& costs, Cells board, int size, std::size_t most) {
  std::vector<std::pair<int, Cells>> cheapest;
  int dearest = INT32_MAX;
  const auto keep_cheapest = [&] {
    if (cheapest.size() <= most) return;
    std::ranges::nth_element(cheapest, cheapest.begin() + most);
    dearest = cheapest[most].first;
    cheapest.resize(most);
  };
  const auto add = [&](const auto& add, Cells guards, Cells open, int cost) -> void {
    if (cost > dearest) return;
    if (std::popcount(guards) == size) {
      cheapest.emplace_back(cost, guards);
      if (cheapest.size() == 2 * most) keep_cheapest();
      return;
    }
    for_each_cell(open, [&](int at) {
      add(add, guards | cell(at), open & (cell(at) - 1), cost + costs.adding(at, guards));
    });
  };
  add(add, 0, board, 0);
  keep_cheapest();
  std::ranges::sort(cheapest);
  for (const auto& [cost, guards] : cheapest) {
    numbers_[key(guards)] = std::uint16_t(all_.size());
    all_.push_back(guards);
  }
}

}  // namespace gamechest
