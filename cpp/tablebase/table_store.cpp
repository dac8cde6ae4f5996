#include "tablebase/table_store.hpp"

#include <cmath>

#include "tablebase/build/build.hpp"
#include "tablebase/build/verify.hpp"
#include "tablebase/build/wdl_build.hpp"
#include "tablebase/build/wdl_checks.hpp"
#include "tablebase/probe/sampled_check.hpp"
#include "tablebase/restricted_game.hpp"

namespace gamechest {
namespace {

constexpr int kLeastPiecesAnnounced = 7;

// Each file that another program deletes or overwrites during a build can cost one attempt.
constexpr int kMostAttempts = 8;

// False if the deadline stopped the work.
bool finishes_within(const Limits& limits, Control& control, auto&& work) {
  const Control::Deadline deadline(control, limits);
  try {
    work();
  } catch (const Stopped&) {
    if (control.stop) throw;
    return false;
  }
  return true;
}

}  // namespace

TableStore::TableStore(const DraughtsRules& rules, std::string_view game_id,
                       const Settings& settings)
    : rules_(rules),
      game_id_(game_id),
      settings_(settings),
      tables_(game_id, settings.cache,
              settings.table_cache ? settings.table_cache
                                   : std::make_shared<ScoreCache>(settings.memory),
              settings.table_pieces, settings.most_narrow_moves) {}

BuildPlan TableStore::plan(Metric metric, const Wanted& wanted, const Control& control) {
  return plan_build(tables_.folder(metric), wanted, control);
}

Cost TableStore::cost(Metric metric, const BuildPlan& plan) {
  return cost_of(tables_.folder(metric).rules(), plan, settings_);
}

void TableStore::approve(Metric metric, const BuildPlan& plan, bool must_save, Control& control) {
  if (plan.waves.empty()) return;
  const Cost needed = cost(metric, plan);
  refuse_unless_it_fits(needed, settings_, tables_.folder(metric).root(), must_save);
  if (plan.waves.back()[0].first.pieces() >= kLeastPiecesAnnounced ||
      (metric == Metric::kWdl && !must_save)) {
    control.announce("building " + std::string(metric == Metric::kWdl ? "outcome" : "distance") +
                     " tables of up to " + std::to_string(plan.waves.back()[0].first.pieces()) +
                     " pieces, " + describe(needed) +
                     advice_on_memory(tables_.folder(metric).rules(), plan, settings_));
  }
}

void TableStore::carry_out(Metric metric, const BuildPlan& plan, bool must_save, Control& control) {
  if (plan.waves.empty()) return;
  // Decoded tiles would only take room from the planes.
  if (plan.waves.size() > 1) tables_.wdl().drop_tiles();
  const Workers workers = begin("building", control);
  metric == Metric::kDtw ? build_tables(tables_.dtw(), plan.waves, workers, must_save)
                         : build_wdl_tables(tables_.wdl(), plan, workers, must_save);
}

void TableStore::build(Metric metric, const Wanted& wanted, bool must_save, Control& control) {
  const BuildPlan planned = plan(metric, wanted, control);
  approve(metric, planned, must_save, control);
  carry_out(metric, planned, must_save, control);
}

std::vector<MaterialSummary> TableStore::summarise(Metric metric, const Wanted& slices,
                                                   Control& control) {
  const Workers workers = begin("counting", control);
  return metric == Metric::kDtw ? summarise_tables(tables_.dtw(), slices, workers)
                                : summarise_wdl_tables(tables_.wdl(), slices, workers);
}

void TableStore::verify(Metric metric, const Wanted& slices, Control& control) {
  const Workers workers = begin("verifying", control);
  metric == Metric::kDtw ? verify_tables(tables_.dtw(), slices, workers)
                         : verify_wdl_tables(tables_.wdl(), slices, workers);
}

void TableStore::verify_sample(Metric metric, const Wanted& slices, std::size_t size,
                               std::uint64_t seed, Control& control) {
  check_sample(tables_, metric, slices, size, seed, begin("verifying", control));
}

bool TableStore::build_for(const Board& board, const Limits& limits, Control& control,
                           const std::function<bool()>& read) {
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (!build_in_time(Metric::kDtw, {slice_of(board)}, limits, control)) return false;
    if (read()) return true;
    // Files that were sound when they were checked have changed since.
    forget_checks();
  }
  throw TableError("the tables in " + tables_.folder(Metric::kDtw).root().string() +
                   " can't be read back");
}

