// Fits a network's weights to samples, by Adam.
//
// A board sets few of the inputs, so this is several times as fast as a library's dense layers.
#pragma once

#include <span>
#include <vector>

#include "nnue/network.hpp"
#include "support/control.hpp"
#include "support/isa.hpp"
#include "training/samples.hpp"

namespace gamechest {

// The layers of `PhaseWeights` as plain matrices, with a row for each input. Scores are in pieces.
struct alignas(64) FloatWeights {
  float input[kInputs + 1][kWidth];  // The last row is the bias.
  float first[kWidth / 2][kFirstUnits];
  float first_bias[kFirstUnits];
  float second[2 * kFirstUnits][kSecondUnits];
  float second_bias[kSecondUnits];
  float output[kSecondUnits];
  float linear[kInputs];
  float output_bias[16];  // All but the first are padding.
};

// What the samples' values are: expected results, or doublings of a proof's size.
enum class Target { kValue, kSize };

struct Loss {
  float loss, slope;
};

Loss loss_of(Target target, float score, float wanted);

struct FitOrder {
  Target target;
  std::int64_t steps;
  int batch;
  float rate;  // The highest. It warms up, and then falls to nearly 0.
  std::uint64_t seed;
};

// A phase's weights are the sum of `shared` and its `own`, so each learns from the others' samples.
// The result is the same on any number of threads.
void fit(FloatWeights& shared, std::span<FloatWeights> own,
         std::span<const std::span<const Sample>> samples_by_phase, const FitOrder& order,
         int threads, Control& control);

// The gradient is worked out for this many samples at once.
inline constexpr int kSamplesInTile = 32;

// Adam's running means of the gradient and of its square.
struct Moments {
  FloatWeights first, second;
};

struct AdamStep {
  std::int64_t number;  // From 1.
  float rate, weight_decay;
};

GAMECHEST_DECLARE_PER_ISA(
    // Gives the mean loss, and sets the gradient of `share` times that. The first two layers are
    // rounded as the file will round them, and the gradient passes straight through.
    double find_gradient(const FloatWeights& weights, std::span<const Sample* const> batch,
                         Target target, float share, FloatWeights& gradient);
    void add_weights(const FloatWeights& a, const FloatWeights& b, FloatWeights& sum);
    void take_step(FloatWeights& weights, Moments& moments, const FloatWeights& gradient,
                   const AdamStep& step);)

}  // namespace gamechest
