#include "bindings/draughts_move.hpp"

#include <structmember.h>

#include <map>

#include "bindings/cpython.hpp"
#include "games/draughts/routes.hpp"

namespace gamechest::bindings {
namespace {

struct MoveObject {
  PyObject ob_base;
  BoardMove move;
  int start;
  int end;
  PyObject* path;
  PyObject* captured;
  PyObject* text;
};

PyTypeObject* move_type = nullptr;

MoveObject& as_move(PyObject* object) { return *reinterpret_cast<MoveObject*>(object); }

PyObject* new_move(const BoardMove& move) {
  const Route route = routes_of(move).at(0);
  py::tuple path(route.size()), captured(count(move.captured));
  for (int index = 0; index < route.size(); ++index) path[index] = route[index];
  for (int index = 0; index < count(move.captured); ++index) {
    captured[index] = number_of(jumped_square(route[index], route[index + 1]));
  }
  py::str text(write_move(move));
  PyObject* object = stolen<py::object>(PyType_GenericAlloc(move_type, 0)).release().ptr();
  MoveObject& made = as_move(object);
  made.move = move;
  made.start = number_of(move.from);
  made.end = number_of(move.to);
  made.path = path.release().ptr();
  made.captured = captured.release().ptr();
  made.text = text.release().ptr();
  return object;
}

// The games share the objects of the moves that they have in common.
[[gnu::noinline]] PyObject* interned(const BoardMove& move) {
  static std::map<std::array<Bitboard, 3>, PyObject*> made;
  const std::array key{move.from, move.to, move.captured};
  if (const auto found = made.find(key); found != made.end()) return found->second;
  // Allocating can let another thread in, so the first object to be stored is the one kept.
  return made.emplace(key, new_move(move)).first->second;
}

PyObject* move_str(PyObject* self) { return Py_NewRef(as_move(self).text); }
PyObject* move_repr(PyObject* self) {
  return PyUnicode_FromFormat("<Move %U>", as_move(self).text);
}

// The same in every process, so that a set of moves has one order.
Py_hash_t move_hash(PyObject* self) { return PyObject_Hash(as_move(self).path); }

PyObject* move_format(PyObject* self, PyObject* specification) {
  return PyObject_CallMethod(as_move(self).text, "__format__", "(O)", specification);
}

PyObject* move_reduce(PyObject* self, PyObject*) {
  return guarded([&] {
    const auto home = py::module_::import("gamechest.builtin.board.draughts");
    return py::make_tuple(home.attr("restore_move"),
                          py::make_tuple(py::handle(as_move(self).text)));
  });
}

py::handle move_spelled(const std::string& text) {
  for (const DraughtsRules& rules :
       {DraughtsRules(AmericanCheckers{}), DraughtsRules(HoppityScoot{})}) {
    for (int action = 0; action < Actions::of(rules).size(); ++action) {
      const py::handle move = MoveObjects::of(rules).at(action);
      if (std::string_view(Utf8(as_move(move.ptr()).text)) == text) return move;
    }
  }
  throw InvalidMoveError("no move has that full spelling");
}

PyMemberDef move_members[] = {
    {"start", T_INT, offsetof(MoveObject, start), READONLY, "The square that the piece leaves."},
    {"end", T_INT, offsetof(MoveObject, end), READONLY, "The square where it stops."},
    {"path", T_OBJECT_EX, offsetof(MoveObject, path), READONLY,
     "The squares of the full spelling, from the start to the end."},
    {"captured", T_OBJECT_EX, offsetof(MoveObject, captured), READONLY,
     "The squares of the pieces that it takes, in order."},
    {},
};

PyMethodDef move_methods[] = {
    {"__format__", move_format, METH_O, nullptr},
    {"__reduce__", move_reduce, METH_NOARGS, nullptr},
    {},
};

PyType_Slot move_slots[] = {
    {Py_tp_doc,
     const_cast<char*>("A whole move. Its str is its full spelling, and threads may share it.")},
    {Py_tp_str, slot(move_str)},
    {Py_tp_repr, slot(move_repr)},
    {Py_tp_hash, slot(move_hash)},
    {Py_tp_members, move_members},
    {Py_tp_methods, move_methods},
    {},
};

PyType_Spec move_spec = {
    "gamechest._core.draughts.Move", sizeof(MoveObject), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, move_slots};

}  // namespace

void add_move_type(py::module_& module) {
  module.attr("Move") = stolen<py::object>(PyType_FromSpec(&move_spec));
  move_type = reinterpret_cast<PyTypeObject*>(py::object(module.attr("Move")).release().ptr());
  module.def("move_spelled", &move_spelled, py::arg("text"));
}

const BoardMove* move_in(PyObject* object) {
  return Py_TYPE(object) == move_type ? &as_move(object).move : nullptr;
}

py::handle MoveObjects::at(int action) const {
  static PyObject* by_game[std::variant_size_v<DraughtsRules>][Actions::kMost];
  PyObject*& object = by_game[rules.index()][action];
  return object ? object : object = interned(Actions::of(rules).move(action));
}

}  // namespace gamechest::bindings
