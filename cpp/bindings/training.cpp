// What the trainer needs of the core: self-play, and the shape of the network.
#include "bindings/engine.hpp"
#include "engine/backends/checkers/proof_sizes.hpp"
#include "nnue/network.hpp"

namespace gamechest::bindings {
namespace {

// The bytes of an array of `Sample`.
py::bytes self_play(BoundEngine& engine, const std::string& networks, std::int64_t samples,
                    int nodes, double lambda, std::uint64_t seed, py::handle progress) {
  if (samples < 0 || nodes < 1) throw py::value_error("the samples and nodes must be positive");
  const std::vector<Sample> made = watched(progress, [&](Control& control) {
    return engine.learner().self_play({samples, nodes, lambda, seed, networks}, control);
  });
  return {reinterpret_cast<const char*>(made.data()), made.size() * sizeof(Sample)};
}

// The phase and the score of each position.
py::list evaluate(BoundEngine& engine, const py::list& objects) {
  std::vector<Position> positions;
  for (const py::handle object : objects) positions.push_back(engine.position_of(object));
  py::list pairs;
  for (const auto [phase, score] : engine.learner().evaluate(positions))
    pairs.append(py::make_tuple(phase, score));
  return pairs;
}

py::bytes learn_proof_sizes(BoundEngine& engine, const py::list& objects, std::int64_t nodes,
                            py::handle progress) {
  std::vector<Position> positions;
  for (const py::handle object : objects) positions.push_back(engine.position_of(object));
  const std::vector<std::int16_t> weights = watched(progress, [&](Control& control) {
    return engine.learner().learn_proof_sizes(positions, nodes, control);
  });
  return {reinterpret_cast<const char*>(weights.data()), 2 * weights.size()};
}

void bind_training(py::module_& module) {
  module.def("learn_proof_sizes", &learn_proof_sizes);
  module.attr("PROOF_SIZES_SHAPE") = py::make_tuple(ProofSizes::kPieces, ProofSizes::kTurns);
  module.def("self_play", &self_play);
  module.def("network_of", [](BoundEngine& engine) {
    const auto [id, phases] = engine.learner().network();
    return py::make_tuple(id, phases);
  });
  module.def("evaluate", &evaluate);
  module.attr("VERSION") = kNetworkVersion;
  module.attr("SHAPE") = py::make_tuple(kInputs, kWidth, kFirstUnits, kSecondUnits);
  py::list curve;
  for (const auto [weight, scale] : kValueCurve) curve.append(py::make_tuple(weight, scale));
  module.attr("VALUE_CURVE") = curve;
}

const Submodule training_module("training", bind_training);

}  // namespace
}  // namespace gamechest::bindings
