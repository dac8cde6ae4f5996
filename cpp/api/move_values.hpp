// Sharing one call's limits among proof searches.
#pragma once

#include "engines/backend.hpp"

namespace gamechest {

// One search, which ends at the deadline. Throws Stopped if `control.stop` ended it instead.
Answer prove_within(Backend& backend, const Position& position, const Limits& limits,
                    Control& control);

// An answer for each legal move, best first, for the side that makes it.
std::vector<Answer> prove_each_move(Backend& backend, const Position& position,
                                    const Limits& limits, Control& control);

}  // namespace gamechest
