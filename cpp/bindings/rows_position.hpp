// Between Python's games of rows and the core's.
//
// A game's `rules.native` is its `Rows`. A position's `state` is a tuple: each seat's cells, then
// the seat to move.
#pragma once

#include "bindings/module.hpp"
#include "games/rows.hpp"

namespace gamechest::bindings {

const Rows& rows_of(py::handle game);

// Throws std::invalid_argument for a state that doesn't fit the board.
RowsBoard rows_board_of(const Rows& rules, const py::tuple& state);

py::tuple rows_state(const Rows& rules, const RowsBoard& board);

}  // namespace gamechest::bindings
