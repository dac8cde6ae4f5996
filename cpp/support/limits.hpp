// What one call may spend.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace gamechest {

using Clock = std::chrono::steady_clock;

inline double seconds_between(Clock::time_point start, Clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

inline Clock::time_point seconds_from_now(double seconds) {
  const std::chrono::duration<double> span(std::min(seconds, 1e9));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

struct Limits {
  std::optional<Clock::time_point> deadline = {};
  std::optional<std::int64_t> nodes = {};
  std::optional<int> depth = {};
  bool prove = false;  // Whether to go on until the answer is proven. The limits above still hold.

  bool is_unlimited() const { return !deadline && !nodes && !depth; }

  std::optional<double> seconds_left() const {
    if (!deadline) return std::nullopt;
    return std::max(0.0, seconds_between(Clock::now(), *deadline));
  }

  // The same limits, with a share of the time that is left and no more than `most_seconds`.
  Limits with_time_share(double share, double most_seconds = 1e9) const {
    Limits part = *this;
    if (deadline) part.deadline = seconds_from_now(std::min(*seconds_left() * share, most_seconds));
    return part;
  }

  // The same limits, or this much time if there are none and no proof is demanded.
  Limits or_seconds(double seconds) const {
    return is_unlimited() && !prove ? Limits{.deadline = seconds_from_now(seconds)} : *this;
  }
};

}  // namespace gamechest
