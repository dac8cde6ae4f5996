#include "tablebase/index/placement_index.hpp"

#include <algorithm>
#include <utility>

#include "support/made_once.hpp"

namespace gamechest {

using detail::kChoose;

constinit decltype(detail::kByteNumbers) detail::kByteNumbers = [] {
  std::remove_const_t<decltype(kByteNumbers)> numbers{};
  for (int place = 0; place < 4; ++place) {
    for (int below = 0; below < 8; ++below) {
      auto& by_byte = numbers[place][below];
      for (unsigned byte = 1; byte < 256; ++byte) {
        const int highest = std::bit_width(byte) - 1;
        by_byte[byte] =
            by_byte[byte ^ 1 << highest] + kChoose[8 * place + highest][below + count(byte)];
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

template <class Visit>
void for_each_subset(Bitboard from, int size, Bitboard chosen, Visit&& visit) {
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
  explicit Zones(const Movement& movement) {
    std::array<Bitboard, 32> reach{};
    for (int bit = 0; bit < 32; ++bit) reach[bit] = Bitboard{1} << bit;
    relax(movement, [&](int from, int to) { reach[from] |= reach[to]; });
    for (int bit = 0; bit < 32; ++bit) {
      zone_[bit] = int(std::ranges::find(reach, reach[bit]) - reach.begin());
    }
    relax(movement, [&](int from, int to) {
      to_go_[from] = std::max(to_go_[from], to_go_[to] + (zone_[from] != zone_[to]));
    });
  }

  MenClass class_of(Bitboard men) const {
    MenClass found{0, 0};
    std::array<int, kMostPlacementPieces> zones{};
    for (int man = 0; men; men &= men - 1) {
      found.steps_to_go += to_go_[lowest_bit(men)];
      zones[man++] = zone_[lowest_bit(men)];
    }
    std::ranges::sort(zones);
    for (const int zone : zones) found.zones = found.zones << 5 | zone;
    return found;
  }

 private:
  // Calls `visit(from, to)` for every step of a man, 32 times over: no path is longer than that.
  static void relax(const Movement& movement, auto&& visit) {
    for (int turn = 0; turn < 32 * 32; ++turn) {
      for_each_step(movement, {Bitboard{1} << turn % 32, 0}, visit);
    }
  }

  std::array<int, 32> zone_{};
  std::array<int, 32> to_go_{};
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

}  // namespace

PlacementIndex::PlacementIndex(Movement movement) : movement_(movement) {}

bool PlacementIndex::contains(HalfId half) const {
  const int pieces = pieces_in(half);
  return pieces >= 1 && pieces <= kMostPlacementPieces && band_of(half) < bands(pieces);
}

void PlacementIndex::add_men(Layout& layout, int pieces, Bitboard men) {
  RankBand& band = layout.bands.back();
  const int odd_men = count(men & kOddBits);
  const auto& before = detail::kKingsBefore[count(men) - odd_men][odd_men][pieces - count(men)];
  layout.men_entries[men_number(men)] = {std::uint32_t(layout.bands.size() - 1),
                                         {band.sizes[0], band.sizes[1]}};
  band.men.push_back(men);
  for (const int parity : {0, 1}) band.sizes[parity] += before[8 + ((parity + odd_men) & 1)];
}

const PlacementIndex::Layout& PlacementIndex::make_layout(int pieces) const {
  const SetupLock lock;
  if (const Layout* ready = layouts_[pieces].load()) return *ready;

  const Zones zones(movement_);
  auto layout = std::make_unique<Layout>();
  layout->men_entries.resize(men_number(~Bitboard{0} << (32 - pieces)) + 1);
  for (int men = 0; men <= pieces; ++men) {
    std::vector<std::pair<MenClass, Bitboard>> sorted;
    for_each_subset(~movement_.crowning, men, 0,
                    [&](Bitboard set) { sorted.emplace_back(zones.class_of(set), set); });
    std::ranges::sort(sorted);

    // A lone piece has too few squares to be worth two rank bands.
    if (men == 0 || pieces > 1) layout->bands.emplace_back();
    const std::size_t room = kPlacementsInRankBand[pieces] / kChoose[32 - men][pieces - men];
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
  for (const Bitboard men : band(half).men) {
    for_each_subset(~men, pieces_in(half) - count(men), 0, [&](Bitboard kings) {
      const Placement placement{men | kings, kings};
      if ((count(placement.pieces & kOddBits) ^ half) & 1) return;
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
  const auto band_with = [&](int size, Bitboard men) {
    return half_id(size, layout(size).men_entries[men_number(men)].band, 0);
  };
  BandSet steps, jumps, losses;
  for (const Bitboard men : own.men) {
    const auto band_after = [&](int from, int to) {
      return band_with(pieces, moved(movement_, {men, 0}, from, to).men());
    };
    for_each_step(movement_, {men, 0},
                  [&](int from, int to) { steps.insert(band_after(from, to)); });
    for (Bitboard rest = men; rest; rest &= rest - 1) {
      if (pieces > 1) losses.insert(band_with(pieces - 1, men ^ lowest(rest)));
    }
    for_each_hop(movement_, {men, 0},
                 [&](int from, Hop hop) { jumps.insert(band_after(from, hop.to)); });
    if (count(men) < pieces) {
      jumps.insert(half & ~1u);
      if (pieces > 1) losses.insert(band_with(pieces - 1, men));
    }
  }
  own.links.reset(new RankBandLinks{steps.sorted(), jumps.sorted(), losses.sorted()});
  // The order of the build rests on this: no move leads to a later rank band.
  GAMECHEST_CHECK(own.links->after_step.empty() || own.links->after_step.back() <= half);
  GAMECHEST_CHECK(own.links->after_jump.empty() || own.links->after_jump.back() <= half);
  return *own.links;
}

}  // namespace gamechest
