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

// The longest ending that a byte is trusted with. Narrowing cuts longer ones to one move more, so
// whatever is worked out from them is seen to be too long as well.
inline constexpr int kMostNarrowMoves = kTop<NarrowScore> - 3;
inline constexpr int kMostMoves = 4000;

constexpr Outcome outcome_of(int score) { return Outcome((score > 0) - (score < 0)); }

template <class T>
constexpr int moves_of(T score) {
  return kTop<T> - (score < 0 ? -score : score);
}

template <class T>
constexpr T score_of(Outcome outcome, int moves) {
  return T(int(outcome) * (kTop<T> - moves));
}

template <class To, class From>
constexpr To converted(From score) {
  if (score == kNoValue<From>) return kNoValue<To>;
  return score_of<To>(outcome_of(score), std::min(moves_of(score), kTop<To> - 2));
}

// How a position's score follows from the lowest score among its successors.
struct Scoring {
  // 0 where the winner moves last, so that losses count a further move; -1 where wins do.
  int bias;
  // Whether every win, or every loss, gets the same score whatever its length.
  bool flat_wins;
  bool flat_losses;
  Outcome stuck;
  Outcome endless;

  template <class T>
  constexpr T backed_up(T lowest) const {
    const int score = bias - lowest + (lowest > bias);
    if (flat_wins && score > 0) return kTop<T>;
    if (flat_losses && score < 0) return -kTop<T>;
    return T(score);
  }

  // Stands in for the successors of a position that has none.
  template <class T>
  constexpr T no_successor() const {
    return T(-int(stuck) * (kTop<T> + 1));
  }
};

}  // namespace gamechest
