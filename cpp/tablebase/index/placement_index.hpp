// Numbers every placement of up to seven pieces.
//
// Placements of one size are sorted by how far their men have advanced, the most advanced first,
// and cut into rank bands. A step then leads only to the same rank band or to an earlier one. Each
// rank band has two halves: the placements with an even number of pieces on odd bits, and those
// with an odd number. Every step leads to a half of the other parity. A flying king's step may keep
// the parity, so where kings fly, and on 50 squares, a rank band is undivided: its one "half" is
// the whole of it.
//
// The cuts and the order within a half are part of the file format.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <compare>
#include <memory>
#include <vector>

#include "support/binomials.hpp"
#include "tablebase/index/placement.hpp"

namespace gamechest {

inline constexpr int kMostPlacementPieces = 7;

//       31      30    24 23             1    0
//   | undivided | pieces |   rank band    | parity |
using HalfId = std::uint32_t;

inline constexpr HalfId kUndivided = HalfId{1} << 31;

constexpr int pieces_in(HalfId half) { return int(half >> 24 & 127); }
constexpr std::uint32_t band_of(HalfId half) { return (half & 0xFFFFFF) >> 1; }

// Where the steps that stay in the rank band lead.
constexpr HalfId half_after_step(HalfId half) { return half & kUndivided ? half : half ^ 1; }

// The place of a half in a short list, to which it is added if need be.
inline std::uint32_t place_of(HalfId half, std::vector<HalfId>& halves) {
  auto known = std::ranges::find(halves, half);
  if (known == halves.end()) known = halves.insert(known, half);
  return std::uint32_t(known - halves.begin());
}

// Where a placement is: its half, and its number within that.
struct Location {
  HalfId half;
  std::uint32_t index;

  auto operator<=>(const Location&) const = default;
};

// The rank bands that one rank band's placements can turn into, each named by its even half.
struct RankBandLinks {
  std::vector<HalfId> after_step;
  std::vector<HalfId> after_jump;
  std::vector<HalfId> after_loss;  // Of one piece.
};

namespace detail {

// Indexed by [byte's place][members in the lower bytes][byte]: what that byte of a set adds to the
// set's number in the combinatorial number system.
extern const std::array<std::array<std::array<std::uint32_t, 256>, 8>, 4> kByteNumbers;

// Indexed by [men on even bits][men on odd bits][kings][k]: the number of ways to place the kings
// with k - 2, k - 4, ... of them on odd bits. Those placements are numbered before the ones with k.
extern const std::array<std::array<std::array<std::array<std::uint32_t, 10>, 8>, 8>, 8>
    kKingsBefore;

}  // namespace detail

// Safe to share between threads. It works out each placement size when that is first used.
class PlacementIndex {
 public:
  explicit PlacementIndex(const TableMovement& movement);

  const TableMovement& movement() const { return movement_; }
  int halves() const { return is_undivided_ ? 1 : 2; }  // Of a rank band.
  HalfId half_id(int pieces, std::uint32_t band, int parity = 0) const {
    return (is_undivided_ ? kUndivided : 0) | HalfId(pieces) << 24 | band << 1 | parity;
  }

  // In one position. Seven kings on 50 squares would be too many for one rank band.
  int most_table_pieces() const { return movement_.board->is_wide() ? 6 : 8; }

  // The number of pieces on 32 squares whose tables are about as large as those of so many here.
  int like_pieces(int pieces) const { return pieces + movement_.board->is_wide(); }

  std::uint32_t bands(int pieces) const { return std::uint32_t(layout(pieces).bands.size()); }
  bool contains(HalfId half) const;
  std::uint32_t size(HalfId half) const { return band(half).sizes[half & 1]; }
  std::vector<Placement> placements(HalfId half) const;
  const RankBandLinks& links(HalfId half) const;