bool TableStore::build_up_to(int pieces, const Limits& limits, Control& control) {
  pieces = std::min(pieces, settings_.most_built_unasked());
  if (pieces > pieces_built_ && build_in_time(Metric::kDtw, up_to(pieces), limits, control))
    pieces_built_ = pieces;
  return pieces <= pieces_built_;
}

bool TableStore::build_outcomes_for(const Wanted& slices, const Limits& limits, Control& control) {
  return build_in_time(Metric::kWdl, slices, limits, control);
}

std::vector<Board> TableStore::held_positions(const RestrictedGame& game, const Limits& limits,
                                              Control& control) {
  std::vector<Board> held;
  tables_.wdl().drop_tiles();
  tables_.reset_readers();
  control.begin("solving the ending with one piece held back");
  finishes_within(limits, control,
                  [&] { held = game.held_positions(tables_.wdl(), {settings_.threads, control}); });
  return held;
}

double TableStore::seconds_to_build_for(const Board& board, const Limits& limits,
                                        Control& control) {
  double seconds = HUGE_VAL;
  finishes_within(limits, control, [&] {
    seconds = cost(Metric::kDtw, plan(Metric::kDtw, {slice_of(board)}, control)).seconds;
  });
  return seconds;
}

double TableStore::seconds_to_build_up_to(int pieces) {
  pieces = std::min(pieces, settings_.most_built_unasked());
  if (pieces <= pieces_built_) return 0;
  return cost(Metric::kDtw, {{slices_without_file(tables_.dtw().folder(), pieces)}}).seconds;
}

bool TableStore::look_up(PackedQueries queries, bool may_build, Control& control) {
  bool lacks_larger = false;
  const auto read_distances = [&] {
    std::vector<SliceId> buildable =
        look_up_packed(tables_.dtw(), rules_, max_pieces(), queries, begin("reading", control));
    lacks_larger = 0 < std::erase_if(buildable, [&](const SliceId& slice) {
                     return slice.first.pieces() > settings_.most_built_unasked();
                   });
    return buildable;
  };
  std::vector<SliceId> missing = read_distances();
  for (int attempt = 0; attempt < kMostAttempts && may_build && !missing.empty(); ++attempt) {
    if (attempt > 0) forget_checks();
    build_in_time(Metric::kDtw, missing, {}, control);
    missing = read_distances();
  }
  if (lacks_larger || !missing.empty()) {
    look_up_outcomes(tables_.wdl(), rules_, max_pieces(), queries, begin("reading", control));
  }
  return missing.empty();
}

void TableStore::set_aside(std::size_t bytes) {
  if (bytes == set_aside_) return;
  const std::size_t before = std::exchange(set_aside_, bytes);
  tables_.cache().reserve(std::ptrdiff_t(bytes - before));
  tables_.reset_readers();
}

Workers TableStore::begin(const char* doing, Control& control) {
  tables_.reset_readers();
  control.begin(doing + (" " + game_id_) + " tables");
  return {settings_.threads, control};
}

std::vector<TableWarning> TableStore::take_warnings() {
  std::vector<TableWarning> warnings = tables_.folder(Metric::kDtw).take_warnings();
  std::ranges::move(tables_.folder(Metric::kWdl).take_warnings(), std::back_inserter(warnings));
  return warnings;
}

bool TableStore::build_in_time(Metric metric, const Wanted& wanted, const Limits& limits,
                               Control& control) {
  return finishes_within(limits, control, [&] {
    for (int attempt = 1;; ++attempt) {
      try {
        return build(metric, wanted, false, control);
      } catch (const MissingTable&) {
        if (attempt == kMostAttempts) throw;
        // A file went missing under the build, and a new plan includes it.
        forget_checks();
      }
    }
  });
}

void TableStore::forget_checks() {
  for (const Metric metric : {Metric::kDtw, Metric::kWdl}) tables_.folder(metric).forget_checks();
}

}  // namespace gamechest
