// What the trainer needs of the core: self-play, and the shape of the network.
#include "bindings/engine.hpp"
#include "engine/backends/checkers/proof_sizes.hpp"
#include "nnue/network.hpp"

namespace gamechest::bindings {
namespace {

py::bytes bytes_of(const std::vector<Sample>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)};
}

std::vector<Position> positions_of(const BoundEngine& engine, const py::list& objects) {
  std::vector<Position> positions;
  for (const py::handle object : objects) positions.push_back(engine.position_of(object));
  return positions;
}

py::bytes self_play(BoundEngine& engine, const std::string& networks, std::int64_t samples,
                    int nodes, double lambda, std::uint64_t seed, py::handle progress) {
  if (samples < 0 || nodes < 1) throw py::value_error("the samples and nodes must be positive");
  return bytes_of(watched(progress, [&](Control& control) {
    return engine.learner().self_play({samples, nodes, lambda, seed, networks}, control);
  }));
}

// The phase and the score of each position.
py::list evaluate(BoundEngine& engine, const py::list& objects) {
  py::list pairs;
  for (const auto [phase, score] : engine.learner().evaluate(positions_of(engine, objects)))
    pairs.append(py::make_tuple(phase, score));
  return pairs;
}

py::bytes proof_lessons(BoundEngine& engine, const py::list& objects, std::int64_t nodes,
                        const std::string& networks, py::handle progress) {
  const std::vector<Position> positions = positions_of(engine, objects);
  return bytes_of(watched(progress, [&](Control& control) {
    return engine.learner().proof_lessons(positions, nodes, networks, control);
  }));
}

void bind_training(py::module_& module) {
  module.def("proof_lessons", &proof_lessons);
  module.attr("PROOF_PHASES") = ProofSizes::kPhases;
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