  Location locate(Placement placement) const {
    GAMECHEST_CHECK(placement.pieces && count(placement.pieces) <= kMostPlacementPieces);
    GAMECHEST_CHECK(!(placement.kings & ~placement.pieces));
    GAMECHEST_CHECK(!(placement.men() & movement_.crowning));
    if (is_undivided_) return locate_undivided(placement);
    const int pieces = count(placement.pieces), parity = count(placement.pieces & kOddBits) & 1;
    const auto men = Bitboard(placement.men());
    const MenEntry& entry = layout(pieces).men_entries[narrow_men_number(men)];

    // Kings on even and on odd bits are numbered apart, among the squares that the men leave free.
    std::uint32_t numbers[2] = {}, kings[2] = {};
    for (auto rest = Bitboard(placement.kings); rest; rest &= rest - 1) {
      const int odd = lowest_bit(rest) & 1;
      const Bitboard free_below = (lowest(rest) - 1) & ~men & (~kOddBits << odd);
      numbers[odd] += kChoose[count(free_below)][++kings[odd]];
    }
    const int odd_men = count(men & kOddBits), even_men = count(men) - odd_men;
    const std::uint32_t before =
        detail::kKingsBefore[even_men][odd_men][count(placement.kings)][kings[1]];
    return {
        HalfId(pieces) << 24 | entry.band << 1 | parity,
        entry.first[parity] + before + numbers[0] * kChoose[16 - odd_men][kings[1]] + numbers[1]};
  }

 private:
  static constexpr Bitboard kOddBits = 0xAAAAAAAA;

  // Where the placements that share one set of men begin, in each half of their rank band.
  struct MenEntry {
    std::uint32_t band;
    std::uint32_t first[2];
  };
  struct RankBand {
    std::vector<AnySet> men;
    std::uint32_t sizes[2] = {};
    mutable std::unique_ptr<RankBandLinks> links;
  };
  struct Layout {
    std::vector<MenEntry> men_entries;
    std::vector<RankBand> bands;
  };

  // The number of a set among those of its size that are drawn from `squares`.
  static std::uint32_t number_among(AnySet set, AnySet squares) {
    std::uint32_t number = 0;
    for (int size = 1; set; set &= set - 1, ++size)
      number += kChoose[count((lowest(set) - 1) & squares)][size];
    return number;
  }

  Location locate_undivided(Placement placement) const {
    const int pieces = count(placement.pieces);
    const MenEntry& entry = layout(pieces).men_entries[men_number(placement.men())];
    const AnySet free = movement_.board->all ^ placement.men();
    return {half_id(pieces, entry.band), entry.first[0] + number_among(placement.kings, free)};
  }

  // The number of a set of men among all sets, with the smaller sets first.
  std::uint32_t men_number(AnySet set) const {
    if (!movement_.board->is_wide()) return narrow_men_number(Bitboard(set));
    return smaller_sets_[count(set)] + number_among(set, movement_.board->all ^ movement_.crowning);
  }

  static std::uint32_t narrow_men_number(Bitboard set) {
    static constexpr std::uint32_t kSmallerSets[] = {0, 1, 33, 529, 5489, 41449, 242825, 1149017};
    const auto& numbers = detail::kByteNumbers;
    return kSmallerSets[count(set)] + numbers[0][0][set & 255] +
           numbers[1][count(set & 0xFF)][set >> 8 & 255] +
           numbers[2][count(set & 0xFFFF)][set >> 16 & 255] +
           numbers[3][count(set & 0xFFFFFF)][set >> 24];
  }

  const Layout& layout(int pieces) const {
    const Layout* ready = layouts_[pieces].load(std::memory_order_acquire);
    return ready ? *ready : make_layout(pieces);
  }
  const RankBand& band(HalfId half) const { return layout(pieces_in(half)).bands[band_of(half)]; }
  const Layout& make_layout(int pieces) const;
  void add_men(Layout& layout, int pieces, AnySet men) const;

  TableMovement movement_;
  bool is_undivided_;
  std::array<std::uint32_t, kMostPlacementPieces + 2> smaller_sets_{};  // Of men, by their size.
  mutable std::array<std::atomic<const Layout*>, kMostPlacementPieces + 1> layouts_{};
};

}  // namespace gamechest
