// Buffers that are kept for reuse, because the first touch of fresh memory costs more than a pass
// of vector code over it.
#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

#include "support/buffer.hpp"

namespace gamechest {

// Safe to share between threads.
class BufferPool {
 public:
  // It keeps nothing until it is given room.
  void set_room(std::size_t most_bytes) {
    const std::lock_guard lock(mutex_);
    most_bytes_ = most_bytes;
    trim();
  }

  // Uninitialised, and up to a quarter larger than was asked for.
  Buffer take(std::size_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      const auto waste = [&](const Buffer& buffer) { return buffer.bytes() - bytes; };
      const auto best = std::ranges::min_element(spare_, {}, waste);
      if (best != spare_.end() && waste(*best) <= bytes / 4) {
        Buffer found = std::move(*best);
        spare_.erase(best);
        bytes_ -= found.bytes();
        return found;
      }
    }
    return Buffer(bytes);
  }

  void give(Buffer buffer) {
    const std::lock_guard lock(mutex_);
    if (buffer.bytes() < kLeastKept || buffer.bytes() > most_bytes_ / 4) return;
    bytes_ += spare_.emplace_back(std::move(buffer)).bytes();
    trim();
  }

 private:
  static constexpr std::size_t kLeastKept = 1 << 16;

  void trim() {
    for (; bytes_ > most_bytes_; spare_.pop_front()) bytes_ -= spare_.front().bytes();
  }

  std::mutex mutex_;
  std::deque<Buffer> spare_;
  std::size_t bytes_ = 0, most_bytes_ = 0;
};

}  // namespace gamechest
