// The positions whose value doesn't depend on steps: those with a capture due, or no move at all.
//
// One mover meets 64 waiters at once. A word for each square tells which waiters stand there, so a
// jump is possible against `standing[over] & ~standing[to]`.
#pragma once

#include <span>
#include <vector>

#include "solve/army_moves.hpp"
#include "tables/pinned_sheets.hpp"
#include "tables/table_rules.hpp"

namespace gamechest {

// For one thread.
template <class T>
class ForcedMoves {
 public:
  ForcedMoves(const TableRules& rules, SheetId id, const ArmyMoves& moves, SheetSource source)
      : rules_(rules),
        moves_(moves),
        waiter_pieces_(pieces_in(id.waiters)),
        stuck_(rules.scoring(pieces_in(id.movers), waiter_pieces_).template no_successor<T>()),
        wiped_out_(score_of<T>(rules.scoring(0, pieces_in(id.movers)).stuck, 0)),
        smaller_(rules.index, std::move(source)) {}

  // Turns to the next strip of waiters.
  void face(std::span<const Army> waiters) {
    waiters_ = waiters;
    present_ = ~Lanes{0} >> (kLanes - waiters.size());
    std::ranges::fill(standing_, 0);
    for (Row<T>& row : occupied_) std::ranges::fill(row.lanes, -kNoValue<T>);
    std::fill(occupied_[kOffBoard].lanes + waiters.size(), occupied_[kOffBoard].lanes + kLanes,
              kNoValue<T>);
    for (std::size_t lane = 0; lane < waiters.size(); ++lane) {
      for (Squares rest = waiters[lane].pieces; rest; rest &= rest - 1) {
        const int bit = 31 - lowest_bit(rest);  // As the mover sees it.
        standing_[bit] |= Lanes{1} << lane;
        occupied_[bit].lanes[lane] = kNoValue<T>;
        if (waiter_pieces_ == 1) continue;
        survivors_[bit][lane] = rules_.index.locate(waiters[lane].without(lowest(rest)));
      }
    }
  }

  // See BoundsTask::occupied.
  const Row<T>* occupied() const { return occupied_; }

  // Fills `row` as BoundsTask::forced.
  void settle(std::uint32_t mover, Row<T>& row) {
    std::ranges::fill(row.lanes, kNoValue<T>);
    const Army army = moves_.armies[mover];
    Lanes possible = present_;
    for (Squares rest = army.pieces; rest; rest &= rest - 1)
      possible &= ~standing_[lowest_bit(rest)];
    if (!possible) return;

    // First find which jumps are on, without branches; only then look at each of those.
    struct Found {
      const Jump* jump;
      Lanes lanes;
    } singles[4 * kMostArmyPieces + 1], longer[4 * kMostArmyPieces + 1];
    int single_count = 0, longer_count = 0;
    Lanes capturing = 0, continuing = 0;
    const Jump* const end = moves_.jumps.items.data() + moves_.jumps.first[mover + 1];
    for (const Jump* jump = moves_.jumps.items.data() + moves_.jumps.first[mover]; jump != end;
         ++jump) {
      const Lanes lanes = possible & open(jump->hop);
      const Lanes more =
          lanes & (open(jump->further[0]) | open(jump->further[1]) | open(jump->further[2]));
      singles[single_count] = {jump, lanes ^ more};
      single_count += lanes != more;
      longer[longer_count] = {jump, more};
      longer_count += more != 0;
      capturing |= lanes;
      continuing |= more;
    }

    const Lanes may_take_one = rules_.must_capture_most ? ~continuing : ~Lanes{0};
    for (const auto& [jump, lanes] : std::span(singles, single_count)) {
      const Location* const survivors = survivors_[jump->hop.over];
      lower(row, lanes & may_take_one, 1, jump->after, [&](int lane) { return survivors[lane]; });
    }
    if (continuing) {
      routes_.clear();
      for (const auto& [jump, lanes] : std::span(longer, longer_count)) {
        follow(army, jump->from, jump->hop.to, Squares{1} << jump->hop.over, lanes);
      }
      settle_routes(row);
    }

    Lanes blocked = possible & ~capturing;
    for (Squares rest = moves_.step_targets[mover]; rest && blocked; rest &= rest - 1) {
      blocked &= standing_[lowest_bit(rest)];
    }
    for (; blocked; blocked &= blocked - 1) row.lanes[std::countr_zero(blocked)] = stuck_;
  }

 private:
  // A whole move of two or more jumps, and the waiters that it is legal against.
  struct Route {
    Army after;
    Squares captured;
    Lanes lanes;
  };

  Lanes open(Jump::Hop hop) const { return standing_[hop.over] & ~standing_[hop.to]; }

  void lower(Row<T>& row, Lanes lanes, int captured, Location after, auto&& survivors_of) {
    const bool wipes_out = captured == waiter_pieces_;
    for (; lanes; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const T score = wipes_out ? wiped_out_ : smaller_.score(survivors_of(lane), after);
      row.lanes[lane] = std::min(row.lanes[lane], score);
    }
  }

  void follow(Army army, int from, int at, Squares captured, Lanes lanes) {
    const Movement& movement = rules_.index.movement();
    const Squares comrades = army.pieces ^ Squares{1} << from;
    Lanes ending = lanes;
    for (int direction = 0; direction < 4 && count(captured) < waiter_pieces_; ++direction) {
      const std::uint8_t over = kNextBit[at][direction], to = kNextBit[over][direction];
      const Lanes going_on = lanes & open({over, to});
      if (!going_on || to == kOffBoard || captured >> over & 1 || comrades >> to & 1 ||
          !movement.allows(army.kings >> from & 1, direction)) {
        continue;
      }
      ending &= ~going_on;
      follow(army, from, to, captured | Squares{1} << over, going_on);
    }
    if (ending) routes_.push_back({movement.moved(army, from, at), captured, ending});
  }

  void settle_routes(Row<T>& row) {
    for (const Route& route : routes_) {
      Lanes lanes = route.lanes;
      if (rules_.must_capture_most) {
        for (const Route& rival : routes_) {
          if (count(rival.captured) > count(route.captured)) lanes &= ~rival.lanes;
        }
      }
      const Squares lost = turned(route.captured);
      lower(row, lanes, count(lost), rules_.index.locate(route.after),
            [&](int lane) { return rules_.index.locate(waiters_[lane].without(lost)); });
    }
  }

  const TableRules& rules_;
  const ArmyMoves& moves_;
  const int waiter_pieces_;
  const T stuck_;
  const T wiped_out_;  // The score of a side with no piece left.
  PinnedSheets<T> smaller_;

  std::span<const Army> waiters_;
  Lanes present_ = 0;
  Lanes standing_[kOffBoard + 1];
  Row<T> occupied_[kOffBoard + 1];
  Location survivors_[32][kLanes];  // Each waiter without the piece on each bit.
  std::vector<Route> routes_;
};

}  // namespace gamechest
