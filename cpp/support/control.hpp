// How long work is stopped, and watched from another thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "support/limits.hpp"

namespace gamechest {

struct Stopped : std::exception {
  const char* what() const noexcept override { return "stopped"; }
};

class Control {
 public:
  struct Progress {
    std::string task;
    double done, total;
  };

  // While it lives, the work stops at the limits' deadline too.
  class Deadline {
   public:
    Deadline(Control& control, const Limits& limits)
        : control_(control), outer_(control.deadline_) {
      control.deadline_ = std::min(outer_, limits.deadline.value_or(kNever));
    }
    Deadline(const Deadline&) = delete;
    ~Deadline() { control_.deadline_ = outer_; }

   private:
    Control& control_;
    const Clock::time_point outer_;
  };

  std::atomic<bool> stop{false};
  std::atomic<std::uint64_t> done{0};
  std::atomic<std::uint64_t> total{0};

  bool should_stop() const {
    const Clock::time_point deadline = deadline_.load(std::memory_order_relaxed);
    return stop.load(std::memory_order_relaxed) || (deadline != kNever && Clock::now() >= deadline);
  }
  void throw_if_stopped() const {
    if (should_stop()) throw Stopped();
  }
  void advance(std::uint64_t amount) { done.fetch_add(amount, std::memory_order_relaxed); }

  // Names what is being done. Its progress is the share of `limits` used, or else `done / total`.
  void begin(std::string task, const Limits& limits = {}) {
    const std::lock_guard lock(mutex_);
    task_ = std::move(task);
    began_ = Clock::now();
    seconds_ = limits.seconds_left();
    done = 0;
    total = limits.nodes.value_or(0);
  }

  Progress progress() const {
    const std::lock_guard lock(mutex_);
    if (!seconds_) return {task_, double(done), double(total)};
    return {task_, std::min(seconds_between(began_, Clock::now()), *seconds_), *seconds_};
  }

  // Leaves a message for whoever is watching.
  void announce(std::string message) {
    const std::lock_guard lock(mutex_);
    announcements_.push_back(std::move(message));
  }
  std::vector<std::string> take_announcements() {
    const std::lock_guard lock(mutex_);
    return std::exchange(announcements_, {});
  }

 private:
  static constexpr Clock::time_point kNever = Clock::time_point::max();

  std::atomic<Clock::time_point> deadline_{kNever};
  mutable std::mutex mutex_;
  std::string task_;
  Clock::time_point began_;
  std::optional<double> seconds_;
  std::vector<std::string> announcements_;
};

}  // namespace gamechest
