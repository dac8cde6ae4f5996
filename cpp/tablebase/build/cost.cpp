#include "tablebase/build/cost.hpp"

#include <cmath>
#include <cstdio>
#include <thread>

#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// The seconds for an entry, which is a position or the padding beside one. Those of WDL tables are
// fitted to checkers, by the difference between the sides.
constexpr double kDtwSeconds = 10e-9, kWdlSecondsAPlacedPiece = 1.5e-7;
constexpr double kWdlSecondsToSeven[] = {1.8e-9, 1.1e-9, 0.9e-9, 0.7e-9, 1.3e-9, 1.3e-9};
constexpr double kWdlSecondsOfEight[] = {1.6e-9, 0, 2.6e-9, 0, 1.5e-9, 0, 3.1e-9};
constexpr double kVariantSlowdown = 1.45, kMostSlowdown = 8;

// The same where jumps are not plain: by the family, the metric, and the pieces of the smaller
// side. Against a lone piece, a walk or a list of steps serves few positions.
constexpr double kWalkingNanoseconds[3][2][3] = {
    {{11.5, 5, 3.4}, {19, 17, 16}}, {{35, 6, 5}, {41, 17, 17}}, {{25, 4, 3.3}, {42, 17, 17}}};

// Games whose tables cost about the same.
enum Family { kMovingLast, kHavingNoMove, kBeingAhead, kItalian, kFlyingKings, kFiftySquares };

Family family_of(const TableRules& rules) {
  const TableMovement& movement = rules.movement();
  if (movement.has_plain_jumps())
    return rules.side_ahead_wins   ? kBeingAhead
           : rules.stuck_side_wins ? kHavingNoMove
                                   : kMovingLast;
  return movement.board->is_wide() ? kFiftySquares : movement.kings_fly ? kFlyingKings : kItalian;
}

// With less memory than this, WDL tables are decoded so often that time grows about in step,
// and for eight pieces as the square.
constexpr double ample_memory(int pieces) { return pieces < 8 ? 2e9 : 4e9; }

