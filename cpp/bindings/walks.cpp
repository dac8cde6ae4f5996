#include "solve/walks.hpp"

#include <pybind11/numpy.h>

#include "bindings/module.hpp"

namespace gamechest::bindings {
namespace {

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

Walks make(const Array<std::int64_t>& starts, const Array<std::uint32_t>& steps,
           const Array<double>& chances) {
  const py::gil_scoped_release release;
  return Walks(view(starts), view(steps), view(chances));
}

py::tuple play(const Walks& walks, const Array<std::uint32_t>& from, bool last_loses,
               std::int32_t most_plies, py::ssize_t games, std::uint64_t seed) {
  Array<std::uint32_t> ends({games, from.size()});
  Array<std::int32_t> plies(games);
  const std::span last_nodes(ends.mutable_data(), static_cast<std::size_t>(ends.size()));
  const std::span lengths(plies.mutable_data(), static_cast<std::size_t>(games));
  const Walks::Race race{view(from), last_loses, most_plies};
  Control control;
  run_watched(control, std::nullopt, py::none(),
              [&] { walks.play(race, seed, last_nodes, lengths, control); });
  return py::make_tuple(ends, plies);
}

void bind(py::module_& module) {
  py::class_<Walks>(module, "Walks").def(py::init(&make)).def("play", &play);
}

const Submodule walks("walks", bind);

}  // namespace
}  // namespace gamechest::bindings
