// The positions whose value doesn't depend on steps: those with a capture due, or no move at all.
//
// One mover meets 64 opponents at once. A word for each square tells which opponents stand there,
// so a jump is possible against `standing[over] & ~standing[to]`.
#pragma once

#include <span>
#include <vector>

#include "tablebase/generate/pinned_subslices.hpp"
#include "tablebase/generate/placement_moves.hpp"
#include "tablebase/index/table_rules.hpp"

namespace gamechest {

// For one thread.
template <class T>
class ForcedMoves {
 public:
  ForcedMoves(const TableRules& rules, SubsliceId id, const PlacementMoves& moves,
              SubsliceSource source)
      : rules_(rules),
        moves_(moves),
        opponent_pieces_(pieces_in(id.opponents)),
        stuck_(rules.scoring(pieces_in(id.movers), opponent_pieces_).template no_successor<T>()),
        wiped_out_(score_of<T>(rules.scoring(0, pieces_in(id.movers)).stuck, 0)),
        smaller_(rules.index, std::move(source)) {}

  // Turns to the next strip of opponents.
  void face(std::span<const Placement> opponents) {
    opponents_ = opponents;
    present_ = ~StripMask{0} >> (kStripWidth - opponents.size());
    std::ranges::fill(standing_, 0);
    for (Row<T>& row : occupied_) std::ranges::fill(row.lanes, -kNoValue<T>);
    std::fill(occupied_[kOffBoard].lanes + opponents.size(),
              occupied_[kOffBoard].lanes + kStripWidth, kNoValue<T>);
    for (std::size_t lane = 0; lane < opponents.size(); ++lane) {
      for (Bitboard rest = opponents[lane].pieces; rest; rest &= rest - 1) {
        const int bit = 31 - lowest_bit(rest);  // As the mover sees it.
        standing_[bit] |= StripMask{1} << lane;
        occupied_[bit].lanes[lane] = kNoValue<T>;
        if (opponent_pieces_ == 1) continue;
        survivors_[bit][lane] = rules_.index.locate(opponents[lane].without(lowest(rest)));
      }
    }
  }

  // See BoundsTask::occupied.
  const Row<T>* occupied() const { return occupied_; }

  // Fills `row` as BoundsTask::forced.
  void settle(std::uint32_t mover, Row<T>& row) {
    std::ranges::fill(row.lanes, kNoValue<T>);
    const Placement placement = moves_.placements[mover];
    StripMask possible = present_;
    for (Bitboard rest = placement.pieces; rest; rest &= rest - 1)
      possible &= ~standing_[lowest_bit(rest)];
    if (!possible) return;

    // First find which jumps are on, without branches; only then look at each of those.
    struct Found {
      const Jump* jump;
      StripMask lanes;
    } singles[4 * kMostPlacementPieces + 1], longer[4 * kMostPlacementPieces + 1];
    int single_count = 0, longer_count = 0;
    StripMask capturing = 0, continuing = 0;
    const Jump* const end = moves_.jumps.items.data() + moves_.jumps.first[mover + 1];
    for (const Jump* jump = moves_.jumps.items.data() + moves_.jumps.first[mover]; jump != end;
         ++jump) {
      const StripMask lanes = possible & open(jump->hop);
      const StripMask more =
          lanes & (open(jump->further[0]) | open(jump->further[1]) | open(jump->further[2]));
      singles[single_count] = {jump, lanes ^ more};
      single_count += lanes != more;
      longer[longer_count] = {jump, more};
      longer_count += more != 0;
      capturing |= lanes;
      continuing |= more;
    }

    const StripMask may_take_one = rules_.must_capture_most ? ~continuing : ~StripMask{0};
    for (const auto& [jump, lanes] : std::span(singles, single_count)) {
      const Location* const survivors = survivors_[jump->hop.over];
      lower(row, lanes & may_take_one, 1, jump->after, [&](int lane) { return survivors[lane]; });
    }
    if (continuing) {
      routes_.clear();
      for (const auto& [jump, lanes] : std::span(longer, longer_count)) {
        follow(placement, jump->from, jump->hop.to, Bitboard{1} << jump->hop.over, lanes);
      }
      settle_routes(row);
    }

    StripMask blocked = possible & ~capturing;
    for (Bitboard rest = moves_.step_targets[mover]; rest && blocked; rest &= rest - 1) {
      blocked &= standing_[lowest_bit(rest)];
    }
    for (; blocked; blocked &= blocked - 1) row.lanes[std::countr_zero(blocked)] = stuck_;
  }

 private:
  // A whole move of two or more jumps, and the opponents that it is legal against.
  struct Route {
    Placement after;
    Bitboard captured;
    StripMask lanes;
  };

  StripMask open(Hop hop) const { return standing_[hop.over] & ~standing_[hop.to]; }

  void lower(Row<T>& row, StripMask lanes, int captured, Location after, auto&& survivors_of) {
    const bool wipes_out = captured == opponent_pieces_;
    for (; lanes; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const T score = wipes_out ? wiped_out_ : smaller_.score(survivors_of(lane), after);
      row.lanes[lane] = std::min(row.lanes[lane], score);
    }
  }

  void follow(Placement placement, int from, int at, Bitboard captured, StripMask lanes) {
    const Movement& movement = rules_.index.movement();
    const Bitboard comrades = placement.pieces ^ Bitboard{1} << from;
    StripMask ending = lanes;
    for (const Direction direction : kDirections) {
      if (count(captured) == opponent_pieces_) break;
      const Hop hop = movement.hop(placement.kings >> from & 1, at, direction);
      const StripMask going_on = lanes & open(hop);
      if (!going_on || captured >> hop.over & 1 || comrades >> hop.to & 1) continue;
      ending &= ~going_on;
      follow(placement, from, hop.to, captured | Bitboard{1} << hop.over, going_on);
    }
    if (ending) routes_.push_back({moved(movement, placement, from, at), captured, ending});
  }

  void settle_routes(Row<T>& row) {
    for (const Route& route : routes_) {
      StripMask lanes = route.lanes;
      if (rules_.must_capture_most) {
        for (const Route& rival : routes_) {
          if (count(rival.captured) > count(route.captured)) lanes &= ~rival.lanes;
        }
      }
      const Bitboard lost = turned(route.captured);
      lower(row, lanes, count(lost), rules_.index.locate(route.after),
            [&](int lane) { return rules_.index.locate(opponents_[lane].without(lost)); });
    }
  }

  const TableRules& rules_;
  const PlacementMoves& moves_;
  const int opponent_pieces_;
  const T stuck_;
  const T wiped_out_;  // The score of a side with no piece left.
  PinnedSubslices<T> smaller_;

  std::span<const Placement> opponents_;
  StripMask present_ = 0;
  StripMask standing_[kOffBoard + 1];
  Row<T> occupied_[kOffBoard + 1];
  Location survivors_[32][kStripWidth];  // Each opponent without the piece on each bit.
  std::vector<Route> routes_;
};

}  // namespace gamechest
