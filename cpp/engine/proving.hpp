// Going on until a position is proven, by searching and building in turns.
#pragma once

#include <functional>

#include "engine/backends/backend.hpp"
#include "support/settings.hpp"

namespace gamechest {

// What an attempt has left to prove about the position, or about any of its moves.
struct OpenClaims {
  bool is_proven = true;
  bool mover_may_hold = false;  // It isn't proven that the side can't lose, but that looks likely.
  bool opponent_may_hold = false;

  void include(const Answer& answer);
};

// Calls `attempt` with ever more time, until that has its proof or `limits` run out. In between, it
// builds the WDL slices that the attempts have missed most, and solves restricted games. The
// backend has a store.
void prove_by_building(Backend& backend, const Board& root, const Settings& settings,
                       const Limits& limits, Control& control,
                       const std::function<OpenClaims(const Limits&)>& attempt);

}  // namespace gamechest
