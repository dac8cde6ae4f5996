// Holding Goban where markers are lifted. docs/rows.md has the argument.
//
// Two of the defender's five markers are posts, which never move: d4 and e6, or a mirror image.
// With a marker in hand, the attacker has the rest on the board: its base. For each base, this
// finds the guards: the pairs of cells on which two more markers are enough, wherever the fifth is.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "games/mnk/goban/defence.hpp"
#include "support/memory_budget.hpp"

namespace gamechest {

// The side of the board is even.
class LiftDefence final : public GobanDefence {
 public:
  LiftDefence(const Mnk& rules, MemoryShare memory);

  std::optional<std::int64_t> take_a_step(int threads) override;
  bool is_finished() const override { return !numbers_.empty() && changed_.empty(); }

  // The posts come first.
  Placings placings(Cells attacker, Cells defender) const override;

 private:
  using Pairs = std::array<Cells, 64>;  // For each cell, those that it is paired with.

  struct Guards {
    std::unique_ptr<Pairs> partners;  // Apart, since most looks need only the rest.
    Cells alone;                      // The cells that make a guard with any other.
    bool is_queued;
  };

  // Of the bases that can follow, those for which not every pair is a guard.
  using Sequels = MoveList<const Guards*, 5>;

  // The pairs that have no answer when the attacker's move leaves it with these markers.
  struct Failure {
    Cells attacker;
    Pairs pairs;
  };

  Sequels sequels_of(Cells attacker) const;
  void begin();
  void check(Cells attacker, std::vector<Failure>&) const;
  Pairs unanswered(const Sequels& sequels, Cells free, Cells doubtful) const;
  void drop(Cells base, const Pairs& pairs);
  std::optional<int> first_guarded(Cells attacker, Cells defender,
                                   std::span<const Cells> changes) const override;

  const std::size_t most_bytes_;
  Allowance allowance_;
  Cells centre_, posts_;
  std::array<Cells, 8> images_of_posts_;
  // By a base's rank: 0, or 1 more than its place in `guards_`.
  std::vector<std::uint32_t> numbers_;
  std::vector<Guards> guards_;
  std::deque<Cells> changed_;  // The bases that have lost guards since they were last looked at.
};

}  // namespace gamechest
