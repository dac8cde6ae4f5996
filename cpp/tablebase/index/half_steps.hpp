// The steps of every placement in a half, listed once and then used against every opponent.
#pragma once

#include <functional>
#include <optional>

#include "support/control.hpp"
#include "tablebase/index/half_squares.hpp"

namespace gamechest {

// A list of numbers for each placement: `items` from `first[n]` up to `first[n + 1]`.
struct NumberLists {
  CachedList<std::uint32_t> first{0};
  CachedList<std::uint32_t> items;

  void close_list() { first.push_back(std::uint32_t(items.size())); }
};

struct HalfSteps final : Cached {
  // An exit is its place in `exit_halves`, shifted by this, plus its number in that half.
  static constexpr int kExitShift = 23;

  // Steps to a placement that `locate` doesn't find are left out.
  HalfSteps(const Movement& movement, HalfId half, const HalfSquares& squares,
            std::size_t size_of_other_half,
            const std::function<std::optional<Location>(Placement)>& locate,
            const Control& control);

  std::size_t bytes() const override {
    return bytes_in(steps.first, steps.items, origins.first, origins.items, exits.first,
                    exits.items);
  }

  NumberLists steps;    // To the other half of the same rank band.
  NumberLists origins;  // For each placement of that other half, those here that step to it.
  NumberLists exits;    // To other rank bands.
  std::vector<HalfId> exit_halves;
};

}  // namespace gamechest
