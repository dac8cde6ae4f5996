#include "engine/backends/table_growth.hpp"

#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// The seconds of building that a second of search earns, if it leans on missing tables all the
// time. A position that the tables could hold is sure to be proven by building, and all that is
// built on the way is a part of that.
constexpr double kBuildingWithinTables = 5;
constexpr double kBuildingBeyondTables = 3;

// Each doubling of a search proves about as many positions as the last, while all building lasts.
// So every second that a call has searched in vain earns more than the one before, up to a limit.
constexpr double kMoreBuildingASecond = 5, kMostBuilding = 9;

// Tables that this call can't finish serve later ones. Until the search has had this share of the
// time limit, they get little, so that they don't hold up an answer that is near. A share of a
// fifth proved fewer endings in a series, since the tables then came later.
constexpr double kShareBeforeInvesting = 0.04, kBuildingBeforeInvesting = 0.5;

// A search leans on missing tables all the time if this share of its nodes miss them.
constexpr double kLeaningMisses = 0.1;

// Where one side is two pieces ahead, a search soon settles the matter without tables.
constexpr double kWorthOfLopsidedMiss = 0.03;

// Each turn has a fixed cost, so a turn is at least this long, and half as long as all before it.
constexpr double kLeastTurnSeconds = 0.1;

// The rest of a time limit is left for the search to use what was built.
constexpr double kMostShareOfTimeLeft = 0.8;

// Looking up a search's open positions again is dear, so it waits until this share of what the
// search has missed is built.
constexpr double kShareThatIsNews = 0.15;

// The cache is told of the slices for this many turns, so that it keeps what they will read.
constexpr double kTurnsInView = 4;

// A call that has no deadline, or a far one, sweeps in the same way as several short ones.
constexpr double kMostSecondsOutOfTurn = 15;

// A side that the search has further behind than this, where 100 is a piece, seldom holds.
constexpr int kLeastScoreToHold = -80;

// Restricted games keep nothing, so they are for positions whose own tables would take this many
// times as long as a game and the tables that it needs, and each side gets only a few.
constexpr double kLeastSavingOfRestricting = 4;
constexpr std::size_t kRestrictedGamesForASide = 3;
constexpr double kSecondsARestrictedEntry = 2.5e-9, kSlowdownOfWalkedCaptures = 3;

}  // namespace

void TableGrowth::add_miss(const AnyBoard& board) {
  if (!board.other) return;
  const auto lead = [](const AnyBoard& each) {
    return std::abs(count(each.own) - count(each.other));
  };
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
  double building = (is_within() ? kBuildingWithinTables : kBuildingBeyondTables) +
                    kMoreBuildingASecond * seconds_searched_;
  seconds_searched_ += seconds;
  const double time_limit = seconds_searched_ + seconds_built_ + seconds_left();
  if (is_investing_ && seconds_searched_ < kShareBeforeInvesting * time_limit)
    building = kBuildingBeforeInvesting;
  seconds_owed_ +=
      seconds * std::min(misses / kLeaningMisses, 1.0) * std::min(building, kMostBuilding);
  // Rounds grow by half, so the next may end too late for another turn.
  const bool is_last_chance = seconds_left() < 3 * seconds + 1.5 * seconds_owed_;
  return may_build_ &&
         seconds_owed_ >= std::max(kLeastTurnSeconds, is_last_chance ? 0 : seconds_built_ / 2);
}

bool TableGrowth::take_turn(const search::Value& root) {
  const Clock::time_point began = Clock::now();
  has_news_ = false;
  try {
    work(root, seconds_owed_);
  } catch (const TableError& error) {
    stop_building(error.what());
  } catch (const Stopped&) {
    // The search sees that for itself, and keeps what it knows.
  }
  round_began_ = Clock::now();
  const double seconds = seconds_between(began, round_began_);
  seconds_built_ += seconds;
  seconds_owed_ = 0;
  double missing = 0;
  for (auto& [slice, worth] : worth_) missing += std::exchange(worth, worth / 4);
  if (worth_built_ > 0) share_built_ += worth_built_ / (worth_built_ + missing);
  worth_built_ = 0;
  has_news_ |= share_built_ >= kShareThatIsNews;
  if (has_news_) share_built_ = 0;
  control_.begin("searching", limits_);
  return has_news_;
}

// Work that ends the matter is worth a longer turn, and more so at the last moment that it fits.
bool TableGrowth::can_afford(double estimate, double seconds) const {
  const double needed = estimate * pace_, most = seconds_left() * kMostShareOfTimeLeft;
  return needed <= most && (needed <= 3 * seconds || most - needed < 2 * seconds);
}

// By the memory of its largest slice alone, which is quick to find.
bool TableGrowth::fits(const SliceChooser::Choice& choice) {
  if (choice.slices.empty()) return true;
  const SliceId largest = std::ranges::max(
      choice.slices, {}, [&](SliceId slice) { return entries_in(store_.tables().index(), slice); });
  return store_.obstacle_to_growth(store_.cost(Metric::kWdl, {{{largest}}})).empty();
}

