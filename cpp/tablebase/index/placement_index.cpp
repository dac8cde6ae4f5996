#include "tablebase/index/placement_index.hpp"

#include <algorithm>
#include <utility>

#include "support/made_once.hpp"

namespace gamechest {

constinit decltype(detail::kByteNumbers) detail::kByteNumbers = [] {
  std::remove_const_t<decltype(kByteNumbers)> numbers{};
  for (int place = 0; place < 4; ++place) {
    for (int below = 0; below < 8; ++below) {
      auto& by_byte = numbers[place][below];
      for (unsigned byte = 1; byte < 256; ++byte) {
        const int highest = std::bit_width(byte) - 1, size = below + count(byte);
        by_byte[byte] =
            by_byte[byte ^ 1 << highest] + kChoose[8 * place + highest][size < 8 ? size : 0];
      }
    }
  }
  return numbers;
}();

constinit decltype(detail::kKingsBefore) detail::kKingsBefore = [] {
  std::remove_const_t<decltype(kKingsBefore)> before{};
  for (int even_men = 0; even_men < 8; ++even_men) {
    for (int odd_men = 0; odd_men < 8; ++odd_men) {
      for (int kings = 0; kings < 8; ++kings) {
        auto& sums = before[even_men][odd_men][kings];
        for (int odd = 0; odd < 8; ++odd) {
          const std::uint32_t ways =
              odd > kings ? 0 : kChoose[16 - odd_men][odd] * kChoose[16 - even_men][kings - odd];
          sums[odd + 2] = sums[odd] + ways;
        }
      }
    }
  }
  return before;
}();

namespace {

// By the number of pieces. Up to six pieces, two rank bands then make a slice of a few million
// positions.
constexpr std::uint32_t kPlacementsInRankBand[] = {0, 64, 1024, 2048, 8192, 65536, 131072, 262144};

// For undivided bands, on 32 squares and on 50. Larger bands share each walk of captures more
// widely.
constexpr std::uint32_t kPlacementsInUndividedBand[2][8] = {
    {0, 64, 1024, 4096, 8192, 32768, 131072, 262144}, {0, 64, 2560, 8192, 16384, 65536}};

template <class Visit>
void for_each_subset(AnySet from, int size, AnySet chosen, Visit&& visit) {
  if (size == 0) return visit(chosen);
  for (; from; from &= from - 1) {
    for_each_subset(from & (from - 1), size - 1, chosen | lowest(from), visit);
  }
}

// The sets of men that can turn into one another, which a rank band must therefore keep together.
// Where men only go forward, each set is a class of its own.
struct MenClass {
  int steps_to_go;  // Falls with every step that can't be taken back.
  std::uint64_t zones;

  auto operator<=>(const MenClass&) const = default;
};

// A zone is a group of squares among which a man can go to and fro.
class Zones {
 public:
  explicit Zones(const TableMovement& movement) {
    std::array<AnySet, kBitsInSet> reach{};
    for (int bit = 0; bit < kBitsInSet; ++bit) reach[bit] = AnySet{1} << bit;
    relax(movement, [&](int from, int to) { reach[from] |= reach[to]; });
    for (int bit = 0; bit < kBitsInSet; ++bit) {
      zone_[bit] = int(std::ranges::find(reach, reach[bit]) - reach.begin());
    }
    relax(movement, [&](int from, int to) {
      to_go_[from] = std::max(to_go_[from], to_go_[to] + (zone_[from] != zone_[to]));
    });
  }

  MenClass class_of(AnySet men) const {
    MenClass found{0, 0};
    std::array<int, kMostPlacementPieces> zones{};
    for (int man = 0; men; men &= men - 1) {
      found.steps_to_go += to_go_[lowest_bit(men)];
      zones[man++] = zone_[lowest_bit(men)];
    }
    std::ranges::sort(zones);
    for (const int zone : zones) found.zones = found.zones << 6 | zone;
    return found;
  }

