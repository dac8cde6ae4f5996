#include "games/draughts/routes.hpp"

namespace gamechest {
namespace {

void extend(const Route& so_far, Bitboard prey, std::vector<Route>& routes) {
  if (!prey) return routes.push_back(so_far);
  const int here = so_far[so_far.size() - 1];
  for (const Direction direction : kAscendingDirections) {
    const int landing = along(here, direction, 2);
    if (!landing || !(prey & jumped_square(here, landing))) continue;
    Route longer = so_far;
    longer.push(landing);
    extend(longer, prey ^ jumped_square(here, landing), routes);
  }
}

}  // namespace

std::vector<Route> routes_of(const BoardMove& move) {
  Route begun{};
  begun.push(number_of(move.from));
  if (!move.captured) begun.push(number_of(move.to));
  std::vector<Route> routes;
  extend(begun, move.captured, routes);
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
