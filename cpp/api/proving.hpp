// Going on until a position is proven, by searching and building in turns.
#pragma once

#include <functional>

#include "engines/backend.hpp"
#include "support/settings.hpp"

namespace gamechest {

// Calls `attempt` with ever more time, until that says it has its proof or `limits` run out. In
// between, it builds the WDL slices that the attempts have missed most. The backend has a store.
void prove_by_building(Backend& backend, const Board& root, const Settings& settings,
                       const Limits& limits, Control& control,
                       const std::function<bool(const Limits&)>& attempt);

}  // namespace gamechest
