// How the rows of one district and tier bear on those that are a move of the attacker earlier.
#pragma once

#include "games/mnk/goban/formations.hpp"
#include "games/mnk/goban/step_kernel.hpp"

namespace gamechest {

struct StepPlan {
  // The earlier sets that one mirror takes to one district.
  struct Outlet {
    struct Way {
      Moment moment, home;
    };

    int mirror, district;
    std::vector<Way> ways = {};
    std::vector<std::uint32_t> order = {};  // Which start each of that district's formations is.
  };

  struct Scope {
    int district, tier;
    bool is_after_placing;  // Rather than after a step.
    std::span<const Cells> formations;
    std::span<const Formations> earlier;  // By district.
    std::size_t widest_earlier;           // In bits.
  };

  StepPlan() = default;
  StepPlan(const Mnk&, const AttackerSets&, const Scope&);

  std::vector<Outlet> outlets;
  GuardSteps replies;
};

}  // namespace gamechest
