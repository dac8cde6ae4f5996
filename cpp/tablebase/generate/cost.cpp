#include "tablebase/generate/cost.hpp"

#include <cmath>
#include <cstdio>
#include <thread>

namespace gamechest {
namespace {

// An entry is a position or the padding beside one. These are rounded from six-piece checkers.
constexpr double kEntriesASecond = 70e6;
constexpr double kDtwBytesAnEntry = 0.14, kWdlBytesAnEntry = 0.008;

std::string number_text(double number, int decimals) {
  char digits[64];
  std::snprintf(digits, sizeof digits, "%.0f", number * std::pow(10, decimals));
  std::string text = digits;
  int at = int(text.size()) - decimals;
  if (decimals) text.insert(text.begin() + at, '.');
  while ((at -= 3) > 0) text.insert(text.begin() + at, '.');
  return text;
}

std::string size_text(double bytes) {
  return bytes >= 1e9 ? number_text(std::ceil(bytes / 1e8) / 10, 1) + " GB"
                      : number_text(std::ceil(bytes / 1e6), 0) + " MB";
}

std::string duration_text(double seconds) {
  if (seconds < 120) return number_text(std::max(seconds, 1.0), 0) + " s";
  return seconds < 7200 ? number_text(seconds / 60, 0) + " minutes"
                        : number_text(seconds / 3600, 1) + " hours";
}

// The folder need not exist yet.
std::size_t free_disk(std::filesystem::path folder) {
  for (std::error_code error;; folder = folder.parent_path()) {
    const auto space = std::filesystem::space(folder, error);
    if (!error) return space.available;
    if (folder == folder.parent_path()) return 0;
  }
}

}  // namespace

double seconds_to_build(std::size_t entries, int threads) {
  const int cores = int(std::max(std::thread::hardware_concurrency(), 1u));
  return entries / kEntriesASecond / std::min(threads, cores);
}

Cost cost_of(const BuildPlan& plan, Metric metric, int threads) {
  Cost cost{
      0, seconds_to_build(plan.entries, threads),
      std::size_t(plan.entries * (metric == Metric::kDtw ? kDtwBytesAnEntry : kWdlBytesAnEntry)),
      plan.least_memory};
  for (const auto& wave : plan.waves) cost.files += wave.size();
  return cost;
}

std::string describe(const Cost& cost) {
  return number_text(cost.files, 0) + " files: about " + duration_text(cost.seconds) + ", " +
         size_text(cost.disk) + " of disk and at least " + size_text(cost.memory) + " of memory";
}

void refuse_unless_it_fits(const Cost& cost, const Settings& settings,
                           const std::filesystem::path& folder, bool must_save) {
  const std::string needs = "these tables need " + size_text(cost.memory) + " of memory to build";
  if (cost.memory > settings.machine_memory) {
    throw TableError(needs + ", and this machine has " + size_text(settings.machine_memory));
  }
  if (cost.memory > settings.memory) {
    throw TableError(needs + ", and " + size_text(settings.memory) + " is allowed: raise memory=");
  }
  const std::size_t free = std::min(free_disk(folder), settings.most_disk);
  if (cost.disk > free && (must_save || cost.memory + cost.disk - free > settings.memory)) {
    throw TableError("these tables need about " + size_text(cost.disk) + " of disk, and " +
                     folder.string() + " has " + size_text(free) + " free");
  }
}

}  // namespace gamechest
