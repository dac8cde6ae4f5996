#include "tablebase/format/disk_quota.hpp"

namespace gamechest {
namespace {

// A survey of ten thousand files takes as long as solving a large slice. So the folder is looked at
// again only after so many seconds, or when this process has used such a part of what was left.
constexpr double kSecondsBetweenSurveys = 8;
constexpr std::size_t kPartsBetweenSurveys = 8;

std::size_t table_bytes_in(const std::filesystem::path& cache) {
  namespace fs = std::filesystem;
  constexpr int kDepthOfFiles = 3;  // Below the game, the kind and the number of pieces.
  std::size_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(cache, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (entry.depth() < kDepthOfFiles) continue;
    entry.disable_recursion_pending();
    std::error_code gone;
    const std::size_t size =
        entry->path().native().ends_with(fs::path(".gct").native()) ? entry->file_size(gone) : 0;
    bytes += gone ? 0 : size;
  }
  return bytes;
}

}  // namespace

std::size_t DiskQuota::left() {
  const std::lock_guard lock(mutex_);
  return left_after_survey();
}

bool DiskQuota::take(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes > left_after_survey()) return false;
  taken_since_ += bytes;
  return true;
}

std::size_t DiskQuota::left_after_survey() {
  if (Clock::now() >= next_survey_ || taken_since_ > surveyed_left_ / kPartsBetweenSurveys) {
    surveyed_left_ = limit_ - std::min(limit_, table_bytes_in(cache_));
    taken_since_ = 0;
    next_survey_ = seconds_from_now(kSecondsBetweenSurveys);
  }
  return surveyed_left_ - taken_since_;
}

}  // namespace gamechest
