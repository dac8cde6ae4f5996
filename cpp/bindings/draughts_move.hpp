// The Python type of a move on the dark squares. Each move is one object, made once and kept.
#pragma once

#include "bindings/module.hpp"
#include "games/draughts/actions.hpp"

namespace gamechest::bindings {

void add_move_type(py::module_& module);

// The move that an object stands for, or null if it is not a move.
const BoardMove* move_in(PyObject* object);

// The objects for the moves of one game, which live as long as the process.
struct MoveObjects {
  static MoveObjects of(const DraughtsRules& rules) { return {rules}; }
  py::handle at(int action) const;

  DraughtsRules rules;
};

}  // namespace gamechest::bindings
