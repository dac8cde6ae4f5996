// The answers that come from listing every position: Fox and Geese, and lone crossings.
#include <pybind11/numpy.h>

#include "bindings/draughts_position.hpp"
#include "draughts/validity.hpp"
#include "engines/fox/table.hpp"
#include "engines/hopping/crossing.hpp"

namespace gamechest::bindings {
namespace {

using PackedArray = py::array_t<std::uint32_t, py::array::c_style>;

py::tuple fox_value(const FoxTable& table, py::handle position) {
  if (!std::holds_alternative<FoxAndGeese>(rules_of(position))) {
    throw py::type_error("expected a position of fox-and-geese");
  }
  const TableValue value = table.value(board_of(position));
  return py::make_tuple(int(value.outcome), value.plies);
}

py::tuple fox_values(const FoxTable& table, const PackedArray& rows) {
  if (rows.ndim() != 2 || rows.shape(1) != 4) {
    throw std::invalid_argument("packed positions have the shape (n, 4)");
  }
  const py::ssize_t size = rows.shape(0);
  py::array_t<std::int8_t> outcomes(size);
  py::array_t<std::int16_t> distances(size);
  const std::uint32_t* row = rows.data();
  std::int8_t* outcome = outcomes.mutable_data();
  std::int16_t* distance = distances.mutable_data();
  Control control;
  run_watched(control, std::nullopt, py::none(), [&] {
    for (py::ssize_t index = 0; index < size; ++index, row += 4) {
      control.throw_if_stopped();
      const std::optional<Board> board = unpacked(FoxAndGeese{}, row);
      const TableValue value =
          table.value(board ? *board : unpacked_or_throw(FoxAndGeese{}, row, index));
      outcome[index] = std::int8_t(value.outcome);
      distance[index] = value.plies;
    }
  });
  return py::make_tuple(outcomes, distances);
}

py::list crossing(py::handle start) {
  const Bitboard men = board_of(start).black();
  Control control;
  std::vector<BoardMove> moves;
  run_watched(control, std::nullopt, py::none(), [&] { moves = shortest_crossing(men, control); });
  py::list objects;
  for (const BoardMove& move : moves) objects.append(move_object(start, move));
  return objects;
}

void bind_exhaustive(py::module_& module) {
  py::class_<FoxTable>(module, "FoxTable")
      .def(py::init())
      .def("value", &fox_value)
      .def("values", &fox_values);
  module.def("shortest_crossing", &crossing);
}

const Submodule exhaustive_module("exhaustive", bind_exhaustive);

}  // namespace
}  // namespace gamechest::bindings
