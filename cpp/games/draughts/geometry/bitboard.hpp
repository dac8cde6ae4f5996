// The 32 dark squares as the bits of one word.
//
// The bits are ordered so that a step in any direction is one rotation: down and to the right is
// +1, down and to the left is +7, both modulo 32. Turning the board round reverses the word, and
// every step goes from an even bit to an odd one or back.
//
//        square numbers               bits
//        1   2   3   4            9   3  29  23
//      5   6   7   8           16  10   4  30
//        9  10  11  12           17  11   5  31
//     13  14  15  16           24  18  12   6
//       17  18  19  20           25  19  13   7
//     21  22  23  24            0  26  20  14
//       25  26  27  28            1  27  21  15
//     29  30  31  32            8   2  28  22
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace gamechest {

using Bitboard = std::uint32_t;

// Opposite directions sum to 3.
enum Direction : int { kDownLeft, kDownRight, kUpLeft, kUpRight };

inline constexpr Direction kDirections[] = {kDownLeft, kDownRight, kUpLeft, kUpRight};

constexpr Direction opposite(Direction direction) { return Direction(3 - direction); }

constexpr int row_of_number(int number) { return (number - 1) / 4; }
constexpr int column_of_number(int number) {
  return (number - 1) % 4 * 2 + 1 - row_of_number(number) % 2;
}

// The square that lies `distance` steps from another along a diagonal, or 0 off the board. Every
// step and jump of every game is derived from this.
constexpr int along(int number, Direction direction, int distance) {
  const int row = row_of_number(number) + (direction <= kDownRight ? distance : -distance);
  const int column = column_of_number(number) + (direction % 2 ? distance : -distance);
  return row < 0 || row > 7 || column < 0 || column > 7 ? 0 : row * 4 + column / 2 + 1;
}

constexpr int bit_of_number(int number) {
  const int row = row_of_number(number), column = column_of_number(number);
  return ((row + column - 1) / 2 + 7 * ((row - column + 1) / 2) + 9) & 31;
}

inline constexpr auto kNumberOfBit = [] {
  std::array<std::uint8_t, 32> numbers{};
  for (int number = 1; number <= 32; ++number) numbers[bit_of_number(number)] = number;
  return numbers;
}();

constexpr Bitboard square(int number) { return Bitboard{1} << bit_of_number(number); }

constexpr Bitboard squares(std::initializer_list<int> numbers) {
  Bitboard set = 0;
  for (const int number : numbers) set |= square(number);
  return set;
}

constexpr int count(Bitboard set) { return std::popcount(set); }
constexpr int lowest_bit(Bitboard set) { return std::countr_zero(set); }
constexpr Bitboard lowest(Bitboard set) { return set & (0 - set); }
constexpr int number_of(Bitboard one) { return kNumberOfBit[lowest_bit(one)]; }

// The same squares as the other player sees them.
constexpr Bitboard turned(Bitboard set) {
  set = __builtin_bswap32(set);
  set = (set & 0x0F0F0F0F) << 4 | (set >> 4 & 0x0F0F0F0F);
  set = (set & 0x33333333) << 2 | (set >> 2 & 0x33333333);
  return (set & 0x55555555) << 1 | (set >> 1 & 0x55555555);
}

// How far left a step in each direction rotates the word.
inline constexpr std::array<int, 4> kRotation = {7, 1, 31, 25};

// The squares that have `length` more squares beyond them in a direction.
constexpr Bitboard with_room(Direction direction, int length) {
  Bitboard set = 0;
  for (int number = 1; number <= 32; ++number) {
    if (along(number, direction, length)) set |= square(number);
  }
  return set;
}

template <Direction D>
inline constexpr Bitboard kCanStep = with_room(D, 1);

// Those off the edge, where alone a piece can be captured.
inline constexpr Bitboard kInnerSquares = kCanStep<kDownLeft> & kCanStep<kUpRight>;
template <Direction D>
inline constexpr Bitboard kCanJump = with_room(D, 2);

// Moves every square along, with no regard for the edge of the board.
template <Direction D, int Steps = 1>
constexpr Bitboard shifted(Bitboard set) {
  return std::rotl(set, kRotation[D] * Steps & 31);
}

// The neighbours of a set in one direction.
template <Direction D>
constexpr Bitboard step(Bitboard set) {
  return shifted<D>(set & kCanStep<D>);
}

// The squares from which a step lands on `empty`.
template <Direction D>
constexpr Bitboard step_origins(Bitboard empty) {
  return kCanStep<D> & shifted<opposite(D)>(empty);
}

// The squares from which a jump passes one of `over` and lands on `empty`.
template <Direction D>
constexpr Bitboard jump_origins(Bitboard over, Bitboard empty) {
  return kCanJump<D> & shifted<opposite(D)>(over) & shifted<opposite(D), 2>(empty);
}

// Calls `visit.template operator()<D>()` for each direction, so that D is a constant inside.
template <class Visit>
[[gnu::always_inline]] constexpr void for_each_direction(Visit&& visit) {
  visit.template operator()<kDownLeft>();
  visit.template operator()<kDownRight>();
  visit.template operator()<kUpLeft>();
  visit.template operator()<kUpRight>();
}

namespace detail {

template <class Image>
constexpr auto byte_images(Image image_of_bit) {
  std::array<std::array<std::uint32_t, 256>, 4> images{};
  for (int bit = 0; bit < 32; ++bit) {
    for (int byte = 0; byte < 256; ++byte) {
      if (byte >> bit % 8 & 1) images[bit / 8][byte] |= std::uint32_t{1} << image_of_bit(bit);
    }
  }
  return images;
}

constexpr std::uint32_t permuted(const auto& images, std::uint32_t word) {
  return images[0][word & 255] | images[1][word >> 8 & 255] | images[2][word >> 16 & 255] |
         images[3][word >> 24];
}

inline constexpr auto kFromNumbered = byte_images([](int bit) { return bit_of_number(bit + 1); });
inline constexpr auto kToNumbered = byte_images([](int bit) { return kNumberOfBit[bit] - 1; });

}  // namespace detail

// To and from the order that users see, where square n is bit n - 1.
constexpr Bitboard from_numbered(std::uint32_t word) {
  return detail::permuted(detail::kFromNumbered, word);
}
constexpr std::uint32_t to_numbered(Bitboard set) {
  return detail::permuted(detail::kToNumbered, set);
}

static_assert(from_numbered(~0u) == ~0u && turned(square(1)) == square(32));
static_assert(step<kDownLeft>(square(11)) == square(15) && step<kUpRight>(square(12)) == 0);
static_assert(
    [] {
      for (int number = 1; number <= 32; ++number) {
        for (const Direction direction : kDirections) {
          const int next = along(number, direction, 1);
          if (next && std::rotl(square(number), kRotation[direction]) != square(next)) return false;
        }
      }
      return true;
    }(),
    "every step is its direction's rotation");

}  // namespace gamechest
