// The one statement of which way a checkers piece steps and jumps, and where it is crowned.
//
// The move generator, the table builder and the explanation of an illegal move all derive from it.
// It has two forms: sets of squares for code that moves every piece at once, and single bits for
// code that follows one piece.
#pragma once

#include <array>

#include "games/draughts/geometry/board.hpp"

namespace gamechest {

// A bit number for the squares beyond the edge. Every step from there stays there.
inline constexpr int kOffBoard = 32;

// For each bit and direction, the bit one step on.
inline constexpr auto kNextBit = [] {
  std::array<std::array<std::uint8_t, 4>, kOffBoard + 1> next{};
  for (int bit = 0; bit <= kOffBoard; ++bit) {
    for (const Direction direction : kDirections) {
      const int number = bit < kOffBoard ? along(kNumberOfBit[bit], direction, 1) : 0;
      next[bit][direction] = number ? bit_of_number(number) : kOffBoard;
    }
  }
  return next;
}();

// One jump, as the bits of the square that it passes and the square where it lands. It captures if
// an enemy stands on the first and the second is empty.
struct Hop {
  std::uint8_t over = kOffBoard;
  std::uint8_t to = kOffBoard;

  constexpr bool exists() const { return to != kOffBoard; }
};

// For each bit and direction, the jump from there, if the board has room for one.
inline constexpr auto kHops = [] {
  std::array<std::array<Hop, 4>, 32> hops{};
  for (int bit = 0; bit < 32; ++bit) {
    for (const Direction direction : kDirections) {
      const std::uint8_t over = kNextBit[bit][direction], to = kNextBit[over][direction];
      // Each is assigned, since GCC 12 emits zeros for some that are left at their defaults.
      hops[bit][direction] = {to == kOffBoard ? to : over, to};
    }
  }
  return hops;
}();

// How Black's pieces move. `of(kWhite)` gives White's.
struct Movement {
  Bitboard crowning;
  unsigned man_directions;  // Bit d is set if men step and jump in direction d. Kings go every way.

  constexpr Movement of(Colour colour) const {
    if (colour == kBlack) return *this;
    Movement white{turned(crowning), 0};
    for (const Direction direction : kDirections) {
      white.man_directions |= unsigned{allows(false, direction)} << opposite(direction);
    }
    return white;
  }

  constexpr bool allows(bool king, Direction direction) const {
    return king || man_directions >> direction & 1;
  }

  // Those of `pieces` that may go in a direction.
  constexpr Bitboard facing(Direction direction, Bitboard pieces, Bitboard kings) const {
    return allows(false, direction) ? pieces : pieces & kings;
  }

  // The jump from a bit, which doesn't exist if the piece may not go that way.
  constexpr Hop hop(bool king, int from, Direction direction) const {
    return allows(king, direction) ? kHops[from][direction] : Hop{};
  }

  // `to` if the piece that leaves `from` is a king when it arrives there, and otherwise no square.
  constexpr Bitboard arriving_king(Bitboard kings, Bitboard from, Bitboard to) const {
    return to & (crowning | -Bitboard{(kings & from) != 0});
  }

  // Whether men have a step that they can take back, as they do where they may go sideways.
  constexpr bool men_can_return() const { return man_directions & of(kWhite).man_directions; }

  // Whether a man has no jump from where it is crowned, so that crowning ends a move by itself.
  constexpr bool crowning_ends_a_jump() const {
    for (Bitboard rest = crowning; rest; rest &= rest - 1) {
      for (const Direction direction : kDirections) {
        if (hop(false, lowest_bit(rest), direction).exists()) return false;
      }
    }
    return true;
  }
};

}  // namespace gamechest
