#include "markov/sampler.hpp"

#include <pybind11/numpy.h>

#include "bindings/module.hpp"
#include "markov/value_iteration.hpp"

namespace gamechest::bindings {
namespace {

template <class T>
using ConvertedArray = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> view(const ConvertedArray<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

MarkovSampler make(const ConvertedArray<std::int64_t>& starts,
                   const ConvertedArray<std::uint32_t>& steps,
                   const ConvertedArray<double>& chances) {
  const WithoutGil released;
  return MarkovSampler(view(starts), view(steps), view(chances));
}

py::tuple play_races(const MarkovSampler& sampler, const ConvertedArray<std::uint32_t>& from,
                     bool last_loses, std::int32_t most_plies, py::ssize_t games,
                     std::uint64_t seed) {
  ConvertedArray<std::uint32_t> ends({games, from.size()});
  ConvertedArray<std::int32_t> plies(games);
  const std::span last_nodes(ends.mutable_data(), static_cast<std::size_t>(ends.size()));
  const std::span lengths(plies.mutable_data(), static_cast<std::size_t>(games));
  const MarkovSampler::Race race{view(from), last_loses, most_plies};
  Control control;
  run_watched(control, py::none(), [&] { sampler.play(race, seed, last_nodes, lengths, control); });
  return py::make_tuple(ends, plies);
}

template <class T>
using OutputArray = py::array_t<T, py::array::c_style>;

template <class T>
std::span<T> output(OutputArray<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

void iterate_values(int players, const ConvertedArray<std::int16_t>& turns,
                    const ConvertedArray<std::int64_t>& starts,
                    const ConvertedArray<markov::Node>& targets,
                    const ConvertedArray<double>& chances, OutputArray<double> rows,
                    OutputArray<double> errors, OutputArray<std::int32_t> choices,
                    OutputArray<bool> solved, const py::object& progress) {
  const markov::Graph graph{players, view(turns), view(starts), view(targets), view(chances)};
  const markov::Values values{output(rows), static_cast<int>(rows.shape(1)), output(errors),
                              output(choices), output(solved)};
  watched(progress, [&](Control& control) {
    control.begin("Solving");
    markov::iterate_values(graph, values, control);
  });
}

void bind_markov(py::module_& module) {
  module.def("iterate_values", &iterate_values);
  py::class_<MarkovSampler>(module, "MarkovSampler").def(py::init(&make)).def("play", &play_races);
}

const Submodule markov_module("markov", bind_markov);

}  // namespace
}  // namespace gamechest::bindings
