// The ways to set out the attacker's markers, in the order of the table for stepping Goban.
//
// A set's moment is the sum of its markers' coordinates, so a step changes it by one at most. Only
// the mirror images whose moment lies in one eighth of the board are kept: those at home. Moments
// that are close together share a district. Sets that are equally near a row share a tier.
#pragma once

#include <vector>

#include "games/mnk/goban/ranks.hpp"
#include "games/mnk/symmetry.hpp"

namespace gamechest {

struct Moment {
  int x, y;

  static constexpr int kSpan = 36;  // Five markers on the last rank, and one.

  static constexpr Moment of(int at) { return {at % 8, at / 8}; }
  static constexpr Moment of_all(Cells cells) {
    Moment sum{0, 0};
    for_each_cell(cells, [&](int at) { sum = sum + of(at); });
    return sum;
  }

  constexpr int number() const { return x * kSpan + y; }

  friend constexpr Moment operator+(Moment a, Moment b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Moment operator-(Moment a, Moment b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr bool operator==(Moment, Moment) = default;
};

class AttackerSets {
 public:
  // Tier 0 is at most this many steps from a row, and each later one a step more, or any more for
  // the last. Sets near an edge, which are few, are put in earlier tiers. A step changes the tier
  // by one at most. After these comes a tier for the sets that have one marker still to place.
  static constexpr int kNearestSteps = 3, kMovingTiers = 4;
  static constexpr int kPlacingTier = kMovingTiers, kTiers = kMovingTiers + 1;

  struct Place {
    std::uint32_t tier : 4, index : 28;
  };

  struct Tier {
    std::vector<Cells> sets;            // By district, and within that by moment.
    std::vector<std::uint32_t> starts;  // Of each district, and then the end.
  };

  // Where one mirror takes the sets of some moment.
  struct Home {
    int mirror;
    Moment moment;
    int district;
  };

  explicit AttackerSets(const Mnk& rules);

  static std::size_t bytes_for(const Mnk& rules);

  // Lists some more. Nothing below may be asked until it has said that it is finished.
  bool list_more();

  const Tier& tier(int number) const { return tiers_[number]; }
  int districts() const { return int(middles_.size()); }
  Moment middle(int district) const { return middles_[district]; }

  // There are several where a moment lies on a line of symmetry, and none if no set has it.
  MoveList<Home, 8> homes(Moment, bool is_placing) const;

  // The set is at home.
  const Place& place(Cells set, bool is_placing) const { return places_[is_placing][rank_of(set)]; }

 private:
  static constexpr int kDistrictSide = 3;

  void reach(Cells set, int steps);
  void bin(Cells set, int tier);
  void number(int tier);
  int widest_moment(bool is_placing) const;

  const Mnk rules_;
  const Mirrors mirrors_;
  std::vector<Moment> middles_;
  std::array<Tier, kTiers> tiers_;
  std::array<std::vector<Place>, 2> places_;  // By rank.

  // What is needed only while listing.
  std::vector<std::uint8_t> nearness_;  // By rank: how many tiers a set is before the last.
  std::vector<std::pair<Cells, int>> reached_;
  std::size_t expanded_ = 0;
  Cells tops_;  // The highest cells of the sets that are not yet in bins.
  std::array<std::vector<std::vector<Cells>>, kTiers> bins_;  // By moment.
  int numbered_ = 0;
};

}  // namespace gamechest
