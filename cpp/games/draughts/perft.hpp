// Counting the sequences of moves of a given length, on the dark squares.
//
// Every move above the last ply is made, and those of the last ply are counted. Nothing is cached.
#pragma once

#include <cstdint>

#include "games/draughts/variants.hpp"
#include "support/control.hpp"
#include "support/isa.hpp"

namespace gamechest {

inline constexpr int kDeepestDraughtsPerft = 100;

// Throws std::invalid_argument for a depth out of range, and Stopped if `control` says so.
std::uint64_t draughts_perft(const DraughtsRules& rules, const Board& board, int depth, int threads,
                             const Control& control);

// One thread's share, for a checkers variant. Both sides have pieces, and the depth is 1 or more.
GAMECHEST_DECLARE_PER_ISA(std::uint64_t checkers_perft(const DraughtsRules& rules,
                                                       const Board& board, int depth,
                                                       const Control& control);)

}  // namespace gamechest
