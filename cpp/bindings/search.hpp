// Gives Python a proof search for one game. `solvers/searching.py` drives it.
#pragma once

#include <pybind11/stl.h>

#include "bindings/module.hpp"
#include "search/proof_search.hpp"

namespace gamechest::bindings {

// Runs one search, watched for time and Ctrl-C, and returns the fields of `searching.Findings`.
// `move_object(move)` makes a Python move. `request` is a `searching.Request`.
template <class Traits, class MoveObject>
py::dict run_search(search::ProofSearch<Traits>& searcher, const Traits& traits,
                    const typename Traits::State& state, py::handle request,
                    MoveObject&& move_object) {
  const search::Request limits{
      request.attr("threads").cast<int>(),
      std::min(request.attr("nodes").cast<std::optional<std::int64_t>>().value_or(search::kNoLimit),
               search::kNoLimit)};
  Control control;
  search::Report<typename Traits::Move> report;
  run_watched(control, request.attr("seconds").cast<std::optional<double>>(),
              request.attr("progress"),
              [&] { report = searcher.solve(traits, state, limits, control); });
  const auto objects = [&](const auto& moves) {
    py::list list;
    for (const auto& move : moves) list.append(move_object(move));
    return list;
  };
  py::dict findings;
  findings["outcome"] = report.outcome ? py::cast(int(*report.outcome)) : py::none();
  findings["distance"] = report.distance;
  findings["score"] = report.score;
  findings["best_moves"] = objects(report.best_moves);
  findings["line"] = objects(report.line);
  findings["depth"] = report.depth;
  findings["nodes"] = report.nodes;
  return findings;
}

// Adds a class that is made from a number of bytes, and has `memory_used()` and `forget()`. The
// caller adds a `solve` method that calls `run_search`.
template <class Traits>
auto bind_search(py::module_& module, const char* name) {
  using Searcher = search::ProofSearch<Traits>;
  return py::class_<Searcher>(module, name)
      .def(py::init<std::size_t>(), py::arg("memory"))
      .def("memory_used", &Searcher::memory_used)
      .def("forget", &Searcher::forget);
}

}  // namespace gamechest::bindings
