// Tic-tac-toe and goban for two, as the proof search sees them.
#pragma once

#include "games/mnk/survey.hpp"
#include "search/traits.hpp"

namespace gamechest::search {

class MnkTraits : public SearchDefaults<MnkDuel> {
 public:
  using Key = WholeKey<4>;
  static constexpr int kMoveSlots = 65 * 65;

  explicit MnkTraits(const Mnk& rules) : SearchDefaults{MnkDuel{rules}}, lines_(rules) {}

  Key key(const State& state) const;
  void candidates(const State& state, Moves& moves) const;
  Bounds bounds(const State& state) const;
  int soonest_win(const State& state, bool for_mover) const;
  bool is_quiet(const State& state) const;
  int evaluate(const State& state) const;
  int priority(const State& state, Move move) const;
  int proof_effort(const State& state) const;

  bool is_finite(const State&) const { return game.is_finite(); }
  bool is_reversible(const State& state, Move) const { return !game.rules.is_placing(state.own); }
  bool makes_progress(const State& state, Move move) const { return !is_reversible(state, move); }
  static int slot(const State&, Move move) { return move.from * 65 + move.to; }

 private:
  // The search asks several things about a position in turn, so the last answers are kept.
  const MnkSurvey& survey(const State& state) const {
    if (survey_.state != state) survey_ = survey_of(game, lines_, state);
    return survey_;
  }

  void weigh_cells(const State& state) const;

  MnkLines lines_;
  mutable MnkSurvey survey_;
  mutable State weighed_ = survey_.state;
  mutable std::array<int, 65> weights_{};
};

static_assert(SearchTraits<MnkTraits>);

}  // namespace gamechest::search