void TableGrowth::work(const search::Value& root, double seconds) {
  if (!chooser_) chooser_.emplace(store_, control_);
  if (!recycling_) recycling_ = store_.tables().wdl().recycling();
  const double most = seconds_left() * kMostShareOfTimeLeft;
  double seconds_out_of_turn = std::min(most, kMostSecondsOutOfTurn) / pace_;
  if (is_within()) {
    SliceChooser::Choice own = chooser_->all_for({store_.slice_of(root_)});
    const bool own_fit = fits(own), is_in_reach = own_fit && own.seconds * pace_ <= most;
    // Under a deadline, a restricted game that fails could cost the chance of a sure proof.
    if (!(is_in_reach && limits_.deadline) && restrict(root, seconds, own_fit ? own.seconds : 1e9))
      return;
    if (is_in_reach && can_afford(own.seconds, seconds)) return void(build(std::move(own), 1e9));
    // All that the search misses is then a part of what this call will build.
    if (is_in_reach) seconds_out_of_turn = own.seconds;
  }
  const Limits turn{.deadline = seconds_from_now(std::min(seconds, most))};
  for (bool is_built = true; is_built && turn.seconds_left() > 0;) {
    SliceChooser::Choice choice = chooser_->choose(worth_, seconds_out_of_turn);
    is_investing_ = choice.seconds * pace_ > most;
    is_built = !choice.slices.empty() && build(std::move(choice), *turn.seconds_left());
  }
}

// Solves the next restricted game of a side that looks likely to hold, if that is worth it.
bool TableGrowth::restrict(const search::Value& root, double seconds, double own_seconds) {
  if (!games_) list_games();
  const auto next = std::ranges::find_if(*games_, [&](const auto& each) {
    const search::Value value = each.first == turn_ ? root : root.backed_up();
    return !value.cannot_lose && value.score >= kLeastScoreToHold;
  });
  if (next == games_->end()) return false;
  const auto& [holder, game] = *next;
  SliceChooser::Choice needed = chooser_->all_for(game.tables_needed());
  const bool is_plain = store_.tables().index().movement().has_plain_jumps();
  const double rate = kSecondsARestrictedEntry * (is_plain ? 1 : kSlowdownOfWalkedCaptures);
  const double estimate = needed.seconds + double(game.entries()) * rate;
  if (own_seconds < kLeastSavingOfRestricting * estimate || !can_afford(estimate, seconds) ||
      !fits(needed))
    return false;

  // A game that is cut short stays on the list, for a later search of this call.
  if (!build(std::move(needed), 1e9)) return true;
  const auto held = store_.held_positions(game, limits_, control_);
  if (!held) return true;
  for (const AnyBoard& board : *held) {
    search::Bounds& bounds = held_[board];
    (board.turn == holder ? bounds.least : bounds.most) = Outcome::kDraw;
  }
  games_->erase(next);
  return has_news_ = true;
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

// Starts slices for so many seconds. Returns whether all are built.
bool TableGrowth::build(SliceChooser::Choice choice, double seconds) {
  const Clock::time_point began = Clock::now();
  const std::size_t size = choice.slices.size();
  if (!size) return true;
  announce(choice);
  // The order is that for the memory that the search leaves, and the same in every call.
  std::vector<SliceId> order = in_build_order(store_.tables().wdl().rules(),
                                              std::move(choice.slices), settings_.memory / 10 * 8);
  std::size_t in_view = 0;
  for (double ahead = 0; in_view < size && ahead < kTurnsInView * seconds; ++in_view)
    ahead += store_.seconds_for_outcomes({&order[in_view], 1}) * pace_;
  order.resize(in_view);

  std::vector<SliceId> started;
  std::string obstacle;
  const Limits limits = limits_.with_time_share(0.95);
  const auto may_start = [&](SliceId slice) {
    if (!started.empty() && seconds_between(began, Clock::now()) >= seconds) return false;
    const Cost cost = store_.cost(Metric::kWdl, {{{slice}}});
    // What the deadline cuts short is lost, and a slice has only one thread.
    if (cost.seconds * settings_.threads * pace_ > limits.seconds_left().value_or(1e9))
      return false;
    obstacle = store_.obstacle_to_growth(cost);
    if (obstacle.empty()) started.push_back(slice);
    return obstacle.empty();
  };
  store_.grow_outcomes(std::move(order), may_start, limits, control_);
  if (!obstacle.empty()) stop_building(obstacle);

  TableFolder& folder = store_.tables().wdl().folder();
  std::erase_if(started, [&](SliceId slice) { return !folder.seems_sound(slice, control_); });
  for (const SliceId slice : started) {
    chooser_->note_built(slice);
    if (const auto missed = worth_.extract(slice)) worth_built_ += missed.mapped();
  }
  // There is no telling how much was decoded already, and a short turn says little in any case.
  const double taken = seconds_between(began, Clock::now());
  const double warm = store_.seconds_for_outcomes(started);
  const double cold = warm * cold_slowdown(store_.tables().index(), started);
  pace_ = std::clamp((taken + pace_) / (std::clamp(taken, warm, cold) + 1), 0.25, 8.0);
  has_news_ |= is_within() && std::ranges::count(started, store_.slice_of(root_));
  return started.size() == size;
}

// A proof with no time limit may take long, so it says what it is setting out on.
void TableGrowth::announce(const SliceChooser::Choice& choice) {
  if (!limits_.prove) return;
  int pieces = 0;
  for (const SliceId slice : choice.slices) pieces = std::max(pieces, slice.first.pieces());
  if (pieces <= pieces_announced_) return;
  pieces_announced_ = pieces;
  control_.announce("building outcome tables of up to " + std::to_string(pieces) + " pieces, " +
                    describe(store_.cost(Metric::kWdl, {{choice.slices}})));
}

void TableGrowth::stop_building(const std::string& cause) {
  control_.announce(cause + ", so the search goes on with the tables that it has");
  may_build_ = false;
}

}  // namespace gamechest
