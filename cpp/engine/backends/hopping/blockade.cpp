#include "engine/backends/hopping/blockade.hpp"

#include <algorithm>

#include "games/hopping/rules.hpp"
#include "support/binomials.hpp"

namespace gamechest::search {
namespace {

constexpr int kMostRoamers = 5;

int rank_of(Bitboard men) {
  int rank = 0;
  for (int nth = 1; men; men &= men - 1) rank += kChoose[lowest_bit(men)][nth++];
  return rank;
}

void list_arrangements(Bitboard placed, Bitboard free, int men, std::vector<Bitboard>& found) {
  if (men == 0) return found.push_back(placed);
  for (; free; free &= free - 1) {
    list_arrangements(placed | lowest(free), free & (free - 1), men - 1, found);
  }
}

}  // namespace

bool Blockade::widen(Bitboard men, Bitboard home, int opponents, std::int64_t nodes) {
  const int roamers_before = roamers_;
  while (men & home && !holds(men) && roamers_ < kMostRoamers &&
         kChoose[32][roamers_ + 1] <= nodes) {
    const Bitboard standing = roamers_ ? standing_ : men;
    Bitboard freest = 0;
    const auto room = [&](Bitboard man) { return count(neighbours(man) & ~men); };
    for (Bitboard rest = standing; rest; rest &= rest - 1) {
      const Bitboard man = lowest(rest);
      if (standing & ~man & home && (!freest || room(man) > room(freest))) freest = man;
    }
    if (!freest) break;
    standing_ = standing ^ freest;
    ++roamers_;
    find_safe(opponents);
  }
  return roamers_ != roamers_before;
}

void Blockade::find_safe(int opponents) {
  safe_.assign(kChoose[32][roamers_], true);
  std::vector<Bitboard> left;
  list_arrangements(0, ~standing_, roamers_, left);
  const auto strike_out = [&](Bitboard roaming) {
    return !(safe_[rank_of(roaming)] = has_way_out(roaming, opponents));
  };
  while (std::erase_if(left, strike_out) > 0) continue;
}

bool Blockade::is_safe(Bitboard roaming) const { return safe_[rank_of(roaming)]; }

// Every square that a man can safely step to must be filled. He can then hop over it, so the
// squares that he can safely hop to must be filled as well.
bool Blockade::has_way_out(Bitboard roaming, int opponents) const {
  const Bitboard men = standing_ | roaming;
  Bitboard must_fill = 0;
  for (const bool hopping : {false, true}) {
    for (Bitboard rest = roaming; rest; rest &= rest - 1) {
      const Bitboard man = lowest(rest), occupied = men | must_fill;
      Bitboard targets = hopping ? hopped(man, occupied) : neighbours(man) & ~occupied;
      for (; targets; targets &= targets - 1) {
        if (is_safe(roaming ^ man ^ lowest(targets))) must_fill |= lowest(targets);
      }
      if (count(must_fill) > opponents) return true;
    }
  }
  return false;
}

}  // namespace gamechest::search
