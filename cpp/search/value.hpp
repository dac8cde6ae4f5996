// What a search has found out about a position, for the side to move.
//
//   30000 - n     proven: wins, and the game ends within n plies
//   20000 - n     proven: wins, and within n plies reaches a position known to be won
//   -9000..9000   a heuristic score
//
// Losses are the negatives. A proven score is a fact about the position alone, whatever the path,
// depth or window that found it. Its size grows with each ply of the winning line, so a winner who
// follows the scores can't go round in circles.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "search/traits.hpp"

namespace gamechest::search {

inline constexpr int kMostDepth = 120;
inline constexpr int kMostPlies = 254;

inline constexpr int kWonGame = 30000;
inline constexpr int kKnownWin = 20000;
inline constexpr int kLeastWin = 10000;

constexpr bool is_decisive(int score) { return score >= kLeastWin || score <= -kLeastWin; }
constexpr bool reaches_end(int score) { return score > kKnownWin || score < -kKnownWin; }
constexpr int plies_of(int score) {
  return (reaches_end(score) ? kWonGame : kKnownWin) - (score < 0 ? -score : score);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_proved_both_ways() {
  throw std::logic_error(
      "a position was proved both ways: check the tables with `gamechest tables verify`, and if "
      "they are sound, report this fault");
}

struct Value {
  int score = 0;
  bool cannot_lose = false;  // Proven, like `cannot_win`. A decisive score implies one of them.
  bool cannot_win = false;

  static constexpr Value decisive(int score) { return {score, score > 0, score < 0}; }

  static constexpr Value no_moves() { return decisive(-kWonGame); }

  static constexpr Value finished(Outcome outcome) {
    return {int(outcome) * kWonGame, outcome != Outcome::kLoss, outcome != Outcome::kWin};
  }

  static constexpr Value within(Bounds bounds) {
    return {bounds.least == bounds.most ? int(bounds.least) * kKnownWin : 0,
            bounds.least != Outcome::kLoss, bounds.most != Outcome::kWin};
  }

  constexpr bool wins() const { return score >= kLeastWin; }
  constexpr bool loses() const { return score <= -kLeastWin; }
  constexpr bool draws() const { return cannot_lose && cannot_win; }
  constexpr bool is_settled() const { return is_decisive(score) || draws(); }

  // Two proofs that disagree mean a damaged table or a fault, and no answer may rest on them.
  constexpr void require_agreement(const Value& other) const {
    if ((wins() && other.cannot_win) || (loses() && other.cannot_lose) ||
        (other.wins() && cannot_win) || (other.loses() && cannot_lose)) [[unlikely]] {
      throw_proved_both_ways();
    }
  }

  constexpr bool at_least(Outcome outcome) const {
    return outcome == Outcome::kWin ? wins() : cannot_lose;
  }
  constexpr bool below(Outcome outcome) const {
    return outcome == Outcome::kWin ? cannot_win : loses();
  }

  // The value of the move that led here, for the side that made it.
  constexpr Value backed_up() const {
    if (!is_decisive(score)) return {-score, cannot_win, cannot_lose};
    const int size = score < 0 ? -score : score;
    const int shrunk = size == kLeastWin ? kMostEvaluation : size - 1;
    return {score < 0 ? shrunk : -shrunk, cannot_win, cannot_lose};
  }

  // Takes in the value of one more of this position's moves. Start from `no_moves()`.
  constexpr void include(const Value& move) {
    score = std::max(score, move.score);
    cannot_lose |= move.cannot_lose;
    cannot_win &= move.cannot_win;
  }

  // Takes in what `other` proves about the same position, and not its heuristic score.
  constexpr void learn(const Value& other) {
    require_agreement(other);
    cannot_lose |= other.cannot_lose;
    cannot_win |= other.cannot_win;
    if (other.wins()) score = std::max(score, other.score);
    if (other.loses()) score = std::min(score, other.score);
  }
};

}  // namespace gamechest::search
