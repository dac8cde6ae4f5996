// The proof search of the m,n,k games, and the choice of a move among three or four players.
#include "bindings/mnk_position.hpp"
#include "bindings/search.hpp"
#include "engines/mnk/draws.hpp"
#include "mnk/tactics.hpp"

namespace gamechest::bindings {
namespace {

using search::MnkTraits;

MnkDuel::State duel_state(const Mnk& rules, const py::tuple& state) {
  if (rules.players() != 2) throw std::invalid_argument("the proof search is for two players");
  return MnkDuel::state_of(mnk_board_of(rules, state));
}

py::dict solve(search::ProofSearch<MnkTraits>& searcher, const Mnk& rules, const py::tuple& state,
               py::handle request) {
  return run_search(searcher, MnkTraits(rules), duel_state(rules, state), request,
                    [&](MnkMove move) { return rules.action_of(move); });
}

// `nodes` is so few that the search needs no watching. Returns the actions and the nodes spent.
py::tuple drawing_actions(search::ProofSearch<MnkTraits>& searcher, const Mnk& rules,
                          const py::tuple& state, std::int64_t nodes) {
  std::int64_t left = nodes;
  py::list actions;
  for (const MnkMove move :
       drawing_moves(searcher, MnkTraits(rules), duel_state(rules, state), left)) {
    actions.append(rules.action_of(move));
  }
  return py::make_tuple(actions, nodes - left);
}

py::list rated_actions(const Mnk& rules, const py::tuple& state) {
  py::list ratings;
  for (const RatedMove& rating : rated_moves(rules, mnk_board_of(rules, state))) {
    ratings.append(py::make_tuple(rules.action_of(rating.move), rating.wins, rating.evaluation));
  }
  return ratings;
}

void bind_mnk_search(py::module_& module) {
  bind_search<MnkTraits>(module, "MnkSearch")
      .def("solve", &solve)
      .def("drawing_actions", &drawing_actions);
  module.def("rated_actions", &rated_actions);
}

const Submodule mnk_search_module("mnk_search", bind_mnk_search);

}  // namespace
}  // namespace gamechest::bindings
