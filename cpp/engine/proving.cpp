#include "engine/proving.hpp"

#include <cmath>

#include "engine/backends/proof_notes.hpp"
#include "tablebase/restricted_game.hpp"
#include "tablebase/slice_chooser.hpp"

namespace gamechest {
namespace {

constexpr double kFirstBuildSeconds = 0.5, kGrowth = 2;

// The search's time, as a share of the building's. A position that the tables could hold is sure to
// be proven by building, and all that is built on the way is a part of that.
constexpr double kSearchShareWithinTables = 0.15, kSearchShareBeyond = 0.6;

// With nothing to build, a search that is begun anew has lost all but its transposition table.
constexpr double kGrowthOfSearchAlone = 8;

// A side that the search has further behind than this, where 100 is a piece, seldom holds.
constexpr int kLeastScoreToHold = -80;

// Restricted games keep nothing, so they are for positions whose own tables would take this many
// times as long as a game or the tables that it needs, and each side gets only a few.
constexpr double kLeastSavingOfRestricting = 4;
constexpr std::size_t kRestrictedGamesForASide = 3;
constexpr double kSecondsARestrictedEntry = 2.5e-9;

class Prover {
 public:
  Prover(Backend& backend, const Board& root, const Settings& settings, const Limits& limits,
         Control& control, const std::function<OpenClaims(const Limits&)>& attempt)
      : backend_(backend),
        store_(*backend.table_store()),
        notes_(*backend.proof_notes()),
        root_(root),
        settings_(settings),
        limits_(limits),
        control_(control),
        attempt_(attempt),
        is_within_(count(root.occupied()) <= store_.max_pieces()),
        may_build_(store_.max_pieces() > 1),
        may_restrict_(is_within_) {}

  void run() {
    notes_.clear();
    const double share = is_within_ ? kSearchShareWithinTables : kSearchShareBeyond;
    for (double seconds = kFirstBuildSeconds; may_build_; seconds *= kGrowth) {
      if (is_over_after_searching(seconds * share)) return;
      try {
        if (may_restrict_ && is_over_after_restricting(seconds)) return;
        const std::vector<Board> misses = notes_.take_misses();
        if (misses.empty() && !is_within_) seconds *= kGrowthOfSearchAlone / kGrowth;
        build_for(misses, seconds);
      } catch (const TableError& error) {
        stop_building(error.what());
      }
    }
    attempt_(limits_);
  }

 private:
  double most_seconds() const { return limits_.seconds_left().value_or(HUGE_VAL) * 0.9; }

  bool is_over_after_searching(double seconds) {
    Limits part = limits_;
    part.deadline =
        std::min(seconds_from_now(seconds), limits_.deadline.value_or(Clock::time_point::max()));
    open_ = attempt_(part);
    return open_.is_proven || limits_.seconds_left() == 0.0;
  }

  void build_for(const std::vector<Board>& misses, double seconds) {
    SliceChooser chooser(store_, settings_, control_);
    std::vector<SliceId> slices;
    // A build that ends the matter is worth twice the time of one that only may.
    if (is_within_) slices = chooser.choose({root_}, std::min(2 * seconds, most_seconds()));
    if (slices.empty()) slices = chooser.choose(misses, std::min(seconds, most_seconds() * 0.6));
    if (!slices.empty()) {
      backend_.forget_searches();
      store_.build_outcomes_for(slices, limits_, control_);
    } else if (!chooser.obstacle().empty() && !chooser.lacked_time()) {
      stop_building(chooser.obstacle());
    }
  }

  void stop_building(const std::string& cause) {
    control_.announce(cause + ", so the search goes on with the tables that it has");
    may_build_ = false;
  }

  bool may_hold(bool holder_moves) const {
    return holder_moves ? open_.mover_may_hold : open_.opponent_may_hold;
  }

  // Waits for the round whose `seconds` can pay for the tables that the games need.
  bool is_over_after_restricting(double seconds) {
    if (games_.empty()) list_games();
    std::vector<SliceId> needed;
    for (const auto& [holder_moves, game] : games_) {
      if (may_hold(holder_moves))
        std::ranges::copy(game.tables_needed(), std::back_inserter(needed));
    }
    if (needed.empty()) return false;
    const double each = double(games_[0].second.entries()) * kSecondsARestrictedEntry;
    const auto first = SliceChooser(store_, settings_, control_).seconds_for(needed);
    if (!first || *first > 2 * seconds) return false;
    const auto own =
        SliceChooser(store_, settings_, control_).seconds_for({store_.slice_of(root_)});
    if (own && *own < kLeastSavingOfRestricting * std::max({*first, each, seconds})) return false;

    may_restrict_ = false;
    backend_.forget_searches();
    if (!store_.build_outcomes_for(needed, limits_, control_)) return false;
    const double between = std::max(seconds, each) * kSearchShareWithinTables;
    if (is_over_after_searching(between)) return true;
    for (const auto& [holder_moves, game] : games_) {
      if (!may_hold(holder_moves)) continue;
      backend_.forget_searches();
      for (const Board& board : store_.held_positions(game, limits_, control_)) {
        notes_.add_held(board, holder_moves ? root_.turn : !root_.turn);
      }
      if (is_over_after_searching(between)) return true;
    }
    return false;
  }

  // The sides take turns, since one that can't hold makes the other's games useless.
  void list_games() {
    std::vector<RestrictedGame> sides[2];
    for (const bool holder_moves : {false, true}) {
      sides[holder_moves] =
          RestrictedGame::each_for(store_.tables().wdl().rules(), root_, holder_moves);
      std::erase_if(sides[holder_moves], [&](const RestrictedGame& game) {
        return game.memory(settings_.threads) > settings_.memory / 2;
      });
    }
    for (std::size_t number = 0; number < kRestrictedGamesForASide; ++number) {
      for (const bool holder_moves : {false, true}) {
        if (number < sides[holder_moves].size())
          games_.emplace_back(holder_moves, std::move(sides[holder_moves][number]));
      }
    }
    may_restrict_ = !games_.empty();
  }

  Backend& backend_;
  TableStore& store_;
  ProofNotes& notes_;
  const Board root_;
  const Settings& settings_;
  const Limits& limits_;
  Control& control_;
  const std::function<OpenClaims(const Limits&)>& attempt_;
  const bool is_within_;  // Whether the tables could hold the root.
  bool may_build_, may_restrict_;
  OpenClaims open_;
  std::vector<std::pair<bool, RestrictedGame>> games_;  // Each with whether its holder moves.
};

}  // namespace

void OpenClaims::include(const Answer& answer) {
  if (answer.outcome) return;
  is_proven = false;
  mover_may_hold |= !answer.cannot_lose && answer.score.value_or(0) >= kLeastScoreToHold;
  opponent_may_hold |= !answer.cannot_win && -answer.score.value_or(0) >= kLeastScoreToHold;
}

void prove_by_building(Backend& backend, const Board& root, const Settings& settings,
                       const Limits& limits, Control& control,
                       const std::function<OpenClaims(const Limits&)>& attempt) {
  Prover(backend, root, settings, limits, control, attempt).run();
}

}  // namespace gamechest
