// Training data for a game's network, from games that the search plays against itself.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

namespace gamechest {

struct SelfPlayOrder {
  std::int64_t samples;  // About how many to make.
  int nodes;             // For each move. The iteration that passes this many is finished.
  double lambda;         // How far a label follows the rest of the game rather than the search.
  std::uint64_t seed;
  std::string networks = {};  // The folder of the weights to play with.
};

struct Evaluation {
  int phase, score;
};

struct Sample {
  std::uint64_t men, kings;  // The network's inputs, a bit each.
  float value;               // For the side to move, from -1 to 1.
  std::int32_t phase;
};

// A value is the expected result, discounted for each ply until the game ends. So a quicker win is
// worth more, and scores go on rising with the lead where the chance of winning no longer can.
inline constexpr double kDiscount = 0.998;

// The value that a score stands for is the sum of `weight * tanh(score / scale)` over these. The
// first follows the chance of winning, and the second the speed of a win that is certain.
inline constexpr struct {
  double weight, scale;
} kValueCurve[] = {{0.88, 70}, {0.12, 600}};

inline double value_of_score(double score) {
  double value = 0;
  for (const auto [weight, scale] : kValueCurve) value += weight * std::tanh(score / scale);
  return value;
}

}  // namespace gamechest
