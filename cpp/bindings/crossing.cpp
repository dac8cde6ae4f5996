#include "engine/backends/hopping/crossing.hpp"

#include "bindings/draughts_position.hpp"

namespace gamechest::bindings {
namespace {

py::list crossing(py::handle start) {
  const Bitboard men = board_of(start).black();
  Control control;
  std::vector<BoardMove> moves;
  run_watched(control, py::none(), [&] { moves = shortest_crossing(men, control); });
  py::list objects;
  for (const BoardMove& move : moves) objects.append(move_object(start, move));
  return objects;
}

void bind_crossing(py::module_& module) { module.def("shortest_crossing", &crossing); }

const Submodule crossing_module("crossing", bind_crossing);

}  // namespace
}  // namespace gamechest::bindings
