// How long work is stopped and watched from another thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace gamechest {

struct Stopped : std::exception {
  const char* what() const noexcept override { return "stopped"; }
};

struct Control {
  std::atomic<bool> stop{false};
  std::atomic<std::uint64_t> done{0};
  std::atomic<std::uint64_t> total{0};

  bool should_stop() const { return stop.load(std::memory_order_relaxed); }
  void throw_if_stopped() const {
    if (should_stop()) throw Stopped();
  }
  void advance(std::uint64_t amount) { done.fetch_add(amount, std::memory_order_relaxed); }
};

}  // namespace gamechest
