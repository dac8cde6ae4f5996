// The proof searches of checkers and the hopping games.
#include "bindings/search.hpp"

#include "bindings/draughts_position.hpp"
#include "engines/checkers/traits.hpp"
#include "engines/hopping/traits.hpp"

namespace gamechest::bindings {
namespace {

template <class Rules>
Rules expect_rules(py::handle position) {
  const DraughtsRules rules = rules_of(position);
  if (!std::holds_alternative<Rules>(rules)) throw py::type_error("a position of another game");
  return std::get<Rules>(rules);
}

template <class Traits>
py::dict search_board(search::ProofSearch<Traits>& searcher, const Traits& traits,
                      py::handle position, py::handle request) {
  return run_search(searcher, traits, board_of(position), request,
                    [&](BoardMove move) { return move_object(position, move); });
}

template <class V>
void bind_checkers(py::module_& module, const char* name) {
  using Traits = search::CheckersTraits<V>;
  bind_search<Traits>(module, name)
      .def("solve", [](search::ProofSearch<Traits>& searcher, py::handle position,
                       py::handle request, py::handle tables, int table_pieces) {
        expect_rules<Checkers<V>>(position);
        auto* source = tables.is_none() ? nullptr : tables.cast<ProberSource*>();
        return search_board(searcher, Traits({source, table_pieces}), position, request);
      });
}

template <class V>
void bind_hopping(py::module_& module, const char* name) {
  using Traits = search::HoppingTraits<V>;
  bind_search<Traits>(module, name)
      .def("solve",
           [](search::ProofSearch<Traits>& searcher, py::handle position, py::handle request) {
             return search_board(searcher, Traits(expect_rules<Hopping<V>>(position)), position,
                                 request);
           });
}

void bind_board_search(py::module_& module) {
  bind_checkers<AmericanVariant>(module, "CheckersSearch");
  bind_checkers<HelpYourselfVariant>(module, "HelpYourselfSearch");
  bind_checkers<CornerVariant>(module, "CornerSearch");
  bind_hopping<HoppityVariant>(module, "HoppitySearch");
  bind_hopping<PyramidsVariant>(module, "PyramidsSearch");
}

const Submodule search_module("search", bind_board_search);

}  // namespace
}  // namespace gamechest::bindings
