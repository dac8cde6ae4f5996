// Decides, after each iteration, whether a move is worth more of its time.
#pragma once

#include "support/limits.hpp"

namespace gamechest::search {

class TimeManager {
 public:
  explicit TimeManager(const Limits& limits)
      : began_(Clock::now()),
        seconds_(limits.nodes ? kNoLimit : limits.seconds_left().value_or(kNoLimit)) {}

  // A best move that keeps changing, or a score that falls, earns the rest of the time.
  bool is_enough(int best_move, int score) {
    unrest_ = unrest_ * kUnrestKept + (best_move != best_move_);
    const double fall = std::clamp(score_ - score, 0, kAlarmingFall) / double(kAlarmingFall);
    best_move_ = best_move;
    score_ = score;
    const double share = kShareWhenSettled * (1 + unrest_ + fall);
    return seconds_between(began_, Clock::now()) >= seconds_ * share;
  }

 private:
  static constexpr double kNoLimit = 1e18;
  static constexpr double kShareWhenSettled = 0.25;
  static constexpr double kUnrestKept = 0.7;
  static constexpr int kAlarmingFall = 6;

  const Clock::time_point began_;
  const double seconds_;  // A node limit must give one answer, so it turns the clock off.
  double unrest_ = 0;
  int best_move_ = -1;
  int score_ = 0;
};

}  // namespace gamechest::search
