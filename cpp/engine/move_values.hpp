// Valuing a position's moves, by proof searches that share one call's limits.
#pragma once

#include "engine/backends/backend.hpp"

namespace gamechest {

// One search, which ends at the deadline. Throws Stopped if `control.stop` ended it instead.
Answer prove_within(Prover& prover, const Problem& problem, const Limits& limits, Control& control);

// An answer for each legal move, best first, for the side that makes it.
std::vector<Answer> prove_each_move(const Backend& backend, const Problem& problem,
                                    const Limits& limits, Control& control);

}  // namespace gamechest
