#include "tablebase/index/half_steps.hpp"

#include <numeric>

namespace gamechest {

HalfSteps::HalfSteps(const Movement& movement, HalfId half, const HalfSquares& squares,
                     std::size_t size_of_other_half,
                     const std::function<std::optional<Location>(Placement)>& locate,
                     const Control& control) {
  const std::size_t size = squares.placements.size();
  std::size_t all_steps = 0, king_steps = 0;
  for (const Placement placement : squares.placements) {
    const Bitboard pieces = placement.pieces, kings = placement.kings;
    for_each_direction([&]<Direction D> {
      all_steps += count(movement.facing(D, pieces, kings) & step_origins<D>(~pieces));
      king_steps += count(kings & step_origins<D>(~pieces));
    });
  }
  steps.first.reserve(size + 1);
  steps.items.reserve(king_steps);
  exits.first.reserve(size + 1);
  exits.items.reserve(all_steps - king_steps);

  for (const Placement placement : squares.placements) {
    if (steps.first.size() % 4096 == 0) control.throw_if_stopped();
    for_each_step(movement, placement, [&](int from, int to) {
      const std::optional<Location> found = locate(moved(movement, placement, from, to));
      if (!found) return;
      const Location after = *found;
      if (after.half == (half ^ 1)) return steps.items.push_back(after.index);
      const std::uint32_t place = place_of(after.half, exit_halves);
      GAMECHEST_CHECK(after.index >> kExitShift == 0 && place >> (32 - kExitShift) == 0);
      exits.items.push_back(place << kExitShift | after.index);
    });
    steps.close_list();
    exits.close_list();
  }
  steps.items.shrink_to_fit();
  exits.items.shrink_to_fit();

  // A counting sort. Each list is filled from its end, which leaves `first` at its start.
  origins.first.assign(size_of_other_half + 1, 0);
  for (const std::uint32_t target : steps.items) ++origins.first[target];
  std::partial_sum(origins.first.begin(), origins.first.end(), origins.first.begin());
  origins.items.resize(steps.items.size());
  for (std::uint32_t mover = 0; mover < squares.placements.size(); ++mover) {
    for (auto step = steps.first[mover]; step < steps.first[mover + 1]; ++step) {
      origins.items[--origins.first[steps.items[step]]] = mover;
    }
  }
}

}  // namespace gamechest
