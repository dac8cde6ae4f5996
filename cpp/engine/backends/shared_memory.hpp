// One limit on memory, for the tables and the searches of all the engines that are given it.
#pragma once

#include <mutex>

#include "support/memory_budget.hpp"
#include "tablebase/cache/score_cache.hpp"

namespace gamechest {

// The tables' cache gets whatever the searches have not taken. The searches may push it down to
// half, and get more only while it isn't using that.
class SharedMemory final : public MemoryBudget {
 public:
  explicit SharedMemory(std::size_t bytes) : tables(std::make_shared<ScoreCache>(bytes)) {}

  const std::shared_ptr<ScoreCache> tables;

  bool take(std::size_t bytes) override {
    const std::lock_guard lock(mutex_);
    // A large taker leaves something for the searches that start after it.
    const std::size_t wanted = taken_ + bytes + bytes / 8, limit = tables->memory();
    if (wanted > limit / 8 * 7 || (wanted > limit / 2 && !tables->has_room_for(bytes)))
      return false;
    taken_ += bytes;
    tables->reserve(std::ptrdiff_t(bytes));
    return true;
  }

  void give_back(std::size_t bytes) override {
    const std::lock_guard lock(mutex_);
    taken_ -= bytes;
    tables->reserve(-std::ptrdiff_t(bytes));
  }

 private:
  std::mutex mutex_;
  std::size_t taken_ = 0;
};

}  // namespace gamechest
