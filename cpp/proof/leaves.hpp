// What a position costs the proof-number search before it is expanded: nothing or everything if
// that is known, and else a guess at the size of its proof.
#pragma once

#include <limits>

#include "search/value.hpp"

namespace gamechest::search {

inline constexpr float kHolds = 0, kFails = std::numeric_limits<float>::infinity();

// How far a leaf's forced moves are played out.
inline constexpr int kMostForcedPlies = 12;

// What the tables say of a leaf's successors, with a bit for each of the first 64.
struct Scouted {
  std::uint64_t looked_up = 0, holds = 0, fails = 0;
};

// Those that take `nodes` add to it the positions that they look at.
template <SearchTraits T>
class Leaves {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Moves = typename T::Moves;

  explicit Leaves(Goal goal)
      : goal_(goal), outcome_(goal == Goal::kNotToLose ? Outcome::kDraw : Outcome::kWin) {}

  // Only captures change who wins endless play, so this is the same all round any cycle.
  bool may_repeat(T& traits, const State& state, bool holder_moves) const {
    if (goal_ == Goal::kForcedWin) return false;
    const Outcome endless = traits.game.endless_outcome(state);
    return (holder_moves ? endless : -endless) >= outcome_;
  }

  float new_cost(T& traits, const State& state, bool holder_moves, const Scouted& scouted,
                 std::uint64_t bit, int& nodes) const {
    const bool is_settled = (scouted.holds | scouted.fails) & bit;
    if (!is_settled && !(scouted.looked_up & bit && traits.is_quiet(state)))
      return cost(traits, state, holder_moves, nodes);
    ++nodes;
    return !is_settled ? guess(traits, state, holder_moves) : scouted.holds & bit ? kHolds : kFails;
  }

  std::optional<float> cost_by(const Value& known, bool holder_moves) const {
    const Value value = holder_moves ? known : known.backed_up();
    if (value.at_least(outcome_)) return kHolds;
    return value.below(outcome_) ? std::optional(kFails) : std::nullopt;
  }

  float final_cost(T& traits, const State& state, bool holder_moves) const {
    return *cost_by(Value::finished(traits.game.final_outcome(state)), holder_moves);
  }

  std::optional<float> table_cost(T& traits, const State& state, bool holder_moves,
                                  int& nodes) const {
    ++nodes;
    // The holder gets at least a draw if the opponent gets less than a win, and so on.
    const Outcome bar = holder_moves ? outcome_ : Outcome(1 - int(outcome_));
    const std::optional<bool> reached = reaches(traits, state, bar);
    return reached ? std::optional(*reached == holder_moves ? kHolds : kFails) : std::nullopt;
  }

  // Plays out the forced moves. Unless it `guesses`, all that it tells is whether they settle it.
  template <bool guesses = true>
  float cost(T& traits, const State& state, bool holder_moves, int& nodes, int plies = 0) const {
    if (const auto known = table_cost(traits, state, holder_moves, nodes)) return *known;
    if (traits.is_quiet(state) || plies == kMostForcedPlies)
      return guesses ? guess(traits, state, holder_moves) : 1;
    Moves moves;
    traits.candidates(state, moves);
    if (moves.empty()) return final_cost(traits, state, holder_moves);
    float sum = holder_moves ? kFails : kHolds;
    for (const Move& move : moves) {
      const float next =
          cost<guesses>(traits, traits.game.after(state, move), !holder_moves, nodes, plies + 1);
      sum = holder_moves ? std::min(sum, next) : sum + next;
      if (sum == (holder_moves ? kHolds : kFails)) break;
    }
    return sum;
  }

  float guess(T& traits, const State& state, bool holder_moves) const {
    // A win must be seen to make progress, and only a forced one keeps its distances.
    if (goal_ == Goal::kEndlessWin && !may_repeat(traits, state, holder_moves)) return kFails;
    return traits.proof_size(state, holder_moves, goal_);
  }

 private:
  const Goal goal_;
  const Outcome outcome_;  // The least that the holder gets.
};

}  // namespace gamechest::search
