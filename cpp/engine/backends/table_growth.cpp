#include "engine/backends/table_growth.hpp"

namespace gamechest {
namespace {

// The seconds of building that a second of search earns, if it leans on missing tables all the
// time. A position that the tables could hold is sure to be proven by building, and all that is
// built on the way is a part of that.
constexpr double kBuildingWithinTables = 5;
constexpr double kBuildingBeyondTables = 3;

// A search leans on missing tables all the time if this share of its nodes miss them.
constexpr double kLeaningMisses = 0.1;

// Where one side is two pieces ahead, a search soon settles the matter without tables.
constexpr double kWorthOfLopsidedMiss = 0.03;

// Each turn has a fixed cost, so a turn is at least this long, and half as long as all before it.
constexpr double kLeastTurnSeconds = 0.1;

// The rest of a time limit is left for the search to use what was built.
constexpr double kMostShareOfTimeLeft = 0.8;

// A side that the search has further behind than this, where 100 is a piece, seldom holds.
constexpr int kLeastScoreToHold = -80;

// Restricted games keep nothing, so they are for positions whose own tables would take this many
// times as long as a game and the tables that it needs, and each side gets only a few.
constexpr double kLeastSavingOfRestricting = 4;
constexpr std::size_t kRestrictedGamesForASide = 3;
constexpr double kSecondsARestrictedEntry = 2.5e-9;

}  // namespace

void TableGrowth::add_miss(const Board& board) {
  if (!board.other) return;
  const auto lead = [](const Board& each) { return std::abs(count(each.own) - count(each.other)); };
  const bool is_lopsided =
      lead(board) > std::max(lead(root_), 1) && !store_.tables().wdl().rules().stuck_side_wins;
  const double worth = is_lopsided ? kWorthOfLopsidedMiss : 1;
  const SliceId slice = store_.slice_of(board);
  const std::lock_guard lock(misses_mutex_);
  worth_[slice] += worth;
  round_worth_ += worth;
}

bool TableGrowth::is_due(std::int64_t nodes) {
  const double seconds = seconds_between(std::exchange(round_began_, Clock::now()), Clock::now());
  const double misses = std::exchange(round_worth_, 0) * kMissesToASample / (nodes + 1);
  seconds_owed_ += seconds * std::min(misses / kLeaningMisses, 1.0) *
                   (is_within() ? kBuildingWithinTables : kBuildingBeyondTables);
  // Rounds grow by half, so the next may end too late for another turn.
  const bool is_last_chance = seconds_left() < 3 * seconds + 1.5 * seconds_owed_;
  return may_build_ &&
         seconds_owed_ >= std::max(kLeastTurnSeconds, is_last_chance ? 0 : seconds_built_ / 2);
}

bool TableGrowth::take_turn(const search::Value& root) {
  const Clock::time_point began = Clock::now();
  bool has_worked = true;
  try {
    has_worked = work(root, seconds_owed_);
  } catch (const TableError& error) {
    stop_building(error.what());
  } catch (const Stopped&) {
    // The search sees that for itself, and keeps what it knows.
  }
  round_began_ = Clock::now();
  const double seconds = seconds_between(began, round_began_);
  seconds_built_ += seconds;
  seconds_owed_ = 0;
  for (auto& [slice, worth] : worth_) worth /= 4;
  control_.begin("searching", limits_);
  return has_worked;
}

// Work that ends the matter is worth a longer turn, and more so at the last moment that it fits.
bool TableGrowth::can_afford(double estimate, double seconds) const {
  const double needed = estimate * pace_, most = seconds_left() * kMostShareOfTimeLeft;
  return needed <= most && (needed <= 3 * seconds || most - needed < 2 * seconds);
}

bool TableGrowth::work(const search::Value& root, double seconds) {
  if (!chooser_) chooser_.emplace(store_, settings_, control_);
  if (is_within()) {
    const auto own = chooser_->all_for({store_.slice_of(root_)});
    // Under a deadline, a restricted game that fails could cost the chance of a sure proof.
    const bool can_build_own = own && can_afford(own->seconds, seconds);
    if (!(can_build_own && limits_.deadline) && restrict(root, seconds, own ? own->seconds : 1e9))
      return true;
    if (can_build_own) return build(*own);
  }
  const double most = seconds_left() * kMostShareOfTimeLeft;
  const auto choice =
      chooser_->choose(worth_, std::min(seconds, most) / pace_, most / pace_, !is_within());
  if (choice.slices.empty() && !chooser_->obstacle().empty()) stop_building(chooser_->obstacle());
  return build(choice);
}

// Solves the next restricted game of a side that looks likely to hold, if that is worth it.
bool TableGrowth::restrict(const search::Value& root, double seconds, double own_seconds) {
  if (!games_) list_games();
  const auto next = std::ranges::find_if(*games_, [&](const auto& each) {
    const search::Value value = each.first == turn_ ? root : root.backed_up();
    return !value.cannot_lose && value.score >= kLeastScoreToHold;
  });
  if (next == games_->end()) return false;
  const auto needed = chooser_->all_for(next->second.tables_needed());
  if (!needed) return false;
  const double estimate =
      needed->seconds + double(next->second.entries()) * kSecondsARestrictedEntry;
  if (own_seconds < kLeastSavingOfRestricting * estimate || !can_afford(estimate, seconds))
    return false;

  const auto [holder, game] = std::move(*next);
  games_->erase(next);
  build(*needed);
  for (const Board& board : store_.held_positions(game, limits_, control_)) {
    search::Bounds& bounds = held_[board];
    (board.turn == holder ? bounds.least : bounds.most) = Outcome::kDraw;
  }
  return true;
}

// The sides take turns, since one that can't hold makes the other's games useless.
void TableGrowth::list_games() {
  std::vector<RestrictedGame> sides[2];
  for (const bool holder_moves : {false, true}) {
    sides[holder_moves] =
        RestrictedGame::each_for(store_.tables().wdl().rules(), root_, holder_moves);
    std::erase_if(sides[holder_moves], [&](const RestrictedGame& game) {
      return game.memory(settings_.threads) > settings_.memory / 2;
    });
  }
  games_.emplace();
  for (std::size_t number = 0; number < kRestrictedGamesForASide; ++number) {
    for (const bool holder_moves : {false, true}) {
      if (number >= sides[holder_moves].size()) continue;
      games_->emplace_back(holder_moves ? root_.turn : !root_.turn,
                           std::move(sides[holder_moves][number]));
    }
  }
}

bool TableGrowth::build(const SliceChooser::Choice& choice) {
  if (choice.slices.empty()) return false;
  const Clock::time_point began = Clock::now();
  const bool has_finished =
      store_.build_outcomes_for(choice.slices, limits_.with_time_share(0.95), control_);
  const double seconds = seconds_between(began, Clock::now());
  if (has_finished) pace_ = (pace_ + std::clamp(seconds / choice.seconds, 0.25, 4.0)) / 2;
  chooser_->note_built(choice);
  return true;
}

void TableGrowth::stop_building(const std::string& cause) {
  control_.announce(cause + ", so the search goes on with the tables that it has");
  may_build_ = false;
}

}  // namespace gamechest
