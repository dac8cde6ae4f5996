#include "games/draughts/routes.hpp"

#include <algorithm>

namespace gamechest {

std::vector<RoutedMove> jumps_over(Bitboard from, Bitboard prey) {
  const auto extend = [](RoutedMove jump, Bitboard over, Bitboard to) {
    jump.route.push(number_of(to));
    jump.move = {jump.move.from, to, jump.move.captured | over};
    return jump;
  };
  std::vector<RoutedMove> jumps;
  walk_jumps(kEveryWay, from, prey, ~Bitboard{0}, extend({{}, {from, 0, 0}}, 0, from), extend,
             [&](const RoutedMove& jump, Bitboard, bool) { jumps.push_back(jump); });
  jumps.pop_back();  // The route that goes nowhere.
  std::ranges::sort(jumps, std::ranges::lexicographical_compare, &RoutedMove::route);
  return jumps;
}

std::vector<Route> routes_of(const BoardMove& move) {
  std::vector<Route> routes;
  if (!move.captured) {
    routes.emplace_back().push(number_of(move.from));
    routes.back().push(number_of(move.to));
  }
  for (const RoutedMove& jump : jumps_over(move.from, move.captured)) {
    if (jump.move == move) routes.push_back(jump.route);
  }
  return routes;
}

std::string write_move(const BoardMove& move) {
  std::string text;
  const Route route = routes_of(move).at(0);
  for (const int number : route) {
    if (!text.empty()) text += move.captured ? 'x' : '-';
    text += std::to_string(number);
  }
  return text;
}

}  // namespace gamechest
