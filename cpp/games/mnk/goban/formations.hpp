// The formations that four guards may take while the attacker is in one district.
//
// The choice decides only whether the proof succeeds. It is made in whole numbers, so that it is
// the same on every machine.
#pragma once

#include <span>

#include "games/mnk/goban/attacker_sets.hpp"

namespace gamechest {

// Guards should be near the attacker's centre of mass, but not near each other.
class GuardCosts {
 public:
  // The moment is doubled, so that halves are whole.
  GuardCosts(const Mnk& rules, Moment doubled);

  // Of one more guard.
  int adding(int at, Cells guards) const;

 private:
  std::array<int, 64> distances_;
  std::array<std::array<int, 8>, 8> crowding_;
};

class Formations {
 public:
  static constexpr int kGuards = 4;
  static constexpr std::uint16_t kAbsent = UINT16_MAX;

  Formations() = default;

  // So many of the cheapest, in order, and then so many that lack a guard. A small board has fewer.
  Formations(const Mnk& rules, Moment middle, std::size_t whole, std::size_t short_of_one = 0);

  // Tells apart the formations of both sizes.
  static std::uint32_t key(Cells formation) {
    return rank_of(formation) +
           (std::popcount(formation) == kGuards ? kChoose[64][kGuards - 1] : 0);
  }
  static std::size_t count_keys(Cells board) {
    return kChoose[64][kGuards - 1] + count_ranks(kGuards, board);
  }

  std::span<const Cells> first(std::size_t count) const {
    return {all_.data(), std::min(count, all_.size())};
  }

  std::size_t number(Cells formation) const { return numbers_[key(formation)]; }

 private:
  void add_cheapest(const GuardCosts&, Cells board, int size, std::size_t most);

  std::vector<Cells> all_;
  std::vector<std::uint16_t> numbers_;  // By key.
};

}  // namespace gamechest
