// What the trainer needs of the core: self-play, fitting, and the shape of the network.
#include <pybind11/numpy.h>

#include <cstring>

#include "bindings/engine.hpp"
#include "engine/backends/checkers/proof_sizes.hpp"
#include "nnue/network.hpp"
#include "training/fitting.hpp"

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

std::span<const Sample> samples_in(const py::array& array) {
  if (array.itemsize() != sizeof(Sample) || !(array.flags() & py::array::c_style) ||
      reinterpret_cast<std::uintptr_t>(array.data()) % alignof(Sample)) {
    throw py::value_error("the samples must be an aligned, contiguous array of records");
  }
  return {static_cast<const Sample*>(array.data()), std::size_t(array.size())};
}

std::vector<FloatWeights> float_weights_in(std::string_view bytes, std::size_t sets) {
  if (bytes.size() != sets * sizeof(FloatWeights)) {
    throw py::value_error("the weights are of another shape than the network's");
  }
  std::vector<FloatWeights> weights(sets);
  std::memcpy(weights.data(), bytes.data(), bytes.size());
  return weights;
}

py::bytes bytes_of(const std::vector<FloatWeights>& weights) {
  return {reinterpret_cast<const char*>(weights.data()), weights.size() * sizeof(FloatWeights)};
}

// The weights are the shared ones, and then each phase's own.
py::bytes fitted(std::string_view given, const py::tuple& arrays, Target target, std::int64_t steps,
                 int batch, float rate, std::uint64_t seed, int threads, py::handle progress) {
  if (arrays.empty() || batch < 1 || threads < 1) {
    throw py::value_error("the phases, batch and threads must be positive");
  }
  std::vector<std::span<const Sample>> samples;
  for (const py::handle array : arrays) {
    if (!py::isinstance<py::array>(array)) throw py::type_error("the samples must be arrays");
    samples.push_back(samples_in(array.cast<py::array>()));
  }
  return bytes_of(watched(progress, [&](Control& control) {
    std::vector<FloatWeights> weights = float_weights_in(given, samples.size() + 1);
    fit(weights[0], std::span(weights).subspan(1), samples, {target, steps, batch, rate, seed},
        threads, control);
    return weights;
  }));
}

// The mean loss of one phase's weights, and its gradient.
py::tuple loss_and_gradient(std::string_view weights, const py::array& samples, Target target) {
  std::vector<const Sample*> batch;
  for (const Sample& sample : samples_in(samples)) batch.push_back(&sample);
  std::vector<FloatWeights> gradient(1);
  const double loss = GAMECHEST_DISPATCH(find_gradient)(float_weights_in(weights, 1)[0], batch,
                                                        target, 1, gradient[0]);
  return py::make_tuple(loss, bytes_of(gradient));
}

void bind_training(py::module_& module) {
  py::enum_<Target>(module, "Target").value("VALUE", Target::kValue).value("SIZE", Target::kSize);
  module.def("fitted", &fitted);
  module.def("loss_and_gradient", &loss_and_gradient);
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
