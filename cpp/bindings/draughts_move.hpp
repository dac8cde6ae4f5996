// The Python type of a move on the dark squares. Each move is one object, made once and kept.
#pragma once

#include "bindings/module.hpp"
#include "games/draughts/actions.hpp"

namespace gamechest::bindings {

void add_move_type(py::module_& module);

// The move that an object stands for, or null if it is not a move.
const BoardMove* move_in(PyObject* object);

// The objects for the moves of one game, which live as long as the process.
class MoveObjects {
 public:
  explicit MoveObjects(const DraughtsRules& rules)
      : actions_(Actions::of(rules)), objects_(actions_.size()) {}

  static MoveObjects& of(const DraughtsRules& rules);

  py::handle at(int action) {
    PyObject*& object = objects_[action];
    return object ? object : object = interned(actions_.move(action));
  }

  py::handle at(const BoardMove& move) { return at(actions_.number(move)); }

 private:
  static PyObject* interned(const BoardMove& move);

  const Actions& actions_;
  std::vector<PyObject*> objects_;
};

}  // namespace gamechest::bindings