// The kilobytes that the files of each material take: 1 v 1, 2 v 1, 3 v 1, 2 v 2, 4 v 1, 3 v 2 and
// so on, as far as they have been measured. By the family, and then by the metric.
constexpr double kKilobytes[6][2][16] = {
    // Moving last.
    {{0.2, 1.1, 4.4, 62, 28, 574, 164, 623, 16'400, 1440, 3320, 172e3, 10e3, 27e3, 173e3, 2.24e6},
     {0.4, 49, 671, 178, 7060, 18'500, 60'600, 183'500, 52'900}},
    // Having no move.
    {{0.1, 6.6, 77, 141, 865, 4015, 8060, 34'100, 31'700},
     {0.7, 41, 610, 530, 7190, 16'000, 67'600, 180'600, 109'700}},
    // Being ahead.
    {{0.2, 0.9, 4.7, 81, 26, 342, 206, 635, 19'000},
     {0.6, 0.8, 3.7, 221, 10, 293, 37, 262, 56'400}},
    // Italian.
    {{0.3, 2.3, 5.1, 73, 28, 1258, 164, 2760, 18'400, 1320, 5310, 280e3},
     {0.5, 46, 694, 256, 7510, 17'400, 66'100, 200e3, 77'000}},
    // Flying kings, as in Russian.
    {{0.3, 3.1, 39, 46, 71, 1100, 162, 10'100, 8760, 695, 43'300, 160e3},
     {0.6, 9.8, 447, 99, 4650, 5360, 34'800, 90'600, 23'600}},
    // Fifty squares.
    {{0.5, 9.3, 299, 242, 2000, 10'600, 8940, 173e3, 96'600},
     {1.1, 39, 1131, 681, 56'200, 29'600}}};

// For each pair of placements. Larger materials are projected, since a piece more for each side
// has so far made a position cost about this much as before.
double bytes_for_a_pair(const TableRules& rules, int larger, int smaller) {
  constexpr double kThinning = 0.7;
  const int pieces = larger + smaller, material = (pieces - 1) * (pieces - 1) / 4 + smaller - 1;
  const double kilobytes = kKilobytes[family_of(rules)][int(rules.metric)][material];
  if (!kilobytes) return kThinning * bytes_for_a_pair(rules, larger - 1, std::max(smaller - 1, 1));
  const auto placements = [&](int size) {
    double all = 0;
    const int squares = count(rules.movement().board->all);
    for (int men = 0; men <= size; ++men) {
      all += double(kChoose[squares - count(rules.movement().crowning)][men]) *
             kChoose[squares - men][size - men];
    }
    return all;
  };
  return 1000 * kilobytes / placements(larger) / placements(smaller) / (larger > smaller ? 2 : 1);
}

double seconds_for(const TableRules& rules, SliceId slice, std::size_t memory) {
  const double entries = double(entries_in(rules.index, slice));
  const auto [movers, opponents] = slice.first;
  const int pieces = slice.first.pieces(), lead = std::abs(pieces - 2 * pieces_in(movers));
  const int like = rules.index.like_pieces(pieces);
  const double slowdown =
      rules.metric == Metric::kDtw || like < 7
          ? 1
          : std::clamp(std::pow(ample_memory(like) / double(memory), like - 6), 1.0, kMostSlowdown);
  if (const Family family = family_of(rules); family >= kItalian) {
    const auto& rates = kWalkingNanoseconds[family - kItalian][int(rules.metric)];
    return entries * slowdown * 1e-9 * rates[std::min((pieces - lead) / 2, 3) - 1];
  }
  if (rules.metric == Metric::kDtw) return entries * kDtwSeconds;
  double seconds =
      entries * slowdown * (pieces < 8 ? kWdlSecondsToSeven[lead] : kWdlSecondsOfEight[lead]);
  // A rank band's moves are listed once for all the slices that pair it with this many pieces.
  for (const auto& [band, other] : {std::pair(movers, opponents), std::pair(opponents, movers)}) {
    seconds += rules.index.size(band) * pieces_in(band) * kWdlSecondsAPlacedPiece /
               rules.index.bands(pieces_in(other));
  }
  return seconds * (rules.stuck_side_wins || rules.side_ahead_wins ? kVariantSlowdown : 1);
}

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
    ++cost.files;
    cost.memory = std::max(cost.memory, memory_to_solve(rules, slice));
    const auto [larger, smaller] = larger_first(slice);
    const double rate = bytes_for_a_pair(rules, pieces_in(larger), pieces_in(smaller));
    for (const auto [movers, opponents] : slice.subslices())
      disk += rate * rules.index.size(movers) * rules.index.size(opponents);
  }
  cost.seconds = seconds_to_build(rules, plan.slices(), settings);
  cost.disk = std::size_t(disk);
  return cost;
}

double seconds_to_build(const TableRules& rules, std::span<const SliceId> slices,
                        const Settings& settings) {
  static const int cores = int(std::max(std::thread::hardware_concurrency(), 1u));
  double seconds = 0;
  for (const SliceId slice : slices) seconds += seconds_for(rules, slice, settings.memory);
  return seconds / std::min(settings.threads, cores);
}

std::string describe(const Cost& cost) {
  return number_text(cost.files, 0) + " files: about " + duration_text(cost.seconds) + ", " +
         size_text(cost.disk) + " of disk and at least " + size_text(cost.memory) + " of memory";
}

std::string advice_on_memory(const TableRules& rules, const BuildPlan& plan, Settings settings) {
  const double seconds = cost_of(rules, plan, settings).seconds;
  settings.memory = std::size_t(ample_memory(kMostTablePieces));
  const double saved = seconds - cost_of(rules, plan, settings).seconds;
  if (saved < std::max(seconds / 3, 10.0) || settings.memory > settings.machine_memory) return "";
  return " (" + size_text(double(settings.memory)) + " would save about " + duration_text(saved) +
         ")";
}

void refuse_unless_it_fits(const Cost& cost, const Settings& settings,
                           const std::filesystem::path& folder, bool must_save, DiskQuota* quota,
                           std::size_t unsaved) {
  const std::string needs = "these tables need " + size_text(cost.memory) + " of memory to build";
  if (cost.memory > settings.machine_memory) {
    throw TableError(needs + ", and this machine has " + size_text(settings.machine_memory));
  }
  if (cost.memory > settings.memory) {
    throw TableError(needs + ", and " + size_text(settings.memory) + " is allowed: raise memory=");
  }
  const std::size_t free =
      std::min(free_disk(std::filesystem::absolute(folder)), settings.most_disk);
  const std::size_t room = quota && !must_save ? std::min(free, quota->left()) : free;
  if (cost.disk > room &&
      (must_save || cost.memory + unsaved + cost.disk - room > settings.memory)) {
    throw TableError("these tables need about " + size_text(cost.disk) + " of disk, and " +
                     (room < free ? "disk= leaves " + size_text(room)
                                  : folder.string() + " has " + size_text(room) + " free"));
  }
}

}  // namespace gamechest
