// Counting the move sequences of an m,n,k game.
#pragma once

#include "games/mnk/rules.hpp"
#include "support/control.hpp"

namespace gamechest {

// Throws `Stopped` if `control` asks.
std::uint64_t mnk_perft(const Mnk& rules, const MnkBoard& board, int depth, int threads,
                        const Control& control);

}  // namespace gamechest
