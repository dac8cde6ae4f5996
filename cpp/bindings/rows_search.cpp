// The proof search of the games of rows, and the choice of a move among three or four players.
#include "bindings/rows_position.hpp"
#include "bindings/search.hpp"
#include "solve/rows_draws.hpp"
#include "solve/rows_tactics.hpp"

namespace gamechest::bindings {
namespace {

using search::RowsTraits;

RowsDuel::State duel_state(const Rows& rules, const py::tuple& state) {
  if (rules.players() != 2) throw std::invalid_argument("the proof search is for two players");
  return RowsDuel::state_of(rows_board_of(rules, state));
}

py::dict solve(search::ProofSearch<RowsTraits>& searcher, const Rows& rules, const py::tuple& state,
               py::handle request) {
  return run_search(searcher, RowsTraits(rules), duel_state(rules, state), request,
                    [&](RowsMove move) { return rules.action_of(move); });
}

// `nodes` is so few that the search needs no watching. Returns the actions and the nodes spent.
py::tuple drawing_actions(search::ProofSearch<RowsTraits>& searcher, const Rows& rules,
                          const py::tuple& state, std::int64_t nodes) {
  std::int64_t left = nodes;
  py::list actions;
  for (const RowsMove move :
       drawing_moves(searcher, RowsTraits(rules), duel_state(rules, state), left)) {
    actions.append(rules.action_of(move));
  }
  return py::make_tuple(actions, nodes - left);
}

py::list rated_actions(const Rows& rules, const py::tuple& state) {
  py::list ratings;
  for (const RatedMove& rating : rated_moves(rules, rows_board_of(rules, state))) {
    ratings.append(py::make_tuple(rules.action_of(rating.move), rating.wins, rating.evaluation));
  }
  return ratings;
}

void bind_rows_search(py::module_& module) {
  bind_search<RowsTraits>(module, "RowsSearch")
      .def("solve", &solve)
      .def("drawing_actions", &drawing_actions);
  module.def("rated_actions", &rated_actions);
}

const Submodule rows_search_module("rows_search", bind_rows_search);

}  // namespace
}  // namespace gamechest::bindings
