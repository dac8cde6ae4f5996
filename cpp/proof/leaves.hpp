// What a position costs the proof-number search before it is expanded: nothing or everything if
// that is known, and else a guess at the size of its proof.
#pragma once

#include <limits>

#include "search/value.hpp"

namespace gamechest::search {

inline constexpr float kHolds = 0, kFails = std::numeric_limits<float>::infinity();

// How far a leaf's forced moves are played out.
inline constexpr int kMostForcedPlies = 12;

// `guess` is what the traits said of a quiet position, in sixteenths of a doubling.
struct Price {
  static constexpr std::int16_t kNoGuess = INT16_MIN;

  float cost = kFails;
  std::int16_t guess = kNoGuess;
};

// Those that take `nodes` add to it the positions that they look at.
template <SearchTraits T>
class Leaves {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Moves = typename T::Moves;

  Leaves(Goal goal, const T& traits)
      : goal_(goal),
        outcome_(goal == Goal::kNotToLose ? Outcome::kDraw : Outcome::kWin),
        corrections_(traits.corrections(goal)) {}

  // Only captures change who wins endless play, so this is the same all round any cycle.
  bool may_repeat(T& traits, const State& state, bool holder_moves) const {
    if (goal_ == Goal::kForcedWin) return false;
    const Outcome endless = traits.game.endless_outcome(state);
    return (holder_moves ? endless : -endless) >= outcome_;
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

  // Plays out the forced moves.
  Price price(T& traits, const State& state, bool holder_moves, int& nodes, int plies = 0) const {
    if (const auto known = table_cost(traits, state, holder_moves, nodes)) return {*known};
    if (traits.is_quiet(state) || plies == kMostForcedPlies)
      return guess(traits, state, holder_moves);
    Moves moves;
    traits.candidates(state, moves);
    if (moves.empty()) return {final_cost(traits, state, holder_moves)};
    float sum = holder_moves ? kFails : kHolds;
    for (const Move& move : moves) {
      const float next =
          price(traits, traits.game.after(state, move), !holder_moves, nodes, plies + 1).cost;
      sum = holder_moves ? std::min(sum, next) : sum + next;
      if (sum == (holder_moves ? kHolds : kFails)) break;
    }
    return {sum};
  }

  // Takes in a better figure for a position's size, of which `done` is proven or at least searched.
  void learn(T& traits, const State& state, bool holder_moves, int guess, float size, float done) {
    if (guess == Price::kNoGuess) return;
    corrections_.learn(state, holder_moves, doublings(size) - guess);
    traits.note_proof_size(state, holder_moves, goal_, size, done);
  }

 private:
  Price guess(T& traits, const State& state, bool holder_moves) const {
    // A win must be seen to make progress, and only a forced one keeps its distances.
    if (goal_ == Goal::kEndlessWin && !may_repeat(traits, state, holder_moves)) return {kFails};
    const int guess = doublings(traits.proof_size(state, holder_moves, goal_));
    return {doubled(guess + corrections_.of(state, holder_moves)), std::int16_t(guess)};
  }

  const Goal goal_;
  const Outcome outcome_;  // The least that the holder gets.
  decltype(std::declval<const T&>().corrections(Goal{})) corrections_;
};

}  // namespace gamechest::search
