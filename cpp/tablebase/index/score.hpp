// The value of a position as one signed number, where more is better for the side to move.
//
//     -top     -top+k      0      top-k     top    top+2
//       |---------|--------|--------|--------|       |
//    fastest   loss in    draw    win in  fastest  no value: the placements overlap,
//     loss     k moves            k moves   win    or the value isn't stored
//
// k counts whole moves, not plies, so a byte reaches about 245 plies. Longer endings use two.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "support/game.hpp"

namespace gamechest {

using NarrowScore = std::int8_t;
using Score = std::int16_t;

template <class T>
inline constexpr T kNoValue = std::numeric_limits<T>::max();
template <class T>
inline constexpr T kTop = kNoValue<T> - 2;

// The longest ending that a byte holds exactly. `converted` stores a longer one as this plus one,
// so any score that is backed up from it is over the limit too, and its slice is solved again wide.
inline constexpr int kMostNarrowMoves = kTop<NarrowScore> - 3;
inline constexpr int kMostMoves = 4000;

constexpr Outcome outcome_of(int score) { return Outcome((score > 0) - (score < 0)); }

template <class T>
constexpr int moves_of(T score) {
  return kTop<T> - (score < 0 ? -score : score);
}

template <class T>
constexpr T score_of(Outcome outcome, int moves) {
  GAMECHEST_CHECK(moves >= 0 && moves < kTop<T>);
  return T(int(outcome) * (kTop<T> - moves));
}

template <class To, class From>
constexpr To converted(From score) {
  if (score == kNoValue<From>) return kNoValue<To>;
  return score_of<To>(outcome_of(score), std::min(moves_of(score), kTop<To> - 2));
}

// How a position's score follows from the lowest score among its successors.
struct Scoring {
  // A score counts whole moves, so only every second ply adds one. With 0 the loser's plies do, as
  // suits a game in which the winner moves last. With -1 the winner's do.
  int bias;
  // Whether every win, or every loss, gets the same score whatever its length, as in a WDL table.
  bool flat_wins;
  bool flat_losses;
  Outcome stuck;    // For a side with no move.
  Outcome endless;  // If play never ends.

  template <class T>
  constexpr T backed_up(T lowest) const {
    const int score = bias - lowest + (lowest > bias);
    if (flat_wins && score > 0) return kTop<T>;
    if (flat_losses && score < 0) return -kTop<T>;
    return T(score);
  }

  // What to pass to `backed_up` for a position with no move.
  template <class T>
  constexpr T no_successor() const {
    return T(-int(stuck) * (kTop<T> + 1));
  }
};

}  // namespace gamechest
