#include "training/fitting.hpp"

#include <algorithm>

#include "support/parallel.hpp"
#include "support/random.hpp"

namespace gamechest {
namespace {

// Values hardly change with a score past a piece or so, so a little of the loss is on the score.
constexpr float kScoreLoss = 0.004f;
constexpr float kOwnWeightDecay = 0.05f;
constexpr float kSharedWeightDecay = 0.005f;

// A function that is costly to work out, as straight lines between evenly spaced points.
class Curve {
 public:
  Curve(float reach, auto&& function) : reach_(reach) {
    for (int at = 0; at <= kLines; ++at) points_[at] = function((2.0 * at / kLines - 1) * reach);
  }

  // The value and the slope. Past `reach` either way, they stay as they are there.
  std::pair<float, float> at(float x) const {
    const float density = kLines / (2 * reach_),
                inside = x > -reach_ ? std::min(x, reach_) : -reach_;
    const float place = (inside + reach_) * density;
    const int line = std::min(int(place), kLines - 1);
    const float rise = points_[line + 1] - points_[line];
    return {points_[line] + rise * (place - line), rise * density};
  }

 private:
  static constexpr int kLines = 4096;
  float reach_, points_[kLines + 1];
};

double value_of_pieces(double pieces) { return value_of_score(100 * pieces); }

double pieces_of_value(double value) {
  double low = -7, high = 7;
  while (high - low > 1e-4)
    (value_of_pieces((low + high) / 2) < value ? low : high) = (low + high) / 2;
  return (low + high) / 2;
}

Loss huber_loss(float error, float delta) {
  const float slope = std::clamp(error, -delta, delta);
  return {slope * (error - slope / 2), slope};
}

}  // namespace

Loss loss_of(Target target, float score, float wanted) {
  if (target == Target::kSize) return huber_loss(score - wanted, 4);
  static const Curve values(16, value_of_pieces), scores(1, pieces_of_value);
  const auto [value, slope] = values.at(score);
  const Loss on_score = huber_loss(score - scores.at(wanted).first, 0.5f);
  return {(value - wanted) * (value - wanted) + kScoreLoss * on_score.loss,
          2 * (value - wanted) * slope + kScoreLoss * on_score.slope};
}

void fit(FloatWeights& shared, std::span<FloatWeights> own,
         std::span<const std::span<const Sample>> samples_by_phase, const FitOrder& order,
         int threads, Control& control) {
  struct Phase {
    FloatWeights gradient;
    Moments moments;
    std::vector<const Sample*> batch;
    float share;
    SplitMix64 random{0};
  };
  std::vector<Phase> phases(own.size());
  std::vector<FloatWeights> merged(std::min<std::size_t>(threads, own.size()));
  const auto shared_moments = std::make_unique<Moments>();
  const auto add = GAMECHEST_DISPATCH(add_weights);
  const auto step = GAMECHEST_DISPATCH(take_step);

  double all = 0;
  for (const auto samples : samples_by_phase) all += samples.size();
  SplitMix64 seeds(order.seed);
  for (std::size_t at = 0; at < phases.size(); ++at) {
    Phase& phase = phases[at];
    phase.share = samples_by_phase[at].size() / std::max(all, 1.0);
    phase.batch.resize(std::ceil(phase.share * order.batch / kSamplesInTile) * kSamplesInTile);
    phase.random = SplitMix64(seeds.next());
  }

  control.begin("fitting the network");
  control.total = order.steps;
  for (std::int64_t number = 1; number <= order.steps; ++number) {
    control.throw_if_stopped();
    const float done = float(number) / order.steps;
    const float rate = order.rate * std::min(20 * done, 1.02f - done);
    parallel_for(phases.size(), threads, [&](std::size_t at, int thread) {
      Phase& phase = phases[at];
      const auto samples = samples_by_phase[at];
      for (auto& drawn : phase.batch) drawn = &samples[phase.random.next() % samples.size()];
      add(shared, own[at], merged[thread]);
      GAMECHEST_DISPATCH(find_gradient)
      (merged[thread], phase.batch, order.target, phase.share, phase.gradient);
      step(own[at], phase.moments, phase.gradient, {number, rate, kOwnWeightDecay});
    });
    FloatWeights& gradient = phases[0].gradient;
    for (const Phase& phase : std::span(phases).subspan(1)) add(gradient, phase.gradient, gradient);
    step(shared, *shared_moments, gradient, {number, rate, kSharedWeightDecay});
    control.advance(1);
  }
}

}  // namespace gamechest
