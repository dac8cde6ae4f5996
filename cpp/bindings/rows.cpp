#include <pybind11/stl.h>

#include <vector>

#include "bindings/rows_position.hpp"
#include "solve/rows_perft.hpp"

namespace gamechest::bindings {

const Rows& rows_of(py::handle game) {
  return game.attr("rules").attr("native").cast<const Rows&>();
}

RowsBoard rows_board_of(const Rows& rules, const py::tuple& state) {
  RowsBoard board{};
  bool fits = int(state.size()) == rules.players() + 1;
  for (int seat = 0; fits && seat < rules.players(); ++seat) {
    const Cells marks = state[seat].cast<Cells>();
    fits = !(marks & (board.occupied() | ~rules.cells()));
    board.marks[seat] = marks;
  }
  board.turn = fits ? state[rules.players()].cast<int>() : -1;
  if (board.turn < 0 || board.turn >= rules.players()) {
    throw std::invalid_argument("the state does not fit this game of rows");
  }
  return board;
}

py::tuple rows_state(const Rows& rules, const RowsBoard& board) {
  py::tuple state(rules.players() + 1);
  for (int seat = 0; seat < rules.players(); ++seat) state[seat] = board.marks[seat];
  state[rules.players()] = board.turn;
  return state;
}

namespace {

constexpr int kDeepestPerft = 100;

Rows make_rules(int rows, int columns, int in_a_row, int players, int markers,
                const std::string& after_placing) {
  const AfterPlacing rule = after_placing == "lift"   ? AfterPlacing::kLift
                            : after_placing == "step" ? AfterPlacing::kStep
                                                      : AfterPlacing::kDraw;
  return {rows, columns, in_a_row, players, markers, rule};
}

std::vector<int> legal_actions(const Rows& rules, const py::tuple& state) {
  Rows::Moves moves;
  rules.generate(rows_board_of(rules, state), moves);
  std::vector<int> actions;
  for (const RowsMove move : moves) actions.push_back(rules.action_of(move));
  return actions;
}

py::tuple after(const Rows& rules, const py::tuple& state, int action) {
  const RowsBoard board = rows_board_of(rules, state);
  if (action < 0 || action >= rules.num_actions() ||
      !rules.is_legal(board, rules.move_of(action))) {
    raise_error("IllegalMoveError", "action " + std::to_string(action) + " is not legal here");
  }
  return rows_state(rules, rules.after(board, rules.move_of(action)));
}

py::bytes observe(const Rows& rules, const py::tuple& state) {
  const auto [planes, rows, columns] = rules.observation_shape();
  std::string bytes(planes * rows * columns, 0);
  rules.observe(rows_board_of(rules, state), bytes.data());
  return bytes;
}

std::uint64_t count_leaves(const Rows& rules, const py::tuple& state, int depth, int threads) {
  if (depth < 0 || depth > kDeepestPerft) {
    throw std::invalid_argument("depth must be from 0 to " + std::to_string(kDeepestPerft));
  }
  const RowsBoard board = rows_board_of(rules, state);
  Control control;
  std::uint64_t leaves = 0;
  run_watched(control, std::nullopt, py::none(),
              [&] { leaves = rows_perft(rules, board, depth, threads, control); });
  return leaves;
}

void bind_rows(py::module_& module) {
  py::class_<Rows>(module, "Rows")
      .def(py::init(&make_rules))
      .def_property_readonly("cells", &Rows::cells)
      .def_property_readonly("observation_shape", &Rows::observation_shape)
      .def("has_row", &Rows::has_row)
      .def("destinations", [](const Rows& rules, unsigned from,
                              Cells empty) { return rules.destinations(from % 64, empty); })
      .def("is_over",
           [](const Rows& rules, const py::tuple& state) {
             return rules.is_over(rows_board_of(rules, state));
           })
      .def("legal_actions", &legal_actions)
      .def("after", &after)
      .def("observe", &observe)
      .def("perft", &count_leaves);
}

const Submodule rows_module("rows", bind_rows);

}  // namespace
}  // namespace gamechest::bindings
