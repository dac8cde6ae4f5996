// Counting the move sequences of a game of rows.
#pragma once

#include "games/rows.hpp"
#include "support/control.hpp"

namespace gamechest {

// Throws `Stopped` if `control` asks.
std::uint64_t rows_perft(const Rows& rules, const RowsBoard& board, int depth, int threads,
                         const Control& control);

}  // namespace gamechest
