// Between Python's m,n,k games and the core's.
//
// A game's `rules.native` is its `Mnk`. A position's `state` is a tuple: each seat's cells, then
// the seat to move.
#pragma once

#include "bindings/module.hpp"
#include "games/mnk/rules.hpp"

namespace gamechest::bindings {

const Mnk& mnk_rules_of(py::handle game);

// Throws std::invalid_argument for a state that doesn't fit the board.
MnkBoard mnk_board_of(const Mnk& rules, const py::tuple& state);

}  // namespace gamechest::bindings
