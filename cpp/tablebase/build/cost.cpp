#include "tablebase/build/cost.hpp"

#include <cmath>
#include <cstdio>
#include <thread>

namespace gamechest {
namespace {

// An entry is a position or the padding beside one. These are rounded from six-piece checkers.
constexpr double kDtwSecondsAnEntry = 14e-9, kDtwBytesAnEntry = 0.14;

// These are fitted to checkers, by the difference between the sides. The more lopsided the
// material, the fewer positions are anything but a win for the larger side.
struct WdlRates {
  double seconds[7], bytes[7];  // For an entry.
  double ample_memory;  // With less, tables are decoded so often that time grows about in step.
};
constexpr WdlRates kToSevenPieces{{3e-9, 1.5e-9, 1.2e-9, 0.9e-9, 1.8e-9, 1.8e-9},
                                  {1.3e-2, 5.2e-3, 4.5e-4, 2e-4, 1.6e-4, 1.4e-4},
                                  2e9};
constexpr WdlRates kEightPieces{
    {3.1e-9, 0, 5e-9, 0, 2.9e-9, 0, 6e-9}, {1e-2, 0, 5.5e-4, 0, 1.8e-4, 0, 1.4e-4}, 4e9};
constexpr double kWdlSecondsAPlacedPiece = 1.5e-7;
constexpr double kMostSlowdown = 8;

// Where the side with no move wins, material decides much less. These are from six pieces.
constexpr double kGiveawaySeconds = 1.45, kGiveawayBytes = 4.2;

std::string number_text(double number, int decimals) {
  char digits[64];
  std::snprintf(digits, sizeof digits, "%.0f", number * std::pow(10, decimals));
  std::string text = digits;
  int at = int(text.size()) - decimals;
  if (decimals) text.insert(text.begin() + at, '.');
  while ((at -= 3) > 0) text.insert(text.begin() + at, ',');
  return text;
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

std::string size_text(double bytes) {
  return bytes >= 1e9 ? number_text(std::ceil(bytes / 1e8) / 10, 1) + " GB"
                      : number_text(std::ceil(bytes / 1e6), 0) + " MB";
}

Cost cost_of(const TableRules& rules, const BuildPlan& plan, const Settings& settings) {
  Cost cost;
  double disk = 0;
  for (const SliceId slice : plan.slices()) {
    const double entries = double(entries_in(rules.index, slice));
    const auto [movers, opponents] = slice.first;
    const int difference = std::abs(pieces_in(movers) - pieces_in(opponents));
    const bool is_wdl = rules.metric == Metric::kWdl;
    const WdlRates& rates = slice.first.pieces() < 8 ? kToSevenPieces : kEightPieces;
    ++cost.files;
    const double slowdown =
        slice.first.pieces() < 7
            ? 1
            : std::clamp(rates.ample_memory / double(settings.memory), 1.0, kMostSlowdown);
    cost.seconds += entries * (is_wdl ? rates.seconds[difference] * slowdown : kDtwSecondsAnEntry);
    disk += entries * (is_wdl ? rates.bytes[difference] : kDtwBytesAnEntry);
    cost.memory = std::max(cost.memory, memory_to_solve(rules, slice));
    if (!is_wdl) continue;
    // A rank band's moves are listed once for all the slices that pair it with this many pieces.
    for (const auto& [band, other] : {std::pair(movers, opponents), std::pair(opponents, movers)}) {
      cost.seconds += rules.index.size(band) * pieces_in(band) * kWdlSecondsAPlacedPiece /
                      rules.index.bands(pieces_in(other));
    }
  }
  if (rules.metric == Metric::kWdl && rules.stuck_side_wins) {
    cost.seconds *= kGiveawaySeconds;
    disk *= kGiveawayBytes;
  }
  static const int cores = int(std::max(std::thread::hardware_concurrency(), 1u));
  cost.seconds /= std::min(settings.threads, cores);
  cost.disk = std::size_t(disk);
  return cost;
}

std::string describe(const Cost& cost) {
  return number_text(cost.files, 0) + " files: about " + duration_text(cost.seconds) + ", " +
         size_text(cost.disk) + " of disk and at least " + size_text(cost.memory) + " of memory";
}

std::string advice_on_memory(const TableRules& rules, const BuildPlan& plan, Settings settings) {
  const double seconds = cost_of(rules, plan, settings).seconds;
  settings.memory = std::size_t(kEightPieces.ample_memory);
  const double saved = seconds - cost_of(rules, plan, settings).seconds;
  if (saved < std::max(seconds / 3, 10.0) || settings.memory > settings.machine_memory) return "";
  return " (" + size_text(double(settings.memory)) + " would save about " + duration_text(saved) +
         ")";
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
