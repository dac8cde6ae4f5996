// How much more may be written to a cache folder that other processes may be filling too.
#pragma once

#include <filesystem>
#include <mutex>

#include "support/limits.hpp"

namespace gamechest {

// It counts the table files of every game. Safe to share between threads.
class DiskQuota {
 public:
  DiskQuota(std::filesystem::path cache, std::size_t limit)
      : cache_(std::move(cache)), limit_(limit) {}

  std::size_t left();

  // Whether a file of this size may be written, which it then counts.
  bool take(std::size_t bytes);

 private:
  std::size_t left_after_survey();

  const std::filesystem::path cache_;
  const std::size_t limit_;

  std::mutex mutex_;
  Clock::time_point next_survey_ = Clock::time_point::min();
  std::size_t surveyed_left_ = 0, taken_since_ = 0;
};

}  // namespace gamechest
