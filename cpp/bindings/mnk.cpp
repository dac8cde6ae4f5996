#include <pybind11/stl.h>

#include "bindings/mnk_position.hpp"
#include "games/perft.hpp"

namespace gamechest::bindings {

const Mnk& mnk_rules_of(py::handle game) {
  return game.attr("rules").attr("native").cast<const Mnk&>();
}

MnkBoard mnk_board_of(const Mnk& rules, const py::tuple& state) {
  MnkBoard board{};
  bool fits = int(state.size()) == rules.players() + 1;
  for (int seat = 0; fits && seat < rules.players(); ++seat) {
    const Cells marks = state[seat].cast<Cells>();
    fits = !(marks & (board.occupied() | ~rules.cells()));
    board.marks[seat] = marks;
  }
  board.turn = fits ? state[rules.players()].cast<int>() : -1;
  if (board.turn < 0 || board.turn >= rules.players()) {
    throw std::invalid_argument("the state does not fit this m,n,k game");
  }
  return board;
}

namespace {

Mnk make_rules(int rows, int columns, int in_a_row, int players, int markers,
               const std::string& after_placing) {
  const AfterPlacing rule = after_placing == "lift"   ? AfterPlacing::kLift
                            : after_placing == "step" ? AfterPlacing::kStep
                                                      : AfterPlacing::kDraw;
  return {rows, columns, in_a_row, players, markers, rule};
}

std::vector<int> legal_actions(const Mnk& rules, const py::tuple& state) {
  Mnk::Moves moves;
  rules.generate(mnk_board_of(rules, state), moves);
  std::vector<int> actions;
  for (const MnkMove move : moves) actions.push_back(rules.action_of(move));
  return actions;
}

py::tuple after(const Mnk& rules, const py::tuple& state, int action) {
  const MnkBoard board = mnk_board_of(rules, state);
  if (action < 0 || action >= rules.num_actions() ||
      !rules.is_legal(board, rules.move_of(action))) {
    raise_error("IllegalMoveError", "action " + std::to_string(action) + " is not legal here");
  }
  const MnkBoard next = rules.after(board, rules.move_of(action));
  py::tuple result(rules.players() + 1);
  for (int seat = 0; seat < rules.players(); ++seat) result[seat] = next.marks[seat];
  result[rules.players()] = next.turn;
  return result;
}

py::bytes observe(const Mnk& rules, const py::tuple& state) {
  const auto [planes, rows, columns] = rules.observation_shape();
  std::string bytes(planes * rows * columns, 0);
  rules.observe(mnk_board_of(rules, state), bytes.data());
  return bytes;
}

std::uint64_t count_leaves(const Mnk& rules, const py::tuple& state, int depth, int threads) {
  const MnkBoard board = mnk_board_of(rules, state);
  return watched(py::none(),
                 [&](Control& control) { return perft(rules, board, depth, threads, control); });
}

void bind_mnk(py::module_& module) {
  py::class_<Mnk>(module, "Mnk")
      .def(py::init(&make_rules))
      .def_property_readonly("cells", &Mnk::cells)
      .def_property_readonly("observation_shape", &Mnk::observation_shape)
      .def("has_row", &Mnk::has_row)
      .def("destinations", [](const Mnk& rules, unsigned from,
                              Cells empty) { return rules.destinations(from % 64, empty); })
      .def("is_over",
           [](const Mnk& rules, const py::tuple& state) {
             return rules.is_over(mnk_board_of(rules, state));
           })
      .def("legal_actions", &legal_actions)
      .def("after", &after)
      .def("observe", &observe)
      .def("perft", &count_leaves);
}

const Submodule mnk_module("mnk", bind_mnk);

}  // namespace
}  // namespace gamechest::bindings
