// Choosing a checkers step uniformly at random.
#pragma once

#include <optional>

#include "games/draughts/geometry/board.hpp"
#include "support/random.hpp"

namespace gamechest {

// Chooses among the steps without listing them, as two words of two directions each.
inline std::optional<BoardMove> random_step(const std::array<Bitboard, 4>& steppers,
                                            SplitMix64& random) {
  const std::uint64_t down = steppers[kDownLeft] | std::uint64_t{steppers[kDownRight]} << 32;
  const std::uint64_t up = steppers[kUpLeft] | std::uint64_t{steppers[kUpRight]} << 32;
  if (!(down | up)) return std::nullopt;
  const int downs = std::popcount(down);
  const int chosen = random.below(downs + std::popcount(up));
  const bool goes_up = chosen >= downs;
  std::uint64_t left = down ^ ((down ^ up) & -std::uint64_t{goes_up});
  int skipped = chosen - (downs & -int{goes_up});
  for (; skipped >= 8; --skipped) left &= left - 1;
  // A loop that ran `skipped` times would end on a branch that can't be predicted.
  std::uint64_t after_skipping[8];
  for (std::uint64_t& word : after_skipping) word = left, left &= left - 1;
  const int bit = std::countr_zero(after_skipping[skipped]);
  const Bitboard from = Bitboard{1} << bit % 32;
  return BoardMove{from, std::rotl(from, kRotation[2 * goes_up + bit / 32]), 0};
}

}  // namespace gamechest
