// Sets of dark squares, and sums over them, for judging positions.
#pragma once

#include "draughts/board.hpp"

namespace gamechest {

constexpr Bitboard neighbours(Bitboard set) {
  return step<kDownLeft>(set) | step<kDownRight>(set) | step<kUpLeft>(set) | step<kUpRight>(set);
}

// The squares whose row and column, seen from Black's side, pass a test.
constexpr Bitboard squares_where(auto test) {
  Bitboard set = 0;
  for (int number = 1; number <= 32; ++number) {
    if (test(row_of_number(number), column_of_number(number))) set |= square(number);
  }
  return set;
}

// A number from 0 to 15 for each square, held as four sets so that a sum over men is four counts.
struct SquareWeights {
  Bitboard planes[4]{};

  constexpr explicit SquareWeights(auto weight) {
    for (int bit = 0; bit < 4; ++bit) {
      planes[bit] =
          squares_where([&](int row, int column) { return weight(row, column) >> bit & 1; });
    }
  }

  template <Colour C>
  [[gnu::always_inline]] constexpr int sum(Bitboard set) const {
    const auto in = [&](int bit) {
      return count(set & (C == kBlack ? planes[bit] : turned(planes[bit])));
    };
    return in(0) + 2 * in(1) + 4 * in(2) + 8 * in(3);
  }
};

}  // namespace gamechest
