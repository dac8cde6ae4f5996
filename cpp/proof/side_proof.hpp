// The proofs that go on beside alpha-beta for one side: that it wins soon, that it wins at
// all, and that it can hold.
#pragma once

#include <memory>
#include <utility>

#include "proof/closure.hpp"
#include "proof/distance.hpp"
#include "search/root.hpp"

namespace gamechest::search {

template <SearchTraits T>
class SideProof {
 public:
  using Helpers = std::span<Worker<T>* const>;

  SideProof(Root<T>& root, bool is_mover, MemoryShare memory)
      : root_(root), is_mover_(is_mover), memory_(memory) {}

  std::size_t bytes() const {
    return (holding_ ? holding_->bytes() : 0) + (winning_ ? winning_->bytes() : 0);
  }

  // Looks for the shortest win, which alpha-beta may have pruned too hard to see.
  void seek_short_win(Worker<T>& worker) {
    while (soonest_ <= kMostLimit && !root_.is_settled()) {
      const int plies = try_to_win(worker, is_mover_, soonest_);
      if (plies <= soonest_) return;
      soonest_ = plies;
    }
  }

  void start_afresh() {
    holding_.reset();
    winning_.reset();
    has_given_up_ = has_given_up_winning_ = false;
  }

  // The traits know all that they did, and may know more.
  void reconsider() {
    if (holding_) holding_->reconsider();
    if (winning_) winning_->reconsider();
    has_given_up_ = has_given_up_winning_ = false;
  }

  // How likely it is, in percent, that `win` can succeed.
  int chance_to_win(T& traits) const {
    if (!T::kHasTables || has_given_up_winning_ || known().cannot_win) return 0;
    if (endless_outcome(traits) == Outcome::kWin) return 0;
    return std::clamp((score() - kHopeful) * 100 / (kWinning - kHopeful), 0, 100);
  }

  void win(Worker<T>& worker, Helpers helpers) {
    has_given_up_winning_ = !prove(worker, helpers, winning_, Goal::kForcedWin);
  }

  // Whether `hold` has anything to try, given the search's estimate.
  bool may_hold(T& traits) const {
    const Outcome aim = aim_of(traits);
    if (known().at_least(aim) || (has_given_up_ && aim == last_aim_)) return false;
    if (traits.is_finite(root_.state)) return true;
    return aim == Outcome::kWin || std::abs(score()) < kDrawish;
  }

  // Whether this side looks so far behind that it is unlikely to hold.
  bool is_behind() const { return score() < -kLevel; }

  // Tries to prove that this side can't lose, or that it wins if endless play is a win for it.
  void hold(Worker<T>& worker, Helpers helpers) {
    if (worker.traits.is_finite(root_.state)) {
      try_to_win(worker, !is_mover_, kMostLimit);
      last_aim_ = aim_of(worker.traits);
      has_given_up_ = true;
      return;
    }
    const Outcome aim = aim_of(worker.traits);
    if (std::exchange(last_aim_, aim) != aim) holding_.reset();
    has_given_up_ = !prove(worker, helpers, holding_,
                           aim == Outcome::kWin ? Goal::kEndlessWin : Goal::kNotToLose);
  }

 private:
  // Between these scores a win goes from unlikely to nearly certain.
  static constexpr int kHopeful = 35, kWinning = 80;
  static constexpr int kMostLimit = DistanceSearch<T>::kMostLimit;
  static constexpr int kLevel = 60;
  static constexpr int kDrawish = 150;

  // Carries on until the nodes run out, which throws, or the goal is proven or given up.
  bool prove(Worker<T>& worker, Helpers helpers, std::unique_ptr<Closure<T>>& closure, Goal goal) {
    if (!closure) {
      closure = std::make_unique<Closure<T>>(
          typename Closure<T>::Claim{root_.state, is_mover_, goal}, memory_);
    }
    const bool is_proven = closure->advance(worker, helpers);
    if (is_proven) {
      if (is_mover_) {
        root_.learn(root_.index_of(closure->root_move()), closure->value());
      } else {
        const Value value = closure->value();
        root_.learn_of_all({-value.score, value.cannot_win, value.cannot_lose});
      }
      if (worker.witness)
        closure->for_each_held([&](auto... held) { worker.witness(worker.traits, held...); });
      closure->publish(worker);
    }
    closure.reset();
    // A win that is slower than was promised settles nothing, and would only be found again.
    return is_proven && goal != Goal::kForcedWin;
  }

  Value known() const { return is_mover_ ? root_.proven() : root_.proven().backed_up(); }
  int score() const { return is_mover_ ? root_.estimate().score : -root_.estimate().score; }

  Outcome endless_outcome(T& traits) const {
    const Outcome for_mover = traits.game.endless_outcome(root_.state);
    return is_mover_ ? for_mover : -for_mover;
  }

  Outcome aim_of(T& traits) const {
    return endless_outcome(traits) == Outcome::kWin && score() > kLevel ? Outcome::kWin
                                                                        : Outcome::kDraw;
  }

  // Like `plies_to_win` at the root, but move by move so that the root learns which.
  int try_to_win(Worker<T>& worker, bool winner_moves, int limit) {
    DistanceSearch<T> search(worker);
    int plies = winner_moves ? kNever : 0;
    const int size = int(root_.moves.size());
    for (int turn = 0, first = std::max(root_.estimate().move, 0); turn < size; ++turn) {
      const int index = (first + turn) % size;
      const auto next = worker.traits.game.after(root_.state, root_.moves[index]);
      const int after = search.plies_to_win(next, !winner_moves, limit - 1);
      if (after < limit) {
        const int score = kWonGame - after - 1;
        root_.learn(index, Value::decisive(winner_moves ? score : -score));
      } else if (after == kNever) {
        root_.learn(index, {0, !winner_moves, winner_moves});
      }
      plies = winner_moves ? std::min(plies, after + 1) : std::max(plies, after + 1);
      if (winner_moves == (plies <= limit)) break;
    }
    return plies;
  }

  Root<T>& root_;
  const bool is_mover_;
  const MemoryShare memory_;
  int soonest_ = 1;
  bool has_given_up_ = false, has_given_up_winning_ = false;
  Outcome last_aim_ = Outcome::kDraw;
  std::unique_ptr<Closure<T>> holding_, winning_;
};

}  // namespace gamechest::search