 private:
  // Calls `visit(from, to)` for every step of a man, 32 times over: no path is longer than that.
  static void relax(const TableMovement& movement, auto&& visit) {
    for (int turn = 0; turn < 32 * kBitsInSet; ++turn) {
      movement.for_each_step({AnySet{1} << turn % kBitsInSet, 0}, visit);
    }
  }

  std::array<int, kBitsInSet> zone_{};
  std::array<int, kBitsInSet> to_go_{};
};

// Seven pieces have 50 million moves to look at, and only a few bands that they lead to.
class BandSet {
 public:
  void insert(HalfId band) {
    if (band_of(band) >= is_in_.size()) is_in_.resize(band_of(band) + 1);
    if (!std::exchange(is_in_[band_of(band)], true)) bands_.push_back(band);
  }

  std::vector<HalfId> sorted() {
    std::ranges::sort(bands_);
    return bands_;
  }

 private:
  std::vector<char> is_in_;
  std::vector<HalfId> bands_;
};

// Calls `visit(to)` for each jump of a man that its own side's other men leave open.
void for_each_landing(const TableMovement& movement, AnySet others, int from, auto&& visit) {
  for (const Direction way : kDirections) {
    const int over = movement.board->next[from][way], to = movement.board->next[over][way];
    if (to == kNoSquare || !(movement.man_jump_directions >> way & 1)) continue;
    if (!((others >> over | others >> to) & 1)) visit(to);
  }
}

}  // namespace

PlacementIndex::PlacementIndex(const TableMovement& movement)
    : movement_(movement), is_undivided_(movement.kings_fly || movement.board->is_wide()) {
  const int squares =
      movement.board->is_wide() ? count(movement.board->all ^ movement.crowning) : 32;
  for (int men = 0; men <= kMostPlacementPieces; ++men)
    smaller_sets_[men + 1] = smaller_sets_[men] + kChoose[squares][men];
}

bool PlacementIndex::contains(HalfId half) const {
  const int pieces = pieces_in(half);
  return pieces >= 1 && pieces < most_table_pieces() && band_of(half) < bands(pieces) &&
         half == half_id(pieces, band_of(half), half % halves());
}

void PlacementIndex::add_men(Layout& layout, int pieces, AnySet men) const {
  RankBand& band = layout.bands.back();
  layout.men_entries[men_number(men)] = {std::uint32_t(layout.bands.size() - 1),
                                         {band.sizes[0], band.sizes[1]}};
  band.men.push_back(men);
  if (is_undivided_) {
    band.sizes[0] += kChoose[count(movement_.board->all ^ men)][pieces - count(men)];
    return;
  }
  const int odd_men = count(men & kOddBits);
  const auto& before = detail::kKingsBefore[count(men) - odd_men][odd_men][pieces - count(men)];
  for (const int parity : {0, 1}) band.sizes[parity] += before[8 + ((parity + odd_men) & 1)];
}

const PlacementIndex::Layout& PlacementIndex::make_layout(int pieces) const {
  const SetupLock lock;
  if (const Layout* ready = layouts_[pieces].load()) return *ready;

  const Zones zones(movement_);
  auto layout = std::make_unique<Layout>();
  layout->men_entries.resize(smaller_sets_[pieces + 1]);
  const Diagonals& board = *movement_.board;
  const std::uint32_t in_band =
      (is_undivided_ ? kPlacementsInUndividedBand[board.is_wide()] : kPlacementsInRankBand)[pieces];
  for (int men = 0; men <= pieces; ++men) {
    std::vector<std::pair<MenClass, AnySet>> sorted;
    for_each_subset(board.all ^ movement_.crowning, men, 0,
                    [&](AnySet set) { sorted.emplace_back(zones.class_of(set), set); });
    std::ranges::sort(sorted);

    // On 32 squares, a lone piece has too few to be worth two rank bands.
    if (men == 0 || pieces > 1 || board.is_wide()) layout->bands.emplace_back();
    const std::size_t room = in_band / kChoose[count(board.all) - men][pieces - men];
    for (auto first = sorted.begin(); first != sorted.end();) {
      // Cut between two values of `steps_to_go`. If the sets with one value are too many for a rank
      // band, share them evenly, but never split a class.
      const auto level_end = std::find_if(first, sorted.end(), [&](const auto& each) {
        return each.first.steps_to_go != first->first.steps_to_go;
      });
      const std::size_t level = std::size_t(level_end - first);
      const std::size_t parts = (level - 1) / std::max<std::size_t>(room, 1) + 1;
      auto last = first + std::ptrdiff_t((level + parts - 1) / parts);
      while (last != level_end && last->first == (last - 1)->first) ++last;

      const std::size_t filled = layout->bands.back().men.size();
      if (filled > 0 && filled + std::size_t(last - first) > room) layout->bands.emplace_back();
      for (; first != last; ++first) add_men(*layout, pieces, first->second);
    }
  }
  layouts_[pieces].store(layout.get(), std::memory_order_release);
  return *layout.release();
}

std::vector<Placement> PlacementIndex::placements(HalfId half) const {
  std::vector<Placement> placements(size(half));
  for (const AnySet men : band(half).men) {
    for_each_subset(movement_.board->all ^ men, pieces_in(half) - count(men), 0, [&](AnySet kings) {
      const Placement placement{men | kings, kings};
      if ((count(placement.pieces & kOddBits) ^ half) % halves()) return;
      const Location at = locate(placement);
      GAMECHEST_CHECK(at.half == half && at.index < placements.size());
      GAMECHEST_CHECK(!placements[at.index].pieces);
      placements[at.index] = placement;
    });
  }
  return placements;
}

const RankBandLinks& PlacementIndex::links(HalfId half) const {
  const SetupLock lock;
  const RankBand& own = band(half);
  if (own.links) return *own.links;

  // Where the kings stand has no say in the rank band, so only the men need be tried.
  const int pieces = pieces_in(half);
  const auto band_with = [&](int size, AnySet men) {
    return half_id(size, layout(size).men_entries[men_number(men)].band);
  };
  // A man that jumps to the far row and on again is never between two placements. The two jumps
  // count as one that goes the whole way, and one that goes nowhere.
  const bool passes_far_row =
      !movement_.crowns_in_passing && movement_.man_jump_directions != movement_.man_directions;
  BandSet steps, jumps, losses;
  for (const AnySet men : own.men) {
    const auto band_after = [&](int from, int to) {
      return band_with(pieces, movement_.moved({men, 0}, from, to).men());
    };
    movement_.for_each_step({men, 0},
                            [&](int from, int to) { steps.insert(band_after(from, to)); });
    for (AnySet rest = men; rest; rest &= rest - 1) {
      const int from = lowest_bit(rest);
      const AnySet others = men ^ lowest(rest);
      if (pieces > 1) losses.insert(band_with(pieces - 1, others));
      for_each_landing(movement_, others, from, [&](int to) {
        jumps.insert(band_after(from, to));
        if (!passes_far_row || !(movement_.crowning >> to & 1)) return;
        for_each_landing(movement_, others, to,
                         [&](int on) { jumps.insert(band_after(from, on)); });
      });
    }
    if (count(men) < pieces || passes_far_row) jumps.insert(half & ~1u);
    if (count(men) < pieces && pieces > 1) losses.insert(band_with(pieces - 1, men));
  }
  own.links.reset(new RankBandLinks{steps.sorted(), jumps.sorted(), losses.sorted()});
  // The order of the build rests on this: no step leads to a later rank band.
  GAMECHEST_CHECK(own.links->after_step.empty() || own.links->after_step.back() <= half);
  return *own.links;
}

}  // namespace gamechest
